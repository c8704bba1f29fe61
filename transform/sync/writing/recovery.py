"""Plan the way back from a run that was interrupted."""

import os
from collections.abc import Iterable

from transform.core.diagnostics import TransformError, user_error
from transform.core.files import TEMPORARY, File
from transform.core.paths import parent
from transform.formats import structured
from transform.formats.text import as_text, canonical
from transform.sync.editors.whole import WholeFileEditor
from transform.sync.plan import Role, Write
from transform.sync.target import TargetFolders, role_of
from transform.sync.writing.journal import PENDING, Journal, JournalStep


def rollback(folders: TargetFolders) -> list[Write]:
    """The writes that take an interrupted run back, and keep what was edited since."""
    journal = Journal(folders)
    if not journal.position().pending or journal.is_staging:
        return []
    steps = journal.steps(PENDING)
    temporary = temporaries(folders, steps)
    writes = []
    for step in steps:
        if step.after is not None and os.path.lexists(temporary[step.entry]):
            continue  # the run did not get to it
        write = _take_back(step, folders)
        if write is not None and write.before != write.after:
            writes.append(write)
    return writes


def reversal(step: JournalStep, current: File | None) -> Write:
    role = role_of(step.path)
    is_local = role is Role.LOCAL
    return Write(
        step.path,
        current,
        step.before,
        role,
        ignored=is_local,
        holds_user_text=True,
        private=is_local or step.private,
    )


def temporaries(folders: TargetFolders, steps: Iterable[JournalStep]) -> dict[str, str]:
    """Each entry is built beside its place, so that one rename brings in a whole new folder."""
    entries = dict.fromkeys(step.entry for step in steps)
    return {
        entry: f"{parent(folders.locate(entry))}/{TEMPORARY}{number}"
        for number, entry in enumerate(entries)
    }


def _take_back(step: JournalStep, folders: TargetFolders) -> Write | None:
    holds_the_only_copy = step.displaces and role_of(step.path) is Role.CONTENT
    try:
        current = step.current(folders)
    except TransformError:
        if holds_the_only_copy and step.before:
            raise
        return None
    if step.wrote(current):
        return None if step.outlived_its_source(folders) else reversal(step, current)
    if not holds_the_only_copy or step.before is None or current == step.before:
        return None
    if current is None:
        return reversal(step, None)
    return reversal(step, current)._replace(after=_with_later_edit(step, step.before, current))


def _with_later_edit(step: JournalStep, before: File, current: File) -> File:
    """The file as it was before the run, with what was typed into it after the run."""
    saved = as_text(before.data)
    if step.written is not None and saved and as_text(current.data):
        written, edited = canonical(step.written), canonical(current.data)
        merged = WholeFileEditor(step.path, None).merge(written, edited, saved.content.encode())
        if merged.content is not None and not merged.conflict_hunks:
            return File(saved.encode(merged.content.decode()), before.mode)
        if not structured.is_structured(step.path):
            text = _with_new_lines(saved.content, written.decode(), edited.decode())
            return File(saved.encode(text), before.mode)
    cause = "was replaced by a run that was interrupted, and has changed since"
    fix = "move it away and run again, which brings back its earlier text"
    raise user_error(cause, fix, step.path)


def _with_new_lines(before: str, written: str, edited: str) -> str:
    known = {*before.split("\n"), *written.split("\n")}
    typed = [line for line in edited.split("\n") if line.strip() and line not in known]
    if not typed:
        return before
    return "\n".join([before.removesuffix("\n"), *typed, ""])
