"""What a ledger holds about one unit."""

from collections.abc import Iterable
from typing import NamedTuple

from transform.sync.records.base import Base
from transform.sync.units import Place

Flags = frozenset[str]
NO_FLAGS: Flags = frozenset()

ADOPTED = "adopted"  # it was there before us, so it is never deleted
CLAIMED = "claimed"  # it was there without markers, so the job may read it as the user's text
SEEDED = "seeded"  # we wrote this seed
FOUND = "found"  # the user had something in this seed's place
EXCLUDED = "excluded"  # whoever wrote it has git ignore it, so other clones need not have it


class Entry(NamedTuple):
    """A line of a listing, recorded with the source that it stands for."""

    source: str
    row: str


class Record(NamedTuple):
    versions: tuple[str, ...] = ()
    """What we last wrote, as the rows of a `Base`."""
    flags: Flags = NO_FLAGS
    local: bool = False
    """Whether git ignores the unit, so that its record is kept out of the shared tree."""
    sources: tuple[str, ...] = ()
    """The one file that the unit is made from, or the folders of several, each with its slash."""
    entries: frozenset[Entry] = frozenset()

    @property
    def base(self) -> Base:
        return Base(self.versions, frozenset(entry.row for entry in self.entries))

    @property
    def is_seed(self) -> bool:
        return SEEDED in self.flags or FOUND in self.flags

    def value(self, name: str) -> str:
        """The value of a flag written `name=value`, or ""."""
        for flag in self.flags:
            key, _, value = flag.partition("=")
            if key == name:
                return value
        return ""


def by_place(found: Iterable[tuple[Place, Record]]) -> dict[Place, Record]:
    """Several records of one unit become one: the sides of a merge, or a listing's entries."""
    groups: dict[Place, list[Record]] = {}
    for place, record in found:
        groups.setdefault(place, []).append(record)
    return {place: _joined(records) for place, records in groups.items()}


def _joined(records: list[Record]) -> Record:
    if len(records) == 1:
        return records[0]
    return Record(
        versions=tuple(dict.fromkeys(version for each in records for version in each.versions)),
        flags=NO_FLAGS.union(*(each.flags for each in records)),
        local=records[0].local,
        sources=next((each.sources for each in records if each.sources), ()),
        entries=frozenset(entry for each in records for entry in each.entries),
    )
