"""Read a document, unless it is too large to search."""

from collections.abc import Callable

from transform.core.diagnostics import user_error
from transform.core.limits import MIB
from transform.core.paths import safe_path
from transform.core.tree import Tree

MAX_FILE_BYTES = 8 * MIB

Reader = Callable[[str], bytes]
"""A reader returns the content of the document at a path."""


def read_from_disk(tree: Tree, path: str) -> bytes:
    data = tree.read(safe_path(path)).data
    check_size(len(data))
    return data


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise user_error(f"is larger than {MAX_FILE_BYTES // MIB} MiB", "split it")
