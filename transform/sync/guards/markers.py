"""Git's conflict markers are never spread, and never pass for a file that is in sync."""

from transform.core.conflicts import git_conflicts
from transform.core.diagnostics import Findings, TransformError, conflict_error
from transform.core.files import File
from transform.core.tree import Tree
from transform.formats.blocks import BlockSyntax
from transform.formats.lines import split_lines
from transform.formats.text import as_text, line_at


def refuse_markers_in_sources(source: Tree, findings: Findings) -> None:
    """Report the first git conflict in each source that was read."""
    for path in sorted(source.with_markers):
        text = as_text(source.read(path).data)
        if text is None:
            continue
        conflicts = _conflict_lines(text.content)
        # In a code fence they may be an example, unless git is in the middle of merging the file.
        if not source.checkout.is_unmerged(source.locate(path)):
            conflicts = _outside_fences(conflicts, path, text.content)
        if conflicts:
            findings.record(conflict_error(conflicts[0].start, source.shown(path)))


def refuse_markers_around_units(path: str, file: File) -> None:
    """Refuse a git conflict in the user's part of a file.

    A conflict that lies wholly inside a block is left to the decision about that block.
    """
    if b"<<<<<<<" not in file.data:
        return
    text = as_text(file.data)
    if text is None:
        return
    blocks = _lines_inside_blocks(path, text.content)
    for conflict in _outside_fences(_conflict_lines(text.content), path, text.content):
        is_inside_a_block = any(conflict[0] in block and conflict[-1] in block for block in blocks)
        if not is_inside_a_block:
            raise conflict_error(conflict.start, path)


def _conflict_lines(text: str) -> list[range]:
    """Return the lines of each git conflict, counted from 0."""
    return [conflict.lines for conflict in git_conflicts(text)]


def _outside_fences(conflicts: list[range], path: str, text: str) -> list[range]:
    if not conflicts:
        return []
    fenced = BlockSyntax(path).fences(text)
    line_starts = [0]
    for line in split_lines(text):
        line_starts.append(line_starts[-1] + len(line))
    return [conflict for conflict in conflicts if line_starts[conflict.start] not in fenced]


def _lines_inside_blocks(path: str, text: str) -> list[range]:
    """Return the lines between the markers of each block, counted from 0."""
    try:
        blocks = BlockSyntax(path).find(text)
    except TransformError:
        return []  # a conflict may have torn a pair of markers apart
    insides = []
    for block in blocks.values():
        begin_marker = line_at(text, block.start) - 1
        end_marker = line_at(text, block.end - 1) - 1
        insides.append(range(begin_marker + 1, end_marker))
    return insides
