"""Read format 1 of the ledger: one line for each unit, and its merge base in a file of its own."""

from collections.abc import Callable, Iterator

from transform.core.conflicts import MARKER, git_sides
from transform.core.diagnostics import located
from transform.formats.text import as_text
from transform.sync.records.base import DIGEST, Detail, rows_of
from transform.sync.records.record import Record
from transform.sync.records.record_files import (
    NOTHING,
    checked_place,
    flat_name,
    parse_flags,
    unreadable,
)
from transform.sync.units import KEYED, Place, UnitKind, digest

_MARKED = "marked"  # this flag says that the base rightly holds conflict markers
_FIELD_COUNT = 5


def parse_format1(
    text: str, read_base: Callable[[str], bytes | None], *, local: bool
) -> Iterator[tuple[Place, Record]]:
    """Yield the records in a ledger. If git left a conflict in it, those of both sides count.

    `read_base` returns the content of a base file, given its name.
    """
    for number, line in enumerate(text.split("\n"), 1):
        if not line or line.startswith("transform ledger ") or MARKER.fullmatch(line):
            continue
        fields = line.split("\t")
        if len(fields) != _FIELD_COUNT:
            raise unreadable(number)
        path, kind, part, digest_list, flag_list = fields
        with located("", number):
            place = checked_place(path, kind, "" if part == NOTHING else part)
        record = Record(flags=parse_flags(flag_list), local=local)
        digests = [] if digest_list == NOTHING else digest_list.split(",")

        if place.kind is UnitKind.SCAFFOLD:
            versions = digests
        elif record.is_seed:
            versions = []
        elif digests and _MARKED not in record.flags:
            versions = _digest_versions(digests)
        else:
            versions = _versions_from_base_file(place, read_base(_base_file_name(place)), digests)
        yield place, record._replace(versions=tuple(versions), flags=record.flags - {_MARKED})


def _digest_versions(digests: list[str]) -> list[str]:
    return [DIGEST + each for each in digests]


def _versions_from_base_file(place: Place, data: bytes | None, digests: list[str]) -> list[str]:
    text = None if data is None else as_text(data)
    if text is None:
        return _digest_versions(digests)

    # In a file that is still as we wrote it, any conflict markers are part of the base.
    is_as_written = digest(text.content.encode()) in digests
    sides = [text.content] if is_as_written else git_sides(text.content)
    is_settings = place.kind in KEYED or ".json" in place.path.lower()
    detail = Detail.TEXT if is_settings else Detail.WITHOUT_MARKUP
    return [rows_of(side.encode(), detail) for side in sides]


def _base_file_name(place: Place) -> str:
    identity = "\t".join(place).encode()
    return flat_name(f"{place.path} {place.label}", identity) + ".base"
