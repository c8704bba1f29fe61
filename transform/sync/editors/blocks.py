"""Edit the managed blocks in a file of the user's."""

from collections.abc import Collection, Mapping

from transform.core.diagnostics import user_error
from transform.core.files import File
from transform.core.paths import suffix
from transform.formats import structured
from transform.formats.blocks import BlockSyntax
from transform.formats.notes import without_note
from transform.formats.text import Splice, Text, decode, spliced, trimmed
from transform.sync.editors.base import FILE_SCAFFOLD, FileEditor, Scaffolds
from transform.sync.editors.block_layout import BlockLayout, Padding
from transform.sync.editors.merge import Merged, count_conflict_markers, merge_lines
from transform.sync.records.record import Flags, Record
from transform.sync.units import Place, Placement, Unit, digest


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
        self._original = Text.decode(file.data) if file else Text()
        self._mode = file.mode if file else 0o644
        self._start_from(self._original.content)

    def _start_from(self, text: str) -> None:
        """Make `text` the one that is edited, and forget all edits so far."""
        self._text = text
        self._blocks = self._syntax.find(text)
        self._layout = BlockLayout(text, self._blocks, self._syntax, self._missing_anchors)
        self._splices: list[Splice] = []
        self._expected_bodies = {name: block.body for name, block in self._blocks.items()}
        self._existing_bodies = {block.body.encode() for block in self._blocks.values()}

    # Reading

    def block_names(self) -> Collection[str]:
        return self._blocks.keys()

    def missing_anchors(self) -> Collection[str]:
        return self._missing_anchors

    def text_outside_blocks(self) -> bytes:
        return self._syntax.outside(self._text).encode()

    def comparable(self, content: bytes) -> bytes:
        if content in self._existing_bodies:
            return content  # it is fit for a block already, which spares parsing it
        return self._syntax.body(decode(content)).encode()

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
            self._insert(block.name, block.body, placement)
        self._start_from(spliced(self._text, self._splices))
        return True

    def line_up(self, places: list[Place], units: Mapping[Place, Unit]) -> None:
        self._layout.line_up((place.part, units[place].placement) for place in places)

    def claim(self, place: Place, desired: bytes) -> bool:
        body = desired.decode()
        span = self._layout.claim(body)
        if span is None:
            return False
        start, end = span
        self._replace(start, end, place.part, body)
        return True

    def put(
        self, place: Place, unit: Unit, edited: bytes | None, flags: Flags
    ) -> tuple[bool, Flags]:
        name = place.part
        content = self.comparable(unit.content) if edited is None else edited
        body = content.decode()

        block = self._blocks.get(name)
        if block is not None:
            if block.body == body and block.hidden_from_prettier == self._hide_from_prettier:
                return False, flags
            self._replace(block.start, block.end, name, body)
            return True, flags

        was_just_claimed = name in self._expected_bodies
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
        del self._expected_bodies[block.name]

    def release(self, place: Place) -> None:
        block = self._blocks[place.part]
        self._splices.append((block.start, block.end, block.body))
        del self._expected_bodies[block.name]

    def _start_from_header(self, header: str) -> None:
        self._start_from(trimmed(header))
        self._scaffolds[FILE_SCAFFOLD] = Record(versions=(_header_digest(header),))

    def _replace(self, start: int, end: int, name: str, body: str) -> None:
        self._splices.append((start, end, self._with_markers(name, body)))
        self._expected_bodies[name] = body

    def _insert(self, name: str, body: str, placement: Placement) -> Padding:
        offset, padding = self._layout.make_room(name, placement)
        self._splices.append((offset, offset, padding.around(self._with_markers(name, body))))
        self._expected_bodies[name] = body
        return padding

    def _with_markers(self, name: str, body: str) -> str:
        return self._syntax.frame(name, body, hidden_from_prettier=self._hide_from_prettier)

    # Finishing

    def result(self) -> File | None:
        text = spliced(self._text, self._splices) if self._splices else self._text
        if text == self._original.content:
            return self._file
        self._verify_blocks(text)
        if not self._expected_bodies and self._has_only_our_header(text):
            return None
        if not self._expected_bodies:
            text = without_note(text)
        if structured.parses(self._path, self._original.content):
            self._verify_settings(text)
        return File(self._original.encode(text), self._mode)

    def _has_only_our_header(self, text: str) -> bool:
        """Return whether we made the file, and nobody has changed it outside its blocks."""
        scaffold = self._scaffolds.get(FILE_SCAFFOLD)
        if scaffold is None:
            return False
        return _header_digest(self._syntax.outside(text)) in scaffold.versions

    def _verify_blocks(self, text: str) -> None:
        bodies = {name: block.body for name, block in self._syntax.find(text).items()}
        if bodies != self._expected_bodies:
            cause = "has a code fence that would hide a block's markers"
            raise user_error(cause, "close the fence, or move the block")

    def _verify_settings(self, text: str) -> None:
        """Refuse blocks that break a settings file, for instance by repeating a table."""
        if count_conflict_markers(text.encode()):
            return  # it cannot parse until the user has resolved them
        if not structured.parses(self._path, text):
            raise user_error("would no longer parse with its blocks", "use write: keys")
        if suffix(self._path) == ".toml":
            self._verify_top_level_keys(text)

    def _verify_top_level_keys(self, text: str) -> None:
        """Refuse a new block in TOML whose keys would land in the table above it."""
        top_level = structured.parse(self._path, text).keys()
        for name, body in self._expected_bodies.items():
            if name in self._blocks or not structured.parses(self._path, body):
                continue
            if not structured.parse(self._path, body).keys() <= top_level:
                cause = f'would have the keys of the block "{name}" in another table'
                raise user_error(cause, 'use write: keys, or place it with "before"')


def _header_digest(header: str) -> str:
    """Return a digest that ignores white space, such as the blank lines around blocks."""
    return digest(" ".join(header.split()).encode())
