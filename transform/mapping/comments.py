"""HTML comments that mean something in Markdown: metadata, and regions to be filled."""

import re
from collections.abc import Iterable, Sequence

from transform.core.diagnostics import user_error
from transform.core.nodes import Value
from transform.core.yaml_nodes import plain_value
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.formats.text import line_at, spliced, trimmed

_OPENING = r"<!--[ \t]*(?!transform:)(?P<key>[^\W\d][\w-]*)[ \t]*[:：](?!//)"
_ENTRY = re.compile(_OPENING + r"(?P<value>(?:(?!-->|<!--|\n[ \t]*\n).)*+)(?P<end>-->)?", re.DOTALL)
_LINE = re.compile(rf"^ {{0,3}}(?={_OPENING})", re.MULTILINE)
_SPACE = re.compile(r"[ \t]*")
_BLANK_LINES = re.compile(r"(?:[ \t]*\n)*")


def lifted(page: Page, keep: Iterable[str]) -> Page:
    """Move the `<!-- key: value -->` comments that start a line into the front matter."""
    kept = {key.lower() for key in keep}
    known = {key.lower(): value for key, value in page.meta().items()}
    values: dict[str, Value] = {}
    cuts: list[tuple[int, int]] = []
    for comment in _entries(page.body):
        key, value = comment["key"], plain_value(" ".join(comment["value"].split()))
        if key.lower() in kept:
            continue
        if not comment["end"] or known.setdefault(key.lower(), value) != value:
            line = line_at(page.text, len(page.head) + comment.start())
            if comment["end"]:
                raise user_error(f'"{key}" already has another value', "keep one", line=line)
            raise user_error(f'the comment with "{key}" never closes', "end it with -->", line=line)
        values[key.lower()] = "" if value is None else value
        cuts.append(comment.span())
    return Page(page.head, _without(page.body, cuts)).edited(values) if values else page


def _entries(text: str) -> list[re.Match[str]]:
    found: list[re.Match[str]] = []
    starts = [line.end() for line in _LINE.finditer(text)]
    code = markdown.code(text) if starts else ()
    for start in (start for start in starts if start not in code):
        while comment := _ENTRY.match(text, start):
            found.append(comment)
            start = _past(_SPACE, text, comment.end())
    return found


def _without(text: str, cuts: list[tuple[int, int]]) -> str:
    """A line that the cuts leave empty goes too, and so does a gap that would be doubled."""
    merged: list[tuple[int, int]] = []
    for start, end in cuts:
        indent = text[text.rfind("\n", 0, start) + 1 : start]
        start, end = start - len(indent) * indent.isspace(), _past(_SPACE, text, end)
        if merged and merged[-1][1] >= start:
            start = merged.pop()[0]
        if text.startswith("\n", end) and (start == 0 or text[start - 1] == "\n"):
            after_gap = start == 0 or text.endswith("\n\n", 0, start)
            end = _past(_BLANK_LINES, text, end) if after_gap else end + 1
        merged.append((start, end))
    return "\n" + trimmed(spliced(text, [(start, end, "") for start, end in merged]))


def _past(skipped: re.Pattern[str], text: str, offset: int) -> int:
    return found.end() if (found := skipped.match(text, offset)) else offset


def regions(text: str, name: str, placeholders: Sequence[str]) -> list[tuple[int, int]]:
    """From each `<!-- name -->` to its `<!-- endname -->`. Without an end, the comment alone."""
    openings = "|".join(map(re.escape, (name, *placeholders)))
    marker = rf"^ {{0,3}}<!--[ \t]*(?:{openings}|(end[ -]?|/){re.escape(name)})[ \t]*-->[ \t]*$"
    markers = list(re.finditer(marker, text, re.MULTILINE | re.IGNORECASE))
    code = markdown.code(text) if markers else ()
    found: list[tuple[int, int]] = []
    is_open = False
    for comment in (comment for comment in markers if comment.start() not in code):
        if comment[1] is None:
            found.append(comment.span())
        elif is_open:
            found[-1] = found[-1][0], comment.end()
        is_open = comment[1] is None
    return found


def filled(text: str, spans: Iterable[tuple[int, int]], name: str, content: str) -> str:
    """The markers stay, so that the result can be filled again."""
    region = f"<!-- {name} -->\n\n{trimmed(markdown.close_fence(content))}\n<!-- end{name} -->"
    return spliced(text, [(start, end, region) for start, end in spans])
