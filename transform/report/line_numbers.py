"""Find the lines of a file on which a block or a key stands. Lines count from 1."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from transform.core.diagnostics import TransformError
from transform.core.nodes import Node
from transform.formats import structured
from transform.formats.blocks import Block, BlockSyntax
from transform.formats.edits import KeyPath
from transform.formats.lines import split_lines
from transform.formats.toml_statements import statements
from transform.sync.units import Place, UnitKind


class LineNumbers:
    """This finds lines in the text of one file. It finds nothing in a file that does not parse."""

    def __init__(self, path: str, text: str) -> None:
        self._path = path
        self._text = text

    def lines(self, place: Place) -> Sequence[int]:
        """Return a unit's lines. A block's include its markers; an item's are its whole list's."""
        if place.kind is UnitKind.FILE:
            return range(1, len(split_lines(self._text)) + 1)
        if place.kind is UnitKind.BLOCK:
            block = self.blocks.get(place.part)
            return self._lines_between(block.start, block.end) if block else ()
        return self.key_lines(tuple(place.keys))

    def first_line(self, place: Place) -> int:
        """Return the line on which a unit's own text starts, or 0 if the unit is not there."""
        if place.kind is UnitKind.BLOCK and place.part in self.blocks:
            block = self.blocks[place.part]
            marker_end = self._text.index("\n", block.start)
            body_start = self._text.find("\n" + block.body, marker_end) + 1
            return self._line_at(body_start)
        lines = self.lines(place)
        return lines[0] if lines else 0

    def key_lines(self, keys: KeyPath) -> Sequence[int]:
        """Return the lines of a key and its value."""
        try:
            if self._root is None:
                return self._toml_key_lines(keys)
            return self._node_lines(self._root, keys)
        except (TransformError, KeyError):
            return ()

    @cached_property
    def blocks(self) -> dict[str, Block]:
        try:
            return BlockSyntax(self._path).find(self._text)
        except TransformError:
            return {}

    def _node_lines(self, node: Node, keys: KeyPath) -> range:
        for key in keys:
            node = node.children[key]
        written = self._text[node.head : node.end].rstrip()
        return self._lines_between(node.head, node.head + len(written))

    def _toml_key_lines(self, keys: KeyPath) -> list[int]:
        """Gather a key's lines from all statements, since TOML may spread a table over the file."""
        lines: list[int] = []
        for statement_keys, statement_lines in self._toml_statements:
            if _one_leads_to_the_other(keys, statement_keys):
                lines += statement_lines
        return lines

    def _lines_between(self, start: int, end: int) -> range:
        return range(self._line_at(start), self._line_at(end - 1) + 1)

    def _line_at(self, offset: int) -> int:
        return bisect_left(self._newline_offsets, offset) + 1

    @cached_property
    def _newline_offsets(self) -> list[int]:
        return [newline.start() for newline in re.finditer("\n", self._text)]

    @cached_property
    def _root(self) -> Node | None:
        """Return the parsed file with the positions of its nodes. TOML has no such tree."""
        return structured.locate(self._path, self._text)

    @cached_property
    def _toml_statements(self) -> list[tuple[KeyPath, range]]:
        structured.parse(self._path, self._text)  # the scanner expects valid TOML
        found = []
        for statement in statements(self._text):
            # A header is a line of its table, but not of any one key in it.
            keys = statement.keys if statement.value else (*statement.keys, "")
            found.append((keys, self._lines_between(statement.start, statement.end)))
        return found


def _one_leads_to_the_other(keys: KeyPath, other: KeyPath) -> bool:
    """Tell whether two key paths are equal, or one is the start of the other."""
    return keys[: len(other)] == other[: len(keys)]
