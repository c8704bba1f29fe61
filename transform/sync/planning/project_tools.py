"""What a project's own tools do to its files: git ignores some, and Prettier formats some."""

import os
from collections.abc import Collection, Mapping

from transform.core.files import File, read_file
from transform.core.ignore import IGNORE_FILE, GitIgnore
from transform.core.lazy_regex import lazy_regex
from transform.core.paths import ancestors, basename, inside, parent
from transform.sync.plan import Write
from transform.sync.target import CONFIG, TargetFolders

_PRETTIER_CONFIG = lazy_regex(r"\.prettierrc(?:\.\w+)?|prettier\.config\.\w+")
_PRETTIER_KEY = lazy_regex(rb'"prettier"\s*:')
_PACKAGE_JSON = "package.json"

PlannedSettings = Mapping[str, File | None]
"""These are the settings files of git and Prettier that a run writes. None is a deletion."""


def planned_settings(writes: Mapping[str, Write]) -> PlannedSettings:
    return {path: write.after for path, write in writes.items() if _is_tool_settings(path)}


def _is_tool_settings(path: str) -> bool:
    if path == _PACKAGE_JSON or basename(path) == IGNORE_FILE:
        return True
    return bool(_PRETTIER_CONFIG.fullmatch(path))


class ProjectTools:
    """This answers for the tree as the run will leave it, so that the next run decides the same."""

    def __init__(self, folders: TargetFolders, planned_settings: PlannedSettings) -> None:
        self._folders = folders
        self._planned = {folders.locate(path): file for path, file in planned_settings.items()}
        has_new_rules = any(basename(path) == IGNORE_FILE for path in planned_settings)
        if has_new_rules and not folders.checkout.is_home:
            self.gitignore = GitIgnore(folders.root, self._planned)
        else:
            self.gitignore = folders.checkout.gitignore

    def uses_prettier(self) -> bool:
        """Return whether Prettier is set up in the target, or above it in the same repository."""
        if self._folders.checkout.is_home:
            return False
        top = self._folders.git_root or self._folders.root
        for folder in ancestors(self._folders.root):
            if inside(top, folder) is None:
                continue
            if self._has_prettier_config(folder) or self._has_prettier_in_package(folder):
                return True
        return False

    def unshared(self, paths: list[str]) -> set[str]:
        """Return those of the paths that git ignores, or none if it ignores transform.yaml too.

        In that case the jobs themselves are private, so their records need no hiding.
        """
        if self._folders.checkout.is_home:
            return set()  # no CI runs there, so `check` has to count them all
        ignored = self.gitignore.ignored([CONFIG, *paths])
        return set() if CONFIG in ignored else ignored

    def left_behind(self, paths: Collection[str]) -> set[str]:
        """Return the files of a home that its repository of dotfiles does not hold."""
        return self._folders.checkout.apart_from(self._folders.state, paths)

    def _has_prettier_config(self, folder: str) -> bool:
        names = set(os.listdir(folder))
        for location, file in self._planned.items():
            if parent(location) != folder:
                continue
            if file is None:
                names.discard(basename(location))
            else:
                names.add(basename(location))
        return any(_PRETTIER_CONFIG.fullmatch(name) for name in names)

    def _has_prettier_in_package(self, folder: str) -> bool:
        location = f"{folder}/{_PACKAGE_JSON}"
        if location in self._planned:
            package = self._planned[location]
        else:
            package = read_file(location, _PACKAGE_JSON)
        return package is not None and bool(_PRETTIER_KEY.search(package.data))
