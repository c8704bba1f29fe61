"""Where each file and folder is once a run is over."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property

from transform.core.paths import basename, join, parent, without_suffix
from transform.references.index import FileIndex, endings


class MovedFiles:
    """The files that move within one tree."""

    are_copies = False

    def __init__(
        self, files: Mapping[str, str], others: Iterable[str], exists: Callable[[str], bool]
    ) -> None:
        """`exists` finds what is in neither list, such as a file that git ignores."""
        self.files = files
        self.moved = FileIndex(files)
        self._staying = FileIndex(path for path in others if path not in files)
        self._exists = cache(exists)

    @cached_property
    def before(self) -> FileIndex:
        return FileIndex(self._staying.files.union(self.files))

    @cached_property
    def after(self) -> FileIndex:
        return FileIndex(self._staying.files.union(self.files.values()))

    def had(self, path: str) -> bool:
        return path in self.before or self._exists(path)

    def will_have(self, path: str) -> bool:
        return path in self.after or (path not in self.before and self._exists(path))

    def destination(self, path: str) -> str | None:
        """Return where a file or folder will be, or None for a folder that is scattered."""
        if path in self.files:
            return self.files[path]
        if path in self.before:
            return self.folders.get(path, path)
        # What does not exist yet, such as a build's output, will be made in the new folder.
        folder = parent(path)
        while folder not in self.before:
            folder = parent(folder)
        heir = self.folders.get(folder)
        if heir is None or self._exists(path):
            return path
        return join(heir, path.removeprefix(f"{folder}/"))

    @cached_property
    def folders(self) -> dict[str, str | None]:
        """Each folder that loses all its files, with the one that gets them under their names."""
        heirs: dict[str, str | None] = {}
        for old, new in self.files.items():
            names_kept = True
            while "/" in old:
                names_kept = names_kept and basename(old) == basename(new)
                old = parent(old)
                new = parent(new)
                agrees_with_other_files = heirs.get(old, new) == new
                heirs[old] = new if names_kept and agrees_with_other_files else None
        return {old: new for old, new in heirs.items() if self._is_left(old, new)}

    def _is_left(self, folder: str, heir: str | None) -> bool:
        if folder in self._staying.folders or heir == folder:
            return False
        # A folder whose files only go deeper, or get new names, is still there.
        return folder not in self.after.folders or not f"{heir or folder}/".startswith(f"{folder}/")

    @cached_property
    def names(self) -> set[str]:
        """The names of all that moves, with and without extensions."""
        names = {basename(path) for path in (*self.files, *self.folders)}
        names |= {
            basename(parent(path)) for path in self.files if basename(path).startswith("index.")
        }
        return names | {without_suffix(name) for name in names}

    def ending_in(self, written: str) -> list[str]:
        """Return the moved files and folders whose paths end like this, extensions aside."""
        return self._by_ending.get(written, [])

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        by_ending: dict[str, list[str]] = {}
        for path in (*self.files, *self.folders):
            for ending in {*endings(path), *endings(without_suffix(path))}:
                by_ending.setdefault(ending, []).append(path)
        return by_ending


class CopiedFiles(MovedFiles):
    """The files that go from a source into a target. All else stays behind."""

    are_copies = True

    def __init__(
        self,
        files: Mapping[str, str],
        exists: Callable[[str], bool],
        declared: Callable[[str], str | None],
        left_in_the_target: Callable[[str], str | None],
    ) -> None:
        """The last two give the target's path for one of the source that no rule has moved."""
        super().__init__(files, (), exists)
        self._declared = declared
        self._left_in_the_target = left_in_the_target

    def had(self, path: str) -> bool:
        return super().had(path) or self.destination(path) is not None

    def will_have(self, path: str) -> bool:
        return path in self.after

    def destination(self, path: str) -> str | None:
        if path in self.files:
            return self.files[path]
        if not path:
            return path
        return self._declared(path) or self.folders.get(path) or self._left_in_the_target(path)

    def _is_left(self, folder: str, heir: str | None) -> bool:
        return True
