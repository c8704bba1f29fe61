"""What the planner needs from a file, whichever kind of unit it holds."""

from typing import Protocol

from transform.core.files import File
from transform.sync.editors.merge import Merged
from transform.sync.records.record import Flags, Record
from transform.sync.units import Place, Unit

Scaffolds = dict[str, Record]
"""What we made in a file only to hold units, by part. "" is the file itself."""


class FileEditor(Protocol):
    def comparable(self, content: bytes) -> bytes:
        """A unit's content in the form that `actual` has."""

    def actual(self, place: Place, record: Record | None) -> bytes | None: ...

    def claim(self, place: Place, desired: bytes) -> bool:
        """Take over unmarked text that already says `desired`."""

    def merge(self, base: bytes | None, actual: bytes, desired: bytes) -> Merged: ...

    def put(
        self, place: Place, unit: Unit, edited: bytes | None, flags: Flags
    ) -> tuple[bool, Flags]:
        """Make the place hold the unit, or its `edited` form if one is given.

        Returns whether that changed the place, and the flags to record.
        """

    def remove(self, place: Place, record: Record) -> None: ...

    def release(self, place: Place) -> None:
        """Leave the content, without any sign that it was ours."""

    def result(self) -> File | None: ...
