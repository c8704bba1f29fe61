"""Account for each line of a source file that the steps leave out."""

from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from transform.formats.lines import batches, differences, line_hashes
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
        self._source = text
        self._text = text
        self._origins = array("i", range(1, text.count("\n") + 2))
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
        lines = self._text.split("\n")
        self._text = "\n".join(line for index, line in enumerate(lines) if index not in gone)
        kept = (line for index, line in enumerate(self._origins) if index not in gone)
        self._origins = array("i", kept) or array("i", [_ADDED])  # even "" has a line

    def follow(self, text: str, why: str) -> None:
        """Take the text as a step has left it. A line with no successor is left out, for `why`."""
        if text == self._text:
            return
        was_filled = _filled_lines(self._text)
        is_filled = _filled_lines(text)
        origins = array("i")
        position = 0
        for old, new in differences(line_hashes(self._text), line_hashes(text)):
            origins += self._origins[position : old.start]
            position = old.stop
            # Lines that say something were reworded, for as long as there are such new ones.
            reworded = (self._origins[index] for index in old if was_filled[index])
            origins.extend(next(reworded, _ADDED) if is_filled[index] else _ADDED for index in new)
            for line in reworded:
                self._reasons.setdefault(line, why)
        self._origins = origins + self._origins[position:]
        self._text = text

    def left_out(self) -> Iterator[LeftOut]:
        """Yield the ranges of the source, which reach across blank lines but end at none."""
        if not self._reasons:
            return
        current = None
        for number, is_filled in enumerate(_filled_lines(self._source), 1):
            why = self._reasons.get(number)
            if not is_filled:
                continue
            if current and current.why == why:
                current = current._replace(end_line=number)
                continue
            if current:
                yield current
            current = LeftOut(self._path, number, number, why) if why else None
        if current:
            yield current


def _filled_lines(text: str) -> bytearray:
    """Tell for each line whether it holds more than white space."""
    filled = bytearray()
    for batch in batches(text):
        filled.extend(map(bool, map(str.strip, batch.split("\n"))))
    return filled
