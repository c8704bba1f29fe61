"""Where a new block goes in a text, and the blank lines that come and go with it."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from transform.core.lazy_regex import lazy_regex
from transform.formats import markdown
from transform.formats.blocks import Block, BlockSyntax
from transform.formats.front_matter import Page
from transform.formats.text import line_start, spliced
from transform.sync.records.record import Flags, Record
from transform.sync.units import Placement

_PADDING = lazy_regex(r"(?P<above>[0-2])(?P<below>[01])")

_Anchors = tuple[str, str]
"""These are the lines that a block is to go before and after."""


class Padding(NamedTuple):
    """Padding is the newlines that were added around a block. They are removed with it."""

    above: int = 0
    below: int = 0

    @classmethod
    def from_record(cls, record: Record) -> "Padding":
        found = _PADDING.fullmatch(record.value("pad"))
        if found is None:
            return cls()
        return cls(above=int(found["above"]), below=int(found["below"]))

    def added_to(self, flags: Flags) -> Flags:
        """Return the flags with this padding in place of any other."""
        others = frozenset(flag for flag in flags if not flag.startswith("pad="))
        return others | {f"pad={self.above}{self.below}"}

    def around(self, pieces: list[str]) -> list[str]:
        return ["\n" * self.above, *pieces, "\n" * self.below]

    def span_of(self, block: Block, text: str) -> tuple[int, int]:
        """Return the start and end of a block, with as much of this padding as is still there."""
        end = block.end
        if self.below and text.startswith("\n", end):
            end += 1

        start = block.start
        for _ in range(self.above):
            if not text.endswith("\n", 0, start):
                break
            ends_a_line_of_text = start > 1 and text[start - 2] != "\n"
            if ends_a_line_of_text and _has_text_at(text, end):
                break  # without this newline, two lines of the user's would become one
            start -= 1
        return start, end


class BlockLayout:
    """A layout finds room for new blocks in one text. Its offsets are all in that unedited text."""

    def __init__(
        self,
        text: str,
        blocks: Mapping[str, Block],
        syntax: BlockSyntax,
        missing_anchors: list[str],
    ) -> None:
        """An anchor that the text turns out to lack is appended to `missing_anchors`."""
        self._text = text
        self._blocks = blocks
        self._syntax = syntax
        self._missing_anchors = missing_anchors
        self._offsets_by_name: dict[str, int] = {}
        self._offsets_by_anchors: dict[_Anchors, int] = {}
        self._used_offsets: set[int] = set()

    def line_up(self, wanted: Iterable[tuple[str, Placement]]) -> None:
        """Have each new block go next to its neighbour in this order, and not at the end.

        Two branches that each add a block then mostly do so at different lines. Only blocks with
        the same anchors are neighbours.
        """
        previous: dict[_Anchors, Block] = {}
        waiting: dict[_Anchors, list[str]] = {}
        for name, placement in wanted:
            anchors = (placement.before, placement.after)
            if name in self._blocks:
                block = self._blocks[name]
                previous[anchors] = block
                for new_name in waiting.pop(anchors, []):
                    self._offsets_by_name[new_name] = self._offset_above(block)
            elif anchors in previous:
                self._offsets_by_name[name] = previous[anchors].end
            else:
                waiting.setdefault(anchors, []).append(name)

    def make_room(self, name: str, placement: Placement) -> tuple[int, Padding]:
        """Return the offset for a new block, and the padding that sets it off by blank lines."""
        offset = self._offsets_by_name.get(name)
        if offset is None:
            offset = self._offset_by_anchors(placement)

        below = 1 if _has_text_at(self._text, offset) else 0
        if offset in self._used_offsets:
            # It follows another new block, which has a blank line below it only if this one does.
            above = 0 if below else 1
        else:
            above = _newlines_needed_above(self._text, offset)
        self._used_offsets.add(offset)
        return offset, Padding(above, below)

    def claim(self, body: str) -> tuple[int, int] | None:
        """Return the start and end of user lines that equal `body`. No lines are given twice."""
        if not body or not self._text:
            return None
        start = self._user_lines.find("\n" + body)
        if start < 0 or start - 1 in self._syntax.fences(self._text):
            return None
        end = start + len(body)
        self._user_lines = _blank_out(self._user_lines, [(start + 1, end + 1)])
        return start, min(end, len(self._text))

    @cached_property
    def _user_lines(self) -> str:
        """This is the text to search in, with its front matter and blocks blanked out.

        It has one more newline at each end. So every line lies between two newlines, and the offset
        of the first is where that line starts in the real text.
        """
        spans = [(block.start, block.end) for block in self._blocks.values()]
        head = Page.split(self._text).head if self._syntax.is_markdown else ""
        if head:
            spans.append((0, len(head)))
        return f"\n{_blank_out(self._text, spans)}\n"

    def _offset_above(self, block: Block) -> int:
        has_blank_line_above = self._text.endswith("\n\n", 0, block.start)
        return block.start - 1 if has_blank_line_above else block.start

    def _offset_by_anchors(self, placement: Placement) -> int:
        anchors = (placement.before, placement.after)
        if anchors not in self._offsets_by_anchors:
            self._offsets_by_anchors[anchors] = self._find_offset(placement)
        return self._offsets_by_anchors[anchors]

    def _find_offset(self, placement: Placement) -> int:
        """Return the offset before an anchor's last line, after its first, or at the end."""
        anchor = (placement.before or placement.after).strip()
        if not anchor:
            return self._end_offset()

        fenced = self._syntax.fences(self._text)
        matches = re.finditer(rf"\n[ \t]*{re.escape(anchor)}[ \t]*(?=\n)", self._user_lines)
        lines = [line for line in matches if line.start() not in fenced]
        if not lines:
            self._missing_anchors.append(anchor)
            return self._end_offset()
        if placement.before:
            return lines[-1].start()
        return min(lines[0].end(), len(self._text))

    def _end_offset(self) -> int:
        """Return the end of the text, or the start of a code fence that is never closed."""
        if self._syntax.is_markdown:
            page = Page.split(self._text)
            fence = markdown.open_fence(page.body)
            if fence is not None:
                return line_start(self._text, len(page.head) + fence)
        return len(self._text)


def _has_text_at(text: str, offset: int) -> bool:
    return offset < len(text) and text[offset] != "\n"


def _newlines_needed_above(text: str, offset: int) -> int:
    """Return how many newlines it takes to have a blank line, or the top, above an offset."""
    last_two = text[max(0, offset - 2) : offset]
    if last_two in ("", "\n", "\n\n"):
        return 0
    return 1 if last_two.endswith("\n") else 2


def _blank_out(text: str, spans: list[tuple[int, int]]) -> str:
    """Fill each span with NULs, which no text holds. Its final newline and all offsets stay."""
    return spliced(text, [(start, end - 1, "\0" * (end - 1 - start)) for start, end in spans])
