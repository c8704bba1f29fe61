"""Read format 1 of the ledger: one line for each unit, and its merge base in a file of its own."""

import re
from collections.abc import Callable, Iterator

from transform.core.conflicts import MARKER, git_sides
from transform.core.diagnostics import located
from transform.formats.text import as_text
from transform.sync.records.base import DIGEST, Detail, rows_of
from transform.sync.records.record import Record
from transform.sync.records.record_files import checked_place, parse_flags, unreadable
from transform.sync.units import KEYED, Place, UnitKind, digest

_MARKED = "marked"  # the base rightly holds conflict markers
_FIELDS = 5


def parse_format1(
    text: str, read_base: Callable[[str], bytes | None], *, local: bool
) -> Iterator[tuple[Place, Record]]:
    """Lines from both sides of a git conflict count. `read_base` takes the name of a file."""
    for number, line in enumerate(text.split("\n"), 1):
        if not line or line.startswith("transform ledger ") or MARKER.fullmatch(line):
            continue
        if line.count("\t") != _FIELDS - 1:
            raise unreadable(number)
        path, kind, part, digests, flags = line.split("\t")
        with located("", number):
            place = checked_place(path, kind, "" if part == "-" else part)
        record = Record(flags=parse_flags(flags), local=local)
        known = [] if digests == "-" else digests.split(",")
        if place.kind is UnitKind.SCAFFOLD:
            versions = known
        elif record.is_seed:
            versions = []
        elif known and _MARKED not in record.flags:
            versions = [DIGEST + each for each in known]
        else:
            versions = _versions(place, read_base(_base_name(place)), known)
        yield place, record._replace(versions=tuple(versions), flags=record.flags - {_MARKED})


def _versions(place: Place, data: bytes | None, digests: list[str]) -> list[str]:
    text = None if data is None else as_text(data)
    if text is None:
        return [DIGEST + each for each in digests]
    is_as_written = digest(text.content.encode()) in digests
    is_settings = place.kind in KEYED or ".json" in place.path.lower()
    detail = Detail.TEXT if is_settings else Detail.WITHOUT_MARKUP
    sides = [text.content] if is_as_written else git_sides(text.content)
    return [rows_of(side.encode(), detail) for side in sides]


def _base_name(place: Place) -> str:
    hint = re.sub(r"[^a-z0-9]+", "-", f"{place.path} {place.label}".lower())[-48:].strip("-")
    identity = digest("\t".join(place).encode())[:10]
    return f"{hint}-{identity}.base".lstrip("-")
