"""This module finds conflict markers in a text, both git's and our own."""

from typing import NamedTuple

from transform.core.lazy_regex import lazy_regex

OUR_OPENING = "<<<<<<< yours"
OUR_CLOSING = ">>>>>>> source"
MARKER = lazy_regex(r"(<{7,}|\|{7,}|>{7,}|={7,}(?! ))(?: .*)?\r?")
"""This matches a whole line. A repository may ask git for markers of more than seven signs."""


class Conflict(NamedTuple):
    """A conflict is two rival versions of some lines, between markers. Lines count from 0."""

    lines: range
    """The range includes the markers."""
    first: range
    second: range
    from_git: bool


def find_conflicts(lines: list[str]) -> list[Conflict]:
    """Find the complete sets of markers among lines that have no line ends."""
    conflicts = []
    marker_lines: dict[str, int] = {}  # those of the open conflict, by their sign
    open_width = 0
    for number, line in enumerate(lines):
        marker = MARKER.fullmatch(line)
        if marker is None:
            continue
        sign = line[0]
        width = len(marker[1])
        is_quoted = bool(marker_lines) and width < open_width
        if sign == "<" and not is_quoted:
            marker_lines = {sign: number}
            open_width = width
        elif width != open_width:
            continue
        elif sign == ">" and "=" in marker_lines:
            conflicts.append(_conflict(lines, marker_lines, closing=number))
            marker_lines = {}
        elif marker_lines:
            marker_lines.setdefault(sign, number)
    return conflicts


def _conflict(lines: list[str], marker_lines: dict[str, int], closing: int) -> Conflict:
    opening = marker_lines["<"]
    divider = marker_lines["="]
    # In the diff3 style, the common ancestor stands between the first side and the divider.
    end_of_first = min(marker_lines.get("|", divider), divider)
    return Conflict(
        lines=range(opening, closing + 1),
        first=range(opening + 1, end_of_first),
        second=range(divider + 1, closing),
        from_git=lines[opening].rstrip() != OUR_OPENING,
    )


def side_lines(line_count: int, conflicts: list[Conflict]) -> tuple[list[int], list[int]]:
    """Return the lines that stay if every first side wins, and if every second side does."""
    first: list[int] = []
    second: list[int] = []
    position = 0
    for conflict in conflicts:
        common = range(position, conflict.lines.start)
        first += [*common, *conflict.first]
        second += [*common, *conflict.second]
        position = conflict.lines.stop
    rest = range(position, line_count)
    return [*first, *rest], [*second, *rest]


def git_conflicts(text: str) -> list[Conflict]:
    """Return the conflicts that git left in a text, without our own."""
    if "<<<<<<<" not in text:
        return []
    return [conflict for conflict in find_conflicts(text.split("\n")) if conflict.from_git]


def git_sides(text: str) -> list[str]:
    """Return the two texts that git could not merge, or the text alone if it has no conflict."""
    conflicts = git_conflicts(text)
    if not conflicts:
        return [text]
    lines = text.split("\n")
    sides = []
    for numbers in side_lines(len(lines), conflicts):
        sides.append("\n".join(lines[number] for number in numbers))
    return sides
