"""Write to settings files in which a running program also keeps its state.

Only our own keys change, whatever the program has saved since the plan was made.
"""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from transform.core.diagnostics import TransformError, user_error
from transform.core.files import File, read_file
from transform.core.nodes import Value
from transform.formats import structured
from transform.formats.text import Text
from transform.sync.editors.merge import merge_values
from transform.sync.plan import Action, Role, Write
from transform.sync.target import TargetFolders

_ABANDONED_AFTER_SECONDS = 10
_PAUSE_SECONDS = 0.02


def is_live(write: Write, folders: TargetFolders) -> bool:
    is_settings = write.role is Role.CONTENT and structured.is_structured(write.path)
    return folders.checkout.is_home and is_settings


def rebased(write: Write, current: File | None) -> Write | None:
    """Return the same change to a file as it is now, or None if the two touch the same key."""
    if current is None or current == write.before:
        return write if current == write.before else None
    try:
        text = Text.decode(current.data)
        now = structured.parse(write.path, text.content)
        before, after = (_value(write.path, file) for file in (write.before, write.after))
        merged, conflicts = merge_values(before, now, after)
        if conflicts:
            return None
        data = text.encode(structured.rewrite(write.path, text.content, merged))
    except TransformError:
        return None
    return write._replace(before=current, after=File(data, current.mode))


def _value(path: str, file: File | None) -> Value:
    return structured.parse(path, Text.decode(file.data).content) if file else {}


def brought_up_to_date(folders: TargetFolders, writes: Sequence[Write]) -> list[Write]:
    found = []
    for write in writes:
        is_changing = write.before is not None and is_live(write, folders)
        current = read_file(folders.locate(write.path), write.path) if is_changing else write.before
        found.append(rebased(write, current) or write)  # then it is refused as out of date
    return found


@contextmanager
def programs_held_off(folders: TargetFolders, writes: Sequence[Write]) -> Iterator[None]:
    """Hold the lock that programs built on Node take while they save: a folder beside the file."""
    with ExitStack() as locks:
        for write in writes:
            is_changed = write.action is Action.UPDATE and is_live(write, folders)
            if is_changed and write.path.endswith(".json"):
                locks.enter_context(_lock(f"{folders.locate(write.path)}.lock", write.path))
        yield


@contextmanager
def _lock(location: str, shown: str) -> Iterator[None]:
    deadline = time.monotonic() + 2 * _ABANDONED_AFTER_SECONDS
    while os.path.isdir(location) or not _has_made(location):
        with suppress(FileNotFoundError):
            if time.time() - os.stat(location).st_mtime > _ABANDONED_AFTER_SECONDS:
                break  # its holder would have touched it by now
        if time.monotonic() > deadline:
            raise user_error("is locked by another program", "run again in a moment", shown)
        time.sleep(_PAUSE_SECONDS)
    try:
        yield
    finally:
        with suppress(OSError):
            os.rmdir(location)


def _has_made(folder: str) -> bool:
    try:
        os.mkdir(folder)
    except FileExistsError:
        return False
    return True
