"""What a ledger holds about one unit."""

from typing import NamedTuple

from transform.sync.state.base import Base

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

    def joined(self, other: "Record") -> "Record":
        """One record for two of the same unit, such as the two sides of a merge."""
        return Record(
            tuple(dict.fromkeys(self.versions + other.versions)),
            self.flags | other.flags,
            self.local,
            self.sources or other.sources,
            self.entries | other.entries,
        )
