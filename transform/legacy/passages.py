"""Divide a document into stretches that are worth citing, each under its headings or keys."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from transform.core.diagnostics import TransformError
from transform.core.nodes import Node
from transform.formats import markdown, structured
from transform.formats.front_matter import Page
from transform.formats.text import line_end

_LENGTH = 1600
_LARGEST_OUTLINED = 1 << 20

Trail = tuple[str, ...]
Outline = Iterator[tuple[int, Trail]]


class Passage(NamedTuple):
    start: int
    end: int
    trail: Trail


def passages(path: str, text: str) -> Iterator[Passage]:
    """In order, and covering all of the text."""
    starts = dict([(0, ()), *_outline(path, text), (len(text), ())])
    for start, end in pairwise(sorted(starts)):
        trail = starts[start]
        while end - start > _LENGTH and (cut := _cut(text, start)) < end:
            yield Passage(start, cut, trail)
            start = cut
        yield Passage(start, end, trail)


def _cut(text: str, start: int) -> int:
    """After a paragraph if one ends in good time, or else after a line."""
    blank = text.rfind("\n\n", start + _LENGTH // 4, start + _LENGTH)
    return blank + 2 if blank >= 0 else line_end(text, start + _LENGTH)


def _outline(path: str, text: str) -> Outline:
    if len(text) > _LARGEST_OUTLINED:
        return
    try:
        if markdown.is_markdown(path):
            yield from _headings(text)
        elif structured.is_structured(path):
            root = structured.locate(path, text)
            if root is not None:
                yield from _keys(text, root, ())
    except TransformError:
        return  # what does not parse is still text


def _headings(text: str) -> Outline:
    page = Page.split(text)
    yield len(page.head), ()
    above: list[markdown.Section] = []
    for section in markdown.sections(page.body):
        is_bare = above and not page.body[above[-1].body : section.start].strip()
        if not is_bare:  # a heading with no text of its own goes with the next
            start = len(page.head) + section.start
        above = [*(outer for outer in above if outer.level < section.level), section]
        yield start, tuple(outer.title for outer in above)


def _keys(text: str, node: Node, trail: Trail) -> Outline:
    for key, child in node.children.items():
        below = *trail, f"[{key}]" if isinstance(key, int) else key
        indent = text[max(0, child.head - 200) : child.head].rpartition("\n")[2]
        yield child.head - (0 if indent.strip(" \t-") else len(indent)), below
        if child.end - child.start > _LENGTH // 2:
            yield from _keys(text, child, below)
