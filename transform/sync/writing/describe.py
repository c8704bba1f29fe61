"""Describe a plan's writes for the journal, before any of them is made."""

import os
import time
from collections.abc import Sequence
from functools import cache

from transform.core.home import OUTSIDE
from transform.core.paths import basename, parent
from transform.formats.text import decode
from transform.sync.plan import Action, Role, Write
from transform.sync.target import EXCLUDE, TargetFolders, is_local_path
from transform.sync.writing.journal import JournalStep, Run, file_digest
from transform.sync.writing.live import is_live


def describe_run(number: int, command: str, writes: Sequence[Write], undoing: Run | None) -> Run:
    actions = [write.action for write in writes if write.role is Role.CONTENT]
    return Run(
        number=number,
        command=command,
        time=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        created=actions.count(Action.CREATE),
        changed=actions.count(Action.UPDATE),
        deleted=actions.count(Action.DELETE),
        undoes=undoing.number if undoing else 0,
    )


def describe_steps(folders: TargetFolders, writes: Sequence[Write]) -> list[JournalStep]:
    """Return one step for each write, in the same order."""

    @cache
    def names_in(folder: str) -> set[str]:
        return set(os.listdir(f"{folders.locate(folder)}/"))

    def exists(folder: str) -> bool:
        """Return whether a folder is there in this very letter case, on any file system."""
        if not os.path.isdir(folders.locate(folder)):
            return False
        return is_local_path(folder) or basename(folder) in names_in(parent(folder))

    @cache
    def topmost_missing(folder: str) -> str:
        """Return the highest folder on the way to this one that is missing, or "" if none is."""
        if folder in ("", OUTSIDE):
            return ""
        if missing_above := topmost_missing(parent(folder)):
            return missing_above
        return "" if exists(folder) else folder

    steps = []
    for write in writes:
        folder = "" if write.path == EXCLUDE else parent(write.path)
        new_root = topmost_missing(folder) or write.path
        steps.append(_describe_step(write, new_root, folders))
    return steps


def written_records(writes: Sequence[Write]) -> dict[str, str]:
    """Return the new text of each of our own shared files, by its path."""
    texts = {}
    for write in writes:
        if write.role is Role.STATE and write.after:
            texts[write.path] = decode(write.after.data)
    return texts


def _describe_step(write: Write, new_root: str, folders: TargetFolders) -> JournalStep:
    written = None
    if write.displaces or is_live(write, folders):
        written = write.after.data if write.after else b""
    return JournalStep(
        path=write.path,
        before=write.before,
        after=file_digest(write.after),
        new_root=new_root,
        displaces=write.displaces,
        written=written,
        copied_from=write.copied_from if write.before is None else "",
        private=write.private,
    )
