"""This module finds the `href` and `src` attributes in a stretch of HTML."""

import re
from collections.abc import Iterator

from transform.core.lazy_regex import lazy_regex

# An attribute may stand on the next line, behind the markers of a quote.
_ATTRIBUTE = lazy_regex(
    rb"""
    (?: \n [ \t>]*+ | \s )++
    (?P<name> [^\s"'<>/=]++ )
    (?: \s*+ = \s*+ (?P<value> "[^"]*+" | '[^']*+' | [^\s"'<>=`]++ ) )?+
    """,
    re.VERBOSE,
)
_COMMENT_OR_TAG = lazy_regex(
    rb"<!--(?:(?!<!--|-->).)*+-->|<(?P<tag>[A-Za-z][\w:.-]*+)",
    re.DOTALL,
)
# What stands in these elements is code, even where it looks like a tag.
_END_OF_CODE = {
    b"script": re.compile(rb"</?script|\Z", re.IGNORECASE),
    b"style": re.compile(rb"</?style|\Z", re.IGNORECASE),
}


def html_addresses(data: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the span of each address in a range, without its quotes and the space around it."""
    position = start
    while opening := _COMMENT_OR_TAG.search(data, position, end):
        position = opening.end()
        if opening["tag"] is None:
            continue
        while attribute := _ATTRIBUTE.match(data, position, end):
            position = attribute.end()
            if attribute["value"] and attribute["name"].lower() in (b"href", b"src"):
                yield _address_span(attribute)
        end_of_code = _END_OF_CODE.get(opening["tag"].lower())
        if end_of_code and (closing := end_of_code.search(data, position, end)):
            position = closing.start()


def _address_span(attribute: re.Match[bytes]) -> tuple[int, int]:
    start, end = attribute.span("value")
    if not attribute["value"].startswith((b'"', b"'")):
        return start, end
    quoted = attribute["value"][1:-1]
    start += len(b'"') + len(quoted) - len(quoted.lstrip())
    return start, start + len(quoted.strip())
