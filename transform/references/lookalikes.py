"""What leads to no file as it stands, and may still refer to something that moves."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from transform.core.paths import ancestors, basename, parent, without_suffix
from transform.formats.markdown import Spans
from transform.references.index import endings
from transform.references.kinds import TextKind
from transform.references.mentions import Mention
from transform.references.moves import MovedFiles
from transform.references.routes import Navigator, located_at
from transform.references.words import Start, Word, find_by_tail

# Each alternative starts with a plain character, so that the regex engine can skip ahead to one.
_JOINED_NAME = re.compile(
    r"""(?:/|\.|\\\\*+/?|::|"(?:, | / )["']|'(?:, | / )["'])(?P<name>[\w-]++)"""
)
_JOINED_NAMES_AT_THE_END = re.compile(rf"(?<![\w-])[\w-]++(?:{_JOINED_NAME.pattern})++\Z")
_LOOK_BACK = 300
_RUST_MODULE = re.compile(r"(?:\bmod |::)(?P<name>\w+)")
_IMPORT = re.compile(r"\s*(?:from|import) ")
_NAME = re.compile(r"[\w-]+")
_WILDCARD_NAME = re.compile(r"/(?<=\w/)(?P<name>\*[\w.*-]*)")
_GLOB = re.compile(rf"(?<![\w.-])(?P<folder>[\w./-]+){_WILDCARD_NAME.pattern}")
_OWN_FOLDER = re.compile(
    r"""(?<=from )["']\.\.?/?["']|\)"?/\.\.(?![\w.]|/\w)|\b__(?:file__|dirname|DIR__|dir__)\b"""
)


def looks_moved(word: Word, text: str, navigator: Navigator) -> bool:
    """Tell whether a word in the form of a path is to be listed."""
    moves = navigator.moves
    written = word.written
    if navigator.leads_somewhere(written):
        return False
    if written.startswith("../") and navigator.changes_folder:
        return not moves.are_copies and navigator.would_lead_elsewhere(written)
    tail = written.strip("/").removeprefix("./")
    if word.origin is not Start.UNKNOWN and _is_below_a_moved_folder(tail, moves):
        return True
    if "/" not in tail:
        return _is_a_moved_name(word, tail, text, navigator)
    if any(f"/{tail}" not in f"/{moves.destination(old)}" for old in moves.ending_in(tail)):
        return True
    if moves.are_copies:
        return False  # the original is still there
    # As in a URL, or a path on someone's machine.
    longer = [ending for ending in endings(tail)[1:] if ending in moves.files]
    return any("/" in old or len(moves.before.ending_in(old)) == 1 for old in longer)


def _is_below_a_moved_folder(path: str, moves: MovedFiles) -> bool:
    folder = parent(path)
    while folder and folder not in moves.before.folders:
        folder = parent(folder)
    return folder in moves.folders and not moves.are_copies


def _is_a_moved_name(word: Word, name: str, text: str, navigator: Navigator) -> bool:
    moves = navigator.moves
    if moves.are_copies and navigator.kind is not TextKind.SETTINGS:
        return False  # a source's README.md is not the only one in the world
    is_only_a_name = navigator.kind.is_prose and word.origin is Start.NOTHING
    if word.is_in_a_drawing(text):
        is_only_a_name = False
    is_unique = len(moves.before.ending_in(name)) == 1
    for old in moves.moved.ending_in(name):
        keeps_its_name = basename(moves.files[old]) == name
        if keeps_its_name and (is_only_a_name or moves.folders.get(parent(old))):
            continue
        folder = basename(parent(old))  # as in join("docs", "index.md")
        if is_unique or (folder and folder in word.line_before(text)):
            return True
    return False


class Lookalikes:
    """The last net. It knows no language, and so catches aliases, namespaces and Go's imports."""

    def __init__(self, moves: MovedFiles) -> None:
        self._moves = moves

    def mentions(self, text: str, navigator: Navigator, covered: Spans) -> Iterator[Mention]:
        """Yield the mentions that end outside what other finders have `covered`."""
        if self._moves.are_copies:
            return
        yield from self._name_beside_its_folder(text, navigator.path, covered)
        if not navigator.kind.is_prose:
            yield from (
                each for each in self._in_code(text, navigator) if each.end - 1 not in covered
            )

    def _in_code(self, text: str, navigator: Navigator) -> Iterator[Mention]:
        if navigator.path.endswith(".rs"):
            yield from self._rust_modules(text)
        yield from self._globs(text, navigator)
        if navigator.changes_folder and not self._keeps_its_surroundings(navigator):
            yield from (Mention(*found.span(), None) for found in _OWN_FOLDER.finditer(text))

    def _name_beside_its_folder(self, text: str, path: str, covered: Spans) -> Iterator[Mention]:
        for last in _JOINED_NAME.finditer(text):
            end = last.end()
            if last["name"].lower() not in self._parted_names or end - 1 in covered:
                continue
            look_back = max(last.start() - _LOOK_BACK, 0)
            joined = _JOINED_NAMES_AT_THE_END.search(text, look_back, end)
            if joined is None:
                continue
            *_, folder, name = _NAME.finditer(text, *joined.span())
            if (folder[0].lower(), name[0].lower()) not in self._parted:
                continue
            word = Word(joined.start(), joined[0])
            if not (path.endswith(".py") and _is_imported(word, text)):  # libcst has those
                yield Mention(folder.start(), end, None)

    def _rust_modules(self, text: str) -> Iterator[Mention]:
        """Rust's paths start at `crate`, and so lack the folder's name."""
        for module in _RUST_MODULE.finditer(text):
            if module["name"] in self._parted_names:
                yield Mention(*module.span("name"), None)

    @cached_property
    def _parted(self) -> set[tuple[str, str]]:
        """The last two names of each path that no longer ends in them."""
        moves = self._moves
        parted = {_last_names(path) for path in (*moves.files, *moves.folders)}
        remaining = (*moves.after.files, *moves.after.folders)
        names = {name for _, name in parted}
        # What else has those names is the likelier meaning, but a.rb and a/ go by the same one.
        kept = {_last_names(path) for path in remaining if _stem(path) in names}
        has_a_twin = {
            _last_names(path) for path in moves.files if without_suffix(path) in moves.after
        }
        return parted - (kept - has_a_twin)

    @cached_property
    def _parted_names(self) -> set[str]:
        return {name for _, name in self._parted}

    def _globs(self, text: str, navigator: Navigator) -> Iterator[Mention]:
        """Yield patterns such as `packages/*` that will match less."""
        for glob in find_by_tail(_GLOB, _WILDCARD_NAME, text):
            folders = {located_at(base, glob["folder"]) for base in (navigator.folder, "")}
            for folder in folders - self._moves.folders.keys():
                if self._loses_a_match(folder, glob["name"]):
                    yield Mention(*glob.span(), None)

    def _loses_a_match(self, folder: str, name: str) -> bool:
        for old in self._leaving.get(folder, ()):
            new = self._moves.destination(old) or ""
            stays_inside = folder in ancestors(new) if name == "**" else parent(new) == folder
            if not stays_inside and fnmatchcase(basename(old), name):
                return True
        return False

    @cached_property
    def _leaving(self) -> dict[str, list[str]]:
        by_folder: dict[str, list[str]] = {}
        for path in (*self._moves.files, *self._moves.folders):
            by_folder.setdefault(parent(path), []).append(path)
        return by_folder

    def _keeps_its_surroundings(self, navigator: Navigator) -> bool:
        """Tell whether a file moves with its folder, and stays as deep as it was."""
        is_as_deep = navigator.path.count("/") == navigator.to.count("/")
        return is_as_deep and self._moves.folders.get(navigator.folder) is not None


def _is_imported(word: Word, text: str) -> bool:
    return _IMPORT.match(word.line_before(text)) is not None or f"import {word.written}" in text


def _last_names(path: str) -> tuple[str, str]:
    return basename(parent(path)).lower(), _stem(path)


def _stem(path: str) -> str:
    return without_suffix(basename(path)).lower()
