"""The tracked files that a sparse checkout keeps off the disk, read from git's index."""

import os
import re
from functools import cached_property
from typing import NamedTuple

from transform.core.diagnostics import user_error
from transform.core.files import File
from transform.core.git import git_folder, git_paths, git_root, read_blobs
from transform.core.paths import ancestors, inside, parent, slashed

_LINK = "120000"
_MODES = {"100644": 0o644, "100755": 0o755, _LINK: 0o644}
_MOST_LINKS = 40
_SUBMODULE = "160000"
_DOT_FOLDER = re.compile(r"(?:^|.*?/)\.[^/]+(?=/)")
WIDEN = 'bring it in with "git sparse-checkout add"'


class _Entry(NamedTuple):
    mode: str
    blob: str


class SparseFiles:
    """Covers the checkout around one folder. Paths are absolute. A full checkout has none."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._blobs: dict[str, bytes] = {}

    def __contains__(self, location: str) -> bool:
        return location in self._entries

    def names(self, folder: str) -> dict[str, bool]:
        """What a folder would hold, each with whether it is a folder itself."""
        return self._folders.get(folder, {})

    def read(self, location: str, shown: str) -> File | None:
        entry = self._entries.get(location)
        if entry is None:
            return None
        if entry.blob not in self._blobs:
            self._blobs |= read_blobs(self._root, self._blobs_near(location))
        if entry.mode not in _MODES or entry.blob not in self._blobs:
            raise user_error(
                "is outside the sparse checkout, and git has no copy to read", WIDEN, shown
            )
        return File(self._blobs[entry.blob], _MODES[entry.mode])

    def links(self, folder: str) -> set[str]:
        """The names of the symbolic links that a folder would hold."""
        return {name for name in self.names(folder) if self._is_link(f"{folder}/{name}")}

    def realpath(self, location: str) -> str:
        """Where a path leads, through hidden links as well."""
        real = slashed(os.path.realpath(location))
        if not self._entries:
            return real
        for _ in range(_MOST_LINKS):
            link = next(filter(self._is_link, ancestors(real)), None)
            file = self.read(link, link) if link else None
            if link is None or file is None:
                break
            goal = os.path.join(parent(link), os.fsdecode(file.data))
            real = slashed(os.path.realpath(goal + real[len(link) :]))
        return real

    def is_submodule(self, location: str) -> bool:
        return location in self._entries and self._entries[location].mode == _SUBMODULE

    def _is_link(self, location: str) -> bool:
        return location in self._entries and self._entries[location].mode == _LINK

    def _blobs_near(self, location: str) -> list[str]:
        """Agents' files stand in dot folders and are read together, so one call fetches them."""
        path = inside(self._root, location) or ""
        dot_folder = _DOT_FOLDER.match(path)
        if dot_folder is None:
            folder = parent(location)
            near = [f"{folder}/{name}" for name in self.names(folder)]
        else:
            near = [it for it in self._entries if it.startswith(f"{self._root}/{dot_folder[0]}/")]
        entries = (self._entries[it] for it in near if it in self._entries)
        return [entry.blob for entry in entries if entry.mode in _MODES]

    @cached_property
    def _entries(self) -> dict[str, _Entry]:
        top = git_root(self._root)
        if top is None or not os.path.exists(f"{git_folder(top)}/info/sparse-checkout"):
            return {}
        entries = {}
        for row in git_paths(self._root, "ls-files", "-z", "-t", "--stage"):
            if row.startswith("S "):
                details, _, path = row.partition("\t")
                _, mode, blob, _ = details.split()
                entries[f"{self._root}/{path}"] = _Entry(mode, blob)
        # Older gits keep the mark on a file that somebody has put back.
        return {location: it for location, it in entries.items() if not os.path.lexists(location)}

    @cached_property
    def _folders(self) -> dict[str, dict[str, bool]]:
        folders: dict[str, dict[str, bool]] = {}
        for location in self._entries:
            is_folder = self.is_submodule(location)
            while location != self._root:
                location, _, name = location.rpartition("/")
                folders.setdefault(location, {})[name] = is_folder
                is_folder = True
        return folders
