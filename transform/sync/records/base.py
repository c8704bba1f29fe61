"""The merge base of a unit: what we last wrote for it, kept as one checksum for each line.

A merge only has to know which lines are equal, so the text itself is not needed. Search and replace
or a white-space fixer cannot change what a checksum says, and git merges a column of checksums
exactly as it merges the lines that they stand for.

A *row* stands for one line, and starts with the CRC-32 of that line. In Markdown a second one
follows, of the line without its markup. In settings the line itself follows, since those are merged
by value. A *version* is the rows of one text, joined by newlines.

A *listing* is a unit with one line for each of many sources, such as an index. The rows of those
lines are its *entries*, and its versions hold only the *frame* of lines around them.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from functools import lru_cache
from struct import pack
from typing import NamedTuple
from zlib import crc32

from transform.core.lazy_regex import lazy_regex
from transform.formats import markdown
from transform.formats.lines import batches
from transform.formats.plain_lines import plain_lines
from transform.formats.text import as_text
from transform.sync.units import digest

DIGEST = "sha256:"
"""This starts the only row of content that is binary, or whose lines are not known."""

_CHECKSUM_BYTES = 4
_CHECKSUM_DIGITS = 8
_LARGEST_CACHED = 1 << 20
_STAND_IN_MARK = "\N{REPLACEMENT CHARACTER}".encode()
_STAND_IN = lazy_regex(b"^%s([0-9a-f]{8})$" % _STAND_IN_MARK, re.MULTILINE)


class Detail(Enum):
    """The detail is what a row holds beside the checksum of its line."""

    NONE = "none"
    WITHOUT_MARKUP = "without markup"
    TEXT = "text"


class Base(NamedTuple):
    """A base usually has one version. It has none if it was lost, and several after a git merge."""

    versions: tuple[str, ...] = ()
    entries: frozenset[str] = frozenset()

    # Comparing

    def equals(self, content: bytes) -> bool:
        """Return whether `content` is exactly something that we wrote."""
        frame = self._frame_column(content)
        for version in self.versions:
            if version.startswith(DIGEST):
                if version == DIGEST + digest(content):
                    return True
            elif frame == _first_column(version):
                return True
        return False

    @property
    def has_lines(self) -> bool:
        """Only a base that knows its lines can be merged from."""
        return any(not version.startswith(DIGEST) for version in self.versions)

    def checksums(self) -> set[str]:
        """Return the checksums of all the lines that we wrote, in any version."""
        return {row[:_CHECKSUM_DIGITS] for row in self._rows()}

    def varying_checksums(self) -> set[str]:
        """Return the checksums of the lines that we wrote at some times and not at others."""
        in_every_version = self.checksums()
        for version in self.versions:
            in_every_version.intersection_update(_version_checksums(version))
        return self.checksums() - in_every_version

    def added_lines(self, content: bytes, *, ignore_markup: bool = False) -> list[bytes]:
        """Return the lines of `content` that we never wrote. Blank ones do not count."""
        known = self.checksums()
        added = [line for line in content.split(b"\n") if checksum(line) not in known]
        if ignore_markup:
            known_plain = {row[_CHECKSUM_DIGITS:] for row in self._rows()}
            added = [line for line in added if _checksum_without_markup(line) not in known_plain]
        return [line for line in added if line.strip()]

    # Rebuilding the text

    def text(self, actual: bytes, desired: bytes = b"") -> bytes | None:
        """Rebuild the text that we last wrote, or return None if its lines are not known.

        Each line is looked up by its checksum in `actual` and `desired`. A line that neither has
        any more was changed by both sides. It becomes a stand-in that equals no other line, which
        is all that a merge needs to know of it.
        """
        rows = self._nearest_rows(actual)
        if rows is None:
            return None
        known_lines = lines_by_checksum([actual, desired])
        return b"\n".join(_rebuild_line(row, known_lines) for row in rows)

    def text_before_formatting(self, actual: bytes, desired: bytes) -> bytes | None:
        """Rebuild the Markdown that we last wrote, as far as a formatter has left it.

        A line that is gone is looked for in `actual` with other markup. If it is not there either,
        somebody deleted or reworded it, and the result is None.
        """
        rows = self._nearest_rows(actual)
        if rows is None:
            return None
        known_lines = lines_by_checksum([actual, desired])
        reformatted_lines = _new_prose_by_plain_checksum(actual, self.checksums())
        lines = []
        for row in rows:
            line = known_lines.get(row[:_CHECKSUM_DIGITS])
            if line is None:
                line = reformatted_lines.get(row[_CHECKSUM_DIGITS:])
            if line is None:
                return None
            lines.append(line)
        return b"\n".join(lines)

    def occurrences_in(self, content: bytes) -> Iterator[bytes]:
        """Yield, for each version that `content` holds somewhere, those lines of `content`."""
        lines = content.split(b"\n")
        entries = self._entry_checksums()
        checksums = [checksum(line) for line in lines]
        frame_numbers = [number for number, each in enumerate(checksums) if each not in entries]
        # As one string, the checksums can be searched for a whole version in one call.
        frame = " ".join(checksums[number] for number in frame_numbers)

        for version in self.versions:
            wanted = _version_checksums(version)[:-1]  # the last row follows the final newline
            if not wanted:  # a listing with nothing around its entries
                yield b"".join(line + b"\n" for line in lines if checksum(line) in entries)
                continue
            offset = frame.find(" ".join(wanted))
            if offset < 0:
                continue
            # Each checksum takes the same room in that string, with the space after it.
            first = offset // (_CHECKSUM_DIGITS + 1)
            following = first + len(wanted)
            start = frame_numbers[first]
            end = frame_numbers[following] if following < len(frame_numbers) else len(lines)
            yield b"\n".join(lines[start:end]) + b"\n"

    def _rows(self) -> list[str]:
        rows = list(self.entries)
        for version in self.versions:
            rows += version.split("\n")
        return rows

    def _entry_checksums(self) -> set[str]:
        return {row[:_CHECKSUM_DIGITS] for row in self.entries}

    def _frame_column(self, content: bytes) -> str | None:
        """Return the checksums of the lines that are not entries, or None if an entry is gone."""
        column = _checksum_column(content)
        if not self.entries:
            return column
        checksums = column.split()
        entries = self._entry_checksums()
        if not entries.issubset(checksums):
            return None
        return "\n".join(each for each in checksums if each not in entries) or None

    def _nearest_rows(self, content: bytes) -> list[str] | None:
        """Return the rows of the version that differs from `content` in the fewest lines."""
        versions = [version for version in self.versions if not version.startswith(DIGEST)]
        if not versions or self.entries:  # a listing does not record where its entries stood
            return None
        present = line_checksums(content)

        def distance(version: str) -> int:
            return len(present.symmetric_difference(_version_checksums(version)))

        return min(versions, key=distance).split("\n")


def rows_of(content: bytes, detail: Detail, earlier: Sequence[str] = ()) -> str:
    """Return the version that stands for `content` in a record. One of `earlier` may do."""
    is_text = b"\0" not in content and (content.isascii() or as_text(content) is not None)
    if not is_text:
        return DIGEST + digest(content)
    if detail is Detail.WITHOUT_MARKUP:
        is_unchanged = len(earlier) == 1 and _has_first_column(earlier[0], content)
        return earlier[0] if is_unchanged else _markdown_rows(content)
    if detail is Detail.TEXT:
        lines = content.split(b"\n")
        return "\n".join(f"{checksum(line)} {line.decode()}".rstrip() for line in lines)
    return _checksum_column(content)


def checksum(line: bytes) -> str:
    return f"{crc32(line):08x}"


def line_checksums(content: bytes) -> set[str]:
    return set(map(checksum, content.split(b"\n")))


def row_checksum(row: str) -> str:
    """Return the checksum of the line that a row stands for."""
    return row[:_CHECKSUM_DIGITS]


def lines_by_checksum(texts: Iterable[bytes]) -> dict[str, bytes]:
    """Return every line of these texts by its checksum, and the empty line too."""
    lines = {checksum(b""): b""}
    for text in texts:
        for line in text.split(b"\n"):
            lines[checksum(line)] = line
    return lines


def fill_stand_ins(text: bytes, known_lines: dict[str, bytes]) -> bytes:
    """Return a rebuilt base with the real line in place of each stand-in that is now known."""
    return _STAND_IN.sub(lambda found: known_lines.get(found[1].decode(), found[0]), text)


# These run for every line of every unit, so they leave the loops to `map`, `pack` and `hex`.


def _checksum_column(content: bytes) -> str:
    columns = []
    for batch in batches(content):
        lines = batch.split(b"\n")
        packed = pack(f">{len(lines)}I", *map(crc32, lines))
        columns.append(packed.hex("\n", _CHECKSUM_BYTES))
    return "\n".join(columns)


def _first_column(version: str) -> str:
    return "\n".join(["\n".join(_version_checksums(batch)) for batch in batches(version)])


def _has_first_column(version: str, content: bytes) -> bool:
    """Whether two columns are those of these lines. The second takes far longer to work out."""
    try:
        checksums = memoryview(bytes.fromhex(version)).cast("I")
    except (ValueError, TypeError):
        return False
    first_column = checksums[::2].hex("\n", _CHECKSUM_BYTES)
    return len(checksums) % 2 == 0 and first_column == _checksum_column(content)


def _markdown_rows(content: bytes) -> str:
    # A document's copies follow each other and differ only in their front matter.
    if len(content) > _LARGEST_CACHED:
        return "\n".join(map(_two_columns, batches(content)))
    head, closing, body = content.partition(b"\n---\n")
    if not closing:
        return _cached_two_columns(content)
    return _two_columns(head + b"\n---") + "\n" + _cached_two_columns(body)


def _two_columns(content: bytes) -> str:
    lines = content.split(b"\n")
    interleaved = [0] * (2 * len(lines))
    interleaved[0::2] = map(crc32, lines)
    interleaved[1::2] = map(crc32, plain_lines(content))
    packed = pack(f">{len(interleaved)}I", *interleaved)
    return packed.hex("\n", 2 * _CHECKSUM_BYTES)


_cached_two_columns = lru_cache(maxsize=1)(_two_columns)


def _version_checksums(version: str) -> list[str]:
    return [row[:_CHECKSUM_DIGITS] for row in version.split("\n")]


def _checksum_without_markup(line: bytes) -> str:
    return checksum(plain_lines(line)[0])


def _rebuild_line(row: str, known_lines: dict[str, bytes]) -> bytes:
    wanted = row[:_CHECKSUM_DIGITS]
    stored_text = row[_CHECKSUM_DIGITS + 1 :].encode()
    if checksum(stored_text) == wanted:  # stored text is trusted only while it fits its checksum
        return stored_text
    return known_lines.get(wanted, _STAND_IN_MARK + wanted.encode())


def _new_prose_by_plain_checksum(content: bytes, known: set[str]) -> dict[str, bytes]:
    """Return the lines that are neither `known` nor code, by their checksums without markup."""
    code = markdown.fences(content.decode("latin-1"))  # in Latin-1, offsets count bytes
    lines = {}
    offset = 0
    for line in content.split(b"\n"):
        if checksum(line) not in known and offset not in code:
            lines[_checksum_without_markup(line)] = line
        offset += len(line) + 1
    lines[_checksum_without_markup(b"")] = b""
    return lines
