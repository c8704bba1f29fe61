"""Git's conflict markers are never spread, and never pass for a file that is in sync."""

from contextlib import suppress

from transform.core.conflicts import git_conflicts
from transform.core.diagnostics import Findings, TransformError, conflict_error
from transform.core.files import File
from transform.core.tree import Tree
from transform.formats.blocks import BlockSyntax
from transform.formats.lines import split_lines
from transform.formats.text import as_text, line_at


def refuse_markers_in_sources(source: Tree, findings: Findings) -> None:
    for path in sorted(source.with_markers):
        text = as_text(source.read(path).data)
        if text is None:
            continue
        # In a code fence they may be an example, unless git is in the middle of merging the file.
        is_unmerged = source.checkout.is_unmerged(source.locate(path))
        lines = _conflicts(path, text.content, with_fenced=is_unmerged)
        if lines:
            findings.record(conflict_error(lines[0].start, source.shown(path)))


def refuse_markers_around_units(path: str, file: File) -> None:
    """A conflict that lies wholly inside a block is left to the decision about that block."""
    text = as_text(file.data) if b"<<<<<<<" in file.data else None
    if text is None:
        return
    blocks: list[range] = []
    with suppress(TransformError):  # a conflict may have torn a pair of markers apart
        for block in BlockSyntax(path).find(text.content).values():
            first, last = line_at(text.content, block.start), line_at(text.content, block.end - 1)
            blocks.append(range(first, last - 1))
    for lines in _conflicts(path, text.content, with_fenced=False):
        if not any(lines[0] in block and lines[-1] in block for block in blocks):
            raise conflict_error(lines.start, path)


def _conflicts(path: str, text: str, *, with_fenced: bool) -> list[range]:
    """The lines of each conflict, counted from 0."""
    found = [conflict.lines for conflict in git_conflicts(text)]
    if with_fenced or not found:
        return found
    fenced = BlockSyntax(path).fences(text)
    starts = [0]
    for line in split_lines(text):
        starts.append(starts[-1] + len(line))
    return [lines for lines in found if starts[lines.start] not in fenced]
