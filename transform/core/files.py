"""A file's bytes and mode, and the one way to read them."""

import os
import stat
from typing import NamedTuple

from transform.core import limits
from transform.core.diagnostics import user_error

O_BINARY: int = getattr(os, "O_BINARY", 0)
TEMPORARY = ".transform-tmp-"
"""How the name of a file starts while a run is building it."""

_LFS_POINTER = b"version https://git-lfs.github.com/spec/v1"
_LONGEST_LFS_POINTER = 1024


class File(NamedTuple):
    data: bytes
    mode: int = 0o644

    @property
    def executable(self) -> bool:
        return bool(self.mode & stat.S_IXUSR)


def is_lfs_pointer(data: bytes) -> bool:
    """Whether this is the stub that Git LFS leaves in place of content it has not fetched."""
    return data.startswith(_LFS_POINTER) and len(data) <= _LONGEST_LFS_POINTER


def read_file(location: str, shown: str) -> File | None:
    """The file at an absolute location, or None. Errors call it `shown`."""
    try:
        return _read(location, os.stat(location), shown)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise user_error(
            f"cannot be read: {error.strerror}", "fix that and run again", shown
        ) from None


def _read(location: str, status: os.stat_result, shown: str) -> File:
    if not stat.S_ISREG(status.st_mode):
        raise user_error("is a folder or a device, where a file is needed", "move it away", shown)
    if status.st_size > limits.FILE_BYTES:
        raise user_error(f"is larger than {limits.FILE_BYTES >> 20} MiB", "leave it out", shown)
    descriptor = os.open(location, os.O_RDONLY | O_BINARY)
    try:
        data = os.read(descriptor, status.st_size + 1)
        while len(data) != status.st_size and (more := os.read(descriptor, 1 << 20)):
            data += more
    finally:
        os.close(descriptor)
    return File(data, stat.S_IMODE(status.st_mode))
