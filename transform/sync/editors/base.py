"""What planning needs from a file, whichever kind of unit it holds."""

from collections.abc import Collection, Mapping
from typing import Protocol

from transform.core.files import File
from transform.sync.editors.merge import Merged
from transform.sync.records.record import Flags, Record
from transform.sync.units import Place, Placement, Unit

Scaffolds = dict[str, Record]
"""These are the records of what we made in one file only to hold units, by their parts."""

FILE_SCAFFOLD = ""
"""This is the part of a scaffold that is the file itself."""


class FileEditor(Protocol):
    """An editor shows one file as the units that it holds, and edits them in memory."""

    def comparable(self, content: bytes) -> bytes:
        """Return a unit's content in the form that `actual` gives, so that the two compare."""

    def actual(self, place: Place, record: Record | None) -> bytes | None:
        """Return what the file holds at a place, or None. The record helps to find a list item."""

    def merge(self, base: bytes | None, actual: bytes, desired: bytes) -> Merged:
        """Merge the three states of a unit. With no base, every difference is a conflict."""

    def put(
        self, place: Place, unit: Unit, edited: bytes | None, flags: Flags
    ) -> tuple[bool, Flags]:
        """Make the place hold the unit, or its `edited` form if one is given.

        Return whether that changed the place, and the flags to record.
        """

    def remove(self, place: Place, record: Record) -> None:
        """Take out a unit that `actual` has found."""

    def result(self) -> File | None:
        """Return the file with all edits made, or None if there is to be no file."""

    # Only blocks or list items need the rest. The other editors inherit these defaults.

    def find_unedited(self, places: list[Place], records: Mapping[Place, Record]) -> None:
        """Find the unedited list items first, so that none is taken for an edited sibling."""
        return

    def block_names(self) -> Collection[str]:
        """Return the names of the blocks in the file, whichever job wrote them."""
        return ()

    def renew_header(self, places: list[Place], placement: Placement) -> bool:
        """Update the header of a file that we made for these blocks. Return whether it changed."""
        return False

    def line_up(self, places: list[Place], units: Mapping[Place, Unit]) -> None:
        """Have each new block go next to its neighbour in `places`, and not at the end."""
        return

    def claim(self, place: Place, desired: bytes) -> bool:
        """Put markers around text that already says `desired`. Return whether there was any."""
        return False

    def release(self, place: Place) -> None:
        """Leave a unit's content in the file, without the markers that show it to be ours."""
        return

    def missing_anchors(self) -> Collection[str]:
        """Return the lines that new blocks were to go before or after, and that the file lacks."""
        return ()
