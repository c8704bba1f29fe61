"""The target's folders as they are on disk, with links followed only inside the target."""

import os
from typing import NamedTuple

from transform.core.diagnostics import user_error
from transform.core.git import is_checkout
from transform.core.home import OUTSIDE
from transform.core.paths import basename, join, parent, safe_path
from transform.sync.target import TargetFolders, is_local_path


class FolderContents(NamedTuple):
    """What one folder holds. That is nothing if there is no such folder."""

    path: str
    """The links in this path are resolved."""
    names: frozenset[str] = frozenset()
    links: frozenset[str] = frozenset()
    """These are the names that are symbolic links."""
    is_file: bool = False
    """A file stands where the folder was looked for."""


class Disk:
    """This lists each folder only once. What a sparse checkout hides counts as being there."""

    def __init__(self, folders: TargetFolders) -> None:
        self._folders = folders
        self._listings: dict[str, FolderContents] = {}

    def resolve(self, path: str) -> str:
        """Return a path with its links followed. One that leads out of the target is refused."""
        folder, _, name = path.rpartition("/")
        return self._resolve_name(self.listing(folder), name)

    def listing(self, path: str) -> FolderContents:
        listing = self._listings.get(path)
        if listing is None:
            listing = self._list(path)
            self._listings[path] = listing
        return listing

    def _list(self, path: str) -> FolderContents:
        if path in ("", OUTSIDE) or is_local_path(path):
            return self._scan(path)
        above = self.listing(parent(path))
        name = basename(path)
        real_path = self._resolve_name(above, name)
        if real_path != path:
            return self.listing(real_path)
        if name not in above.names:
            return FolderContents(path)
        return self._scan(path)

    def _scan(self, path: str) -> FolderContents:
        location = self._folders.locate(path).rstrip("/")
        sparse = self._folders.checkout.sparse
        hidden_names = frozenset(sparse.names(location))
        hidden_links = frozenset(sparse.links(location))
        try:
            with os.scandir(location or "/") as scan:
                entries = list(scan)
        except FileNotFoundError:
            return FolderContents(path, hidden_names, hidden_links, is_file=location in sparse)
        except NotADirectoryError:
            return FolderContents(path, is_file=True)
        except OSError as error:
            raise user_error(f"cannot be read: {error.strerror}", "fix that", path or ".") from None

        names = hidden_names | {entry.name for entry in entries}
        is_reachable = not path or self._folders.checkout.is_home
        if not is_reachable and ".git" in names and is_checkout(location):
            raise user_error("is another repository", "make it the --target of its own job", path)
        links = hidden_links | {entry.name for entry in entries if entry.is_symlink()}
        return FolderContents(path, names, links)

    def _resolve_name(self, folder: FolderContents, name: str) -> str:
        path = join(folder.path, name)
        if name not in folder.links:
            return path
        location = self._folders.checkout.sparse.realpath(self._folders.locate(path))
        real_path = self._folders.checkout.path_of(location)
        if real_path is None:
            raise user_error("is a link that leads out of the target", "remove the link", path)
        if os.path.islink(location):
            raise user_error("is a link that leads in a circle", "remove the link", path)
        if not real_path:
            return ""  # it leads to the target itself
        return self.resolve(safe_path(real_path))
