"""What the tools around a target do to its files: git ignores some, and Prettier formats some."""

import os
import re
from collections.abc import Mapping

from transform.core.files import File, read_file
from transform.core.ignore import IGNORE_FILE, GitIgnore
from transform.core.paths import ancestors, basename, inside, parent
from transform.sync.plan import Write
from transform.sync.target import CONFIG, TargetFolders

_PRETTIER = re.compile(r"\.prettierrc(?:\.\w+)?|prettier\.config\.\w+")
_PACKAGE = "package.json"

PlannedSettings = Mapping[str, File | None]
"""The settings of those tools that a run itself writes."""


def planned_settings(writes: Mapping[str, Write]) -> PlannedSettings:
    return {
        path: write.after
        for path, write in writes.items()
        if path == _PACKAGE or basename(path) == IGNORE_FILE or _PRETTIER.fullmatch(path)
    }


class ProjectTools:
    """Answers for the tree as the run will leave it, or the next run would decide otherwise."""

    def __init__(self, folders: TargetFolders, planned_settings: PlannedSettings) -> None:
        self._folders = folders
        self._foreseen = {folders.locate(path): file for path, file in planned_settings.items()}
        if any(basename(path) == IGNORE_FILE for path in planned_settings):
            self.gitignore = GitIgnore(folders.root, self._foreseen)
        else:
            self.gitignore = folders.checkout.gitignore

    def use_prettier(self) -> bool:
        root = self._folders.root
        top = self._folders.git_root or root
        for folder in (f for f in ancestors(root) if inside(top, f) is not None):
            planned = (basename(place) for place in self._foreseen if parent(place) == folder)
            names = filter(_PRETTIER.fullmatch, {*os.listdir(folder), *planned})
            if any(self._foreseen.get(f"{folder}/{name}", True) for name in names):
                return True
            package = self._read(f"{folder}/{_PACKAGE}")
            if package and re.search(rb'"prettier"\s*:', package.data):
                return True
        return False

    def unshared(self, paths: list[str]) -> set[str]:
        """Those of the paths that git ignores, while it shares the jobs that write them."""
        found = self.gitignore.ignored([CONFIG, *paths])
        return set() if CONFIG in found else found

    def _read(self, location: str) -> File | None:
        if location in self._foreseen:
            return self._foreseen[location]
        return read_file(location, basename(location))
