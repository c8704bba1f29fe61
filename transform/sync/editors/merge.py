"""Three-way merges, of lines and of values."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from transform.core.conflicts import OUR_CLOSING, OUR_OPENING
from transform.core.nodes import Value
from transform.core.secrets import mask
from transform.formats.edits import fingerprint
from transform.formats.lines import differences, split_lines
from transform.sync.plan import ConflictHunk

_CONFLICT_MARKER = re.compile(rb"^(?:<{7,}|>{7,})(?: |$)", re.MULTILINE)
ABSENT: Value = object()


class Merged(NamedTuple):
    content: bytes | None
    """With conflict markers if there are clashes. None if the file cannot hold those."""
    conflict_hunks: tuple[ConflictHunk, ...] = ()


def conflict_markers(content: bytes) -> int:
    if b"<<<<<<<" not in content and b">>>>>>>" not in content:
        return 0
    return len(_CONFLICT_MARKER.findall(content))


def merge_lines(base: str | None, yours: str, source: str) -> Merged:
    """As git does it, edits to adjacent lines clash. With no base, every difference does."""
    mine, theirs = split_lines(yours), split_lines(source)
    if base is None:
        regions: Iterator[_Region] = (_Region(None, *pair) for pair in differences(mine, theirs))
    else:
        regions = _regions(split_lines(base), mine, theirs)
    pieces, disputed, done = [], [], 0
    for original, left, right in regions:
        pieces += mine[done : left.start]
        ours, upstream = mine[left.start : left.stop], theirs[right.start : right.stop]
        if upstream in (ours, original):
            pieces += ours
        elif ours == original:
            pieces += upstream
        else:
            disputed.append((left, right))
            pieces.append(marked(_hunk(mine, left, theirs, right)))
        done = left.stop
    content = "".join(pieces + mine[done:]).encode()
    if disputed:  # masked whole, since only a line nearby may show that a value is a credential
        mine, theirs = split_lines(mask(yours)), split_lines(mask(source))
    return Merged(content, tuple(_hunk(mine, left, theirs, right) for left, right in disputed))


def _hunk(mine: list[str], left: range, theirs: list[str], right: range) -> ConflictHunk:
    yours, source = mine[left.start : left.stop], theirs[right.start : right.stop]
    return ConflictHunk(left.start + 1, "".join(yours), "".join(source))


def marked(hunk: ConflictHunk) -> str:
    yours, source = (side and side.removesuffix("\n") + "\n" for side in hunk[1:])
    return f"{OUR_OPENING}\n{yours}=======\n{source}{OUR_CLOSING}\n"


class _Region(NamedTuple):
    original: list[str] | None
    mine: range
    theirs: range


def _regions(base: list[str], mine: list[str], theirs: list[str]) -> Iterator[_Region]:
    """Stretches of the base that either side changed, joined where they touch."""
    hunks = sorted(
        (old.start, old.stop, side, len(new) - len(old))
        for side, lines in enumerate((mine, theirs))
        for old, new in differences(base, lines)
    )
    shift, index = [0, 0], 0
    while index < len(hunks):
        start = stop = hunks[index][0]
        starts = [start + offset for offset in shift]
        while index < len(hunks) and hunks[index][0] <= stop:
            _, end, side, growth = hunks[index]
            stop, index = max(stop, end), index + 1
            shift[side] += growth
        yield _Region(base[start:stop], *(range(starts[s], stop + shift[s]) for s in (0, 1)))


def merge_values(
    base: Value, yours: Value, source: Value, conflict_hunks: list[ConflictHunk]
) -> Value:
    """Merge mappings key by key. Any other value that both changed goes into `conflict_hunks`."""
    if _same(yours, source) or _same(base, source):
        return yours
    if _same(base, yours):
        return source
    if not all(isinstance(side, dict) for side in (base, yours, source)):
        conflict_hunks.append(ConflictHunk(0, _shown(yours), _shown(source)))
        return yours
    merged = {}
    for key in {**yours, **source}:
        inner: list[ConflictHunk] = []
        was, mine, theirs = (side.get(key, ABSENT) for side in (base, yours, source))
        value = merge_values(was, mine, theirs, inner)
        conflict_hunks += (
            ConflictHunk(0, f'"{key}": {c.yours}', f'"{key}": {c.source}') for c in inner
        )
        if value is not ABSENT:
            merged[key] = value
    return merged


def _same(a: Value, b: Value) -> bool:
    return a is b if a is ABSENT or b is ABSENT else fingerprint(a) == fingerprint(b)


def _shown(value: Value) -> str:
    return "(removed)\n" if value is ABSENT else json.dumps(value, ensure_ascii=False) + "\n"
