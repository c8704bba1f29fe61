"""The target as it will be: the disk, seen through the writes planned so far."""

import os
from typing import NamedTuple

from transform.core.diagnostics import Diagnostic, TransformError, user_error
from transform.core.files import File
from transform.core.git import is_checkout
from transform.core.paths import basename, inside, join, parent, safe_path
from transform.core.sparse import WIDEN
from transform.core.tree import Tree
from transform.formats.text import Text, canonical
from transform.sync.file_names import folded, refuse_unportable
from transform.sync.plan import Role, Write
from transform.sync.target import TargetFolders
from transform.sync.writing.recovery import rollback


class _Folder(NamedTuple):
    path: str
    """With links resolved."""
    names: frozenset[str] = frozenset()
    links: frozenset[str] = frozenset()
    is_file: bool = False


class Workspace:
    """After an interrupted run, it starts from the tree as the recovery will leave it."""

    def __init__(self, folders: TargetFolders) -> None:
        self.folders = folders
        self.writes = {write.path: write for write in rollback(folders)}
        self._checkout = folders.checkout
        self._folders: dict[str, _Folder] = {}
        self._spellings: dict[str, dict[str, str]] = {}

    def resolve(self, path: str) -> str:
        """Where a write to `path` would land. Refused if that is outside the target."""
        folder, _, name = path.rpartition("/")
        return self._entry(self._folder(folder), name)

    def read(self, path: str) -> File | None:
        """The file at a resolved path."""
        if write := self.writes.get(path):
            return write.after
        folder, _, name = path.rpartition("/")
        if path[0] != "/" and name not in self._folder(folder).names:
            return None
        try:
            return self._checkout.read(self.folders.locate(path), path)
        except TransformError:
            if self._is_leaving(path):
                return None
            raise

    def read_own(self, path: str) -> File | None:
        """One of our own records. A link in its place could make us overwrite any file."""
        if not path.startswith("/") and self.resolve(path) != path:
            raise user_error("is behind a link", "replace the link with what it points to", path)
        return self.read(path)

    def names(self, folder: str) -> set[str]:
        """What a folder holds, on disk or as planned."""
        names = set(self._folder(folder).names)
        for path, write in self.writes.items():
            if path.startswith(f"{folder}/"):
                name, _, deeper = path[len(folder) + 1 :].partition("/")
                if write.after:
                    names.add(name)
                elif not deeper:
                    names.discard(name)
        return names

    def write(self, write: Write) -> None:
        """Plan a write. Several to one path become one."""
        if earlier := self.writes.pop(write.path, None):
            write = write._replace(
                before=earlier.before,
                holds_user_text=write.holds_user_text or earlier.holds_user_text,
                displaces=write.displaces or earlier.displaces,
                copied_from=write.copied_from or earlier.copied_from,
            )
        if write.before != write.after:
            if write.before is None and write.role is Role.CONTENT:
                self._reserve(write.path)
            self.writes[write.path] = write

    def keep(
        self, path: str, content: bytes | None, *, mode: int = 0o644, optional: bool = False
    ) -> None:
        """Have one of our own records hold `content`, whatever line ends git gave it."""
        before = self.read_own(path)
        if content is None:
            after = None
        elif before is None:
            after = File(content, mode)
        elif before.data == content or canonical(before.data) == content:
            return
        else:
            after = File(Text.decode(before.data).encode(content.decode()), before.mode)
        if path.startswith("/"):
            self.write(Write(path, before, after, Role.LOCAL, ignored=True))
        else:
            self.write(Write(path, before, after, Role.STATE, optional=optional))

    def overlay(self) -> dict[str, File | None]:
        return {self.folders.locate(path): write.after for path, write in self.writes.items()}

    def tree(self) -> Tree:
        """The target as it will be, for reading."""
        return Tree(self.folders.root, self.overlay(), checkout=self._checkout)

    def refuse_hidden_writes(self) -> None:
        """A file that a sparse checkout hides can be read from git, but not changed."""
        hidden = [
            path for path in self.writes if self.folders.locate(path) in self._checkout.sparse
        ]
        if hidden:
            cause = "has to change, but is outside the sparse checkout"
            raise TransformError(Diagnostic(cause, WIDEN, path) for path in sorted(hidden))

    def _reserve(self, path: str) -> None:
        """Refuse a new path that some system cannot hold, or would take for another."""
        if path in self._spellings:
            raise _file_and_folder(path)
        self._reserve_name(path)
        folder = parent(path)
        while folder:
            if self._stays_a_file(folder):
                raise _file_and_folder(folder)
            if not self._reserve_name(folder):
                return
            folder = parent(folder)

    def _reserve_name(self, path: str) -> bool:
        """Returns whether the name is new in its folder."""
        folder, name = parent(path), basename(path)
        on_disk = self._folder(folder).names
        if folder not in self._spellings:
            self._spellings[folder] = {folded(each): each for each in on_disk}
        spelling = self._spellings[folder].get(folded(name))
        if spelling == name:
            return False
        if name not in on_disk:
            refuse_unportable(name, path)
            if spelling is not None and not self._is_leaving(join(folder, spelling)):
                cause = f'differs from "{join(folder, spelling)}" only in letter case or accents'
                raise user_error(cause, "rename one", path)
        self._spellings[folder][folded(name)] = name
        return True

    def _stays_a_file(self, path: str) -> bool:
        write = self.writes.get(path)
        return write.after is not None if write else self._folder(path).is_file

    def _is_leaving(self, path: str) -> bool:
        """Whether a file is deleted, or a folder emptied."""
        if write := self.writes.get(path):
            return write.after is None
        is_link = basename(path) in self._folder(parent(path)).links
        names = () if is_link else self._folder(path).names
        return bool(names) and all(self._is_leaving(f"{path}/{name}") for name in names)

    def _folder(self, path: str) -> _Folder:
        if (folder := self._folders.get(path)) is None:
            folder = self._folders[path] = self._open(path)
        return folder

    def _open(self, path: str) -> _Folder:
        if path and path[0] != "/":
            above = self._folder(parent(path))
            if (real := self._entry(above, basename(path))) != path:
                return self._folder(real)
            if basename(path) not in above.names:
                return _Folder(path)
        location = self.folders.locate(path).rstrip("/")
        sparse = self._checkout.sparse
        hidden, hidden_links = frozenset(sparse.names(location)), frozenset(sparse.links(location))
        try:
            with os.scandir(location or "/") as scan:
                entries = list(scan)
        except FileNotFoundError:
            return _Folder(path, hidden, hidden_links, is_file=location in sparse)
        except NotADirectoryError:
            return _Folder(path, is_file=True)
        except OSError as error:
            raise user_error(f"cannot be read: {error.strerror}", "fix that", path or ".") from None
        names = hidden | {entry.name for entry in entries}
        if path and ".git" in names and is_checkout(location):
            raise user_error("is another repository", "make it the --target of its own job", path)
        return _Folder(path, names, hidden_links | {it.name for it in entries if it.is_symlink()})

    def _entry(self, folder: _Folder, name: str) -> str:
        path = join(folder.path, name)
        if name not in folder.links:
            return path
        location = self._checkout.sparse.realpath(self.folders.locate(path))
        real = inside(self.folders.root, location)
        if real is None:
            raise user_error("is a link that leads out of the target", "remove the link", path)
        if os.path.islink(location):
            raise user_error("is a link that leads in a circle", "remove the link", path)
        return real and self.resolve(safe_path(real))


def _file_and_folder(path: str) -> TransformError:
    return user_error("is needed both as a file and as a folder", "rename one", path)
