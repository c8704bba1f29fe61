"""Records as text: format 2 of the ledger.

Each source has a file of its own, so branches that change different sources touch different files.

    from ".agents/rules/tests.md"
    block "AGENTS.md" 5d1c1ac2 pad=10 convert-agents/rules/tests
    9a3be0f1c2d4e807
    0000000000000000

A record's first line has its kind, its path, a checksum of the path, its flags and its part. The
rows of its base follow.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from transform.core.conflicts import git_sides
from transform.core.diagnostics import TransformError, located, user_error
from transform.core.paths import safe_path
from transform.formats.text import line_at
from transform.sync.records.base import checksum
from transform.sync.records.record import NO_FLAGS, Entry, Flags, Record
from transform.sync.units import KEYED, Place, UnitKind, digest

_ENTRY = "entry"
_KINDS = {kind.value: kind for kind in UnitKind}
_SOURCE = re.compile(r'from "(.*)"\s*')
_RECORD = re.compile(
    r'(?P<kind>[a-z]+) "(?P<path>.+?)" (?P<check>[0-9a-f]{8}) (?P<flags>\S+)(?: (?P<part>.+))?\n'
    r"(?P<rows>(?:(?:[0-9a-f]{8}|sha256:|empty).*\n)*+)\s*"
)
_HINT_LENGTH = 48


class Stored(NamedTuple):
    place: Place
    record: Record
    path_checksum: str
    """It no longer fits the path if a search and replace has changed that."""


def parse_records(text: str, *, local: bool) -> Iterator[Stored]:
    """Both sides of a git conflict count."""
    for side in git_sides(text):
        yield from _parse(side.strip() + "\n", local)


def render_records(records: Iterable[tuple[Place, Record]]) -> dict[str, str]:
    """The text of each file, by its name."""
    lines: dict[str, list[str]] = {}

    def add(owner: str, sources: Iterable[str], first_line: str, rows: Iterable[str]) -> None:
        if owner not in lines:
            lines[owner] = [f'from "{source}"' for source in sources]
        lines[owner] += [first_line, *rows]

    for place, record in sorted(records, key=lambda item: item[0]):
        owner = _owner(place, record)
        first_line = _first_line(place, record.flags)
        for version in record.versions or [None]:
            add(owner, record.sources, first_line, [version] if version else [])
        for source, row in sorted(record.entries):
            add(source, [source], _first_line(place, frozenset({_ENTRY})), [row])
    return {_file_name(owner): "\n".join(text) + "\n" for owner, text in lines.items()}


def record_file(place: Place, record: Record) -> str:
    """The name of the file that holds a record."""
    return _file_name(_owner(place, record))


def checked_place(path: str, kind: str, part: str) -> Place:
    """A ledger may come from a stranger, so it is trusted no more than a mapping."""
    try:
        place = Place(safe_path(path), _KINDS[kind], part)
        names_keys = place.kind in KEYED or (bool(part) and place.kind is not UnitKind.BLOCK)
        if not names_keys or (place.keys and all(isinstance(key, str) for key in place.keys)):
            return place
    except TransformError as error:
        cause = error.diagnostics[0].cause
        raise user_error(cause, "restore the ledger from git") from None
    except (ValueError, KeyError, TypeError):
        pass
    raise unreadable()


def parse_flags(text: str) -> Flags:
    return NO_FLAGS if text == "-" else frozenset(text.split(","))


def unreadable(line: int = 0) -> TransformError:
    cause = "is damaged, or was written by a newer transform"
    return user_error(cause, "upgrade transform, or restore the ledger from git", line=line)


def _parse(text: str, local: bool) -> Iterator[Stored]:
    sources: tuple[str, ...] = ()
    position = 0
    while position < len(text) - 1:
        if source := _SOURCE.match(text, position):
            sources += (source[1],)
            position = source.end()
        elif found := _RECORD.match(text, position):
            yield _stored(found, sources, local)
            position = found.end()
        else:
            raise unreadable(line_at(text, position))


def _stored(found: re.Match[str], sources: tuple[str, ...], local: bool) -> Stored:
    kind, path, path_checksum, flags, part, rows = found.groups("")
    try:
        place = checked_place(path, kind, part)
    except TransformError:
        with located("", line_at(found.string, found.start())):
            raise
    if flags == _ENTRY and sources:
        entries = frozenset(Entry(sources[0], row) for row in rows.split())
        return Stored(place, Record(local=local, entries=entries), path_checksum)
    versions = (rows[:-1],) if rows else ()
    return Stored(place, Record(versions, parse_flags(flags), local, sources), path_checksum)


def _first_line(place: Place, flags: Flags) -> str:
    path, kind, part = place
    marks = ",".join(sorted(flags)) or "-"
    return f'{kind} "{path}" {checksum(path.encode())} {marks} {part}'.rstrip()


def _owner(place: Place, record: Record) -> str:
    has_one_source = len(record.sources) == 1 and not record.sources[0].endswith("/")
    return record.sources[0] if has_one_source else "\t".join(place)


def _file_name(owner: str) -> str:
    """Flat and without dots, so that no ignore rule, formatter or agent picks it up."""
    hint = re.sub(r"[^a-z0-9]+", "-", owner.lower())[-_HINT_LENGTH:].strip("-")
    return f"{hint}-{digest(owner.encode(errors='replace'))[:10]}".lstrip("-")
