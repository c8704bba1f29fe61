"""A file of the user's that holds managed blocks."""

import re
from functools import cached_property

from transform.core.diagnostics import user_error
from transform.core.files import File
from transform.core.paths import suffix
from transform.formats import markdown, structured
from transform.formats.blocks import Block, BlockSyntax
from transform.formats.front_matter import Page
from transform.formats.text import Splice, Text, decode, line_start, spliced, trimmed
from transform.sync.editors.base import Scaffolds
from transform.sync.editors.merge import Merged, conflict_markers, merge_lines
from transform.sync.records.record import Flags, Record
from transform.sync.units import Place, Placement, Unit, digest


class BlockEditor:
    def __init__(
        self,
        path: str,
        file: File | None,
        scaffolds: Scaffolds,
        *,
        uses_prettier: bool = False,
    ) -> None:
        self._path, self._file, self._scaffolds = path, file, scaffolds
        self._syntax = BlockSyntax(path)
        if not self._syntax.has_comments:
            raise user_error(
                "is JSON, which has no comments for a block's markers", "use write: keys"
            )
        self._uses_prettier = uses_prettier and self._syntax.is_markdown
        self.missing_anchors: list[str] = []
        self._saved = Text.decode(file.data) if file else Text()
        self._mode = file.mode if file else 0o644
        self._load(self._saved.content)

    def _load(self, text: str) -> None:
        self._text = text
        self._blocks = self._syntax.find(text)
        self._splices: list[Splice] = []
        self._expected = {name: block.body for name, block in self._blocks.items()}
        self._offsets: dict[tuple[str, str], int] = {}
        self._spots: dict[str, int] = {}
        self._inserted_at: set[int] = set()
        self._bodies = {body.encode() for body in self._expected.values()}
        vars(self).pop("_searchable", None)

    @cached_property
    def _searchable(self) -> str:
        """The user's own lines. It has one newline ahead, so that offsets are of line starts."""
        head = len(Page.split(self._text).head) if self._syntax.is_markdown else 0
        spans = [(0, head), *((block.start, block.end) for block in self._blocks.values())]
        blanked = [(start, end - 1, "\0" * (end - 1 - start)) for start, end in spans if end]
        return f"\n{spliced(self._text, blanked)}\n"

    @property
    def names(self) -> list[str]:
        return list(self._blocks)

    @property
    def unmarked_text(self) -> bytes:
        return self._syntax.outside(self._text).encode()

    def line_up(self, wanted: list[tuple[str, Placement]]) -> None:
        """Have each new block go next to its neighbour in this order, and not at the end.

        Two branches that each add a block then mostly do so at different lines.
        """
        previous: dict[Placement, Block] = {}
        waiting: dict[Placement, list[str]] = {}
        for name, placement in wanted:
            anchors = placement._replace(header="")
            if name in self._blocks:
                previous[anchors] = block = self._blocks[name]
                has_gap = self._text.endswith("\n\n", 0, block.start)
                start = block.start - 1 if has_gap else block.start
                self._spots |= dict.fromkeys(waiting.pop(anchors, ()), start)
            elif anchors in previous:
                self._spots[name] = previous[anchors].end
            else:
                waiting.setdefault(anchors, []).append(name)

    def comparable(self, content: bytes) -> bytes:
        if content in self._bodies:  # it is in a block already, so it is fit for one
            return content
        return self._syntax.body(decode(content)).encode()

    def actual(self, place: Place, record: Record | None) -> bytes | None:
        block = self._blocks.get(place.part)
        if record and not block:
            self._syntax.refuse_hidden(self._text, place.part)
        return block.body.encode() if block else None

    def claim(self, place: Place, desired: bytes) -> bool:
        body = desired.decode()
        start = self._searchable.find("\n" + body) if body and self._text else -1
        if start < 0 or start - 1 in self._syntax.fences(self._text):
            return False
        end = start + len(body)
        self._searchable = spliced(self._searchable, [(start + 1, end, "\0" * (len(body) - 1))])
        self._frame(place.part, start, min(end, len(self._text)), body)
        return True

    def merge(self, base: bytes | None, actual: bytes, desired: bytes) -> Merged:
        yours, source = actual.decode(), desired.decode()
        merged = merge_lines(None if base is None else decode(base), yours, source)
        text = trimmed((merged.content or b"").decode())
        if self._syntax.body(text) == text:
            return merged._replace(content=text.encode())
        # Fences from the two sides do not pair up, and would swallow the end marker.
        return Merged(
            None, merged.conflict_hunks or merge_lines(None, yours, source).conflict_hunks
        )

    def put(
        self, place: Place, unit: Unit, edited: bytes | None, flags: Flags
    ) -> tuple[bool, Flags]:
        name, block = place.part, self._blocks.get(place.part)
        body = (self.comparable(unit.content) if edited is None else edited).decode()
        if block is not None:
            changed = (block.body, block.hidden_from_prettier) != (body, self._uses_prettier)
            if changed:
                self._frame(name, block.start, block.end, body)
            return changed, flags
        if name in self._expected:  # claimed
            return False, flags
        if self._file is None and not self._splices:
            self._mode = unit.mode
            self._start_from(unit.placement.header)
        padding = self._insert(name, body, unit.placement)
        return True, frozenset({*(f for f in flags if not f.startswith("pad=")), f"pad={padding}"})

    def holds_only(self, names: set[str]) -> bool:
        return self._blocks.keys() <= names

    def renew_header(self, placement: Placement) -> bool:
        """Bring the header of a file that we created up to date, unless somebody edited it."""
        made = self._scaffolds.get("")
        current = made is None or _outline(placement.header) in made.versions
        if current or not self._blocks or not self._is_scaffold(self._text):
            return False
        blocks = self._blocks.values()
        self._start_from(placement.header)
        for block in blocks:
            self._insert(block.name, block.body, placement)
        self._load(spliced(self._text, self._splices))
        return True

    def remove(self, place: Place, record: Record) -> None:
        """Take the block out, with the blank lines that came with it."""
        block, text = self._blocks[place.part], self._text
        padding = re.fullmatch(r"([0-2])([01])", record.value("pad"))
        above, below = map(int, padding.groups()) if padding else (0, 0)
        end = block.end + (below and text.startswith("\n", block.end))
        start = block.start
        for _ in range(above):
            joins_lines = text[start - 2 : start - 1] != "\n" and text[end : end + 1] not in "\n"
            if text[start - 1 : start] == "\n" and not (joins_lines and start > 1):
                start -= 1
        self._splices.append((start, end, ""))
        del self._expected[block.name]

    def release(self, place: Place) -> None:
        block = self._blocks[place.part]
        self._splices.append((block.start, block.end, block.body))
        del self._expected[block.name]

    def result(self) -> File | None:
        text = spliced(self._text, self._splices) if self._splices else self._text
        if text == self._saved.content:
            return self._file
        if {name: block.body for name, block in self._syntax.find(text).items()} != self._expected:
            cause = "has a code fence that would hide a block's markers"
            raise user_error(cause, "close the fence, or move the block")
        if not self._expected and self._is_scaffold(text):
            return None
        if structured.parses(self._path, self._saved.content):
            self._verify_settings(text)
        return File(self._saved.encode(text), self._mode)

    def _verify_settings(self, text: str) -> None:
        """A block can repeat a table, or its keys can land in the user's last one."""
        if conflict_markers(text.encode()):
            return
        if not structured.parses(self._path, text):
            raise user_error("would no longer parse with its blocks", "use write: keys")
        for name, body in self._expected.items() if suffix(self._path) == ".toml" else ():
            is_new = name not in self._blocks and structured.parses(self._path, body)
            keys = structured.parse(self._path, body).keys() if is_new else set()
            if not keys <= structured.parse(self._path, text).keys():
                cause = f'would have the keys of the block "{name}" in another table'
                raise user_error(cause, 'use write: keys, or place it with "before"')

    def _is_scaffold(self, text: str) -> bool:
        made = self._scaffolds.get("")
        return made is not None and _outline(self._syntax.outside(text)) in made.versions

    def _start_from(self, header: str) -> None:
        self._load(trimmed(header))
        self._scaffolds[""] = Record((_outline(header),))

    def _frame(self, name: str, start: int, end: int, body: str) -> None:
        self._splices.append(
            (start, end, self._syntax.frame(name, body, hidden_from_prettier=self._uses_prettier))
        )
        self._expected[name] = body

    def _insert(self, name: str, body: str, placement: Placement) -> str:
        """Returns how many newlines were added above and below."""
        text = self._text
        offset = self._spots[name] if name in self._spots else self._offset(placement)
        tail = text[max(0, offset - 2) : offset]
        above = 0 if tail in ("", "\n", "\n\n") else 1 if tail.endswith("\n") else 2
        below = int(text[offset : offset + 1] not in ("", "\n"))
        if offset in self._inserted_at:
            above = 1 - below
        self._inserted_at.add(offset)
        framed = self._syntax.frame(name, body, hidden_from_prettier=self._uses_prettier)
        self._splices.append((offset, offset, "\n" * above + framed + "\n" * below))
        self._expected[name] = body
        return f"{above}{below}"

    def _offset(self, placement: Placement) -> int:
        anchors = placement.before, placement.after
        if anchors not in self._offsets:
            self._offsets[anchors] = self._find_offset(*anchors)
        return self._offsets[anchors]

    def _find_offset(self, before: str, after: str) -> int:
        text = self._text
        if anchor := (before or after).strip():
            fenced = self._syntax.fences(text)
            lines = re.finditer(rf"\n[ \t]*{re.escape(anchor)}[ \t]*(?=\n)", self._searchable)
            if found := [line for line in lines if line.start() not in fenced]:
                return found[-1].start() if before else min(found[0].end(), len(text))
            self.missing_anchors.append(anchor)
        page = Page.split(text)
        fence = markdown.open_fence(page.body) if self._syntax.is_markdown else None
        return len(text) if fence is None else line_start(text, len(page.head) + fence)


def _outline(header: str) -> str:
    """A digest that the blank lines around blocks do not change."""
    return digest(" ".join(header.split()).encode())
