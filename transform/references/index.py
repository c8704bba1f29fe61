"""Look up the files of a tree by the parts of their paths that people write."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from transform.core.paths import basename, parent


class FileIndex:
    """Each table is built when it is first needed, since a small move needs few."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = frozenset(files)

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    @cached_property
    def folders(self) -> set[str]:
        folders = {""}
        for folder in {parent(path) for path in self.files}:
            while folder not in folders:
                folders.add(folder)
                folder = parent(folder)
        return folders

    @cached_property
    def folder_names(self) -> Counter[str]:
        return Counter(map(basename, self.folders))

    def ending_in(self, names: str) -> list[str]:
        """Return the files whose paths end in these whole names."""
        return self._by_ending.get(names, [])

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        by_ending: dict[str, list[str]] = {}
        for path in self.files:
            for ending in endings(path):
                by_ending.setdefault(ending, []).append(path)
        return by_ending


def endings(path: str) -> list[str]:
    """Return "a/b/c", "b/c" and "c" for the first of them."""
    found = []
    while path:
        found.append(path)
        path = path.partition("/")[2]
    return found
