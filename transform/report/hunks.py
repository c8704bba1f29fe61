"""The hunks in which two lists of lines differ, and the unified diff that shows them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from transform.formats.lines import differences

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


def find_hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    if not old and not new:
        return []
    if not old or not new:  # a file that is created or deleted needs no comparison
        everything = Replacement(range(len(old)), range(len(new)))
        return [Hunk(everything.old, everything.new, [everything])]

    runs: list[list[Replacement]] = []
    previous_end = 0
    for removed, added in differences(old, new):
        contexts_meet = removed.start - previous_end <= 2 * _CONTEXT_LINES
        if not runs or not contexts_meet:
            runs.append([])
        runs[-1].append(Replacement(removed, added))
        previous_end = removed.stop
    return [_add_context(run, len(old)) for run in runs]


def unified_diff(hunks: list[Hunk], old: Sequence[str], new: Sequence[str]) -> str:
    pieces: list[str] = []
    for hunk in hunks:
        pieces += _format_hunk(hunk, old, new)
    return "".join(pieces)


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


def _format_hunk(hunk: Hunk, old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    yield f"@@ -{_format_range(hunk.old)} +{_format_range(hunk.new)} @@\n"
    position = hunk.old.start
    for removed, added in hunk.replacements:
        yield _prefix_lines(" ", old[position : removed.start])
        yield _prefix_lines("-", old[removed.start : removed.stop])
        yield _prefix_lines("+", new[added.start : added.stop])
        position = removed.stop
    yield _prefix_lines(" ", old[position : hunk.old.stop])


def _format_range(indexes: range) -> str:
    # Lines count from 1, and an empty range names the line before it.
    first_line = indexes.start + 1 if indexes else indexes.start
    return f"{first_line},{len(indexes)}"


def _prefix_lines(sign: str, lines: Sequence[str]) -> str:
    if not lines:
        return ""
    text = sign + sign.join(lines)  # one call, since a new file may have very many lines
    if not text.endswith("\n"):
        text += "\n\\ No newline at end of file\n"
    return text
