"""Managed blocks: text between a begin and an end marker, in the file's comment syntax."""

import re
from itertools import pairwise
from typing import NamedTuple

from transform.core.diagnostics import TransformError, user_error
from transform.core.paths import suffix
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.formats.text import line_at, line_end, line_start, spliced, trimmed

_MARKER = re.compile(r"transform:(begin|end) (\S+?)[ \t]*(?:-->|\*/)?[ \t]*$", re.MULTILINE)
_COMMENT_OPENING = re.compile(r"[ \t]*(?:<!--|#|//|/\*|--)[ \t]*")
_SHIELD = "<!-- prettier-ignore-start -->\n", "<!-- prettier-ignore-end -->\n"
_HTML = "<!-- {} -->\n"
_COMMENTS = {
    _HTML: ".html .htm .xml .svg .vue",
    "// {}\n": ".js .mjs .cjs .jsx .ts .mts .cts .tsx .jsonc .json5 .go .rs .java .kt .swift .dart"
    " .c .h .cc .cpp .cs .scss",
    "/* {} */\n": ".css",
    "-- {}\n": ".sql .lua",
}
_STYLES = {extension: style for style, known in _COMMENTS.items() for extension in known.split()}


class Block(NamedTuple):
    name: str
    start: int
    end: int
    body: str
    hidden_from_prettier: bool


class BlockSyntax:
    """How blocks are written in one file."""

    def __init__(self, path: str) -> None:
        self.is_markdown = markdown.is_markdown(path)
        extension = suffix(path)
        self._comment = _HTML if self.is_markdown else _STYLES.get(extension, "# {}\n")
        self.has_comments = extension != ".json"

    def find(self, text: str) -> dict[str, Block]:
        """The blocks by name, in order. Markers that do not pair up are refused."""
        blocks: dict[str, Block] = {}
        opened: re.Match[str] | None = None
        for marker in self._markers(text):
            kind, name = marker.groups()
            if opened and (kind, name) != ("end", opened[2]):
                line = line_at(text, marker.start())
                raise _unclosed(text, opened, f"before the marker on line {line}")
            if opened:
                blocks[name], opened = _block(text, opened, marker), None
            elif kind == "begin" and name not in blocks:
                opened = marker
            else:
                if name not in blocks:
                    self.refuse_hidden(text, name)
                cause = f'the block "{name}" ends here, but never began'
                if name in blocks:
                    cause = (
                        f'the block "{name}" is also on line {line_at(text, blocks[name].start)}'
                    )
                fix = "keep one begin marker and one end marker"
                raise user_error(cause, fix, line=line_at(text, marker.start()))
        if opened:
            raise _unclosed(text, opened, "outside a code fence")
        return blocks

    def refuse_hidden(self, text: str, name: str) -> None:
        """For a block that should be there. A fence left open would make it look deleted."""
        begins = (m.start() for m in _MARKER.finditer(text) if m.groups() == ("begin", name))
        for begin in begins:
            for start, end in self.fences(text).ranges:
                if start < begin < end:
                    cause = f'the code fence that opens here hides the block "{name}"'
                    raise user_error(cause, "close it above the block", line=line_at(text, start))

    def outside(self, text: str) -> str:
        """The text without its blocks."""
        return spliced(text, [(block.start, block.end, "") for block in self.find(text).values()])

    def without_twins(self, text: str) -> str:
        """Keep the first of two equal blocks, as git leaves them if both branches add one."""
        seen, splices = set(), []
        for begin, end in pairwise(self._markers(text)):
            if (begin[1], end[1], begin[2]) == ("begin", "end", end[2]):
                block = _block(text, begin, end)
                if (block.name, block.body) in seen:
                    has_gap = text.endswith("\n\n", 0, block.start)
                    splices.append((block.start - 1 if has_gap else block.start, block.end, ""))
                seen.add((block.name, block.body))
        return spliced(text, splices)

    def body(self, content: str) -> str:
        """Content made fit for a block: it cannot end the block early, or hide its end."""
        content = trimmed(markdown.close_fence(content) if self.is_markdown else content)
        return spliced(content, [(m.start(), m.start(), "quoted ") for m in self._markers(content)])

    def frame(self, name: str, body: str, *, hidden_from_prettier: bool) -> str:
        begin, end = (self._comment.format(f"transform:{k} {name}") for k in ("begin", "end"))
        if not self.is_markdown:
            return begin + body + end
        if hidden_from_prettier:
            begin, end = begin + _SHIELD[0], _SHIELD[1] + end
        return f"{begin}\n{body}\n{end}" if body else f"{begin}\n{end}"

    def fences(self, text: str) -> markdown.Spans:
        if not self.is_markdown:
            return markdown.Spans([])
        page = Page.split(text)
        return markdown.fences(page.body.rjust(len(text), "\n"))

    def _markers(self, text: str) -> list[re.Match[str]]:
        found = [
            marker
            for marker in _MARKER.finditer(text)
            if _COMMENT_OPENING.fullmatch(text, line_start(text, marker.start()), marker.start())
        ]
        fenced = self.fences(text) if found else ()
        return [marker for marker in found if marker.start() not in fenced]


def _block(text: str, begin: re.Match[str], end: re.Match[str]) -> Block:
    inner = trimmed(text[line_end(text, begin.start()) : line_start(text, end.start())])
    hidden_from_prettier = inner.startswith(_SHIELD[0]) and inner.endswith(_SHIELD[1])
    if hidden_from_prettier:
        inner = inner[len(_SHIELD[0]) : -len(_SHIELD[1])]
    start = line_start(text, begin.start())
    return Block(begin[2], start, line_end(text, end.start()), trimmed(inner), hidden_from_prettier)


def _unclosed(text: str, begin: re.Match[str], where: str) -> TransformError:
    cause = f'the block "{begin[2]}" has no end marker {where}'
    fix = f'put "transform:end {begin[2]}" back where the block ends, and close any fence in it'
    return user_error(cause, fix, line=line_at(text, begin.start()))
