"""Edit the managed blocks in a file of the user's."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from transform.core.diagnostics import user_error
from transform.core.files import File
from transform.core.paths import suffix
from transform.formats import structured
from transform.formats.blocks import BlockSyntax, body_digest
from transform.formats.notes import without_note
from transform.formats.text import Splice, decode, encoded_like, spliced, trimmed
from transform.sync.editors.base import FILE_SCAFFOLD, FileEditor, Scaffolds
from transform.sync.editors.block_layout import BlockLayout, Padding
from transform.sync.editors.merge import Merged, count_conflict_markers, merge_lines
from transform.sync.records.record import Flags, Record
from transform.sync.units import Place, Placement, Unit, digest


class _NewBlock(NamedTuple):
    """This block replaces a range of the text. A large body is decoded as late as can be."""

    start: int
    end: int
    name: str
    body: bytes
    padding: Padding = Padding()


class BlockEditor(FileEditor):
    """This editor collects its edits as splices. `result` makes them, and checks the outcome."""

    def __init__(
        self,
        path: str,
        file: File | None,
        scaffolds: Scaffolds,
        *,
        uses_prettier: bool = False,
    ) -> None:
        self._syntax = BlockSyntax(path)
        if not self._syntax.has_comments:
            cause = "is JSON, which has no comments for a block's markers"
            raise user_error(cause, "use write: keys")
        self._path = path
        self._file = file
        self._scaffolds = scaffolds
        self._hide_from_prettier = uses_prettier and self._syntax.is_markdown
        self._missing_anchors: list[str] = []
        self._data = file.data if file else b""
        self._is_edited = False
        self._mode = file.mode if file else 0o644
        self._start_from(decode(self._data))

    def _start_from(self, text: str) -> None:
        """Make `text` the one that is edited, and forget all edits so far."""
        self._text = text
        self._blocks = self._syntax.find(text)
        self._layout = BlockLayout(text, self._blocks, self._syntax, self._missing_anchors)
        self._splices: list[Splice | _NewBlock] = []
        self._expected_digests = {name: block.digest for name, block in self._blocks.items()}
        self._fit_for_a_block = set(self._expected_digests.values())

    # Reading

    def block_names(self) -> Collection[str]:
        return self._blocks.keys()

    def missing_anchors(self) -> Collection[str]:
        return self._missing_anchors

    def text_outside_blocks(self) -> bytes:
        return self._syntax.outside(self._text).encode()

    def comparable(self, content: bytes) -> bytes:
        content_digest = body_digest(content)
        if content_digest not in self._fit_for_a_block:  # else it need not be parsed
            body = self._syntax.body(decode(content)).encode()
            if body != content:
                return body
            self._fit_for_a_block.add(content_digest)
        return content

    def actual(self, place: Place, record: Record | None) -> bytes | None:
        block = self._blocks.get(place.part)
        if block is not None:
            return block.body.encode()
        if record is not None:
            self._syntax.refuse_hidden(self._text, place.part)
        return None

    def merge(self, base: bytes | None, actual: bytes, desired: bytes) -> Merged:
        base_text = None if base is None else decode(base)
        yours = actual.decode()
        source = desired.decode()
        merged = merge_lines(base_text, yours, source)
        body = trimmed((merged.content or b"").decode())
        if self._syntax.body(body) == body:
            return Merged(body.encode(), merged.conflict_hunks)
        # Fences from the two sides do not pair up, and would swallow the end marker.
        if not merged.conflict_hunks:
            merged = merge_lines(None, yours, source)
        return Merged(None, merged.conflict_hunks)

    # Editing

    def renew_header(self, places: list[Place], placement: Placement) -> bool:
        scaffold = self._scaffolds.get(FILE_SCAFFOLD)
        if scaffold is None or _header_digest(placement.header) in scaffold.versions:
            return False
        own_names = {place.part for place in places}
        holds_only_own_blocks = bool(self._blocks) and own_names.issuperset(self._blocks)
        if not holds_only_own_blocks or not self._has_only_our_header(self._text):
            return False

        blocks = list(self._blocks.values())
        self._start_from_header(placement.header)
        for block in blocks:
            self._insert(block.name, block.body.encode(), placement)
        self._make_edits()
        return True

    def line_up(self, places: list[Place], units: Mapping[Place, Unit]) -> None:
        self._layout.line_up((place.part, units[place].placement) for place in places)

    def claim(self, place: Place, desired: bytes) -> bool:
        span = self._layout.claim(desired.decode())
        if span is None:
            return False
        start, end = span
        self._replace(start, end, place.part, desired)
        return True

    def put(
        self, place: Place, unit: Unit, edited: bytes | None, flags: Flags
    ) -> tuple[bool, Flags]:
        name = place.part
        body = self.comparable(unit.content) if edited is None else edited

        block = self._blocks.get(name)
        if block is not None:
            is_unchanged = block.digest == body_digest(body)
            if is_unchanged and block.hidden_from_prettier == self._hide_from_prettier:
                return False, flags
            self._replace(block.start, block.end, name, body)
            return True, flags

        was_just_claimed = name in self._expected_digests
        if was_just_claimed:
            return False, flags

        creates_the_file = self._file is None and not self._splices
        if creates_the_file:
            self._mode = unit.mode
            self._start_from_header(unit.placement.header)
        padding = self._insert(name, body, unit.placement)
        return True, padding.added_to(flags)

    def remove(self, place: Place, record: Record) -> None:
        """Take the block out, with the blank lines that came with it."""
        block = self._blocks[place.part]
        start, end = Padding.from_record(record).span_of(block, self._text)
        self._splices.append((start, end, ""))
        del self._expected_digests[block.name]

    def release(self, place: Place) -> None:
        block = self._blocks[place.part]
        self._splices.append((block.start, block.end, block.body))
        del self._expected_digests[block.name]

    def _start_from_header(self, header: str) -> None:
        self._start_from(trimmed(header))
        self._scaffolds[FILE_SCAFFOLD] = Record(versions=(_header_digest(header),))

    def _replace(self, start: int, end: int, name: str, body: bytes) -> None:
        self._splices.append(_NewBlock(start, end, name, body))
        self._expected_digests[name] = body_digest(body)

    def _insert(self, name: str, body: bytes, placement: Placement) -> Padding:
        offset, padding = self._layout.make_room(name, placement)
        self._splices.append(_NewBlock(offset, offset, name, body, padding))
        self._expected_digests[name] = body_digest(body)
        return padding

    def _edited_text(self) -> str:
        splices: list[Splice] = []
        for edit in self._splices:
            if isinstance(edit, _NewBlock):
                splices += [(edit.start, edit.end, piece) for piece in self._pieces_of(edit)]
            else:
                splices.append(edit)
        return spliced(self._text, splices)

    def _pieces_of(self, new: _NewBlock) -> list[str]:
        hidden = self._hide_from_prettier
        pieces = self._syntax.frame_pieces(new.name, new.body.decode(), hidden_from_prettier=hidden)
        return new.padding.around(pieces)

    # Finishing

    def result(self) -> File | None:
        old_names = set(self._blocks)
        if self._splices:
            self._make_edits()
        if not self._is_edited:
            return self._file
        text = self._text
        if not self._blocks and self._has_only_our_header(text):
            return None
        if not self._blocks:
            text = without_note(text)
        if structured.is_structured(self._path) and structured.parses(
            self._path, decode(self._data)
        ):
            self._verify_settings(text, old_names)
        return File(encoded_like(self._data, text), self._mode)

    def _make_edits(self) -> None:
        """Go on from the edited text, which must hold just the blocks that it is meant to."""
        expected = self._expected_digests
        self._start_from(self._edited_text())
        self._is_edited = True
        if self._expected_digests != expected:
            cause = "has a code fence that would hide a block's markers"
            raise user_error(cause, "close the fence, or move the block")

    def _has_only_our_header(self, text: str) -> bool:
        """Return whether we made the file, and nobody has changed it outside its blocks."""
        scaffold = self._scaffolds.get(FILE_SCAFFOLD)
        if scaffold is None:
            return False
        return _header_digest(self._syntax.outside(text)) in scaffold.versions

    def _verify_settings(self, text: str, old_names: set[str]) -> None:
        """Refuse blocks that break a settings file, for instance by repeating a table."""
        if count_conflict_markers(text.encode()):
            return  # it cannot parse until the user has resolved them
        if not structured.parses(self._path, text):
            raise user_error("would no longer parse with its blocks", "use write: keys")
        if suffix(self._path) == ".toml":
            self._verify_top_level_keys(text, old_names)

    def _verify_top_level_keys(self, text: str, old_names: set[str]) -> None:
        """Refuse a new block in TOML whose keys would land in the table above it."""
        top_level = structured.parse(self._path, text).keys()
        for name, block in self._blocks.items():
            body = block.body
            if name in old_names or not structured.parses(self._path, body):
                continue
            if not structured.parse(self._path, body).keys() <= top_level:
                cause = f'would have the keys of the block "{name}" in another table'
                raise user_error(cause, 'use write: keys, or place it with "before"')


def _header_digest(header: str) -> str:
    """Return a digest that ignores white space, such as the blank lines around blocks."""
    return digest(" ".join(header.split()).encode())
