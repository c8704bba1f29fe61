"""This module finds the lines that two texts have in common."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import takewhile
from operator import eq
from typing import AnyStr

Run = tuple[int, int, int]
"""A run of equal lines is its start in the old lines, its start in the new ones, and its length."""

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
    newline = "\n" if isinstance(text, str) else b"\n"
    start = 0
    while (end := text.find(newline, start + _BATCH_SIZE)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]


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


def _common_length(old: Iterable[Hashable], new: Iterable[Hashable]) -> int:
    """Count the equal lines at the start. Most lines are, so the loop is left to C."""
    return sum(takewhile(bool, map(eq, old, new)))


def _search(old_lines: Sequence[Hashable], new_lines: Sequence[Hashable]) -> list[Run]:
    # Equal lines get equal numbers, which are quicker to compare.
    numbers: dict[Hashable, int] = {}
    old = [numbers.setdefault(line, len(numbers)) for line in old_lines]
    new = [numbers.setdefault(line, len(numbers)) for line in new_lines]
    is_large = len(old) * len(new) > _MOST_PAIRS_FOR_EXACT_SEARCH
    landmarks = _landmarks(old, new) if is_large else []

    runs: list[Run] = []
    old_start = 0
    new_start = 0
    for old_end, new_end in [*landmarks, (len(old), len(new))]:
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


def _add_run(runs: list[Run], old_start: int, new_start: int, length: int) -> None:
    """Append a run, or lengthen the last one if the two touch."""
    if runs:
        last_old, last_new, last_length = runs[-1]
        if last_old + last_length == old_start and last_new + last_length == new_start:
            runs[-1] = (last_old, last_new, last_length + length)
            return
    runs.append((old_start, new_start, length))


def _exact_search(old: list[int], new: list[int]) -> Iterator[Run]:
    """Yield the runs of a longest common subsequence."""
    if set(old).isdisjoint(new):
        return  # this spares most small edits the import
    from rapidfuzz.distance import Indel

    for block in Indel.opcodes(old, new):
        if block.tag == "equal":
            yield block.src_start, block.dest_start, block.src_end - block.src_start


def _landmarks(old: list[int], new: list[int]) -> list[tuple[int, int]]:
    """Pair up the rarest lines that occur equally often on both sides, as patience diff does."""
    old_counts = Counter(old)
    new_counts = Counter(new)
    balanced = {line: count for line, count in old_counts.items() if new_counts[line] == count}
    rarest = min(balanced.values(), default=0)

    new_indexes: dict[int, list[int]] = {}  # each list runs backwards, so `pop` gives the first
    for index in reversed(range(len(new))):
        line = new[index]
        if balanced.get(line) == rarest:
            new_indexes.setdefault(line, []).append(index)
    pairs = []
    for index, line in enumerate(old):
        if line in new_indexes:
            pairs.append((index, new_indexes[line].pop()))
    return _longest_increasing_chain(pairs)


def _longest_increasing_chain(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the most pairs whose second numbers increase, found by patience sorting."""
    pile_tops: list[int] = []
    piles = []
    for _, number in pairs:
        pile = bisect_left(pile_tops, number)
        if pile == len(pile_tops):
            pile_tops.append(number)
        else:
            pile_tops[pile] = number
        piles.append(pile)

    chain = []
    wanted_pile = len(pile_tops) - 1
    for pair, pile in zip(reversed(pairs), reversed(piles), strict=True):
        if pile == wanted_pile:
            chain.append(pair)
            wanted_pile -= 1
    chain.reverse()
    return chain
