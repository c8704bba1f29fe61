"""Three-way merges, of lines and of values.

Each merge takes `base`, which is what we last wrote, and the two sides that grew from it: `yours`
from the user's file, and `source` from the generator. Where only one side changed, that side wins.
Where both changed in different ways, there is a conflict.
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from transform.core.conflicts import OUR_CLOSING, OUR_OPENING
from transform.core.lazy_regex import lazy_regex
from transform.core.nodes import Value
from transform.core.secrets import mask
from transform.formats.edits import fingerprint
from transform.formats.lines import differences, split_lines
from transform.formats.text import with_final_newline
from transform.sync.plan import ConflictHunk

_CONFLICT_MARKER = lazy_regex(rb"^(?:<{7,}|>{7,})(?: |$)", re.MULTILINE)

ABSENT: Value = object()
"""This stands for a key that is not there, since None is the value null."""


class Merged(NamedTuple):
    content: bytes | None
    """Any conflicts stand between markers in it. It is None if the file cannot hold markers."""
    conflict_hunks: tuple[ConflictHunk, ...] = ()


class _Region(NamedTuple):
    """A region is a stretch of the base that changed, with the line numbers of it on each side."""

    base_lines: list[str] | None
    yours: range
    source: range


class _BaseEdit(NamedTuple):
    """The lines of the base from `start` to `stop` changed, and each side grew by so many lines."""

    start: int
    stop: int
    your_growth: int = 0
    source_growth: int = 0


def merge_lines(base: str | None, yours: str, source: str) -> Merged:
    """Merge texts as git does, so that edits to adjacent lines conflict.

    With no base, every difference is a conflict.
    """
    your_lines = split_lines(yours)
    source_lines = split_lines(source)
    merged: list[str] = []
    conflicts = []
    next_line = 0
    for region in _changed_regions(base, your_lines, source_lines):
        merged += your_lines[next_line : region.yours.start]
        next_line = region.yours.stop

        your_side = _lines_in(your_lines, region.yours)
        source_side = _lines_in(source_lines, region.source)
        if source_side in (region.base_lines, your_side):
            merged += your_side
        elif your_side == region.base_lines:
            merged += source_side
        else:
            conflicts.append(region)
            merged.append(with_conflict_markers(_hunk(region, your_lines, source_lines)))
    merged += your_lines[next_line:]
    return Merged("".join(merged).encode(), _masked_hunks(conflicts, yours, source))


def with_conflict_markers(hunk: ConflictHunk) -> str:
    """Return the two sides of a conflict between conflict markers."""
    yours = with_final_newline(hunk.yours)
    source = with_final_newline(hunk.source)
    return f"{OUR_OPENING}\n{yours}=======\n{source}{OUR_CLOSING}\n"


def count_conflict_markers(content: bytes) -> int:
    """Count the lines that open or close a conflict."""
    if b"<<<<<<<" not in content and b">>>>>>>" not in content:
        return 0  # this is much quicker than the pattern
    return len(_CONFLICT_MARKER.findall(content))


def _changed_regions(base: str | None, yours: list[str], source: list[str]) -> Iterator[_Region]:
    if base is None:
        for your_range, source_range in differences(yours, source):
            yield _Region(None, your_range, source_range)
        return

    base_lines = split_lines(base)
    # A line of the base lies further down on each side by as much as that side has grown above it.
    your_shift = 0
    source_shift = 0
    for edit in _join_touching(_base_edits(base_lines, yours, source)):
        yield _Region(
            base_lines=base_lines[edit.start : edit.stop],
            yours=range(edit.start + your_shift, edit.stop + your_shift + edit.your_growth),
            source=range(edit.start + source_shift, edit.stop + source_shift + edit.source_growth),
        )
        your_shift += edit.your_growth
        source_shift += edit.source_growth


def _base_edits(base: list[str], yours: list[str], source: list[str]) -> list[_BaseEdit]:
    """Return the edits of both sides, from the top of the base down."""
    edits = []
    for old, new in differences(base, yours):
        edits.append(_BaseEdit(old.start, old.stop, your_growth=len(new) - len(old)))
    for old, new in differences(base, source):
        edits.append(_BaseEdit(old.start, old.stop, source_growth=len(new) - len(old)))
    return sorted(edits)


def _join_touching(edits: list[_BaseEdit]) -> list[_BaseEdit]:
    """Make one edit of those that overlap, or that have no unchanged line between them."""
    joined: list[_BaseEdit] = []
    for edit in edits:
        if not joined or edit.start > joined[-1].stop:
            joined.append(edit)
            continue
        last = joined[-1]
        joined[-1] = _BaseEdit(
            start=last.start,
            stop=max(last.stop, edit.stop),
            your_growth=last.your_growth + edit.your_growth,
            source_growth=last.source_growth + edit.source_growth,
        )
    return joined


def _masked_hunks(conflicts: list[_Region], yours: str, source: str) -> tuple[ConflictHunk, ...]:
    """Return the conflicts as reports may show them, without credentials."""
    if not conflicts:
        return ()
    # The texts are masked whole, since it may take a nearby line to show that a value is secret.
    your_lines = split_lines(mask(yours))
    source_lines = split_lines(mask(source))
    return tuple(_hunk(region, your_lines, source_lines) for region in conflicts)


def _hunk(region: _Region, your_lines: list[str], source_lines: list[str]) -> ConflictHunk:
    return ConflictHunk(
        line=region.yours.start + 1,
        yours="".join(_lines_in(your_lines, region.yours)),
        source="".join(_lines_in(source_lines, region.source)),
    )


def _lines_in(lines: list[str], numbers: range) -> list[str]:
    return lines[numbers.start : numbers.stop]


def merge_values(base: Value, yours: Value, source: Value) -> tuple[Value, list[ConflictHunk]]:
    """Return the merged value and its conflicts.

    Mappings merge key by key. Any other value that both sides changed is a conflict.
    """
    if _same_value(yours, source) or _same_value(base, source):
        return yours, []
    if _same_value(base, yours):
        return source, []
    if not all(isinstance(side, dict) for side in (base, yours, source)):
        return yours, [ConflictHunk(0, _shown(yours), _shown(source))]

    merged = {}
    conflict_hunks = []
    for key in yours | source:
        value, inner_hunks = merge_values(
            base.get(key, ABSENT), yours.get(key, ABSENT), source.get(key, ABSENT)
        )
        if value is not ABSENT:
            merged[key] = value
        for hunk in inner_hunks:
            named = ConflictHunk(0, f'"{key}": {hunk.yours}', f'"{key}": {hunk.source}')
            conflict_hunks.append(named)
    return merged, conflict_hunks


def _same_value(first: Value, second: Value) -> bool:
    if first is ABSENT or second is ABSENT:
        return first is ABSENT and second is ABSENT
    return fingerprint(first) == fingerprint(second)  # Python's == takes true for 1


def _shown(value: Value) -> str:
    if value is ABSENT:
        return "(removed)\n"
    return json.dumps(value, ensure_ascii=False) + "\n"
