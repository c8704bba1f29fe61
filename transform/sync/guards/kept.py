"""Kept: content that a run takes from one place, because it lives on in another, is really there.

Each line must stand under the same headings, in a file that agents load at the same times. Code
must keep its white space. Each value and comment of settings must be found again.
"""

import json
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from transform.core.diagnostics import TransformError
from transform.core.files import File
from transform.core.nodes import Value
from transform.formats import markdown, structured
from transform.formats.front_matter import Page
from transform.formats.text import as_text, canonical
from transform.sync.editors.opening import open_editor
from transform.sync.plan import Change
from transform.sync.records.base import Base
from transform.sync.units import KEYED, Output, Place
from transform.sync.workspace import Workspace

# A link leads to the same file by another path once its text has moved.
_LINK_FOLDERS = re.compile(r"(\]\(<?|\]: *|(?<![\w.])@)(?:mdc:)?(?:[^\s()<>]*/)?")
_OUR_MARKER = re.compile(r"\W*(?:transform:(?:begin|end) |prettier-ignore-)")
_WORD = re.compile(r"[^\W_]+")
_QUOTED = 60


class Missing(NamedTuple):
    """What would be lost of one file."""

    what: str
    line: int = 0


class _Line(NamedTuple):
    text: str
    headings: tuple[str, ...]
    number: int


def keeps_typed_lines(place: Place, base: Base, actual: bytes, merged: bytes | None) -> bool:
    """Whether a merge holds each line that a person added. Settings are merged by value."""
    if place.kind in KEYED or structured.is_structured(place.path):
        return True
    return set(base.added_lines(actual)).issubset((merged or b"").split(b"\n"))


def missing_content(
    output: Output, changes: Sequence[Change], workspace: Workspace
) -> dict[str, Missing]:
    """For each file whose content `output` moves, the first thing that the whole plan loses."""
    made_from: dict[str, list[str]] = {}
    for change in changes:
        for source in change.origin.sources:
            made_from.setdefault(source, []).append(change.place.path)
    found = {}
    for place, homes in output.moved.items():
        write = workspace.writes.get(place.path)
        if write is None or write.before is None or place.path in found:
            continue
        files = _read(_with_copies([place.path, *homes], made_from), workspace)
        if missing := _missing(place, write.before, files, output.trigger):
            found[place.path] = missing
    return found


def _read(paths: Iterable[str], workspace: Workspace) -> dict[str, File]:
    files = {}
    for path in paths:
        with suppress(TransformError):  # what cannot be read keeps nothing
            if file := workspace.read(workspace.resolve(path)):
                files[path] = file
    return files


def _with_copies(paths: list[str], made_from: Mapping[str, list[str]]) -> Iterable[str]:
    found = dict.fromkeys(paths)
    for _ in range(2):  # into the neutral layout, and from there back to the agents
        found |= dict.fromkeys(copy for path in found for copy in made_from.get(path, ()))
    return found


def _missing(
    place: Place, original: File, files: Mapping[str, File], trigger: Callable[[str, str], Hashable]
) -> Missing | None:
    data = canonical(original.data)
    if place.kind in KEYED:
        value = open_editor(place, original, {}).actual(place, None)
        return _missing_value(json.loads(value or "null"), _texts(files).values())
    text = as_text(data)
    if text is None:
        is_there = any(file.data == data for file in files.values())
        return None if is_there else Missing("its content")
    wanted = trigger(place.path, text.content)
    homes = {}
    for path, home in _texts(files).items():
        if wanted is None or trigger(path, home) in (wanted, None):
            if home == text.content:
                return None
            homes[path] = home
    if not homes and text.content.strip():
        return Missing("when it applies")
    if structured.parses(place.path, text.content):
        return _missing_settings(place.path, text.content, list(homes.values()))
    return _missing_header(place.path, text.content, homes) or _missing_line(
        place.path, text.content, homes
    )


def _texts(files: Mapping[str, File]) -> dict[str, str]:
    return {path: text.content for path, file in files.items() if (text := as_text(file.data))}


def _missing_settings(path: str, text: str, homes: list[str]) -> Missing | None:
    for _, comment in structured.comments(path, text):
        if not any(comment.lstrip("#/* ").rstrip("*/ ") in home for home in homes):
            return Missing(f"the comment {_quoted(comment)}")
    return _missing_value(structured.parse(path, text), homes)


def _missing_value(value: Value, homes: Iterable[str]) -> Missing | None:
    """Each format spells values and names keys in its own way, so values are sought by word."""
    words = {word.lower() for home in homes for word in _words(home)}
    for key, leaf in _leaves(value, ""):
        if not words.issuperset(word.lower() for word in _words(leaf)):
            return Missing(f'the value of "{key}"')
    return None


def _words(text: str) -> list[str]:
    return _WORD.findall(re.sub(r"\\[nrt]", " ", text))


def _leaves(value: Value, key: str) -> Iterator[tuple[str, str]]:
    """Each text and number with its key. A flag is found by its trigger, or is a default."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, key)
    elif value is not None and not isinstance(value, bool):
        yield key, str(value)


def _missing_header(path: str, text: str, homes: Mapping[str, str]) -> Missing | None:
    page = Page.split(text)
    if not markdown.is_markdown(path) or not page.head:
        return None
    for number, line in enumerate(page.head.split("\n"), 1):
        is_comment = line.startswith("#") and not line.startswith("# description:")
        if is_comment and not any(line.strip() in home for home in homes.values()):
            return Missing(f"the comment {_quoted(line)}", number)
    try:
        return _missing_value(dict(page.meta()), homes.values())
    except TransformError:
        return Missing("its front matter", 1)


def _missing_line(path: str, text: str, homes: Mapping[str, str]) -> Missing | None:
    under: dict[str, list[tuple[str, ...]]] = {}
    for home_path, home in homes.items():
        for line in _lines(home_path, home):
            under.setdefault(line.text, []).append(line.headings)
    for line in _lines(path, text):
        if line.text not in under:
            return Missing(f"the line {_quoted(line.text)}", line.number)
        if not any(set(line.headings) <= set(headings) for headings in under[line.text]):
            heading = _quoted(line.headings[-1])
            return Missing(f"the line {_quoted(line.text)} under {heading}", line.number)
    return None


def _lines(path: str, text: str) -> Iterator[_Line]:
    """The lines that say something, each with the headings above it. Code stays as it is."""
    is_markdown = markdown.is_markdown(path)
    page = Page.split(text) if is_markdown else Page("", text)
    code = markdown.code_blocks(page.body) if is_markdown else markdown.Spans([])
    sections = {it.start: it for it in markdown.sections(page.body)} if is_markdown else {}
    above: list[markdown.Section] = []
    offset = 0
    for number, line in enumerate(page.body.split("\n"), page.head.count("\n") + 1):
        if section := sections.get(offset):
            above = [outer for outer in above if outer.level < section.level]
        # The first level is a document's title, which says nothing about one paragraph.
        headings = tuple(outer.title for outer in above if outer.level > 1)
        if line.strip() and not _OUR_MARKER.match(line):
            in_code = offset + len(line) - 1 in code
            yield _Line(line.rstrip() if in_code else _prose(line), headings, number)
        if section:
            above.append(section)
        offset += len(line) + 1


def _prose(line: str) -> str:
    return _LINK_FOLDERS.sub(r"\1", " ".join(line.split()))


def _quoted(text: str) -> str:
    text = text.strip()
    return f'"{text}"' if len(text) <= _QUOTED else f'"{text[:_QUOTED]}..."'
