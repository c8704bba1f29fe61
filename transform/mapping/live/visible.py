"""The files that people put in a project: not ignored by git, and not made by a job."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from transform.core.paths import join
from transform.core.secrets import PRIVATE_FILE
from transform.core.tree import Tree


class Entries(NamedTuple):
    folders: list[str]
    files: list[str]


class Visible:
    """Lists the disk alone. A listing with planned or generated files would outdate itself."""

    def __init__(self, tree: Tree, generated: Collection[str]) -> None:
        """`generated` holds the absolute paths of the files that jobs made."""
        self.disk = Tree(tree.root, checkout=tree.checkout)
        self._generated = generated
        self._entries: dict[str, Entries] = {}
        self._unlisted: list[str] = []

    def entries(self, folder: str) -> Entries:
        """Sorted paths. A folder counts even if nothing in it does."""
        if folder not in self._entries:
            # The folders that will be asked for next come along, so git runs once for each level.
            level = {folder, *self._unlisted}
            self._list(level)
            self._unlisted = [inner for outer in level for inner in self._entries[outer].folders]
        return self._entries[folder]

    def below(self, folder: str) -> Iterator[str]:
        pending = [folder]
        while pending:
            entries = self.entries(pending.pop())
            yield from entries.files
            pending += reversed(entries.folders)

    def folder(self, path: str) -> str | None:
        """The folder as the disk spells it, unless it is missing or ignored."""
        found = self.disk.folder(path)
        return None if found is None or self.disk.ignored([found]) else found

    def _list(self, level: set[str]) -> None:
        listed = {}
        for folder in level:
            files, folders = self.disk.entries(folder)
            listed[folder] = Entries(
                [join(folder, name) for name in folders], [join(folder, name) for name in files]
            )
        ignored = self.disk.ignored(
            path for entries in listed.values() for path in entries.folders + entries.files
        )
        for folder, entries in listed.items():
            self._entries[folder] = Entries(
                [path for path in entries.folders if path not in ignored],
                [path for path in entries.files if path not in ignored and self._counts(path)],
            )

    def _counts(self, path: str) -> bool:
        is_generated = f"{self.disk.root}/{path}" in self._generated
        return not is_generated and not PRIVATE_FILE.search(path)
