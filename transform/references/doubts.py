"""The reasons not to rewrite a word, although it leads to a file."""

import re

from transform.core.paths import basename, suffix
from transform.references.kinds import TextKind
from transform.references.names import item_name
from transform.references.routes import Navigator, Route
from transform.references.words import Start, Word

_ROUNDABOUT = re.compile(r"//|[^./]/\.\.?(?:/|\Z)")
_IN_A_TAG = re.compile(r"\{%-?\s*\w+\s+[\"']?\Z")
_OWN_LOCATION = re.compile(r"__file__|__dir|__DIR__|import\.meta|include\b|url\(")
# After these, a path starts in a folder that we cannot see, or is the name of a branch.
_ELSEWHERE = re.compile(r"\bcd\s+\S+\s*(?:&&|;)|\bbranch(?:es)?\b[\w-]*[\"']?\s*[:=]")
_COPIES_INTO_AN_IMAGE = re.compile(r"\s*(?:COPY|ADD)\s(?!.*--from)", re.IGNORECASE)
_LOCAL_VARIABLE = re.compile(r"""\$\{?(?!\w*(?:root|script|here))[a-z][a-z_]*\}?["']?/\Z""")
_ANOTHER_ARGUMENT = re.compile(r"[^\s,]*,?[ \t]+[^\s#]")


def is_in_doubt(word: Word, route: Route, text: str, navigator: Navigator) -> bool:
    kind = navigator.kind
    written = word.written
    line = word.line_before(text)
    if kind is TextKind.HISTORY or word.is_in_a_drawing(text) or _ELSEWHERE.search(line):
        return True
    if _ROUNDABOUT.search(written):
        return True  # it may be a pattern, and a new path would be in its plainest form
    if "dockerfile" in basename(navigator.path).lower():
        # All other paths are in the image.
        return not (_COPIES_INTO_AN_IMAGE.match(line) and _ANOTHER_ARGUMENT.match(text, word.end))
    if kind is TextKind.SETTINGS and written.startswith("./") and text.startswith('":', word.end):
        return True  # such a key is a name by which others know the file
    if kind is TextKind.PATTERNS:
        return False
    if written.startswith("/"):
        return _is_rooted_elsewhere(word, route, text, navigator)
    if word.origin is Start.VARIABLE:
        return _LOCAL_VARIABLE.search(line) is not None
    if _IN_A_TAG.search(line):
        return False
    if kind.is_prose and route.base and written[0] != "." and navigator.moves.had(written):
        return True  # it fits from the root too
    return _is_only_a_name(word, route, line, navigator)


def _is_rooted_elsewhere(word: Word, route: Route, text: str, navigator: Navigator) -> bool:
    """A slash also starts a server's route, a command, or a path on another machine."""
    if word.is_a_path_setting(text):
        return False
    is_served = route.base not in navigator.enclosing
    return not (suffix(word.written) and (navigator.kind.is_prose or is_served))


def _is_only_a_name(word: Word, route: Route, line: str, navigator: Navigator) -> bool:
    """A lone name may stand for any file or folder that has it."""
    moves = navigator.moves
    name = word.written.removesuffix("/")
    if "/" in name:
        return False
    if navigator.kind is TextKind.PROSE:
        if name != word.written:
            return moves.before.folder_names[name] > 1
        # A command is called by its name. Its "plan.md" is more likely a file that it writes.
        has_namesakes = len(moves.before.ending_in(name)) > 1
        return moves.are_copies or has_namesakes or bool(item_name(route.goal))
    if name != word.written or navigator.kind is TextKind.SETTINGS:
        return False
    if navigator.kind is TextKind.PROGRAM and not _OWN_LOCATION.search(line):
        return True
    return route.base != navigator.folder
