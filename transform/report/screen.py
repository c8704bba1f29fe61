"""Fit lists of any length on one screen, so that none crowds out the others."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

Lines = list[str]


class Claim(Enum):
    """The order in which listings get room."""

    FIRST = auto()
    SECOND = auto()
    LAST = auto()


_SHARE_OF_THE_FIRST = 0.4


@dataclass
class Listing:
    title: str
    """It stands for the listing where there is no room for an entry."""
    heading: Lines
    entries: Iterable[Lines]
    """They are made only as far as they are needed."""
    count: int
    claim: Claim = Claim.LAST
    footer: Sequence[str] = ()
    noun: str = ""
    """What to call an entry, if the title counts something else."""
    shown: list[Lines] = field(default_factory=list)

    @property
    def omitted(self) -> int:
        return self.count - len(self.shown)


def fill(listings: Sequence[Listing], room: int | None) -> None:
    """Choose the entries that each listing shows, so that all take at most `room` lines."""
    if room is None:
        for listing in listings:
            listing.shown = list(listing.entries)
        return
    for claim in Claim:
        rivals = [listing for listing in listings if listing.claim is claim]
        share = _SHARE_OF_THE_FIRST if claim is Claim.FIRST else 1
        room -= _take_turns(rivals, int(room * share))


def _take_turns(listings: list[Listing], room: int) -> int:
    """Add one entry to each listing in turn, and return the number of lines that were used."""
    used = 0
    waiting = deque((listing, iter(listing.entries)) for listing in listings)
    while waiting:
        listing, entries = waiting.popleft()
        entry = next(entries, None)
        if entry is not None and used + _cost(listing, entry) <= room:
            used += _cost(listing, entry)
            listing.shown.append(entry)
            waiting.append((listing, entries))
    return used


def _cost(listing: Listing, entry: Lines) -> int:
    cost = len(entry)
    if not listing.shown:
        blank_line_and_count = 2
        cost += len(listing.heading) + len(listing.footer) + blank_line_and_count
    if listing.omitted == 1:
        cost -= 1  # the line that counts the rest is no longer needed
    return cost
