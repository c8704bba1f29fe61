"""This module gives a read-only view of a folder, from which no link leads out."""

import os
import stat
from collections.abc import Iterable, Iterator
from enum import Enum, StrEnum, auto
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from transform.core import limits
from transform.core.checkout import Checkout
from transform.core.diagnostics import user_error
from transform.core.files import TEMPORARY_PREFIX, File, is_lfs_pointer
from transform.core.folder_names import FolderNames
from transform.core.git import is_checkout
from transform.core.home import OUTSIDE
from transform.core.paths import ancestors, basename, inside, join, parent, safe_path, slashed
from transform.core.patterns import Pattern

_NEVER_SEARCHED = frozenset({".transform", "node_modules", "__pycache__"})
_READ_BY_OTHERS = stat.S_IRGRP | stat.S_IROTH
_NOT_IN_OVERLAY = object()


class Overlay(Protocol):
    """An overlay holds files by location, which a tree shows instead of those on disk.

    None stands for a file that is removed.
    """

    def get(self, location: str, default: Any = None, /) -> Any: ...

    def items(self) -> Iterable[tuple[str, File | None]]:
        """Yield at least those files that the disk may lack."""


class Obstacle(StrEnum):
    """An obstacle is the reason why the content at a path is unknown."""

    UNREADABLE = "cannot be read"
    TOO_DEEP = f"is more than {limits.NESTING} folders deep"
    BROKEN_LINK = "is a link to nothing"
    OUTWARD_LINK = "is a link that leads out of the source"
    CIRCULAR_LINK = "is a link that leads in a circle"
    SECOND_LINK = "is a link to a folder, inside another such link"
    REPOSITORY = "is a submodule or another repository"
    LFS_POINTER = "is a Git LFS pointer, and not the file itself"


class _OnDisk(Enum):
    FILE = auto()
    FOLDER = auto()
    LINK = auto()


class FolderListing(NamedTuple):
    files: FolderNames
    folders: FolderNames


class Tree:
    """A generator reads through a tree, which remembers what was asked for and what was hidden."""

    def __init__(
        self,
        root: str,
        overlay: Overlay | None = None,
        label: str = "",
        checkout: Checkout | None = None,
    ) -> None:
        self.root = slashed(os.path.realpath(root))
        self.label = label
        """Messages call the root by this name."""
        self.overlay: Overlay = overlay or {}
        self.checkout = checkout or Checkout(self.root)
        self.is_home = self.checkout.is_home and self.root == self.checkout.root
        self.watched: set[Pattern] = set()
        self.opened: dict[str, str] = {}
        """This holds the path of each file that was read, by its real location."""
        self.obstacles: dict[str, Obstacle] = {}
        self.with_markers: set[str] = set()
        """These files were read, and may hold git's conflict markers."""
        self.restricted: dict[str, int] = {}
        """This holds the mode of each file that was read, if not everyone may read it."""
        self._listings: dict[str, FolderListing] = {}
        self._scans: dict[str, dict[str, _OnDisk] | Obstacle] = {}
        self._link_targets: dict[str, str] = {}
        self._walked: set[str] = set()

    def share_scans(self, other: "Tree") -> None:
        """Take the folders that another tree has listed from that one, and not from the disk."""
        self._scans = other._scans

    def shown(self, path: str) -> str:
        """Return the name that messages give to a path."""
        return join(self.label, path)

    def locate(self, path: str) -> str:
        """Return the real location of a listed path."""
        if path in self._link_targets:
            return self._link_targets[path]
        if self._link_targets and "/" in path:
            return f"{self.locate(parent(path))}/{basename(path)}"
        return self.checkout.locate(path) if self.is_home else join(self.root, path)

    def path_of(self, location: str) -> str | None:
        """Return the path of a real location, or None if that is outside the tree."""
        return self.checkout.path_of(location) if self.is_home else inside(self.root, location)

    def real_path(self, path: str) -> str:
        """Return a listed path with its links followed."""
        return self.path_of(self.locate(path)) or path

    @property
    def links(self) -> set[str]:
        """The paths of the links that were followed in the folders listed so far."""
        return set(self._link_targets)

    @property
    def link_goals(self) -> set[str]:
        """The locations that the links in the folders listed so far lead to."""
        return set(self._link_targets.values())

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
        """Return the path of a file as the tree spells it, or None if there is no such file."""
        path = safe_path(path)
        self.watched.add(Pattern.literal(path))
        return self._spelled(path, is_folder=False)

    def has(self, path: str, *, folders: bool = True) -> bool:
        """Tell whether a file or folder is there. Asking does not make a job depend on it."""
        if self._spelled(path, is_folder=False):
            return True
        return folders and self.folder(path) is not None

    def spelling(self, path: str) -> str:
        """Return a file's path as the tree spells it, or as given if there is no such file."""
        return self._spelled(path, is_folder=False) or path

    def folder(self, path: str) -> str | None:
        """Return the path of a folder as the tree spells it, or None if there is none."""
        return self._spelled(path, is_folder=True)

    def entries(self, folder: str) -> tuple[list[str], list[str]]:
        """Return the names of a folder's files, and those of its folders, sorted."""
        listing = self._listing(folder)
        return sorted(listing.files), sorted(listing.folders)

    def glob(self, wanted: Pattern) -> list[tuple[str, dict[str, str]]]:
        """Return the matching files with their captures, sorted."""
        self.watched.add(wanted)
        matches = []
        for path in self._candidates("", wanted.segments):
            captures = wanted.match(path)
            if captures is not None:
                matches.append((path, captures))
        return sorted(matches)

    def walk(self, folder: str = "") -> Iterator[str]:
        """Yield every file below a folder, in no particular order."""
        pending = [folder]
        while pending:
            current = pending.pop()
            listing = self._listing(current)
            self._walked.add(current)
            prefix = f"{current}/" if current else ""
            for name in listing.files:
                yield prefix + name
            for name in listing.folders:
                pending.append(prefix + name)

    def unlisted(self, folder: str) -> Iterator[str]:
        """Yield what the disk has below a folder and `walk` leaves out, such as node_modules."""
        listing = self._listing(folder)
        scanned = self._scans[self.locate(folder)]
        if not isinstance(scanned, Obstacle):
            for name in sorted(scanned.keys() - {*listing.files, *listing.folders}):
                if not self._is_removed(self.locate(join(folder, name))):
                    yield join(folder, name)
        for name in listing.folders:
            yield from self.unlisted(join(folder, name))

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Return those of the listed paths that lead to something which git ignores."""
        locations = {path: self.locate(path) for path in paths}
        ignored = self.checkout.ignored(locations.values())
        return {path for path, location in locations.items() if location in ignored}

    def was_walked(self, folder: str) -> bool:
        return folder in self._walked

    def _spelled(self, path: str, *, is_folder: bool) -> str | None:
        """Look a path up in any letter case, and return it as the tree spells it."""
        *folder_names, name = path.split("/")
        folder = ""
        for folder_name in folder_names:
            spellings = self._listing(folder).folders.spellings(folder_name)
            if not spellings:
                return None
            folder = join(folder, spellings[0])
        listing = self._listing(folder)
        spellings = (listing.folders if is_folder else listing.files).spellings(name)
        return join(folder, spellings[0]) if spellings else None

    def _candidates(self, folder: str, segments: tuple[str, ...]) -> Iterator[str]:
        """Yield the files that may match the segments, and list no folder without need."""
        segment = segments[0]
        rest = segments[1:]
        if "**" in segment or "/" in segment:
            yield from self.walk(folder)
            return
        listing = self._listing(folder)
        if rest:
            for name in listing.folders.matching(segment):
                yield from self._candidates(join(folder, name), rest)
        else:
            for name in listing.files.matching(segment):
                yield join(folder, name)

    def _listing(self, folder: str) -> FolderListing:
        if folder not in self._listings:
            files, folders = [], []
            for name, is_folder in self._visible_entries(folder).items():
                if not is_folder:
                    files.append(name)
                elif name not in _NEVER_SEARCHED:
                    folders.append(name)
            self._listings[folder] = FolderListing(FolderNames(files), FolderNames(folders))
        return self._listings[folder]

    def _visible_entries(self, folder: str) -> dict[str, bool]:
        """Return each name in a folder under the overlay, with whether it is a folder itself."""
        location = self.locate(folder)
        if location not in self._scans:
            self._scans[location] = self._scan(folder, location)
        scanned = self._scans[location]
        if isinstance(scanned, Obstacle):
            self.obstacles[folder] = scanned
            return {}
        remaining = {
            name: is_folder
            for name, is_folder in self._checkout_entries(folder, location, scanned).items()
            if not self._is_removed(f"{location}/{name}")
        }
        if self.is_home and not folder:
            remaining[OUTSIDE] = True
        return remaining | self._overlay_entries.get(location, {})

    def _scan(self, folder: str, location: str) -> dict[str, _OnDisk] | Obstacle:
        if folder.count("/") >= limits.NESTING:
            return Obstacle.TOO_DEEP
        try:
            with os.scandir(f"{location}/") as scan:
                scanned = {entry.name: _scanned(entry) for entry in scan}
        except (FileNotFoundError, NotADirectoryError):
            return Obstacle.REPOSITORY if self.checkout.sparse.is_submodule(location) else {}
        except OSError:
            return Obstacle.UNREADABLE
        if folder and not self.is_home and self._is_repository(location, scanned):
            return Obstacle.REPOSITORY
        return scanned

    def _is_repository(self, location: str, scanned: dict[str, _OnDisk]) -> bool:
        if not scanned:
            return self.checkout.is_submodule(location)
        return ".git" in scanned and is_checkout(location)

    def _checkout_entries(
        self, folder: str, location: str, scanned: dict[str, _OnDisk]
    ) -> dict[str, bool]:
        """Return what a full checkout would hold in a folder, with its links followed."""
        entries = dict(self.checkout.sparse.names(location))
        links = self.checkout.sparse.links(location)
        for name, found in scanned.items():
            if found is _OnDisk.LINK:
                links.add(name)
            elif name != ".git" and not name.startswith(TEMPORARY_PREFIX):
                entries[name] = found is _OnDisk.FOLDER
        for name in links:
            entries.pop(name, None)
            if target := self._follow(join(folder, name), f"{location}/{name}"):
                entries[name] = self._is_folder(target)
        return entries

    def _follow(self, path: str, location: str) -> str | None:
        """Return where a link leads, or None if it cannot be followed."""
        target = self.checkout.sparse.realpath(location)
        if obstacle := self._link_obstacle(path, location, target):
            self.obstacles[path] = obstacle
            return None
        if self._is_removed(target):
            return None
        self._link_targets[path] = target
        return target

    def _link_obstacle(self, path: str, location: str, target: str) -> Obstacle | None:
        is_folder = self._is_folder(target)
        if not is_folder and not self._exists(target):
            return Obstacle.BROKEN_LINK
        target_path = self.path_of(target)
        if target_path is None or ".git" in target_path.split("/"):
            return Obstacle.OUTWARD_LINK
        if not is_folder:
            return None
        if inside(target, location) is not None:
            return Obstacle.CIRCULAR_LINK
        # Links within links could multiply without end. A home of dotfiles needs two.
        above = sum(folder in self._link_targets for folder in ancestors(parent(path)))
        return Obstacle.SECOND_LINK if above > (1 if self.is_home else 0) else None

    def _is_folder(self, location: str) -> bool:
        if os.path.isdir(location) or self.checkout.sparse.names(location):
            return True
        return location in self._overlay_entries

    def _exists(self, location: str) -> bool:
        is_planned = bool(self.overlay.get(location))
        return is_planned or os.path.exists(location) or location in self.checkout.sparse

    def _is_removed(self, location: str) -> bool:
        return self.overlay.get(location, _NOT_IN_OVERLAY) is None

    @cached_property
    def _overlay_entries(self) -> dict[str, dict[str, bool]]:
        """Return the names that the overlay adds to each folder, with whether each is a folder."""
        entries: dict[str, dict[str, bool]] = {}
        for location, file in self.overlay.items():
            if not file:
                continue
            is_folder = False
            while "/" in location:
                location, _, name = location.rpartition("/")
                if location in entries:
                    entries[location][name] = is_folder
                    break  # the folders above it are entered already
                entries[location] = {name: is_folder}
                is_folder = True
        return entries


def _scanned(entry: os.DirEntry[str]) -> _OnDisk:
    if entry.is_symlink():
        return _OnDisk.LINK
    return _OnDisk.FOLDER if entry.is_dir() else _OnDisk.FILE
