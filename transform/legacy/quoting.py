"""Read the lines that a citation names, and quote them in another document."""

import os
import re
from hashlib import sha256
from typing import NamedTuple

from transform.core.diagnostics import located, user_error
from transform.core.paths import join, parent, relative
from transform.core.secrets import PRIVATE_FILE
from transform.core.tree import Tree
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.formats.lines import split_lines
from transform.formats.markdown import backticks_around
from transform.formats.text import decode, spliced, trimmed
from transform.legacy.commits import CheckoutFolder, Commit, find_in_checkout
from transform.legacy.results import citation, in_commit

_LINE_RANGE = re.compile(r":(?P<first>\d{1,9})(?:-(?P<last>\d{1,9}))?$")
_SHORTEST_FENCE = 3


class SourceLines(NamedTuple):
    """These are the cited lines of a file: `file_text[start:end]`."""

    path: str
    """The path starts at the project's root."""
    commit: str
    """This is empty for a file on disk."""
    file_text: str
    start: int
    end: int
    citation: str
    sha256: str
    is_whole_file: bool

    @property
    def text(self) -> str:
        return self.file_text[self.start : self.end]


class _SourceFile(NamedTuple):
    path: str
    name: str
    """A citation calls the file by this name."""
    data: bytes
    commit: str = ""


def read_source_lines(tree: Tree, source: str) -> SourceLines:
    """Read `PATH:FIRST-LAST`, `PATH:LINE`, or all of `PATH` but its front matter.

    `COMMIT:PATH` stands for a file of a commit, as it does in git.
    """
    line_range = _LINE_RANGE.search(source)
    given_path = source[: line_range.start()] if line_range else source
    file = _read_file(tree, given_path)
    if PRIVATE_FILE.search(file.path):
        raise user_error("holds one person's settings", "quote a shared file", file.name)
    with located(file.name):
        text = decode(file.data)

    if line_range:
        first = int(line_range["first"])
        last = int(line_range["last"] or first)
        start, end = _span_of_lines(file.name, text, first, last)
        cited = citation(file.name, first, last)
    else:
        start = len(Page.split(text).head) if markdown.is_markdown(file.path) else 0
        end = len(text)
        cited = file.name
    if not text[start:end].strip():
        raise user_error("has no text to quote there", "choose other lines", cited)
    return SourceLines(
        path=file.path,
        commit=file.commit,
        file_text=text,
        start=start,
        end=end,
        citation=cited,
        sha256=sha256(file.data).hexdigest(),
        is_whole_file=line_range is None,
    )


def _read_file(tree: Tree, given_path: str) -> _SourceFile:
    ref, colon, path_in_commit = given_path.partition(":")
    if colon and not os.path.isabs(given_path) and not tree.has(given_path):
        return _read_committed_file(tree, ref, path_in_commit)
    path = tree.find(given_path)
    if path is None:
        fix = "give PATH or PATH:FIRST-LAST of a hit"
        raise user_error("is not a file in the project", fix, given_path)
    return _SourceFile(path, name=path, data=tree.read(path).data)


def _read_committed_file(tree: Tree, ref: str, path: str) -> _SourceFile:
    top = find_in_checkout(tree.root, ref).top
    commit = Commit(CheckoutFolder(top, folder=""), ref)
    name = in_commit(commit.hash, path)
    if path not in commit.blobs:
        raise user_error("is not a file in that commit", "give the citation of a hit", name)
    with located(name):
        data = commit.reader([path])(path)
    return _SourceFile(relative(f"{top}/{path}", tree.root), name, data, commit.hash)


def _span_of_lines(path: str, text: str, first: int, last: int) -> tuple[int, int]:
    lengths = [len(line) for line in split_lines(text)]
    if not 1 <= first <= last <= len(lengths):
        raise user_error(f"has no lines {first}-{last}", f"stay within 1-{len(lengths)}", path)
    return sum(lengths[: first - 1]), sum(lengths[:last])


def quotation(lines: SourceLines, folder: str) -> str:
    """Quote the lines for a document in `folder`: prose as a block quote, anything else as code."""
    if _starts_in_prose(lines):
        return _block_quote(_with_links_from(lines, folder))
    return _code_block(lines.text)


def _starts_in_prose(lines: SourceLines) -> bool:
    if not markdown.is_markdown(lines.path):
        return False
    if lines.start < len(Page.split(lines.file_text).head):
        return False
    fences = markdown.fences(lines.file_text).ranges
    return not any(opening < lines.start < closing for opening, closing in fences)


def _with_links_from(lines: SourceLines, folder: str) -> str:
    """Return the text of the lines, with relative links that work from another folder."""
    splices = []
    for link in markdown.links(lines.file_text):
        if link.is_import or not lines.start <= link.start < lines.end:
            continue
        target = join(parent(lines.path), link.path)
        start = link.start - lines.start
        end = link.end - lines.start
        splices.append((start, end, link.pointing_at(target, folder)))
    return spliced(lines.text, splices)


def _block_quote(text: str) -> str:
    closed = markdown.close_fence(trimmed(text))
    lines = closed.rstrip("\n").split("\n")
    return "\n".join(f"> {line}" if line else ">" for line in lines)


def _code_block(text: str) -> str:
    fence = backticks_around(text, at_least=_SHORTEST_FENCE)
    return f"{fence}\n{trimmed(text)}{fence}"
