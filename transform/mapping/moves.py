"""Look up where a file or folder of the source ends up in the target."""

from collections.abc import Mapping
from functools import cached_property

from transform.core.paths import basename, join, parent
from transform.core.tree import Tree


class MovedPaths:
    """Knows the files that the rules move, and the paths that `references.paths` declares.

    Each look-up takes a path of the source, and returns a path of the target or None.
    """

    def __init__(self, moved: Mapping[str, str], declared: Mapping[str, str], source: Tree) -> None:
        self._moved = moved
        self._moved_by_lower_case = {old.lower(): new for old, new in moved.items()}
        self._declared = {old.removeprefix("./"): new for old, new in declared.items()}
        self._source = source

    def top_folders(self) -> set[str]:
        """Return the first folder of each source path that has a target path."""
        paths = [*self._moved, *self._declared]
        return {path.split("/")[0] for path in paths if "/" in path}

    def file(self, path: str) -> str | None:
        """Look up a file that a rule moves. Letter case is ignored."""
        return self._moved_by_lower_case.get(path.lower())

    def folder(self, path: str) -> str | None:
        """Look up a folder whose files all moved together, and kept their names."""
        return self._moved_folders.get(path)

    def file_ending_in(self, ending: str) -> str | None:
        """Look up the only file whose path ends in these names, unless its new path does too."""
        return self._moved_by_ending.get(ending)

    def declared(self, path: str) -> str | None:
        """Look up a path in `references.paths`: as itself, or else by its nearest folder."""
        path = path.rstrip("/") or "."
        for key in (path, f"{path}/"):
            if key in self._declared:
                return self._declared[key].rstrip("/")

        folder = parent(path)
        while folder and f"{folder}/" not in self._declared:
            folder = parent(folder)
        # A file that no rule takes does not go where the rest of its folder goes.
        if not folder or self.is_left_behind(path):
            return None
        new_folder = self._declared[f"{folder}/"].rstrip("/")
        return join(new_folder, path.removeprefix(f"{folder}/"))

    def is_left_behind(self, path: str) -> bool:
        """Tell whether the path is a source file that no rule moves."""
        return path not in self._moved and self._source.has(path, folders=False)

    @cached_property
    def _moved_by_ending(self) -> dict[str, str | None]:
        by_ending: dict[str, str | None] = {}
        for old, new in self._moved.items():
            segments = old.split("/")
            for start in range(len(segments)):
                ending = "/".join(segments[start:])
                is_ambiguous = ending in by_ending
                is_still_right = f"/{new}".endswith(f"/{ending}")
                by_ending[ending] = None if is_ambiguous or is_still_right else new
        return by_ending

    @cached_property
    def _moved_folders(self) -> dict[str, str | None]:
        folders: dict[str, str | None] = {}
        for old, new in self._moved.items():
            names_kept = True
            while "/" in old:
                if basename(old) != basename(new):
                    names_kept = False
                old = parent(old)
                new = parent(new)
                agrees_with_other_files = folders.get(old, new) == new
                folders[old] = new if names_kept and agrees_with_other_files else None
        return folders
