"""Conflict markers in a text, as git writes them and as we do."""

import re
from typing import NamedTuple

OUR_OPENING, OUR_CLOSING = "<<<<<<< yours", ">>>>>>> source"
MARKER = re.compile(r"(<{7,}|\|{7,}|>{7,}|={7,}(?! ))(?: .*)?\r?")
"""Matches a whole line. A repository may ask git for markers of more than seven signs."""


class Conflict(NamedTuple):
    """Lines count from 0."""

    lines: range
    """All of it, markers included."""
    first: range
    second: range
    from_git: bool


def find_conflicts(lines: list[str]) -> list[Conflict]:
    """Find the complete sets of markers among lines that have no line ends."""
    found = []
    at: dict[str, int] = {}
    size = 0
    for number, line in enumerate(lines):
        marker = MARKER.fullmatch(line)
        if marker is None:
            continue
        sign = line[0]
        if sign == "<" and not (at and len(marker[1]) < size):
            at, size = {sign: number}, len(marker[1])
        elif len(marker[1]) != size:
            continue
        elif sign == ">" and "=" in at:
            found.append(_conflict(lines, at, number))
            at = {}
        elif at:
            at.setdefault(sign, number)
    return found


def _conflict(lines: list[str], at: dict[str, int], closing: int) -> Conflict:
    opening, divider = at["<"], at["="]
    end_of_first = min(at.get("|", divider), divider)
    return Conflict(
        lines=range(opening, closing + 1),
        first=range(opening + 1, end_of_first),
        second=range(divider + 1, closing),
        from_git=lines[opening].rstrip() != OUR_OPENING,
    )


def side_lines(count: int, conflicts: list[Conflict]) -> tuple[list[int], list[int]]:
    """Which of `count` lines stay if the first side of each conflict wins, and if the second."""
    first: list[int] = []
    second: list[int] = []
    done = 0
    for conflict in conflicts:
        common = range(done, conflict.lines.start)
        first += [*common, *conflict.first]
        second += [*common, *conflict.second]
        done = conflict.lines.stop
    return [*first, *range(done, count)], [*second, *range(done, count)]


def git_conflicts(text: str) -> list[Conflict]:
    if "<<<<<<<" not in text:
        return []
    return [conflict for conflict in find_conflicts(text.split("\n")) if conflict.from_git]


def git_sides(text: str) -> list[str]:
    """The two texts that git could not merge, or else the text alone."""
    conflicts = git_conflicts(text)
    if not conflicts:
        return [text]
    lines = text.split("\n")
    return ["\n".join(lines[n] for n in side) for side in side_lines(len(lines), conflicts)]
