"""List the files that people put in a project: not ignored by git, and not made by a job."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from transform.core.paths import join
from transform.core.secrets import PRIVATE_FILE
from transform.core.tree import Tree


class FolderEntries(NamedTuple):
    """These are the sorted paths of the folders and files directly in one folder."""

    folders: list[str]
    files: list[str]


class VisibleFiles:
    """Lists only what is on disk. A listing with planned or generated files would go stale."""

    def __init__(self, tree: Tree, generated: Collection[str]) -> None:
        """`generated` holds the locations of the files that jobs made."""
        self.disk = Tree(tree.root, checkout=tree.checkout)
        self._generated = generated
        self._entries: dict[str, FolderEntries] = {}
        self._next_level: list[str] = []

    def entries(self, folder: str) -> FolderEntries:
        """Return the visible entries of a folder. A subfolder counts even with no visible file."""
        if folder not in self._entries:
            # The folders that will be asked for next come along, so git runs once for each level.
            level = {folder, *self._next_level}
            self._list_folders(level)
            self._next_level = []
            for listed in level:
                self._next_level += self._entries[listed].folders
        return self._entries[folder]

    def walk(self, folder: str) -> Iterator[str]:
        """Yield every visible file below a folder."""
        pending = [folder]
        while pending:
            entries = self.entries(pending.pop())
            yield from entries.files
            pending += reversed(entries.folders)

    def folder(self, path: str) -> str | None:
        """Return a folder's path as the disk spells it, or None if it is missing or ignored."""
        found = self.disk.folder(path)
        if found is None or self.disk.ignored([found]):
            return None
        return found

    def _list_folders(self, folders: set[str]) -> None:
        on_disk = {folder: self._entries_on_disk(folder) for folder in folders}
        paths: list[str] = []
        for entries in on_disk.values():
            paths += entries.folders + entries.files
        ignored = self.disk.ignored(paths)

        for folder, entries in on_disk.items():
            files = [path for path in entries.files if path not in ignored]
            self._entries[folder] = FolderEntries(
                folders=[path for path in entries.folders if path not in ignored],
                files=[path for path in files if not self._is_generated_or_private(path)],
            )

    def _entries_on_disk(self, folder: str) -> FolderEntries:
        file_names, folder_names = self.disk.entries(folder)
        return FolderEntries(
            folders=[join(folder, name) for name in folder_names],
            files=[join(folder, name) for name in file_names],
        )

    def _is_generated_or_private(self, path: str) -> bool:
        is_generated = f"{self.disk.root}/{path}" in self._generated
        return is_generated or PRIVATE_FILE.search(path) is not None
