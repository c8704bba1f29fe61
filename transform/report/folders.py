"""Shorten a long list of paths by folding them into their folders."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush
from typing import NamedTuple

PathsByRow = dict[str, list[str]]
"""This maps a row's name to its paths. The name is the one path, or a folder ending in a slash."""


class _ClosedFolder(NamedTuple):
    """A row that could be opened. The order of the fields puts the smallest first in a heap."""

    entry_count: int
    name: str
    entries: PathsByRow


def fold_paths(paths: Iterable[str], limit: int) -> PathsByRow:
    """Open folders, those with the fewest entries first, for as long as `limit` rows suffice.

    The top folder is always open, so there may be more rows than that.
    """
    rows: PathsByRow = {}
    closed: list[_ClosedFolder] = []

    def add_rows(new_rows: PathsByRow) -> None:
        rows.update(new_rows)
        for name, members in new_rows.items():
            if len(members) > 1:
                entries = _entries(name, members)
                heappush(closed, _ClosedFolder(len(entries), name, entries))

    add_rows(_entries("", sorted(set(paths))))
    while closed:
        folder = heappop(closed)
        extra_rows = folder.entry_count - 1
        if extra_rows > 0 and len(rows) + extra_rows > limit:
            break
        del rows[folder.name]
        add_rows(folder.entries)
    return dict(sorted(rows.items()))


def _entries(folder: str, paths: list[str]) -> PathsByRow:
    """Group the paths below a folder by the file or subfolder of it that they are in."""
    paths_by_child = defaultdict(list)
    for path in paths:
        slash = path.find("/", len(folder))
        child = path if slash == -1 else path[: slash + 1]
        paths_by_child[child].append(path)

    entries = {}
    for child, members in paths_by_child.items():
        name = child if len(members) > 1 else members[0]
        entries[name] = members
    return entries
