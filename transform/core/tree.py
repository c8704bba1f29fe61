"""A read-only view of a folder, from which no link leads out."""

import os
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, Protocol

from transform.core import limits
from transform.core.checkout import Checkout
from transform.core.diagnostics import user_error
from transform.core.files import TEMPORARY, File, is_lfs_pointer
from transform.core.git import is_checkout
from transform.core.paths import basename, inside, join, parent, safe_path, slashed
from transform.core.patterns import Pattern, pattern

_NEVER_SEARCHED = frozenset({".transform", "node_modules", "__pycache__"})
_READ_BY_OTHERS = 0o044


class Overlay(Protocol):
    """Content by absolute path, which a tree shows in place of the disk. None is no file."""

    def get(self, location: str, default: Any = None, /) -> Any: ...

    def items(self) -> Iterable[tuple[str, File | None]]:
        """Yield at least those files that the disk may lack."""


class Obstacle(StrEnum):
    """Why the content at a path is unknown."""

    UNREADABLE = "cannot be read"
    TOO_DEEP = f"is more than {limits.NESTING} folders deep"
    BROKEN_LINK = "is a link to nothing"
    OUTWARD_LINK = "is a link that leads out of the source"
    CIRCULAR_LINK = "is a link that leads in a circle"
    SECOND_LINK = "is a link to a folder, inside another such link"
    REPOSITORY = "is a submodule or another repository"
    LFS_POINTER = "is a Git LFS pointer, and not the file itself"


class FolderListing(NamedTuple):
    """The names in a folder, by their lower case."""

    files: dict[str, list[str]]
    folders: dict[str, list[str]]


class Tree:
    """What a generator reads through. It remembers what was asked for and what it could not see."""

    def __init__(
        self,
        root: str,
        overlay: Overlay | None = None,
        label: str = "",
        checkout: Checkout | None = None,
    ) -> None:
        self.root = slashed(os.path.realpath(root))
        self.label = label
        """What messages call the root."""
        self.overlay: Overlay = overlay or {}
        self.checkout = checkout or Checkout(self.root)
        self.watched: set[Pattern] = set()
        self.opened: dict[str, str] = {}
        """The path of each file that was read, by its real absolute path."""
        self.obstacles: dict[str, Obstacle] = {}
        self.with_markers: set[str] = set()
        """The files that were read, and that may hold git's conflict markers."""
        self.restricted: dict[str, int] = {}
        """The modes of the files that were read, and that not everyone may read."""
        self._listings: dict[str, FolderListing] = {}
        self._links: dict[str, str] = {}
        self._walked: set[str] = set()

    def shown(self, path: str) -> str:
        return join(self.label, path)

    def locate(self, path: str) -> str:
        """The real absolute place of a listed path."""
        if path in self._links:
            return self._links[path]
        if self._links and "/" in path:
            return f"{self.locate(parent(path))}/{basename(path)}"
        return join(self.root, path)

    def read(self, path: str) -> File:
        """Read a file that `glob`, `find` or `walk` returned."""
        location = self.locate(path)
        self.opened[location] = path
        file = self.overlay.get(location) or self.checkout.read(location, self.shown(path))
        if file is None:
            raise user_error("vanished while it was being read", "run again", self.shown(path))
        if is_lfs_pointer(file.data):
            self.obstacles[path] = Obstacle.LFS_POINTER
        elif b"<<<<<<< " in file.data:
            self.with_markers.add(path)
        if file.mode & _READ_BY_OTHERS != _READ_BY_OTHERS:
            self.restricted[path] = file.mode
        return file

    def forget(self, path: str) -> None:
        """Take back a read of a file that turned out to be no source."""
        self.opened.pop(self.locate(path), None)

    def find(self, path: str) -> str | None:
        """The file at a plain path, as the tree spells it."""
        path = safe_path(path)
        self.watched.add(Pattern(path, tuple(path.split("/")), (), None))
        return self._spelled(path, is_folder=False)

    def has(self, path: str, *, folders: bool = True) -> bool:
        """Whether a file or folder is there. Merely asking does not make a job depend on it."""
        if self._spelled(path, is_folder=False):
            return True
        return folders and self.folder(path) is not None

    def folder(self, path: str) -> str | None:
        """The folder at a plain path, as the tree spells it."""
        return self._spelled(path, is_folder=True)

    def entries(self, folder: str) -> tuple[list[str], list[str]]:
        """The names of a folder's files, and of its folders, sorted."""
        listing = self._list(folder)
        return sorted(chain(*listing.files.values())), sorted(chain(*listing.folders.values()))

    def glob(self, wanted: Pattern) -> list[tuple[str, dict[str, str]]]:
        """Matching files with their captures, sorted."""
        self.watched.add(wanted)
        matches = ((path, wanted.match(path)) for path in self._candidates("", wanted.segments))
        return sorted((path, captures) for path, captures in matches if captures is not None)

    def walk(self, folder: str = "") -> Iterator[str]:
        """Every file below a folder, in no particular order."""
        pending = [folder]
        while pending:
            folder = pending.pop()
            listing = self._list(folder)
            self._walked.add(folder)
            prefix = f"{folder}/" if folder else ""
            yield from (prefix + name for names in listing.files.values() for name in names)
            pending += (prefix + name for names in listing.folders.values() for name in names)

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those of the listed paths that lead to something which git ignores."""
        locations = {path: self.locate(path) for path in paths}
        ignored = self.checkout.ignored(locations.values())
        return {path for path, location in locations.items() if location in ignored}

    def was_walked(self, folder: str) -> bool:
        return folder in self._walked

    def _spelled(self, path: str, *, is_folder: bool) -> str | None:
        found = ""
        *folders, name = path.split("/")
        for folder in folders:
            names = _named(self._list(found).folders, folder)
            if not names:
                return None
            found = join(found, names[0])
        listing = self._list(found)
        names = _named(listing.folders if is_folder else listing.files, name)
        return join(found, names[0]) if names else None

    def _candidates(self, folder: str, segments: tuple[str, ...]) -> Iterator[str]:
        segment, rest = segments[0], segments[1:]
        if "**" in segment or "/" in segment:
            yield from self.walk(folder)
            return
        listing = self._list(folder)
        entries = listing.folders if rest else listing.files
        step = pattern(segment)
        if step.regex is None:
            names = _named(entries, segment)
        else:
            names = [name for name in chain(*entries.values()) if step.match(name) is not None]
        for name in names:
            if rest:
                yield from self._candidates(join(folder, name), rest)
            else:
                yield join(folder, name)

    def _list(self, folder: str) -> FolderListing:
        if folder not in self._listings:
            listing = self._listings[folder] = FolderListing({}, {})
            for name, is_folder in self._entries(folder).items():
                if not is_folder:
                    listing.files.setdefault(name.lower(), []).append(name)
                elif name not in _NEVER_SEARCHED:
                    listing.folders.setdefault(name.lower(), []).append(name)
        return self._listings[folder]

    def _entries(self, folder: str) -> dict[str, bool]:
        """Each name in a folder, with whether it is a folder itself."""
        location = self.locate(folder)
        found = self._scan(folder, location)
        if isinstance(found, Obstacle):
            self.obstacles[folder] = found
            return {}
        sparse = self.checkout.sparse
        entries, links = dict(sparse.names(location)), sparse.links(location)
        for entry in found:
            if entry.is_symlink():
                links.add(entry.name)
            elif entry.name != ".git" and not entry.name.startswith(TEMPORARY):
                entries[entry.name] = entry.is_dir()
        for name in links:
            entries.pop(name, None)
            if real := self._follow(join(folder, name), f"{location}/{name}"):
                entries[name] = self._is_folder(real)
        shown = {
            name: is_folder
            for name, is_folder in entries.items()
            if self.overlay.get(f"{location}/{name}", True) is not None
        }
        return shown | self._planned.get(location, {})

    def _scan(self, folder: str, location: str) -> list[os.DirEntry[str]] | Obstacle:
        if folder.count("/") >= limits.NESTING:
            return Obstacle.TOO_DEEP
        try:
            with os.scandir(location) as scan:
                found = list(scan)
        except (FileNotFoundError, NotADirectoryError):
            return Obstacle.REPOSITORY if self.checkout.sparse.is_submodule(location) else []
        except OSError:
            return Obstacle.UNREADABLE
        if not folder:
            return found
        if not found and self.checkout.is_submodule(location):
            return Obstacle.REPOSITORY
        if any(entry.name == ".git" for entry in found) and is_checkout(location):
            return Obstacle.REPOSITORY
        return found

    def _follow(self, path: str, link: str) -> str | None:
        """Where a link leads, unless it is an obstacle."""
        sparse = self.checkout.sparse
        real = sparse.realpath(link)
        within, is_folder = inside(self.root, real), self._is_folder(real)
        if not (is_folder or os.path.exists(real) or self.overlay.get(real) or real in sparse):
            self.obstacles[path] = Obstacle.BROKEN_LINK
        elif within is None or ".git" in within.split("/"):
            self.obstacles[path] = Obstacle.OUTWARD_LINK
        elif is_folder and inside(real, link) is not None:
            self.obstacles[path] = Obstacle.CIRCULAR_LINK
        elif is_folder and self.locate(parent(path)) != join(self.root, parent(path)):
            self.obstacles[path] = Obstacle.SECOND_LINK
        elif self.overlay.get(real, True) is not None:
            self._links[path] = real
            return real
        return None

    def _is_folder(self, location: str) -> bool:
        return os.path.isdir(location) or bool(self.checkout.sparse.names(location))

    @cached_property
    def _planned(self) -> dict[str, dict[str, bool]]:
        """The overlay's files and their folders, as entries of each folder."""
        entries: dict[str, dict[str, bool]] = {}
        for location, file in self.overlay.items():
            is_folder = False
            while file and "/" in location:
                location, _, name = location.rpartition("/")
                known = location in entries
                entries.setdefault(location, {})[name] = is_folder
                if known:
                    break
                is_folder = True
        return entries


def _named(entries: dict[str, list[str]], name: str) -> list[str]:
    """The entry of that name, or else those that differ from it only in letter case."""
    names = entries.get(name.lower(), [])
    return [name] if name in names else sorted(names)
