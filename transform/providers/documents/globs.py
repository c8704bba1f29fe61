"""The patterns that say which files a rule is for."""

import re
from collections.abc import Collection
from functools import lru_cache

from transform.core.diagnostics import user_error
from transform.core.lazy_regex import lazy_regex
from transform.core.nodes import Value
from transform.providers.values import without_repeats

EVERYTHING = frozenset({"**", "**/*"})
_MOST_PATTERNS = 1000
_LIST_IN_BRACKETS = lazy_regex(r"\[(?![\w!^-]+\].).*\]")  # and not a glob such as [Mm]akefile.[ch]
_QUOTES_WITHOUT_COMMA = lazy_regex(r"""["'] +["']""")
_TOKEN = lazy_regex(r"\*\*/?|(?P<class>\[[^\]]+\])|\\?.")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_INNERMOST_BRACES = lazy_regex(r"\{([^{}]*,[^{}]*)\}")


def parsed(value: Value) -> tuple[str, ...]:
    """Read a list, text with commas, or a list in brackets that is not valid YAML."""
    if value is None:
        return ()
    if isinstance(value, dict):
        raise user_error("the globs are a mapping of keys", "write a list of patterns")
    if isinstance(value, str):
        value = _QUOTES_WITHOUT_COMMA.sub(",", _without_list_brackets(value))
    entries = value if isinstance(value, list) else [value]
    found: list[str] = []
    for entry in entries:
        if entry is not None:
            found += _patterns_in(str(entry))
    return without_repeats(found)


@lru_cache(maxsize=1024)  # each copy of a rule has the same, and many rules share one
def _patterns_in(text: str) -> tuple[str, ...]:
    patterns = [glob.strip().strip("\"'") for glob in _split_outside_braces(text)]
    return tuple(glob for glob in patterns if glob)


def _without_list_brackets(text: str) -> str:
    """Take off the brackets of a list, even if one is missing. Those of a glob stay."""
    unescaped = text.replace(r"\[", "").replace(r"\]", "")
    unclosed = unescaped.count("[") - unescaped.count("]")
    if unclosed > 0:
        return text.removeprefix("[")
    if unclosed < 0:
        return text.removesuffix("]")
    return text[1:-1] if _LIST_IN_BRACKETS.fullmatch(text) else text


def _split_outside_braces(text: str) -> list[str]:
    if "{" not in text:
        return text.split(",")
    globs: list[list[str]] = []
    depth = 0
    for piece in text.split(","):
        if depth <= 0:
            globs.append([])
            depth = 0
        globs[-1].append(piece)
        depth += piece.count("{") - piece.count("}")
    return [",".join(pieces) for pieces in globs]


def expanded(globs: tuple[str, ...]) -> list[str]:
    """Return the patterns without braces, for agents that split them at every comma."""
    if "{" not in "".join(globs):
        return list(globs)
    done = []
    pending = list(reversed(globs))
    added = 0
    while pending:
        glob = pending.pop()
        braces = _INNERMOST_BRACES.search(glob)
        if braces is None:
            done.append(glob)
            continue
        choices = braces[1].split(",")
        added += len(choices) - 1
        if added >= _MOST_PATTERNS:
            cause = f"the globs expand to more than {_MOST_PATTERNS:,} patterns"
            raise user_error(cause, "use fewer braces")
        before, after = glob[: braces.start()], glob[braces.end() :]
        pending += [before + choice.strip() + after for choice in reversed(choices)]
    return list(without_repeats(done))


def match_everything(globs: Collection[str]) -> bool:
    has_exceptions = any(glob.startswith("!") for glob in globs)
    return not has_exceptions and not EVERYTHING.isdisjoint(globs)


def from_root(globs: Collection[str], project: str) -> tuple[str, ...]:
    """Return a nested project's patterns as they are written from the root."""
    prefix = re.sub(r"[\[\]*?{}]", r"\\\g<0>", project)
    found = []
    for glob in globs:
        negation = "!" if glob.startswith("!") else ""
        relative = glob.lstrip("!").removeprefix("./").lstrip("/")
        found.append(f"{negation}{prefix}/{relative}")
    return tuple(found)


def matches(globs: tuple[str, ...], path: str) -> bool:
    """Whether a rule with these patterns is for a file. The last one that matches decides."""
    is_matched = False
    for glob in expanded(globs):
        if _expression(glob.lstrip("!")).fullmatch(path):
            is_matched = not glob.startswith("!")
    return is_matched


def _expression(glob: str) -> re.Pattern[str]:
    def translate(token: re.Match[str]) -> str:
        if token["class"]:
            members = re.sub(r"[\\\[&~|]", r"\\\g<0>", token["class"][1:-1])
            return "[" + re.sub(r"^!", "^", members) + "]"
        return _WILDCARDS.get(token[0]) or re.escape(token[0][-1])

    relative = glob.removeprefix("./").strip("/")
    try:
        return re.compile(_TOKEN.sub(translate, relative) + "(?:/.*)?")
    except re.error:  # a range such as [z-a]
        return re.compile(re.escape(relative))
