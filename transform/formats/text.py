"""This module reads text as people save it. Inside the program it is a `str` with LF line ends."""

import codecs
import re
from typing import NamedTuple

from transform.core.diagnostics import TransformError, user_error
from transform.core.lazy_regex import lazy_regex
from transform.formats.lines import matching_runs, split_lines

Splice = tuple[int, int, str]
"""A splice is the start and end of a range of text, and what replaces it."""

_BOM = "\ufeff"
_ENCODED_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_UTF16_BY_BOM = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_FIRST_TO_LAST_SIGN = lazy_regex(r"\S(?:.*\S)?", re.DOTALL)
_LINE_END = lazy_regex(r"\r\n|\r|\n")


class Text(NamedTuple):
    """A text is a decoded file that can be saved again the way it came."""

    content: str = ""
    raw: str = ""
    """This is the content with its original line ends."""
    encoding: str = "utf-8"
    bom: str = ""

    @classmethod
    def decode(cls, data: bytes) -> "Text":
        """Decode UTF-8, or UTF-16 that has a byte order mark. Anything else is refused."""
        encoding = _UTF16_BY_BOM.get(data[:2], "utf-8")
        try:
            decoded = data.decode(encoding)
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise user_error("is not UTF-8 text", "save it as UTF-8", line=line) from None
        if "\0" in decoded:
            line = line_at(decoded, decoded.index("\0"))
            raise user_error("holds NUL bytes, so it is not text", "save it as UTF-8", line=line)
        bom = _BOM if decoded.startswith(_BOM) else ""
        raw = decoded.removeprefix(bom)
        content = raw
        if "\r" in raw:
            content = raw.replace("\r\n", "\n").replace("\r", "\n")
        return cls(content, raw, encoding, bom)

    def encode(self, content: str) -> bytes:
        """Encode edited content like this text. Lines that did not change keep their ends."""
        if "\r" in self.raw:
            content = self._with_line_ends(content)
        return (self.bom + content).encode(self.encoding)

    def _with_line_ends(self, content: str) -> str:
        old_ends = _LINE_END.findall(self.raw)
        usual = max(("\n", "\r\n", "\r"), key=old_ends.count)
        if old_ends.count(usual) == len(old_ends):
            return content.replace("\n", usual)

        old_ends.append(usual)  # for a last line without one
        lines = split_lines(content)
        if content.count("\n") == self.content.count("\n"):  # lines were only reworded
            return "".join(
                line.replace("\n", end) for line, end in zip(lines, old_ends, strict=False)
            )
        ends = [usual] * len(lines)
        for old_start, new_start, length in matching_runs(split_lines(self.content), lines):
            ends[new_start : new_start + length] = old_ends[old_start : old_start + length]
        return "".join(line.replace("\n", end) for line, end in zip(lines, ends, strict=True))


def decode(data: bytes) -> str:
    """Return the content of a text file, with LF line ends."""
    if data.isascii() and b"\r" not in data and b"\0" not in data:
        return data.decode()  # most files need nothing more
    return Text.decode(data).content


def as_text(data: bytes) -> Text | None:
    """Decode a file, or return None if it is not text."""
    try:
        return Text.decode(data)
    except TransformError:
        return None


def canonical(data: bytes) -> bytes:
    """Return the form that is compared and stored: UTF-8 with LF and no BOM, if it is text."""
    if _is_canonical(data):
        return data  # most files need no decoding
    text = as_text(data)
    return text.content.encode() if text else data


def encoded_like(original: bytes, content: str) -> bytes:
    """Encode edited content as the file that it comes from is encoded."""
    text = Text() if _is_canonical(original) else Text.decode(original)
    return text.encode(content)


def _is_canonical(data: bytes) -> bool:
    return b"\r" not in data and not data.startswith(_ENCODED_BOMS)


def trimmed(text: str) -> str:
    """Return the text without blank lines at either end. Unless empty, it ends in one newline."""
    start, end = trimmed_span(text, 0, len(text))
    return with_final_newline(text[start:end])


def trimmed_span(text: str, start: int, end: int) -> tuple[int, int]:
    """Return a range of whole lines without the blank ones at either end. Nothing is copied."""
    filled = _FIRST_TO_LAST_SIGN.search(text, start, end)
    if filled is None:
        return start, start
    return line_start(text, filled.start()), line_end(text, filled.end())


def with_final_newline(text: str) -> str:
    """End the last line, if there is one and it has no end."""
    if not text or text.endswith("\n"):
        return text
    return text + "\n"


def line_at(text: str, offset: int) -> int:
    """Return the number of the line that holds an offset, counted from 1."""
    return text.count("\n", 0, offset) + 1


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def line_end(text: str, offset: int) -> int:
    """Return the offset after the newline that ends this line, or else the end of the text."""
    newline = text.find("\n", offset)
    return len(text) if newline == -1 else newline + 1


def spliced(text: str, splices: list[Splice]) -> str:
    """Replace ranges of the text. Insertions at one offset keep their order."""
    pieces = []
    position = 0
    for start, end, replacement in sorted(splices, key=_range_of):
        pieces.append(text[position:start])
        pieces.append(replacement)
        position = max(position, end)
    pieces.append(text[position:])
    return "".join(pieces)


def _range_of(splice: Splice) -> tuple[int, int]:
    start, end, _ = splice
    return start, end


def skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    """Return the offset after what a pattern matches at a position."""
    found = pattern.match(text, position)
    return found.end() if found else position
