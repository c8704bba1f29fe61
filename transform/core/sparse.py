"""This module reads from git's index the files that a sparse checkout keeps off the disk."""

import os
from functools import cached_property
from typing import NamedTuple

from transform.core.diagnostics import user_error
from transform.core.files import File
from transform.core.git import (
    LINK_MODE,
    SUBMODULE_MODE,
    git_folder,
    git_paths,
    git_root,
    read_blobs,
)
from transform.core.lazy_regex import lazy_regex
from transform.core.paths import ancestors, inside, parent, slashed

SPARSE_FIX = 'bring it in with "git sparse-checkout add"'

_FILE_MODES = {"100644": 0o644, "100755": 0o755, LINK_MODE: 0o644}
_SKIP_WORKTREE_TAG = "S "
_MOST_LINKS = 40
_FIRST_DOT_FOLDER = lazy_regex(r"(?:^|.*?/)\.[^/]+(?=/)")


class _IndexRow(NamedTuple):
    mode: str
    blob: str


class SparseFiles:
    """These are the tracked files below a folder that are not on disk. A full checkout has none."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._blobs: dict[str, bytes] = {}

    def __contains__(self, location: str) -> bool:
        return location in self._rows

    def names(self, folder: str) -> dict[str, bool]:
        """Return each name that a folder would hold, with whether it is a folder itself."""
        return self._folders.get(folder, {})

    def links(self, folder: str) -> set[str]:
        """Return the names of the symbolic links that a folder would hold."""
        return {name for name in self.names(folder) if self._mode(f"{folder}/{name}") == LINK_MODE}

    def is_submodule(self, location: str) -> bool:
        return self._mode(location) == SUBMODULE_MODE

    def read(self, location: str, shown: str) -> File | None:
        """Return a file that is kept off the disk, or None. Errors call it `shown`."""
        row = self._rows.get(location)
        if row is None:
            return None
        if row.blob not in self._blobs:
            self._blobs |= read_blobs(self._root, self._blobs_near(location))
        if row.mode not in _FILE_MODES or row.blob not in self._blobs:
            cause = "is outside the sparse checkout, and git has no copy to read"
            raise user_error(cause, SPARSE_FIX, shown)
        return File(self._blobs[row.blob], _FILE_MODES[row.mode])

    def realpath(self, location: str) -> str:
        """Resolve the symbolic links in a location, including those that are not on disk."""
        real = slashed(os.path.realpath(location))
        if not self._rows:
            return real
        for _ in range(_MOST_LINKS):
            followed = self._follow_link(real)
            if followed is None:
                break
            real = followed
        return real

    def _follow_link(self, location: str) -> str | None:
        """Follow one link on the way to a location. Return None if the index has none there."""
        for ancestor in ancestors(location):
            if self._mode(ancestor) != LINK_MODE:
                continue
            if link := self.read(ancestor, shown=ancestor):
                target = os.path.join(parent(ancestor), os.fsdecode(link.data))
                return slashed(os.path.realpath(target + location.removeprefix(ancestor)))
        return None

    def _mode(self, location: str) -> str | None:
        row = self._rows.get(location)
        return row.mode if row else None

    def _blobs_near(self, location: str) -> list[str]:
        """Return the blobs of a file and its neighbours, so that one call of git fetches them."""
        path = inside(self._root, location) or ""
        # Agents' files stand in dot folders, and are read together.
        if dot_folder := _FIRST_DOT_FOLDER.match(path):
            prefix = f"{self._root}/{dot_folder[0]}/"
            neighbours = [other for other in self._rows if other.startswith(prefix)]
        else:
            folder = parent(location)
            neighbours = [f"{folder}/{name}" for name in self.names(folder)]
        return [self._rows[other].blob for other in neighbours if self._mode(other) in _FILE_MODES]

    @cached_property
    def _rows(self) -> dict[str, _IndexRow]:
        top = git_root(self._root)
        if top is None or not os.path.exists(f"{git_folder(top)}/info/sparse-checkout"):
            return {}
        rows = {}
        for line in git_paths(self._root, "ls-files", "-z", "-t", "--stage"):
            if not line.startswith(_SKIP_WORKTREE_TAG):
                continue
            details, _, path = line.partition("\t")
            _tag, mode, blob, _stage = details.split()
            location = f"{self._root}/{path}"
            # Older gits keep the tag on a file that somebody has put back.
            if not os.path.lexists(location):
                rows[location] = _IndexRow(mode, blob)
        return rows

    @cached_property
    def _folders(self) -> dict[str, dict[str, bool]]:
        folders: dict[str, dict[str, bool]] = {}
        for location in self._rows:
            is_folder = self.is_submodule(location)
            while location != self._root:
                location, _, name = location.rpartition("/")
                folders.setdefault(location, {})[name] = is_folder
                is_folder = True
        return folders
