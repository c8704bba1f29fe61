"""This module finds and writes managed blocks, which stand between two marker comments."""

import re
from functools import cache
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple

from transform.core.diagnostics import TransformError, user_error
from transform.core.lazy_regex import lazy_regex
from transform.core.paths import suffix
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.formats.text import (
    Splice,
    line_at,
    line_end,
    line_start,
    spliced,
    trimmed,
    trimmed_span,
)

_MARKER = lazy_regex(
    r"transform:(?P<side>begin|end) (?P<name>\S+?)[ \t]*(?:-->|\*/)?[ \t]*$", re.MULTILINE
)
_COMMENT_OPENING = lazy_regex(r"[ \t]*(?:<!--|#|//|/\*|--)[ \t]*")
_PRETTIER_OFF = "<!-- prettier-ignore-start -->\n"
_PRETTIER_ON = "<!-- prettier-ignore-end -->\n"
_CHUNK = 1 << 16
_ONE_PAIR = "keep one begin marker and one end marker"

_HASH_COMMENT = "# {}\n"
_HTML_COMMENT = "<!-- {} -->\n"
_EXTENSIONS_BY_COMMENT = {
    _HTML_COMMENT: ".html .htm .xml .svg .vue",
    "// {}\n": ".js .mjs .cjs .jsx .ts .mts .cts .tsx .jsonc .json5 .go .rs .java .kt .swift .dart"
    " .c .h .cc .cpp .cs .scss",
    "/* {} */\n": ".css",
    "-- {}\n": ".sql .lua",
}


class Block(NamedTuple):
    """A block's offsets cover its markers, and its body is the text between them."""

    name: str
    start: int
    end: int
    hidden_from_prettier: bool
    text: str
    """This is the whole text. The body may be large, so it is cut out only when asked for."""
    body_start: int
    body_end: int

    @property
    def body(self) -> str:
        return self.text[self.body_start : self.body_end]

    @property
    def digest(self) -> str:
        """Return the `body_digest` of the body, without ever holding a copy of all of it."""
        digest = sha256()
        for start in range(self.body_start, self.body_end, _CHUNK):
            digest.update(self.text[start : min(start + _CHUNK, self.body_end)].encode())
        return digest.hexdigest()


def body_digest(body: bytes) -> str:
    return sha256(body).hexdigest()


class BlockSyntax:
    """A block syntax is the way that blocks are written in one file."""

    def __init__(self, path: str) -> None:
        extension = suffix(path)
        self.is_markdown = markdown.is_markdown(path)
        self.has_comments = extension != ".json"
        self._comment = _HTML_COMMENT if self.is_markdown else _comment_format(extension)

    def find(self, text: str) -> dict[str, Block]:
        """Return the blocks by name, in order. Markers that do not pair up are refused."""
        blocks: dict[str, Block] = {}
        markers = iter(self._markers(text))
        for begin in markers:
            name = begin["name"]
            if name in blocks:
                cause = f'the block "{name}" is also on line {line_at(text, blocks[name].start)}'
                raise user_error(cause, _ONE_PAIR, line=line_at(text, begin.start()))
            if begin["side"] != "begin":
                self.refuse_hidden(text, name)
                cause = f'the block "{name}" ends here, but never began'
                raise user_error(cause, _ONE_PAIR, line=line_at(text, begin.start()))
            end = next(markers, None)
            if end is None:
                raise _unclosed(text, begin, "outside a code fence")
            if not _is_pair(begin, end):
                line = line_at(text, end.start())
                raise _unclosed(text, begin, f"before the marker on line {line}")
            blocks[name] = _block(text, begin, end)
        return blocks

    def refuse_hidden(self, text: str, name: str) -> None:
        """Raise an error if a code fence hides the named block, which would then look deleted."""
        for marker in _MARKER.finditer(text):
            if marker["side"] != "begin" or marker["name"] != name:
                continue
            for start, end in self.fences(text).ranges:
                if start < marker.start() < end:
                    cause = f'the code fence that opens here hides the block "{name}"'
                    raise user_error(cause, "close it above the block", line=line_at(text, start))

    def outside(self, text: str) -> str:
        """Return the text without its blocks."""
        return spliced(text, [(block.start, block.end, "") for block in self.find(text).values()])

    def without_twins(self, text: str) -> str:
        """Keep only the first of two equal blocks, which git leaves if both branches add one."""
        seen = set()
        splices: list[Splice] = []
        for begin, end in pairwise(self._markers(text)):
            if not _is_pair(begin, end):
                continue
            block = _block(text, begin, end)
            if (block.name, block.body) in seen:
                start = block.start
                if text.endswith("\n\n", 0, start):
                    start -= 1  # the blank line above it goes too
                splices.append((start, block.end, ""))
            seen.add((block.name, block.body))
        return spliced(text, splices)

    def body(self, content: str) -> str:
        """Make content fit for a block, so that it can neither end it early nor hide its end."""
        if self.is_markdown:
            content = markdown.close_fence(content)
        content = trimmed(content)
        starts = [marker.start() for marker in self._markers(content)]
        return spliced(content, [(start, start, "quoted ") for start in starts])

    def frame(self, name: str, body: str, *, hidden_from_prettier: bool) -> str:
        """Return the whole text of a block, with its markers."""
        return "".join(self.frame_pieces(name, body, hidden_from_prettier=hidden_from_prettier))

    def frame_pieces(self, name: str, body: str, *, hidden_from_prettier: bool) -> list[str]:
        """Return the text of a block in pieces, which spares a copy of its body."""
        begin = self._comment.format(f"transform:begin {name}")
        end = self._comment.format(f"transform:end {name}")
        if not self.is_markdown:
            return [begin, body, end]
        if hidden_from_prettier:
            begin = begin + _PRETTIER_OFF
            end = _PRETTIER_ON + end
        if not body:
            return [begin, "\n", end]
        return [begin, "\n", body, "\n", end]

    def fences(self, text: str) -> markdown.Spans:
        """Return the code fences, in which a marker is only an example."""
        if not self.is_markdown:
            return markdown.Spans([])
        # Blank lines stand in for the front matter, so that the offsets stay the same.
        body = Page.split(text).body
        return markdown.fences(body.rjust(len(text), "\n"))

    def _markers(self, text: str) -> list[re.Match[str]]:
        markers = [marker for marker in _MARKER.finditer(text) if _starts_a_comment(text, marker)]
        if not markers:
            return []
        fenced = self.fences(text)
        return [marker for marker in markers if marker.start() not in fenced]


@cache
def _comment_format(extension: str) -> str:
    for comment, extensions in _EXTENSIONS_BY_COMMENT.items():
        if extension in extensions.split():
            return comment
    return _HASH_COMMENT


def _starts_a_comment(text: str, marker: re.Match[str]) -> bool:
    start = marker.start()
    return _COMMENT_OPENING.fullmatch(text, line_start(text, start), start) is not None


def _is_pair(begin: re.Match[str], end: re.Match[str]) -> bool:
    return begin["side"] == "begin" and end["side"] == "end" and begin["name"] == end["name"]


def _block(text: str, begin: re.Match[str], end: re.Match[str]) -> Block:
    start, stop = trimmed_span(text, line_end(text, begin.start()), line_start(text, end.start()))
    hidden_from_prettier = text.startswith(_PRETTIER_OFF, start, stop) and text.endswith(
        _PRETTIER_ON, start, stop
    )
    if hidden_from_prettier:
        start, stop = trimmed_span(text, start + len(_PRETTIER_OFF), stop - len(_PRETTIER_ON))
    return Block(
        name=begin["name"],
        start=line_start(text, begin.start()),
        end=line_end(text, end.start()),
        hidden_from_prettier=hidden_from_prettier,
        text=text,
        body_start=start,
        body_end=stop,
    )


def _unclosed(text: str, begin: re.Match[str], where: str) -> TransformError:
    name = begin["name"]
    cause = f'the block "{name}" has no end marker {where}'
    fix = f'put "transform:end {name}" back where the block ends, and close any fence in it'
    return user_error(cause, fix, line=line_at(text, begin.start()))
