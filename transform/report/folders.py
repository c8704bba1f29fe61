"""Many paths in few rows."""

from collections.abc import Iterable
from heapq import heappop, heappush

Rows = dict[str, list[str]]
"""The paths that each row stands for. The name of a row for several ends in a slash."""


def fold_paths(paths: Iterable[str], limit: int) -> Rows:
    """Open folders, those with the fewest entries first, for as long as `limit` rows suffice.

    The top folder is always open, so there may be more rows than that.
    """
    rows: Rows = {}
    closed: list[tuple[int, str, Rows]] = []

    def add(entries: Rows) -> None:
        rows.update(entries)
        for name, inside in entries.items():
            if len(inside) > 1:
                inner = _entries(name, inside)
                heappush(closed, (len(inner), name, inner))

    add(_entries("", sorted(set(paths))))
    while closed and (closed[0][0] == 1 or len(rows) + closed[0][0] - 1 <= limit):
        _, name, inner = heappop(closed)
        del rows[name]
        add(inner)
    return dict(sorted(rows.items()))


def _entries(folder: str, paths: list[str]) -> Rows:
    groups: Rows = {}
    for path in paths:
        groups.setdefault(path[: path.find("/", len(folder)) + 1] or path, []).append(path)
    return {name if len(inside) > 1 else inside[0]: inside for name, inside in groups.items()}
