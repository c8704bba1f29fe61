"""The stretches of a text that mean something only as a whole, and so are never divided."""

import re
from collections.abc import Iterator

from transform.formats import markdown
from transform.formats.markdown import Spans

# A line of its own that opens or closes an element, or a region that another tool looks after.
_BOUNDARY = re.compile(
    r"""^[ \t]*(?:
        <(?P<closing>/)?(?P<tag>[A-Za-z][\w-]*+)(?:[ \t][^<>\n]*+)?>
        | <!--[^\n>]{0,80}?(?:(?P<ending>\bend\b)|\b(?:start|begin)\b)[^\n>]*+>
    )[ \t]*$""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
_COMMENT = re.compile(r"^[ \t]*<!--(?:(?!-->).)*+", re.MULTILINE | re.DOTALL)


def enclosures(text: str) -> Spans:
    """Return the code fences, the comments, and what stands between two tags or markers."""
    fences = markdown.fences(text)
    comments = [found.span() for found in _COMMENT.finditer(text) if found.start() not in fences]
    joined: list[tuple[int, int]] = []
    for start, end in sorted([*fences.ranges, *comments, *_between_boundaries(text, fences)]):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    # What opens a stretch is itself outside of it, and may start a passage.
    return Spans([(start + 1, end) for start, end in joined])


def _between_boundaries(text: str, fences: Spans) -> Iterator[tuple[int, int]]:
    opened: dict[str, int] = {}
    for line in _BOUNDARY.finditer(text):
        if line.start() in fences:
            continue
        name = (line["tag"] or "").lower()
        if not line["closing"] and not line["ending"]:
            opened.setdefault(name, line.start())
        elif name in opened:
            yield opened.pop(name), line.end()
