"""Find and fill the regions of a Markdown text, from `<!-- name -->` to `<!-- endname -->`."""

import re
from collections.abc import Iterable, Sequence

from transform.formats import markdown
from transform.formats.text import spliced, trimmed


def find_regions(text: str, name: str, placeholders: Sequence[str]) -> list[tuple[int, int]]:
    """Return the span of each region outside code, with its markers.

    A placeholder opens a region as the name does. A region with no end is just its first marker.
    """
    opening = "|".join(re.escape(word) for word in (name, *placeholders))
    closing = rf"(?P<closing>end[ -]?|/){re.escape(name)}"
    marker_line = rf"^ {{0,3}}<!--[ \t]*(?:{opening}|{closing})[ \t]*-->[ \t]*$"
    markers = list(re.finditer(marker_line, text, re.MULTILINE | re.IGNORECASE))
    if not markers:
        return []  # spares parsing the Markdown

    code = markdown.code(text)
    regions: list[tuple[int, int]] = []
    is_open = False
    for marker in markers:
        if marker.start() in code:
            continue
        if marker["closing"] is None:
            regions.append(marker.span())
            is_open = True
        elif is_open:
            start, _ = regions.pop()
            regions.append((start, marker.end()))
            is_open = False
    return regions


def fill_regions(text: str, regions: Iterable[tuple[int, int]], name: str, content: str) -> str:
    """Replace each region with the content between markers, so that it can be filled again."""
    content = trimmed(markdown.close_fence(content))
    filled = f"<!-- {name} -->\n\n{content}\n<!-- end{name} -->"
    return spliced(text, [(start, end, filled) for start, end in regions])
