"""What a ledger holds about one unit."""

from collections.abc import Iterable
from typing import NamedTuple

from transform.sync.records.base import Base
from transform.sync.units import Place, digest

Flags = frozenset[str]
NO_FLAGS: Flags = frozenset()

ADOPTED = "adopted"  # it was there before us, so it is never deleted
CLAIMED = "claimed"  # it was there without markers, so the job may read it as the user's text
HAD = "had"  # with the agents that had this before the job did, joined by "+"
MEANS = "means"  # with a digest of our own spelling, where we keep the user's
SEEDED = "seeded"  # we wrote this seed
FOUND = "found"  # the user had something in this seed's place
EXCLUDED = "excluded"  # whoever wrote it has git ignore it, so other clones need not have it
EXECUTABLE = "x"  # its source is executable
TWIN = "twin"  # a list item of the user's resembled it, so only its exact value tells them apart


def means_flag(our_spelling: bytes) -> str:
    return f"{MEANS}={digest(our_spelling)[:12]}"


class ListingLine(NamedTuple):
    """A line of a listing is recorded with the source that it stands for."""

    source: str
    row: str


class Record(NamedTuple):
    versions: tuple[str, ...] = ()
    """These say what we last wrote, in the form that `Base` describes."""
    flags: Flags = NO_FLAGS
    local: bool = False
    """Git ignores the unit, so its record is kept out of the shared tree."""
    sources: tuple[str, ...] = ()
    """This is the one file that the unit is made from, or the folders of several, ending in /."""
    entries: frozenset[ListingLine] = frozenset()

    @property
    def base(self) -> Base:
        return Base(self.versions, frozenset(entry.row for entry in self.entries))

    @property
    def is_seed(self) -> bool:
        return SEEDED in self.flags or FOUND in self.flags

    @property
    def was_there_first(self) -> bool:
        """Whether the user had the unit before the job wanted it."""
        return ADOPTED in self.flags or FOUND in self.flags

    @property
    def former_owners(self) -> list[str]:
        agents = self.value(HAD)
        return agents.split("+") if agents else []

    def with_former_owners(self, agents: Iterable[str]) -> "Record":
        names = "+".join(sorted({*self.former_owners, *agents}))
        others = {flag for flag in self.flags if not flag.startswith(f"{HAD}=")}
        return self._replace(flags=frozenset({*others, f"{HAD}={names}"}))

    def value(self, name: str) -> str:
        """Return the value of the flag `name=value`, or "" if there is no such flag."""
        for flag in self.flags:
            flag_name, _, value = flag.partition("=")
            if flag_name == name:
                return value
        return ""


def by_place(found: Iterable[tuple[Place, Record]]) -> dict[Place, Record]:
    """Return one record for each place.

    A place is found with several if git has merged two ledgers, or if its unit is a listing.
    """
    groups: dict[Place, list[Record]] = {}
    for place, record in found:
        groups.setdefault(place, []).append(record)
    return {place: joined(records) for place, records in groups.items()}


def joined(records: list[Record]) -> Record:
    """Return one record with all the versions, flags and entries of one or more records."""
    if len(records) == 1:
        return records[0]
    versions: list[str] = []
    flags: set[str] = set()
    entries: set[ListingLine] = set()
    sources: tuple[str, ...] = ()
    for record in records:
        for version in record.versions:
            if version not in versions:
                versions.append(version)
        flags |= record.flags
        entries |= record.entries
        if not sources:
            sources = record.sources
    return Record(
        versions=tuple(versions),
        flags=frozenset(flags),
        local=records[0].local,
        sources=sources,
        entries=frozenset(entries),
    )
