"""The hunks in which the lines of two texts differ, and the unified diff that shows them."""

from collections.abc import Iterator
from typing import NamedTuple

from transform.formats.lines import Lines, differences

_CONTEXT_LINES = 3


class Replacement(NamedTuple):
    """A replacement holds the indexes of some old lines, and of the new lines that replace them."""

    old: range
    new: range


class Hunk(NamedTuple):
    """A hunk is a run of nearby replacements. `old` and `new` include the lines of context."""

    old: range
    new: range
    replacements: list[Replacement]


def find_hunks(old: Lines, new: Lines) -> list[Hunk]:
    if not old and not new:
        return []
    if not old or not new:  # a file that is created or deleted needs no comparison
        everything = Replacement(range(len(old)), range(len(new)))
        return [Hunk(everything.old, everything.new, [everything])]

    runs: list[list[Replacement]] = []
    previous_end = 0
    for removed, added in differences(old.hashes, new.hashes):
        contexts_meet = removed.start - previous_end <= 2 * _CONTEXT_LINES
        if not runs or not contexts_meet:
            runs.append([])
        runs[-1].append(Replacement(removed, added))
        previous_end = removed.stop
    return [_add_context(run, len(old)) for run in runs]


def unified_diff(hunks: list[Hunk], old: Lines, new: Lines) -> bytes:
    pieces: list[bytes] = []
    for hunk in hunks:
        pieces += _format_hunk(hunk, old, new)
    return b"".join(pieces)


def _add_context(replacements: list[Replacement], old_length: int) -> Hunk:
    first = replacements[0]
    last = replacements[-1]
    above = min(_CONTEXT_LINES, first.old.start)
    below = min(_CONTEXT_LINES, old_length - last.old.stop)
    return Hunk(
        old=range(first.old.start - above, last.old.stop + below),
        new=range(first.new.start - above, last.new.stop + below),
        replacements=replacements,
    )


def _format_hunk(hunk: Hunk, old: Lines, new: Lines) -> Iterator[bytes]:
    yield f"@@ -{_format_range(hunk.old)} +{_format_range(hunk.new)} @@\n".encode()
    position = hunk.old.start
    for removed, added in hunk.replacements:
        yield _prefix_lines(b" ", old.between(position, removed.start))
        yield _prefix_lines(b"-", old.between(removed.start, removed.stop))
        yield _prefix_lines(b"+", new.between(added.start, added.stop))
        position = removed.stop
    yield _prefix_lines(b" ", old.between(position, hunk.old.stop))


def _format_range(indexes: range) -> str:
    # Lines count from 1, and an empty range names the line before it.
    first_line = indexes.start + 1 if indexes else indexes.start
    return f"{first_line},{len(indexes)}"


def _prefix_lines(sign: bytes, lines: bytes) -> bytes:
    if not lines:
        return b""
    prefixed = sign + lines.removesuffix(b"\n").replace(b"\n", b"\n" + sign) + b"\n"
    if not lines.endswith(b"\n"):
        prefixed += b"\\ No newline at end of file\n"
    return prefixed
