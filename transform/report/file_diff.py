"""The diff of one file as people read it: decoded, and with credentials masked."""

from typing import NamedTuple

from transform.core.files import File
from transform.core.secrets import mask
from transform.formats.lines import Lines
from transform.formats.text import as_text
from transform.report.hunks import find_hunks, unified_diff
from transform.sync.plan import Action, Write


class FileDiff(NamedTuple):
    text: str = ""
    added: int = 0
    removed: int = 0
    remark: str = ""
    """The remark tells what the lines cannot, such as a new mode."""


def diff_file(write: Write) -> FileDiff:
    remarks = _remarks(write)
    before = file_text(write.before)
    after = file_text(write.after)
    if before is None or after is None:
        old_size = len(file_data(write.before))
        new_size = len(file_data(write.after))
        remarks.append(f"binary, {old_size:,} to {new_size:,} bytes")
        return FileDiff(remark=", ".join(remarks))

    # The texts are compared unmasked, so that a credential that changes is a line that changes.
    hunks = find_hunks(Lines(before.encode()), Lines(after.encode()))
    text = unified_diff(hunks, _masked_lines(before), _masked_lines(after)).decode()
    added = 0
    removed = 0
    for hunk in hunks:
        for replacement in hunk.replacements:
            added += len(replacement.new)
            removed += len(replacement.old)
    return FileDiff(text, added=added, removed=removed, remark=", ".join(remarks))


def file_text(file: File | None) -> str | None:
    """Return a file's decoded text, "" if there is no file, or None if the file is binary."""
    if file is None:
        return ""
    text = as_text(file.data)
    return text.content if text else None


def file_data(file: File | None) -> bytes:
    return file.data if file else b""


def _remarks(write: Write) -> list[str]:
    remarks = []
    if write.action is Action.MOVE:
        remarks.append(f"from {write.moved_from}")
    if write.before and write.after and write.before.mode != write.after.mode:
        remarks.append(f"mode {write.before.mode:o} to {write.after.mode:o}")
    elif not write.before and write.after and write.after.executable:
        remarks.append("executable")
    if write.ignored:
        remarks.append("git-ignored")
    return remarks


def _masked_lines(text: str) -> Lines:
    return Lines(mask(text).encode() if text else b"")
