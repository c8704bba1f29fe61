"""Move metadata from `<!-- key: value -->` comments into the front matter."""

import re
from collections.abc import Iterable

from transform.core.diagnostics import TransformError, user_error
from transform.core.nodes import Value
from transform.core.yaml_nodes import plain_value
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.formats.text import line_at, line_start, skip, spliced, trimmed

# Our own markers and URLs have a colon too, but are not metadata.
_OPENING = r"<!--[ \t]*(?!transform:)(?P<key>[^\W\d][\w-]*)[ \t]*[:：](?!//)"
# The value stops at a blank line or at another comment, where `end` is then missing.
_VALUE = r"(?P<value>(?:(?!-->|<!--|\n[ \t]*\n).)*+)"
_COMMENT = re.compile(rf"{_OPENING}{_VALUE}(?P<end>-->)?", re.DOTALL)
_INDENT_BEFORE_COMMENT = re.compile(rf"^ {{0,3}}(?={_OPENING})", re.MULTILINE)
_SPACES = re.compile(r"[ \t]*")
_BLANK_LINES = re.compile(r"(?:[ \t]*\n)*")


def lift_comments(page: Page, keep: Iterable[str]) -> Page:
    """Move the comments that start a line into the front matter, except for the keys in `keep`."""
    kept_keys = {key.lower() for key in keep}
    known = {key.lower(): value for key, value in page.meta().items()}
    lifted: dict[str, Value] = {}
    spans = []
    for comment in _find_comments(page.body):
        written_key = comment["key"]
        key = written_key.lower()
        value = plain_value(" ".join(comment["value"].split()))
        if key in kept_keys:
            continue
        if not comment["end"]:
            cause = f'the comment with "{written_key}" never closes'
            raise _error_at(comment, page, cause, "end it with -->")
        if key in known and known[key] != value:
            raise _error_at(comment, page, f'"{written_key}" already has another value', "keep one")
        known[key] = value
        lifted[key] = "" if value is None else value
        spans.append(comment.span())

    if not lifted:
        return page
    return Page(page.head, _remove_comments(page.body, spans)).edited(lifted)


def _error_at(comment: re.Match[str], page: Page, cause: str, fix: str) -> TransformError:
    return user_error(cause, fix, line=line_at(page.text, len(page.head) + comment.start()))


def _find_comments(text: str) -> list[re.Match[str]]:
    """Return the comments outside code that start a line, or that directly follow such a one."""
    starts = [indent.end() for indent in _INDENT_BEFORE_COMMENT.finditer(text)]
    if not starts:
        return []  # spares parsing the Markdown

    code = markdown.code(text)
    comments = []
    for start in starts:
        if start in code:
            continue
        position = start
        while comment := _COMMENT.match(text, position):
            comments.append(comment)
            position = skip(_SPACES, text, comment.end())
    return comments


def _remove_comments(text: str, spans: list[tuple[int, int]]) -> str:
    """Cut out the spans with the space around them, and the lines that this leaves empty."""
    cuts: list[tuple[int, int]] = []
    for start, end in spans:
        start_of_line = line_start(text, start)
        if text[start_of_line:start].isspace():
            start = start_of_line
        end = skip(_SPACES, text, end)

        if cuts:
            previous_start, previous_end = cuts[-1]
            if previous_end >= start:
                cuts.pop()
                start = previous_start
        cuts.append((start, _extend_over_empty_line(text, start, end)))
    return "\n" + trimmed(spliced(text, [(start, end, "") for start, end in cuts]))


def _extend_over_empty_line(text: str, start: int, end: int) -> int:
    """Return where a cut must end so that it leaves no empty line and no doubled gap."""
    starts_line = start == 0 or text[start - 1] == "\n"
    ends_line = text.startswith("\n", end)
    if not (starts_line and ends_line):
        return end
    follows_gap = start == 0 or text.endswith("\n\n", 0, start)
    if follows_gap:
        return skip(_BLANK_LINES, text, end)
    return end + 1
