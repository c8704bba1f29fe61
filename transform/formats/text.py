"""Text as people save it. Inside the program it is always a `str` with LF line ends."""

import codecs
import re
from typing import NamedTuple

from transform.core.diagnostics import TransformError, user_error
from transform.formats.lines import matching_runs, split_lines

_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_UTF16_BY_BOM = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_LINE_END = re.compile(r"\r\n|\r|\n")


class Text(NamedTuple):
    """Decoded text that can be saved again the way it came."""

    content: str = ""
    raw: str = ""
    encoding: str = "utf-8"
    bom: str = ""

    @classmethod
    def decode(cls, data: bytes) -> "Text":
        encoding = _UTF16_BY_BOM.get(data[:2], "utf-8")
        try:
            raw = data.decode(encoding)
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise user_error("is not UTF-8 text", "save it as UTF-8", line=line) from None
        if "\0" in raw:
            line = raw.count("\n", 0, raw.index("\0")) + 1
            raise user_error("holds NUL bytes, so it is not text", "save it as UTF-8", line=line)
        bom = "\ufeff" if raw.startswith("\ufeff") else ""
        raw = raw.removeprefix(bom)
        content = raw.replace("\r\n", "\n").replace("\r", "\n") if "\r" in raw else raw
        return cls(content, raw, encoding, bom)

    def encode(self, content: str) -> bytes:
        """Edited content in this text's encoding. Lines that did not change keep their ends."""
        if "\r" in self.raw:
            content = self._with_line_ends(content)
        return (self.bom + content).encode(self.encoding)

    def _with_line_ends(self, content: str) -> str:
        ends = _LINE_END.findall(self.raw)
        usual = max(("\n", "\r\n", "\r"), key=ends.count)
        if ends.count(usual) == len(ends):
            return content.replace("\n", usual)
        lines = split_lines(content)
        chosen = [usual] * len(lines)
        ends.append(usual)  # for a last line without one
        for old, new, count in matching_runs(split_lines(self.content), lines):
            chosen[new : new + count] = ends[old : old + count]
        return "".join(line.replace("\n", end) for line, end in zip(lines, chosen, strict=True))


def decode(data: bytes) -> str:
    return Text.decode(data).content


def as_text(data: bytes) -> Text | None:
    """None for anything that is not text."""
    try:
        return Text.decode(data)
    except TransformError:
        return None


def canonical(data: bytes) -> bytes:
    """What is compared and stored: text as UTF-8 with LF and no BOM, anything else as it is."""
    if b"\r" not in data and not data.startswith(_BOMS):
        return data
    text = as_text(data)
    return text.content.encode() if text else data


def trimmed(text: str) -> str:
    """Without blank lines at either end, and ending in one newline unless empty."""
    blank = len(text) - len(text.lstrip())
    end = text.find("\n", len(text.rstrip()))
    kept = text[text.rfind("\n", 0, blank) + 1 : end if end >= 0 else None]
    return kept + "\n" if blank < len(text) else ""


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def line_end(text: str, offset: int) -> int:
    """The offset after the newline that ends this line."""
    return text.find("\n", offset) + 1 or len(text)


Splice = tuple[int, int, str]


def spliced(text: str, splices: list[Splice]) -> str:
    """Replace ranges of the text. Insertions at one offset keep their order."""
    pieces: list[str] = []
    done = 0
    for start, end, replacement in sorted(splices, key=lambda splice: splice[:2]):
        pieces += text[done:start], replacement
        done = max(done, end)
    return "".join(pieces) + text[done:]
