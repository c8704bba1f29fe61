"""Plan the way back from a run that was interrupted."""

import os
from collections.abc import Iterable

from transform.core.diagnostics import TransformError, user_error
from transform.core.files import TEMPORARY_PREFIX, File
from transform.core.paths import parent
from transform.formats import structured
from transform.formats.text import as_text, canonical
from transform.sync.editors.whole import WholeFileEditor
from transform.sync.plan import Role, Write
from transform.sync.target import TargetFolders
from transform.sync.writing.journal import PENDING, Journal, JournalStep


def rollback(folders: TargetFolders) -> list[Write]:
    """Return the writes that take an interrupted run back, and keep what was edited since."""
    journal = Journal(folders)
    if not journal.position().pending or journal.is_staging:
        return []
    steps = journal.steps(PENDING)
    temporaries = temporary_locations(folders, steps)
    writes = []
    for step in steps:
        if step.after is not None and os.path.lexists(temporaries[step.new_root]):
            continue  # the run did not get as far as renaming it into place
        write = _take_back(step, folders)
        if write is not None and write.before != write.after:
            writes.append(write)
    return writes


def reversal(step: JournalStep, current: File | None, folders: TargetFolders) -> Write:
    """Return the write that puts a file back as it was before a step."""
    role = folders.role_of(step.path)
    is_local = role is Role.LOCAL
    return Write(
        step.path,
        before=current,
        after=step.before,
        role=role,
        ignored=is_local,
        holds_user_text=True,
        private=is_local or step.private,
    )


def temporary_locations(folders: TargetFolders, steps: Iterable[JournalStep]) -> dict[str, str]:
    """Return where each step's `new_root` is built: beside it, so that one rename brings it in."""
    locations: dict[str, str] = {}
    for step in steps:
        if step.new_root not in locations:
            folder = parent(folders.locate(step.new_root))
            locations[step.new_root] = f"{folder}/{TEMPORARY_PREFIX}{len(locations)}"
    return locations


def _take_back(step: JournalStep, folders: TargetFolders) -> Write | None:
    """Return the write that takes one step back, or None to leave its file as it is."""
    # If the step took text of the user's out of the file, the journal may have the only copy.
    displaced = None
    if step.displaces and folders.role_of(step.path) is Role.CONTENT:
        displaced = step.before

    try:
        current = step.current(folders)
    except TransformError:
        if displaced is not None:
            raise
        return None

    if step.wrote(current):
        if step.outlived_its_source(folders):
            return None  # the file is the last copy
        return reversal(step, current, folders)

    # The file is not as the step left it, so it is touched only to bring displaced text back.
    if displaced is None or current == displaced:
        return None
    if current is None:
        return reversal(step, None, folders)
    return reversal(step, current, folders)._replace(
        after=_with_later_edit(step, displaced, current)
    )


def _with_later_edit(step: JournalStep, before: File, current: File) -> File:
    """Return the file as it was before the run, with what was typed into it after the run."""
    old_text = as_text(before.data)
    if step.written is None or old_text is None or as_text(current.data) is None:
        raise _cannot_merge(step.path)

    written = canonical(step.written)
    edited = canonical(current.data)
    editor = WholeFileEditor(step.path, None)
    merged = editor.merge(base=written, actual=edited, desired=old_text.content.encode())
    if merged.content is not None and not merged.conflict_hunks:
        text = merged.content.decode()
    elif structured.is_structured(step.path):
        raise _cannot_merge(step.path)  # lines at the end would break it
    else:
        text = _with_typed_lines_appended(old_text.content, written.decode(), edited.decode())
    return File(old_text.encode(text), before.mode)


def _with_typed_lines_appended(before: str, written: str, edited: str) -> str:
    known = {*before.split("\n"), *written.split("\n")}
    typed = [line for line in edited.split("\n") if line.strip() and line not in known]
    if not typed:
        return before
    lines = [before.removesuffix("\n"), *typed]
    return "\n".join(lines) + "\n"


def _cannot_merge(path: str) -> TransformError:
    cause = "was replaced by a run that was interrupted, and has changed since"
    fix = "move it away and run again, which brings back its earlier text"
    return user_error(cause, fix, path)
