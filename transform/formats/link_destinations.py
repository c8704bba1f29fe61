"""This module finds where the destination of each link, image and definition stands.

The parser decides what is a link. It gives the span of the whole link, counted in bytes, so the
work is done on UTF-8 and the offsets are converted at the end.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from transform.core.lazy_regex import lazy_regex
from transform.formats.html_addresses import html_addresses

LABEL = lazy_regex(rb"\[(?:\\.|[^\\\]])*+\]", re.DOTALL)
_END_OF_CODE_BLOCK = {"End": "CodeBlock"}
_END_OF_HTML_BLOCK = {"End": "HtmlBlock"}
_ENDS_OF_LINKS = ({"End": "Link"}, {"End": "Image"})
_MAYBE_ADDRESS = lazy_regex(rb"\][(:]|(?:href|src)\s*+=", re.IGNORECASE)
# A destination may stand on the next line, behind the markers of a quote.
_DESTINATION = lazy_regex(
    rb"[ \t]*+(?:\r?\n[ \t>]*+)?+(?:<(?P<angled>(?:\\.|[^\\>])*+)>|(?P<bare>\S++))"
)
_HTML_SYNTAX = lazy_regex(
    rb"""
      (?P<destination> \][(:] \s*+ < )
    | (?P<comment> (?<!`) <!-- (?: (?! <!-- | --> ) . )*+ --> )
    | (?P<tag_line> ^ [ \t]*+ < [^<>\n]*+ > [ \t]*+ $ )
    | <
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# A list marker before a fence counts as indentation, so that the fence lines up with its end.
_INDENTATION = lazy_regex(rb"\n[ \t]*+(?:(?:[-*+]|\d++[.)])[ \t]++(?=```|~~~))?")


class Destination(NamedTuple):
    """A destination is the address in a link. Its offsets leave out angle brackets and quotes."""

    start: int
    end: int
    form: str
    """The form is "bare", "angled" (between < and >) or "attribute" (in an HTML tag)."""


class _Parsed(NamedTuple):
    destinations: list[Destination]
    html_blocks: list[tuple[int, int]]
    code: list[tuple[int, int]]


def link_parser() -> Any:
    import pyromark

    # Without this option, "[^1]: word" would be the definition of a link.
    return pyromark.Markdown(options=pyromark.Options.ENABLE_FOOTNOTES)


def destinations(text: str) -> list[Destination]:
    """Return the destinations in order, including those in Markdown that is wrapped in tags."""
    data = text.encode(errors="replace")
    found, html_blocks, _ = _parse(data)
    for start, end in html_blocks:
        found += _in_html_block(data, start, end)
    found.sort()
    if text.isascii():
        return found
    return list(_counted_in_characters(data, found))


def without_html(data: bytes) -> bytes:
    """Return as many bytes, in which the parser reads the HTML blocks as Markdown."""
    if b"<" not in data:
        return data
    readable = bytearray(data)
    for start, end in _parse(data).html_blocks:
        readable[start:end] = _as_markdown(data[start:end])
    return bytes(readable)


def _parse(data: bytes) -> _Parsed:
    """Return the destinations outside HTML blocks, and the spans of those blocks and of code."""
    parser = link_parser()
    text = data.decode()
    candidates: list[Destination | None] = []
    html_blocks = []
    code = []
    position = 0  # the events so far reach to here
    for event, span in parser.events_with_range(text):
        if "Start" in event:
            position = span["start"]
            continue
        if event == _END_OF_HTML_BLOCK:
            html_blocks.append((span["start"], span["end"]))
        elif event in _ENDS_OF_LINKS:
            candidates.append(_in_link(data, text_end=position, end=span["end"]))
        elif "InlineHtml" in event:
            candidates += _in_tags(data, span["start"], span["end"])
        elif "Code" in event or event == _END_OF_CODE_BLOCK:
            code.append((span["start"], span["end"]))
        position = span["end"]
    if b"]:" in data:  # definitions cause no events
        for definition in parser.reference_definitions(text).values():
            span = definition["span"]
            candidates.append(_in_definition(data, span["start"], span["end"]))
    return _Parsed([destination for destination in candidates if destination], html_blocks, code)


def _in_tags(data: bytes, start: int, end: int) -> list[Destination]:
    return [Destination(*span, "attribute") for span in html_addresses(data, start, end)]


def _in_link(data: bytes, text_end: int, end: int) -> Destination | None:
    """Return the destination of `[text](destination)`. Other kinds of link hold none."""
    if not data.endswith(b")", 0, end):
        return None
    opening = data.index(b"](", text_end, end)
    return _destination(data, opening + len(b"]("), end - len(b")"))


def _in_definition(data: bytes, start: int, end: int) -> Destination | None:
    label = LABEL.search(data, start, end)
    return _destination(data, label.end() + len(b":"), end) if label else None


def _destination(data: bytes, start: int, end: int) -> Destination | None:
    """Return the destination in a range that holds nothing else but space and a title."""
    found = _DESTINATION.match(data, start, end)
    if found is None:
        return None
    form = "bare" if found["angled"] is None else "angled"
    return Destination(found.start(form), found.end(form), form)


def _in_html_block(data: bytes, start: int, end: int) -> list[Destination]:
    """Parse an HTML block as Markdown, which is how agents read the text in `<Role>...</Role>`."""
    block = b"\n" + data[start:end]
    if not _MAYBE_ADDRESS.search(block):
        return []
    found, _, code = _parse(_as_markdown(block))
    without_code = bytearray(block)
    in_links = [(inner.start, inner.end) for inner in found]
    for first, last in code + in_links:  # no tag opens in code, or in "[a](<b c>)"
        without_code[first:last] = b" " * (last - first)
    found += _in_tags(bytes(without_code), 0, len(block))
    shift = start - len(b"\n")
    return [inner._replace(start=inner.start + shift, end=inner.end + shift) for inner in found]


def _as_markdown(block: bytes) -> bytes:
    """Take out tags, comments and indentation in ways that keep all other offsets."""
    return _INDENTATION.sub(_moved_to_line_above, _HTML_SYNTAX.sub(_disarmed, block))


def _disarmed(html: re.Match[bytes]) -> bytes:
    """Return as many bytes, in which the parser sees no HTML."""
    if html["destination"]:
        return html[0]  # this "<" opens no tag
    if html["comment"] or html["tag_line"]:
        return b" " * len(html[0])
    return b"%"


def _moved_to_line_above(indentation: re.Match[bytes]) -> bytes:
    """Turn indentation into trailing space, since indented text in a tag is no code block."""
    return b"\n".rjust(len(indentation[0]))


def _counted_in_characters(data: bytes, found: list[Destination]) -> Iterator[Destination]:
    byte_offset = 0
    offset = 0
    for destination in found:
        start = offset + len(data[byte_offset : destination.start].decode())
        offset = start + len(data[destination.start : destination.end].decode())
        byte_offset = destination.end
        yield Destination(start, offset, destination.form)
