"""Fit lists of any length on one screen, so that none crowds out the others."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from math import inf
from typing import NamedTuple

Lines = list[str]


class Claim(Enum):
    AGENTS = auto()
    GRAVE = auto()
    OTHER_TOPICS = auto()
    CHANGES = auto()


class _Round(NamedTuple):
    claims: tuple[Claim, ...]
    share: float
    """This is of the room that is left."""
    most: float = inf
    """The number of entries that a listing may have afterwards."""


_ROUNDS = (
    _Round((Claim.AGENTS,), 0.4),
    _Round((Claim.GRAVE,), 0.7),
    _Round((Claim.OTHER_TOPICS,), 0.7, most=1),
    _Round((Claim.GRAVE,), 1),
    _Round((Claim.OTHER_TOPICS, Claim.CHANGES), 1),
)


@dataclass
class Listing:
    title: str
    """It stands for the listing where there is no room for an entry."""
    heading: Lines
    entries: Iterator[Lines]
    """They are made only as far as they are needed."""
    count: int
    claim: Claim = Claim.CHANGES
    footer: Sequence[str] = ()
    noun: str = ""
    """What to call an entry, if the title counts something else."""
    shown: list[Lines] = field(default_factory=list)
    next_entry: Lines | None = None
    """It was made, and has found no room so far."""

    @property
    def omitted(self) -> int:
        return self.count - len(self.shown)


def fill(listings: Sequence[Listing], room: int | None) -> None:
    """Choose the entries that each listing shows, so that all take at most `room` lines."""
    if room is None:
        for listing in listings:
            listing.shown = list(listing.entries)
        return
    for claims, share, most in _ROUNDS:
        rivals = [listing for listing in listings if listing.claim in claims]
        room -= _take_turns(rivals, int(room * share), most)


def _take_turns(listings: list[Listing], room: int, most: float) -> int:
    """Add one entry to each listing in turn, and return the number of lines that were used."""
    used = 0
    waiting = deque(listings)
    while waiting:
        listing = waiting.popleft()
        if len(listing.shown) >= most:
            continue
        listing.next_entry = entry = listing.next_entry or next(listing.entries, None)
        if entry is not None and used + _cost(listing, entry) <= room:
            used += _cost(listing, entry)
            listing.shown.append(entry)
            listing.next_entry = None
            waiting.append(listing)
    return used


def _cost(listing: Listing, entry: Lines) -> int:
    cost = len(entry)
    if not listing.shown:
        blank_line_and_count = 2
        cost += len(listing.heading) + len(listing.footer) + blank_line_and_count
    if listing.omitted == 1:
        cost -= 1  # the line that counts the rest is no longer needed
    return cost
