"""This module strips from each line of Markdown what formatters most often change in it.

This runs on all that we write, so it is a few quick passes and no parser. Where it is in doubt it
leaves a difference standing, and the result is a conflict rather than a lost edit.
"""

import re

from transform.core.lazy_regex import lazy_regex

# Patterns start with a newline and not with ^, which lets the search skip from line to line.
# A formatter may move or drop rules, underlines, bare fences and link definitions.
_DECORATION = lazy_regex(rb"\n(?:[-=*_|:>`~ \t]++|\[[^\]^\n]++\]:[^\n]*+)(?=\n)")
_BLOCK_MARKERS = lazy_regex(rb"\n(?:[ \t>]++|(?:[-*+]|\d++[.)])(?=[ \t])|\||```++|~~~++)++")
_HEADING = lazy_regex(rb"\n#++[ \t]*+([^\n]*[^\n#.,;:! \t])[#.,;:! \t]*+(?=\n)")
_AUTOLINK = lazy_regex(rb"<(\w++://[^\s<>]*+)>")
_CODE_SPAN = lazy_regex(rb"(`[^`\n]++`)")
# Starting only at the first space keeps a long run of spaces from being searched again and again.
_CELL_BORDER = lazy_regex(rb"(?:(?<![ \t])[ \t]++)?\|[ \t]*+")
_UNDERSCORE_TO_STAR = bytes.maketrans(b"_", b"*")


def plain_lines(content: bytes) -> list[bytes]:
    """Return one plain line for each line of `content`. Code spans stay as they are."""
    text = _DECORATION.sub(b"\n", b"\n" + content + b"\n")
    text = _BLOCK_MARKERS.sub(b"\n", text)
    text = _HEADING.sub(_without_marks, text)
    pieces = _CODE_SPAN.split(text)  # prose and code spans take turns
    pieces[::2] = map(_plain_prose, pieces[::2])
    lines = b"".join(pieces).split(b"\n")[1:-1]  # without the two newlines added above
    return [line.rstrip(b"| \t") for line in lines]


def _without_marks(heading: re.Match[bytes]) -> bytes:
    return b"\n" + heading[1]  # a template would be filled in far more slowly


def _plain_prose(text: bytes) -> bytes:
    if b"|" in text:
        text = _CELL_BORDER.sub(b"|", text)
    if b"<" in text:
        text = _AUTOLINK.sub(rb"\1", text)
    return text.translate(_UNDERSCORE_TO_STAR, delete=b"\\")
