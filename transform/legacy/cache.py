"""Keep one index file for each root in the user's cache folder, and replace it if it is damaged."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from hashlib import sha256
from typing import TypeVar

from platformdirs import user_cache_dir

from transform.core.diagnostics import Findings
from transform.legacy.store import Store

T = TypeVar("T")

_FORMAT_VERSION = 3  # raise it when the schema, the tokens or the facts change
_NAME_LENGTH = 24
_LOCK_TIMEOUT_SECONDS = 600
_TEMPORARY_DATABASE = ""  # SQLite deletes a database with no name when it is closed


def index_location(root: str, layout: str, *, everything: bool) -> str:
    key = ascii((_FORMAT_VERSION, root, layout, everything))
    name = sha256(key.encode()).hexdigest()[:_NAME_LENGTH]
    return os.path.join(user_cache_dir("transform", appauthor=False), "index", f"{name}.sqlite")


def with_store(location: str, use: Callable[[Store], T], findings: Findings) -> T:
    """Open the index and return what `use` makes of it.

    If the index is damaged or cannot be written, `use` is called again with an empty one.
    """
    folder = os.path.dirname(location)
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        try:
            return _open_and_use(location, use)
        except sqlite3.DatabaseError:
            return _replace_and_use(location, use)
    except (OSError, sqlite3.OperationalError) as error:
        cause = f"the index cannot be kept ({error})"
        findings.warn("cache", cause, "make the folder writable", folder)
        return _open_and_use(_TEMPORARY_DATABASE, use)


def _open_and_use(location: str, use: Callable[[Store], T]) -> T:
    database = sqlite3.connect(location, timeout=_LOCK_TIMEOUT_SECONDS, isolation_level=None)
    with closing(database):
        return use(Store(database))


def _replace_and_use(location: str, use: Callable[[Store], T]) -> T:
    from filelock import FileLock  # slow to load, and damage is rare

    with FileLock(f"{location}.lock"):
        try:
            return _open_and_use(location, use)  # another search may have replaced it by now
        except sqlite3.DatabaseError:
            os.remove(location)
            return _open_and_use(location, use)
