"""This module puts back the comments that an edit of a settings file would have cost."""

from collections import Counter

from transform.formats.lines import differences, split_lines
from transform.formats.text import with_final_newline

Comments = list[tuple[int, str]]
"""Each comment is given as its offset and its text."""


def restore_comments(old: str, old_comments: Comments, new: str, new_comments: Comments) -> str:
    """Return `new` with each lost comment on a line of its own, where it used to stand."""
    lost = Counter(comment for _, comment in old_comments)
    lost -= Counter(comment for _, comment in new_comments)
    if not lost:
        return new

    old_lines = split_lines(old)
    new_lines = split_lines(with_final_newline(new))
    comments_by_line = _by_line(old, old_comments)
    lines = []
    position = 0
    for removed, added in differences(old_lines, new_lines):
        lines += new_lines[position : added.start]
        position = added.start
        for number in removed:
            old_line = old_lines[number]
            indent = old_line.removesuffix(old_line.lstrip(" \t"))
            for comment in comments_by_line.get(number, []):
                if lost[comment] > 0:
                    lines.append(f"{indent}{comment}\n")
                    lost[comment] -= 1
    lines += new_lines[position:]
    return "".join(lines)


def _by_line(text: str, comments: Comments) -> dict[int, list[str]]:
    """Group comments by the line in which they start, counted from 0."""
    by_line: dict[int, list[str]] = {}
    line = 0
    position = 0
    for offset, comment in comments:
        line += text.count("\n", position, offset)
        position = offset
        by_line.setdefault(line, []).append(comment)
    return by_line
