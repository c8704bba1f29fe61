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
from transform.core.lazy_regex import lazy_regex
from transform.core.paths import safe_path
from transform.formats.text import line_at, trimmed
from transform.sync.records.base import checksum
from transform.sync.records.record import NO_FLAGS, Flags, ListingLine, Record
from transform.sync.units import KEYED, Place, UnitKind, digest

NOTHING = "-"
"""This stands in a field that is empty."""

_ENTRY_FLAG = "entry"
_KINDS = {kind.value: kind for kind in UnitKind}
_SOURCE = lazy_regex(r'from "(.*)"\s*')
_RECORD = lazy_regex(
    r'(?P<kind>[a-z]+) "(?P<path>.+?)" (?P<check>[0-9a-f]{8}) (?P<flags>\S+)(?: (?P<part>.+))?\n'
    r"(?P<rows>(?:(?:[0-9a-f]{8}|sha256:|empty).*\n)*+)\s*"
)
_NAME_HINT_LENGTH = 48
_NAME_DIGEST_LENGTH = 10


class StoredRecord(NamedTuple):
    place: Place
    record: Record
    path_checksum: str
    """The checksum no longer fits the path if a search and replace has changed the path."""


# Writing


def render_records(records: Iterable[tuple[Place, Record]]) -> dict[str, str]:
    """Return the text of each file that it takes to store these records, by the file's name."""
    lines_by_subject: dict[str, list[str]] = {}

    def lines_about(subject: str, sources: Iterable[str]) -> list[str]:
        if subject not in lines_by_subject:
            lines_by_subject[subject] = [f'from "{source}"' for source in sources]
        return lines_by_subject[subject]

    for place, record in sorted(records, key=lambda pair: pair[0]):
        lines = lines_about(_subject(place, record), record.sources)
        lines += _record_lines(place, record)
        for entry in sorted(record.entries):
            lines = lines_about(entry.source, [entry.source])
            lines += [_first_line(place, frozenset({_ENTRY_FLAG})), entry.row]

    return {
        _file_name(subject): "\n".join(lines) + "\n" for subject, lines in lines_by_subject.items()
    }


def record_file(place: Place, record: Record) -> str:
    """Return the name of the file that holds a record."""
    return _file_name(_subject(place, record))


def flat_name(hint: str, identity: bytes) -> str:
    """Return a file name that is unique to `identity`, and shows the end of `hint` to people.

    It has no folders and no dots, so that no ignore rule, formatter or agent picks it up.
    """
    words = re.sub(r"[^a-z0-9]+", "-", hint.lower())[-_NAME_HINT_LENGTH:].strip("-")
    return f"{words}-{digest(identity)[:_NAME_DIGEST_LENGTH]}".lstrip("-")


def _record_lines(place: Place, record: Record) -> list[str]:
    """Return a record as lines. Each of several versions repeats the first line."""
    first_line = _first_line(place, record.flags)
    if not record.versions:
        return [first_line]
    lines = []
    for version in record.versions:
        lines.append(first_line)
        if version:
            lines.append(version)
    return lines


def _first_line(place: Place, flags: Flags) -> str:
    path_checksum = checksum(place.path.encode())
    flag_list = ",".join(sorted(flags)) or NOTHING
    return f'{place.kind} "{place.path}" {path_checksum} {flag_list} {place.part}'.rstrip()


def _subject(place: Place, record: Record) -> str:
    """Return what a record's file is named after: the unit's only source, or else its place."""
    has_one_source = len(record.sources) == 1 and not record.sources[0].endswith("/")
    return record.sources[0] if has_one_source else "\t".join(place)


def _file_name(subject: str) -> str:
    return flat_name(subject, subject.encode(errors="replace"))


# Reading


def parse_records(text: str, *, local: bool) -> Iterator[StoredRecord]:
    """Yield the records in a file. If git left a conflict in it, those of both sides count."""
    for side in git_sides(text):
        yield from _parse_side(trimmed(side), local=local)


def checked_place(path: str, kind: str, part: str) -> Place:
    """Return the place that a record names, if it is a safe and valid one.

    A ledger may come from a stranger, so it is trusted no more than a mapping.
    """
    try:
        path = safe_path(path)
    except TransformError as error:
        raise user_error(error.diagnostics[0].cause, "restore the ledger from git") from None
    if kind not in _KINDS:
        raise unreadable()

    place = Place(path, _KINDS[kind], part)
    part_is_keys = place.kind in KEYED or (bool(part) and place.kind is not UnitKind.BLOCK)
    if part_is_keys and not _has_valid_keys(place):
        raise unreadable()
    return place


def parse_flags(text: str) -> Flags:
    return NO_FLAGS if text == NOTHING else frozenset(text.split(","))


def unreadable(line: int = 0) -> TransformError:
    cause = "is damaged, or was written by a newer transform"
    return user_error(cause, "upgrade transform, or restore the ledger from git", line=line)


def _has_valid_keys(place: Place) -> bool:
    try:
        keys = place.keys
        return bool(keys) and all(isinstance(key, str) for key in keys)
    except (ValueError, KeyError, TypeError):
        return False  # the part is not JSON, or not a list


def _parse_side(text: str, *, local: bool) -> Iterator[StoredRecord]:
    sources: tuple[str, ...] = ()
    position = 0
    final_newline = len(text) - 1
    while position < final_newline:
        if found := _SOURCE.match(text, position):
            sources += (found[1],)
        elif found := _RECORD.match(text, position):
            yield _stored_record(found, sources, local=local)
        else:
            raise unreadable(line_at(text, position))
        position = found.end()


def _stored_record(found: re.Match[str], sources: tuple[str, ...], *, local: bool) -> StoredRecord:
    kind, path, path_checksum, flags = found.group("kind", "path", "check", "flags")
    rows = found.string[found.start("rows") : found.end("rows") - len("\n")]
    try:
        place = checked_place(path, kind, found["part"] or "")
    except TransformError:
        # Counting lines is slow, so it waits until there is an error.
        with located("", line_at(found.string, found.start())):
            raise

    if flags == _ENTRY_FLAG and sources:
        entries = frozenset(ListingLine(sources[0], row) for row in rows.split())
        record = Record(local=local, entries=entries)
    else:
        versions = (rows,) if rows else ()
        record = Record(versions, parse_flags(flags), local, sources)
    return StoredRecord(place, record, path_checksum)
