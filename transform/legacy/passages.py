"""Divide a document into passages that are worth citing, each under its headings or keys."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from transform.core.diagnostics import TransformError
from transform.core.limits import MIB
from transform.core.nodes import Node
from transform.formats import markdown, structured
from transform.formats.front_matter import Page
from transform.formats.text import line_end

# All lengths are in characters.
_TARGET_LENGTH = 1600
_MIN_CUT_LENGTH = _TARGET_LENGTH // 4
_MAX_UNDIVIDED_VALUE = _TARGET_LENGTH // 2
_MAX_PARSED_TEXT = MIB
_MAX_INDENT = 200  # looking further back would be slow in JSON that is all on one line

HeadingPath = tuple[str, ...]
Outline = Iterator[tuple[int, HeadingPath]]
"""An outline gives the offset at which each section starts, and the headings above it."""


class Passage(NamedTuple):
    start: int
    end: int
    headings: HeadingPath
    """The outermost comes first. In YAML and JSON these are keys."""


def passages(path: str, text: str) -> Iterator[Passage]:
    """Yield the passages of a text in order. Together they cover all of it."""
    headings_at: dict[int, HeadingPath] = {0: ()}
    headings_at.update(_outline(path, text))
    boundaries = sorted({*headings_at, len(text)})
    for start, end in pairwise(boundaries):
        yield from _divide(text, Passage(start, end, headings_at[start]))


def _divide(text: str, section: Passage) -> Iterator[Passage]:
    start = section.start
    while section.end - start > _TARGET_LENGTH:
        cut = _next_cut(text, start)
        if cut >= section.end:
            break
        yield Passage(start, cut, section.headings)
        start = cut
    yield Passage(start, section.end, section.headings)


def _next_cut(text: str, start: int) -> int:
    """Return where a long passage should end: after a paragraph if possible, else after a line."""
    paragraph_end = text.rfind("\n\n", start + _MIN_CUT_LENGTH, start + _TARGET_LENGTH)
    if paragraph_end >= 0:
        return paragraph_end + len("\n\n")
    return line_end(text, start + _TARGET_LENGTH)


def _outline(path: str, text: str) -> Outline:
    if len(text) > _MAX_PARSED_TEXT:
        return
    try:
        if markdown.is_markdown(path):
            yield from _markdown_outline(text)
        elif structured.is_structured(path):
            root = structured.locate(path, text)
            if root is not None:
                yield from _key_outline(text, root, keys=())
    except TransformError:
        return  # a file that does not parse is cited as plain text


def _markdown_outline(text: str) -> Outline:
    page = Page.split(text)
    body_start = len(page.head)
    yield body_start, ()

    open_sections: list[markdown.Section] = []
    for section in markdown.sections(page.body):
        # A heading with no text of its own starts the passage of the heading after it.
        if not open_sections or page.body[open_sections[-1].body : section.start].strip():
            start = body_start + section.start
        open_sections = [outer for outer in open_sections if outer.level < section.level]
        open_sections.append(section)
        yield start, tuple(each.title for each in open_sections)


def _key_outline(text: str, node: Node, keys: HeadingPath) -> Outline:
    for key, child in node.children.items():
        label = f"[{key}]" if isinstance(key, int) else key
        child_keys = (*keys, label)
        yield _entry_start(text, child.head), child_keys
        if child.end - child.start > _MAX_UNDIVIDED_VALUE:
            yield from _key_outline(text, child, child_keys)


def _entry_start(text: str, offset: int) -> int:
    """Move an offset back to the start of its line, if only indentation and dashes precede it."""
    before = text[max(0, offset - _MAX_INDENT) : offset]
    same_line = before.rpartition("\n")[2]
    if same_line.strip(" \t-"):
        return offset
    return offset - len(same_line)
