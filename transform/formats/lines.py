"""This module finds the lines that two texts have in common."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, compress, takewhile
from operator import eq
from typing import AnyStr

Run = tuple[int, int, int]
"""A run of equal lines is its start in the old lines, its start in the new ones, and its length."""

Numbers = Sequence[int]

# Above this many pairs of lines the exact search, which is quadratic, is split at landmarks.
_MOST_PAIRS_FOR_EXACT_SEARCH = 25_000_000
_BATCH_SIZE = 1 << 16


def split_lines(text: str) -> list[str]:
    """Return the lines with their ends. Only a newline ends one, unlike in `str.splitlines`."""
    *ended, last = text.split("\n")
    lines = [line + "\n" for line in ended]
    if last:
        lines.append(last)
    return lines


def batches(text: AnyStr) -> Iterator[AnyStr]:
    """Cut a text at some of its newlines, which are dropped as `split` drops them.

    Lines or words take several times the memory of their text, so a large one is split in batches.
    """
    newline = _newline_of(text)
    start = 0
    while (end := text.find(newline, start + _BATCH_SIZE)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]


class Lines:
    """These are the lines of a text, in a few bytes each. As strings they would take far more."""

    def __init__(self, text: bytes) -> None:
        self.text = text
        self._count = text.count(b"\n")
        if text and not text.endswith(b"\n"):
            self._count += 1

    def __len__(self) -> int:
        return self._count

    def between(self, first: int, stop: int) -> bytes:
        """Return the lines from the index `first` up to `stop`, with their ends."""
        if first == 0 and stop == len(self):
            return self.text
        return self.text[self._starts[first] : self._starts[stop]]

    @cached_property
    def hashes(self) -> "array[int]":
        """Lines are compared by these. One that lacks its end differs from one that has it."""
        hashes = line_hashes(self.text)
        last = hashes.pop()
        if len(hashes) < len(self):
            hashes.append(~last)
        return hashes

    @cached_property
    def _starts(self) -> "array[int]":
        lengths = (len(line) + 1 for batch in batches(self.text) for line in batch.split(b"\n"))
        return array("q", accumulate(lengths, initial=0))


def line_hashes(text: AnyStr) -> "array[int]":
    """Return a hash of 64 bits for each line, and for what follows the last newline."""
    hashes = array("q")
    for batch in batches(text):
        hashes.extend(map(hash, batch.split(_newline_of(text))))
    return hashes


def matching_runs(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Run]:
    """Return the runs of equal lines, in order."""
    head = _common_length(old, new)
    tail = _common_length(reversed(old[head:]), reversed(new[head:]))
    old_end = len(old) - tail
    new_end = len(new) - tail

    runs = []
    if head:
        runs.append((0, 0, head))
    for old_start, new_start, length in _search(old[head:old_end], new[head:new_end]):
        runs.append((head + old_start, head + new_start, length))
    if tail:
        runs.append((old_end, new_end, tail))
    return runs


def differences(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[range, range]]:
    """Yield the old and the new line numbers of each stretch that differs."""
    old_position = 0
    new_position = 0
    run_at_the_end = (len(old), len(new), 0)
    for old_start, new_start, length in [*matching_runs(old, new), run_at_the_end]:
        if old_position < old_start or new_position < new_start:
            yield range(old_position, old_start), range(new_position, new_start)
        old_position = old_start + length
        new_position = new_start + length


def similarity(old: bytes, new: bytes) -> float:
    """Return the share of the longer text that lies in common lines, from 0 to 1."""
    common = Counter(old.split(b"\n")) & Counter(new.split(b"\n"))
    common_size = sum(len(line) * count for line, count in common.items())
    return common_size / max(len(old), len(new), 1)


def _newline_of(text: AnyStr) -> AnyStr:
    return "\n" if isinstance(text, str) else b"\n"


def _common_length(old: Iterable[Hashable], new: Iterable[Hashable]) -> int:
    """Count the equal lines at the start. Most lines are, so the loop is left to C."""
    return sum(takewhile(bool, map(eq, old, new)))


def _search(old_lines: Sequence[Hashable], new_lines: Sequence[Hashable]) -> list[Run]:
    old, new = _numbered(old_lines, new_lines)
    is_large = len(old) * len(new) > _MOST_PAIRS_FOR_EXACT_SEARCH
    landmarks = _landmarks(old, new) if is_large else ()

    runs: list[Run] = []
    old_start = 0
    new_start = 0
    for old_end, new_end in chain(landmarks, [(len(old), len(new))]):
        if old_start < old_end and new_start < new_end:
            stretch = _exact_search(old[old_start:old_end], new[new_start:new_end])
            for old_offset, new_offset, length in stretch:
                _add_run(runs, old_start + old_offset, new_start + new_offset, length)
        is_landmark = old_end < len(old)
        if is_landmark:
            _add_run(runs, old_end, new_end, length=1)
        old_start = old_end + 1
        new_start = new_end + 1
    return runs


def _numbered(old: Sequence[Hashable], new: Sequence[Hashable]) -> tuple[Numbers, Numbers]:
    """Give equal lines equal numbers, which are quicker to compare and can index an array."""
    numbers: dict[Hashable, int] = {}
    return (
        array("i", (numbers.setdefault(line, len(numbers)) for line in old)),
        array("i", (numbers.setdefault(line, len(numbers)) for line in new)),
    )


def _add_run(runs: list[Run], old_start: int, new_start: int, length: int) -> None:
    """Append a run, or lengthen the last one if the two touch."""
    if runs:
        last_old, last_new, last_length = runs[-1]
        if last_old + last_length == old_start and last_new + last_length == new_start:
            runs[-1] = (last_old, last_new, last_length + length)
            return
    runs.append((old_start, new_start, length))


def _exact_search(old: Numbers, new: Numbers) -> Iterator[Run]:
    """Yield the runs of a longest common subsequence."""
    if set(old).isdisjoint(new):
        return  # this spares most small edits the import
    from rapidfuzz.distance import Indel

    for block in Indel.opcodes(list(old), list(new)):
        if block.tag == "equal":
            yield block.src_start, block.dest_start, block.src_end - block.src_start


def _landmarks(old: Numbers, new: Numbers) -> Iterator[tuple[int, int]]:
    """Pair up the rarest lines that occur equally often on both sides, as patience diff does."""
    distinct = max(max(old), max(new)) + 1
    old_counts = _counts(old, distinct)
    new_counts = _counts(new, distinct)
    rarest = min(compress(old_counts, map(eq, old_counts, new_counts)), default=0)

    # The places of each line in `new` form a linked list.
    first_place = array("i", [0]) * distinct
    next_place = array("i", [0]) * len(new)
    for index in reversed(range(len(new))):
        next_place[index] = first_place[new[index]]
        first_place[new[index]] = index
    old_indexes = array("i")
    new_indexes = array("i")
    for index, line in enumerate(old):
        if old_counts[line] == new_counts[line] == rarest:
            old_indexes.append(index)
            new_indexes.append(first_place[line])
            first_place[line] = next_place[first_place[line]]
    is_kept = _longest_increasing_chain(new_indexes)
    return compress(zip(old_indexes, new_indexes, strict=True), is_kept)


def _counts(lines: Numbers, distinct: int) -> Numbers:
    counts = [0] * distinct
    for line in lines:
        counts[line] += 1
    return counts


def _longest_increasing_chain(numbers: Numbers) -> bytearray:
    """Mark the most numbers that increase, found by patience sorting."""
    pile_tops = array("i")
    piles = array("i")
    for number in numbers:
        if not pile_tops or number > pile_tops[-1]:  # most lines keep their order
            piles.append(len(pile_tops))
            pile_tops.append(number)
        else:
            pile = bisect_left(pile_tops, number)
            piles.append(pile)
            pile_tops[pile] = number

    is_in_chain = bytearray(len(numbers))
    wanted_pile = len(pile_tops) - 1
    for index in reversed(range(len(numbers))):
        if piles[index] == wanted_pile:
            is_in_chain[index] = True
            wanted_pile -= 1
    return is_in_chain
