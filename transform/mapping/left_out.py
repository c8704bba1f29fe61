"""Account for each line of a source file that the steps leave out."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from transform.formats.lines import differences
from transform.sync.units import LeftOut

_ADDED = 0


class Cut(NamedTuple):
    """A span of whole lines to take out of a text, with the reason."""

    start: int
    end: int
    why: str


class LineTracker:
    """Knows which line of the source each line of the text has come from, however it was edited."""

    def __init__(self, path: str, text: str) -> None:
        self._path = path
        self._source = text.split("\n")
        self._lines = self._source
        self._origins = list(range(1, len(self._lines) + 1))
        self._reasons: dict[int, str] = {}

    def is_left_out(self, line: int) -> bool:
        return line in self._reasons

    def note(self, text: str, cuts: Iterable[Cut]) -> set[int]:
        """List the lines of the current text that the spans touch, and return their indexes."""
        indexes = set()
        first = 0
        counted_to = 0
        for cut in sorted(cuts):
            first += text.count("\n", counted_to, cut.start)
            counted_to = cut.start
            for index in range(first, first + text.count("\n", cut.start, cut.end - 1) + 1):
                indexes.add(index)
                self._reasons.setdefault(self._origins[index], cut.why)
        return indexes

    def cut(self, text: str, cuts: Iterable[Cut]) -> None:
        """Note the lines that a step is about to take out of the current text."""
        gone = self.note(text, cuts)
        self._lines = [line for index, line in enumerate(self._lines) if index not in gone]
        self._origins = [line for index, line in enumerate(self._origins) if index not in gone]

    def follow(self, text: str, why: str) -> None:
        """Take the text as a step has left it. A line with no successor is left out, for `why`."""
        lines = text.split("\n")
        if lines == self._lines:
            return
        origins = []
        position = 0
        for old, new in differences(self._lines, lines):
            origins += self._origins[position : old.start]
            position = old.stop
            # Lines that say something were reworded, for as long as there are such new ones.
            reworded = (self._origins[index] for index in old if self._lines[index].strip())
            origins += [next(reworded, _ADDED) if lines[index].strip() else _ADDED for index in new]
            for line in reworded:
                self._reasons.setdefault(line, why)
        self._origins = origins + self._origins[position:]
        self._lines = lines

    def left_out(self) -> Iterator[LeftOut]:
        """Yield the ranges of the source, which reach across blank lines but end at none."""
        current = None
        for number, line in enumerate(self._source if self._reasons else (), 1):
            why = self._reasons.get(number)
            if not line.strip():
                continue
            if current and current.why == why:
                current = current._replace(end_line=number)
                continue
            if current:
                yield current
            current = LeftOut(self._path, number, number, why) if why else None
        if current:
            yield current
