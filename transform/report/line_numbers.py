"""The lines of a file on which a block or a key stands. Lines count from 1."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from transform.core.diagnostics import TransformError
from transform.core.nodes import Node
from transform.formats import structured
from transform.formats.blocks import Block, BlockSyntax
from transform.formats.lines import split_lines
from transform.sync.units import Place, UnitKind

Keys = tuple[str | int, ...]


class LineNumbers:
    """One file's text. In a file that does not parse, nothing is found."""

    def __init__(self, path: str, text: str) -> None:
        self._path, self._text = path, text

    def lines(self, place: Place) -> Sequence[int]:
        """With a block's markers. For an item, the lines of its whole list."""
        if place.kind is UnitKind.FILE:
            return range(1, len(split_lines(self._text)) + 1)
        if place.kind is not UnitKind.BLOCK:
            return self.key_lines(tuple(place.keys))
        block = self.blocks.get(place.part)
        return self._between(block.start, block.end) if block else ()

    def first_line(self, place: Place) -> int:
        """Where the unit's own text starts, or 0."""
        if place.kind is UnitKind.BLOCK and (block := self.blocks.get(place.part)):
            below_marker = self._text.index("\n", block.start)
            return self._line(self._text.find("\n" + block.body, below_marker) + 1)
        return next(iter(self.lines(place)), 0)

    def key_lines(self, keys: Keys) -> Sequence[int]:
        try:
            node = self._root
            if node is None:
                return [n for path, lines in self._statements if _meet(keys, path) for n in lines]
            for key in keys:
                node = node.children[key]
        except (TransformError, KeyError):
            return ()
        return self._between(node.head, node.head + len(self._text[node.head : node.end].rstrip()))

    @cached_property
    def blocks(self) -> dict[str, Block]:
        try:
            return BlockSyntax(self._path).find(self._text)
        except TransformError:
            return {}

    def _between(self, start: int, end: int) -> range:
        return range(self._line(start), self._line(end - 1) + 1)

    def _line(self, offset: int) -> int:
        return bisect_left(self._newlines, offset) + 1

    @cached_property
    def _newlines(self) -> list[int]:
        return [found.start() for found in re.finditer("\n", self._text)]

    @cached_property
    def _root(self) -> Node | None:
        return structured.locate(self._path, self._text)

    @cached_property
    def _statements(self) -> list[tuple[Keys, range]]:
        from transform.formats.toml_statements import statements

        structured.parse(self._path, self._text)
        found = []
        for statement in statements(self._text):
            # A header is the line of its table, but not of any one key in it.
            keys = statement.keys if statement.value else (*statement.keys, "")
            found.append((keys, self._between(statement.start, statement.end)))
        return found


def _meet(keys: Keys, statement: Keys) -> bool:
    """Whether a statement sets these keys, something in them, or a value that holds them."""
    return keys[: len(statement)] == statement[: len(keys)]
