"""A file's change as hunks of lines."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from transform.core.files import File
from transform.core.secrets import mask
from transform.formats.lines import differences, split_lines
from transform.formats.text import as_text
from transform.sync.plan import Write

_CONTEXT = 3


class Hunk(NamedTuple):
    old: range
    new: range
    changes: list[tuple[range, range]]
    """The old lines that go, each with the new lines that come in their place."""


class FileDiff(NamedTuple):
    """A diff for people: decoded, and with credentials masked."""

    text: str = ""
    added: int = 0
    removed: int = 0
    remark: str = ""


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    if bool(old) != bool(new):
        whole = range(len(old)), range(len(new))
        return [Hunk(*whole, [whole])]
    groups: list[list[tuple[range, range]]] = []
    for gone, come in differences(old, new):
        if groups and gone.start - groups[-1][-1][0].stop <= 2 * _CONTEXT:
            groups[-1].append((gone, come))
        else:
            groups.append([(gone, come)])
    return [_with_context(group, len(old)) for group in groups]


def unified(found: list[Hunk], old: Sequence[str], new: Sequence[str]) -> str:
    return "".join([piece for hunk in found for piece in _pieces(hunk, old, new)])


def shown(write: Write) -> FileDiff:
    before, after = content(write.before), content(write.after)
    remarks = []
    if write.before and write.after and write.before.mode != write.after.mode:
        remarks.append(f"mode {write.before.mode:o} to {write.after.mode:o}")
    elif write.after and not write.before and write.after.executable:
        remarks.append("executable")
    if write.ignored:
        remarks.append("git-ignored")
    if before is None or after is None:
        remarks.append(f"binary, {_size(write.before):,} to {_size(write.after):,} bytes")
        return FileDiff(remark=", ".join(remarks))
    # Compared unmasked, so that a credential that changes is a line that changes.
    found = hunks(split_lines(before), split_lines(after))
    old, new = (split_lines(text and mask(text)) for text in (before, after))
    changes = [change for hunk in found for change in hunk.changes]
    removed, added = (sum(len(change[side]) for change in changes) for side in (0, 1))
    return FileDiff(unified(found, old, new), added, removed, ", ".join(remarks))


def content(file: File | None) -> str | None:
    """Empty for no file, and None for one that is not text."""
    if file is None:
        return ""
    text = as_text(file.data)
    return text.content if text else None


def _with_context(group: list[tuple[range, range]], length: int) -> Hunk:
    (first_old, first_new), (last_old, last_new) = group[0], group[-1]
    above, below = min(_CONTEXT, first_old.start), min(_CONTEXT, length - last_old.stop)
    old = range(first_old.start - above, last_old.stop + below)
    return Hunk(old, range(first_new.start - above, last_new.stop + below), group)


def _pieces(hunk: Hunk, old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    left, right = (f"{side.start + bool(side)},{len(side)}" for side in (hunk.old, hunk.new))
    yield f"@@ -{left} +{right} @@\n"
    done = hunk.old.start
    for gone, come in hunk.changes:
        yield _signed(" ", old[done : gone.start])
        yield _signed("-", old[gone.start : gone.stop])
        yield _signed("+", new[come.start : come.stop])
        done = gone.stop
    yield _signed(" ", old[done : hunk.old.stop])


def _signed(sign: str, lines: Sequence[str]) -> str:
    if not lines:
        return ""
    ending = "" if lines[-1].endswith("\n") else "\n\\ No newline at end of file\n"
    return sign + sign.join(lines) + ending


def _size(file: File | None) -> int:
    return len(file.data) if file else 0
