"""The names of a folder's files or of its folders, which can be looked up in any letter case."""

from collections.abc import Iterable, Iterator

from transform.core.patterns import pattern


class FolderNames:
    __slots__ = ("_by_lower_case", "_names")

    def __init__(self, names: Iterable[str]) -> None:
        self._names = dict.fromkeys(names)
        self._by_lower_case: dict[str, list[str]] | None = None

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def spellings(self, name: str) -> list[str]:
        """Return the name if it is there, or else those that differ from it only in letter case."""
        if name in self._names:
            return [name]
        if self._by_lower_case is None:
            self._by_lower_case = {}
            for each in sorted(self._names):
                self._by_lower_case.setdefault(each.lower(), []).append(each)
        return self._by_lower_case.get(name.lower(), [])

    def matching(self, segment: str) -> list[str]:
        """Return the names that one segment of a pattern matches."""
        wanted = pattern(segment)
        if wanted.regex is None:
            return self.spellings(segment)
        return [name for name in self._names if wanted.match(name) is not None]
