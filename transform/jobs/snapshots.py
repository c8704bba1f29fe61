"""All the files of a folder as git would keep them, to copy and to compare."""

import os
import stat
from collections.abc import Iterable, Mapping

from transform.core.files import File, read_file
from transform.core.paths import parent, relative
from transform.sync.plan import Write
from transform.sync.target import CONFIG, STATE

Snapshot = Mapping[str, File]
"""A link is a file of the mode `S_IFLNK`, which holds where it leads."""


def read_snapshot(folder: str) -> Snapshot:
    """Return the files below a folder by their paths. A folder that is missing has none."""
    files = {}
    pending = [folder] if os.path.isdir(folder) else []
    while pending:
        with os.scandir(pending.pop()) as entries:
            for entry in entries:
                path = relative(entry.path, folder)
                if entry.name == ".git":
                    continue
                if entry.is_symlink():
                    files[path] = File(os.fsencode(os.readlink(entry.path)), stat.S_IFLNK)
                elif entry.is_dir():
                    pending.append(entry.path)
                elif file := read_file(entry.path, entry.path):
                    files[path] = File(file.data, 0o755 if file.executable else 0o644)
    return files


def write_snapshot(folder: str, files: Snapshot) -> None:
    """Create files in a folder that has none at those paths."""
    os.makedirs(folder, exist_ok=True)
    # All folders come first, so that no file is written through a link.
    for path in files:
        os.makedirs(f"{folder}/{parent(path)}", exist_ok=True)
    for path, file in files.items():
        location = f"{folder}/{path}"
        if stat.S_ISLNK(file.mode):
            os.symlink(os.fsdecode(file.data), location)
        else:
            with open(location, "xb") as stream:
                stream.write(file.data)
            os.chmod(location, file.mode)


def remove_files(folder: str, paths: Iterable[str]) -> None:
    """Remove files, and the folders that this leaves empty."""
    for path in paths:
        os.remove(f"{folder}/{path}")
        above = parent(path)
        while above and not os.listdir(f"{folder}/{above}"):
            os.rmdir(f"{folder}/{above}")
            above = parent(above)


def differences(old: Snapshot, new: Snapshot) -> list[Write]:
    """Return what turns one into the other, apart from line ends and transform's own records."""
    found = []
    for path in sorted({*old, *new}):
        is_record = path.partition("/")[0] in (CONFIG, STATE)
        before, after = _with_lf(old.get(path)), _with_lf(new.get(path))
        if before != after and not is_record:
            found.append(Write(path, before, after))
    return found


def _with_lf(file: File | None) -> File | None:
    if file is None or b"\0" in file.data:  # git leaves the line ends of such a file alone
        return file
    return file._replace(data=file.data.replace(b"\r\n", b"\n"))
