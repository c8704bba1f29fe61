"""The merge base of a unit: what we last wrote for it, kept as one checksum for each line.

A merge only has to know which lines are equal, so the text itself is not needed. Search and replace
or a white-space fixer cannot change what a checksum says, and git merges a column of checksums
exactly as it merges the lines that they stand for.

A row starts with the CRC-32 of its line. In Markdown a second one follows, of the line without its
markup. In settings the line itself follows, since those are merged by value.
"""

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from struct import pack
from typing import NamedTuple
from zlib import crc32

from transform.formats import markdown
from transform.formats.plain_lines import plain_lines
from transform.formats.text import as_text
from transform.sync.units import digest

DIGEST = "sha256:"
"""Starts the only row of content that has no lines, or whose lines are not known."""
_WIDTH = 8
_UNKNOWN = b"\xef\xbf\xbd"  # the replacement character
_STAND_IN = re.compile(b"^%s([0-9a-f]{8})$" % _UNKNOWN, re.MULTILINE)


class Detail(Enum):
    """What a row holds beside the checksum of its line."""

    NONE = "none"
    WITHOUT_MARKUP = "without markup"
    TEXT = "text"


def rows_of(content: bytes, detail: Detail) -> str:
    """The stored form of one version of a unit."""
    if b"\0" in content or not (content.isascii() or as_text(content)):
        return DIGEST + digest(content)
    lines = content.split(b"\n")
    if detail is Detail.TEXT:
        return "\n".join(f"{checksum(line)} {line.decode()}".rstrip() for line in lines)
    if detail is Detail.NONE:
        return _column(lines)
    sums = [0] * (2 * len(lines))
    sums[0::2] = map(crc32, lines)
    sums[1::2] = map(crc32, plain_lines(content))
    return pack(f">{len(sums)}I", *sums).hex("\n", 8)


def checksum(line: bytes) -> str:
    return f"{crc32(line):08x}"


def _column(lines: list[bytes]) -> str:
    return pack(f">{len(lines)}I", *map(crc32, lines)).hex("\n", 4)


def _checksum_without_markup(line: bytes) -> str:
    return checksum(plain_lines(line)[0])


class Base(NamedTuple):
    """It has no version if it was lost, and several if git merged two ledgers."""

    versions: tuple[str, ...] = ()
    entries: frozenset[str] = frozenset()
    """The rows of a listing's entries, which the versions leave out."""

    def equals(self, content: bytes) -> bool:
        """Whether `content` is exactly something that we wrote."""
        lines = _column(content.split(b"\n")).split()
        entries = {row[:_WIDTH] for row in self.entries}
        if entries and entries.issubset(lines):
            lines = [line for line in lines if line not in entries]
        elif entries:
            lines = []
        for version in self.versions:
            if version.startswith(DIGEST):
                if version == DIGEST + digest(content):
                    return True
            elif lines == _checksums(version):
                return True
        return False

    @property
    def has_lines(self) -> bool:
        return any(not version.startswith(DIGEST) for version in self.versions)

    def checksums(self) -> set[str]:
        """Those of all the lines that any version holds."""
        return {row[:_WIDTH] for row in self._rows()}

    def varying_checksums(self) -> set[str]:
        """Those of the lines that we wrote at some times and not at others."""
        constant = self.checksums()
        for version in self.versions:
            constant.intersection_update(_checksums(version))
        return self.checksums() - constant

    def added_lines(self, content: bytes, *, any_markup: bool = False) -> list[bytes]:
        """The lines of `content` that no version holds. Blank ones do not count."""
        known = self.checksums()
        added = [line for line in content.split(b"\n") if checksum(line) not in known]
        if any_markup:
            plain = {row[_WIDTH:] for row in self._rows()}
            added = [line for line in added if _checksum_without_markup(line) not in plain]
        return [line for line in added if line.strip()]

    def text(self, actual: bytes, desired: bytes = b"") -> bytes | None:
        """The version nearest to `actual`, put together from the lines of both texts.

        A line that neither has any more is filled with a stand-in that equals no other line.
        """
        lines = by_checksum([actual, desired])
        rows = self._nearest(actual)
        if rows is None:
            return None
        return b"\n".join(_line(row, lines) for row in rows)

    def text_before_formatting(self, actual: bytes, desired: bytes) -> bytes | None:
        """Like `text`, but a line that is gone is looked for in `actual` with other markup."""
        lines, rows = by_checksum([actual, desired]), self._nearest(actual)
        if rows is None:
            return None
        reformatted = _prose_without_markup(actual, self.checksums())
        found = []
        for row in rows:
            line = lines.get(row[:_WIDTH], reformatted.get(row[_WIDTH:]))
            if line is None:
                return None  # somebody deleted or reworded it
            found.append(line)
        return b"\n".join(found)

    def runs_in(self, content: bytes) -> Iterator[bytes]:
        """The stretches of whole lines in `content` that have the checksums of a version."""
        lines = content.split(b"\n")
        entries = {row[:_WIDTH] for row in self.entries}
        sums = [checksum(line) for line in lines]
        frame = [number for number, line in enumerate(sums) if line not in entries]
        column = " ".join(sums[number] for number in frame)
        for version in self.versions:
            wanted = _checksums(version)[:-1]  # the last row is what follows the final newline
            start = column.find(" ".join(wanted)) // (_WIDTH + 1)
            if not wanted:  # a listing with nothing around its entries
                yield b"".join(line + b"\n" for line in lines if checksum(line) in entries)
            elif start >= 0:
                after = start + len(wanted)
                end = frame[after] if after < len(frame) else len(lines)
                yield b"\n".join(lines[frame[start] : end]) + b"\n"

    def _rows(self) -> list[str]:
        return [*(row for version in self.versions for row in version.split("\n")), *self.entries]

    def _nearest(self, content: bytes) -> list[str] | None:
        versions = [version for version in self.versions if not version.startswith(DIGEST)]
        if not versions or self.entries:
            return None
        present = set(map(checksum, content.split(b"\n")))
        return min(versions, key=lambda it: len(present ^ set(_checksums(it)))).split("\n")


def is_row_of(row: str, line_checksums: set[str]) -> bool:
    return row[:_WIDTH] in line_checksums


def _checksums(version: str) -> list[str]:
    return [row[:_WIDTH] for row in version.split("\n")]


def by_checksum(texts: Iterable[bytes]) -> dict[str, bytes]:
    return {checksum(line): line for text in texts for line in (b"", *text.split(b"\n"))}


def filled_in(text: bytes, lines: dict[str, bytes]) -> bytes:
    """A base's text, with those of its stand-ins replaced whose lines have turned up."""
    return _STAND_IN.sub(lambda found: lines.get(found[1].decode(), found[0]), text)


def _line(row: str, lines: dict[str, bytes]) -> bytes:
    wanted, stored = row[:_WIDTH], row[_WIDTH + 1 :].encode()
    if checksum(stored) == wanted:  # stored text is trusted only while it fits its checksum
        return stored
    return lines.get(wanted, _UNKNOWN + wanted.encode())


def _prose_without_markup(content: bytes, known: set[str]) -> dict[str, bytes]:
    """The lines that are new and not code, by the checksum that each has without its markup."""
    code = markdown.fences(content.decode("latin-1"))
    found = {}
    offset = 0
    for line in content.split(b"\n"):
        if checksum(line) not in known and offset not in code:
            found[_checksum_without_markup(line)] = line
        offset += len(line) + 1
    return found | {_checksum_without_markup(b""): b""}
