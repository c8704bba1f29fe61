"""The target as it will be: the disk, seen through the writes planned so far."""

from transform.core.diagnostics import Diagnostic, TransformError, user_error
from transform.core.files import File
from transform.core.paths import basename, join, parent
from transform.core.sparse import SPARSE_FIX
from transform.core.tree import Tree
from transform.formats.text import canonical, encoded_like
from transform.sync.disk import Disk
from transform.sync.file_names import folded, refuse_unportable
from transform.sync.plan import Role, Write
from transform.sync.target import TargetFolders, is_local_path
from transform.sync.writing.recovery import rollback


class Workspace:
    """A workspace collects a run's writes, and reads the target as if they were made.

    After an interrupted run, it starts with the writes that take that run back.
    """

    def __init__(self, folders: TargetFolders) -> None:
        self.folders = folders
        self.writes = {write.path: write for write in rollback(folders)}
        self._disk = Disk(folders)
        self._spellings: dict[str, dict[str, str]] = {}
        """Each folder that gets a new file has its names here, by their folded forms."""

    # Reading

    def resolve(self, path: str) -> str:
        """Return where a write to `path` would land. One outside the target is refused."""
        return self._disk.resolve(path)

    def is_behind_link(self, path: str) -> bool:
        """Return whether the path, or a folder on the way to it, is a symbolic link."""
        return self._disk.resolve(path) != path

    def read(self, path: str) -> File | None:
        """Return the file at a resolved path, or None if there will be none."""
        if write := self.writes.get(path):
            return write.after
        # The folder's listing is at hand, which spares asking the disk about each new file.
        folder, _, name = path.rpartition("/")
        if not is_local_path(path) and name not in self._disk.listing(folder).names:
            return None
        try:
            return self.folders.checkout.read(self.folders.locate(path), path)
        except TransformError:
            if self._is_being_removed(path):
                return None
            raise

    def read_own(self, path: str) -> File | None:
        """Return one of our own files. A link is refused: it could make us overwrite anything."""
        if not is_local_path(path) and self.is_behind_link(path):
            raise user_error("is behind a link", "replace the link with what it points to", path)
        return self.read(path)

    def names(self, folder: str) -> set[str]:
        """Return the names that a folder will hold."""
        names = set(self._disk.listing(folder).names)
        prefix = f"{folder}/"
        for path, write in self.writes.items():
            if not path.startswith(prefix):
                continue
            name, _, deeper = path.removeprefix(prefix).partition("/")
            if write.after:
                names.add(name)
            elif not deeper:
                names.discard(name)
        return names

    def overlay(self) -> dict[str, File | None]:
        """Return the planned files by their locations, with None for each that is deleted."""
        return {self.folders.locate(path): write.after for path, write in self.writes.items()}

    def tree(self) -> Tree:
        """Return the target as it will be, for reading."""
        return Tree(self.folders.root, self.overlay(), checkout=self.folders.checkout)

    # Planning writes

    def write(self, write: Write) -> None:
        """Plan a write. Several writes to one path become one."""
        if earlier := self.writes.pop(write.path, None):
            write = write._replace(
                before=earlier.before,
                holds_user_text=write.holds_user_text or earlier.holds_user_text,
                displaces=write.displaces or earlier.displaces,
                copied_from=write.copied_from or earlier.copied_from,
                moved_from=write.moved_from or earlier.moved_from,
            )
        if write.before == write.after:
            return
        if write.before is None and write.role is Role.CONTENT:
            self._reserve_path(write.path)
        self.writes[write.path] = write

    def write_state(
        self, path: str, content: bytes | None, *, mode: int = 0o644, optional: bool = False
    ) -> None:
        """Plan that one of our own files holds `content`, or is deleted if that is None.

        An existing file keeps its mode, and the line ends that git gave it.
        """
        before = self.read_own(path)
        if content is None:
            after = None
        elif before is None:
            after = File(content, mode)
        elif before.data == content or canonical(before.data) == content:
            return
        else:
            data = encoded_like(before.data, content.decode())
            after = File(data, before.mode)

        if is_local_path(path):
            self.write(Write(path, before, after, Role.LOCAL, ignored=True))
        else:
            self.write(Write(path, before, after, Role.STATE, optional=optional))

    def refuse_hidden_writes(self) -> None:
        """Refuse to change the files that a sparse checkout hides, which can only be read."""
        hidden = []
        for path in self.writes:
            if self.folders.locate(path) in self.folders.checkout.sparse:
                hidden.append(path)
        if hidden:
            cause = "has to change, but is outside the sparse checkout"
            raise TransformError(Diagnostic(cause, SPARSE_FIX, path) for path in sorted(hidden))

    # Checking new paths

    def _reserve_path(self, path: str) -> None:
        """Refuse a new path that some system cannot hold, or would take for another."""
        is_needed_as_folder = path in self._spellings
        if is_needed_as_folder:
            raise _file_and_folder(path)
        self._reserve_name(path)

        folder = parent(path)
        while folder:
            if self._will_be_a_file(folder):
                raise _file_and_folder(folder)
            is_new = self._reserve_name(folder)
            if not is_new:
                return  # the folders above it are known to be sound
            folder = parent(folder)

    def _reserve_name(self, path: str) -> bool:
        """Enter the last name of a path in its folder. Return whether it is new there."""
        folder = parent(path)
        name = basename(path)
        on_disk = self._disk.listing(folder).names
        if folder not in self._spellings:
            self._spellings[folder] = {folded(each): each for each in on_disk}
        spellings = self._spellings[folder]

        known_spelling = spellings.get(folded(name))
        if known_spelling == name:
            return False
        if name not in on_disk:
            refuse_unportable(name, path)
            if known_spelling is not None:
                self._refuse_look_alike(path, join(folder, known_spelling))
        spellings[folded(name)] = name
        return True

    def _refuse_look_alike(self, path: str, existing: str) -> None:
        if not self._is_being_removed(existing):
            cause = f'differs from "{existing}" only in letter case or accents'
            raise user_error(cause, "rename one", path)

    def _will_be_a_file(self, path: str) -> bool:
        if write := self.writes.get(path):
            return write.after is not None
        return self._disk.listing(path).is_file

    def _is_being_removed(self, path: str) -> bool:
        """Return whether the run deletes a file, or everything in a folder."""
        if write := self.writes.get(path):
            return write.after is None
        if basename(path) in self._disk.listing(parent(path)).links:
            return False
        names = self._disk.listing(path).names
        return bool(names) and all(self._is_being_removed(f"{path}/{name}") for name in names)


def _file_and_folder(path: str) -> TransformError:
    return user_error("is needed both as a file and as a folder", "rename one", path)
