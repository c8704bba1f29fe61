"""This module defines a file's bytes and mode, and the one way to read them."""

import os
import stat
from typing import NamedTuple

from transform.core import limits
from transform.core.diagnostics import user_error

O_BINARY: int = getattr(os, "O_BINARY", 0)
TEMPORARY_PREFIX = ".transform-tmp-"
"""The name of a file starts with this while a run is building it."""

_LFS_POINTER = b"version https://git-lfs.github.com/spec/v1"
_LONGEST_LFS_POINTER = 1024


class File(NamedTuple):
    data: bytes
    mode: int = 0o644

    @property
    def executable(self) -> bool:
        return bool(self.mode & stat.S_IXUSR)


def is_lfs_pointer(data: bytes) -> bool:
    """Tell whether this is the stub that Git LFS leaves for content it has not fetched."""
    return data.startswith(_LFS_POINTER) and len(data) <= _LONGEST_LFS_POINTER


def read_file(location: str, shown: str) -> File | None:
    """Return the file at a location, or None if there is none. Errors call it `shown`."""
    try:
        return _read(location, shown)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        cause = f"cannot be read: {error.strerror}"
        raise user_error(cause, "fix that and run again", shown) from None


def _read(location: str, shown: str) -> File:
    """Read a file with fewer system calls than `open` makes, which counts for many small files."""
    status = os.stat(location)
    if not stat.S_ISREG(status.st_mode):
        raise user_error("is a folder or a device, where a file is needed", "move it away", shown)
    size = status.st_size
    if size > limits.FILE_BYTES:
        cause = f"is larger than {limits.FILE_BYTES // limits.MIB} MiB"
        raise user_error(cause, "leave it out", shown)

    descriptor = os.open(location, os.O_RDONLY | O_BINARY)
    try:
        # Asking for one byte more shows whether the file has grown, without a second call.
        data = os.read(descriptor, size + 1)
        while len(data) != size and (more := os.read(descriptor, limits.MIB)):
            data += more
    finally:
        os.close(descriptor)
    return File(data, stat.S_IMODE(status.st_mode))
