"""Instruction files, taken apart: the user's text, and what a conversion once put there."""

import posixpath
import re
from typing import NamedTuple

from transform.core.paths import join, parent
from transform.core.tree import Tree
from transform.formats import markdown
from transform.formats.blocks import BlockSyntax
from transform.formats.text import Splice, as_text, line_end, line_start, spliced, trimmed

# The names of our blocks, after the job's.
RULE, INDEX, IMPORT = "rules/", "index", "import"
INDEX_RULE = "rule-index"
_TELLING = 40


class Parts(NamedTuple):
    text: str
    rules: dict[str, str]
    has_index: bool


def take_apart(path: str, text: str) -> Parts:
    """Markers go, since their blocks belong to jobs of another tree."""
    rules: dict[str, str] = {}
    splices: list[Splice] = []
    has_index = False
    for block in BlockSyntax(path).find(text).values():
        name = block.name.partition("/")[2]
        has_index |= name == INDEX
        if is_rule := name.startswith(RULE):
            rules[name.removeprefix(RULE)] = block.body
        splices.append((block.start, block.end, "" if is_rule or name == INDEX else block.body))
    return Parts(spliced(text, splices), rules, has_index)


def link_target(link: markdown.Link, path: str) -> str:
    """Where a link in the file at `path` leads, from the root."""
    return posixpath.normpath(join(parent(path), link.path))


def imports(path: str, text: str) -> set[str]:
    return {link_target(link, path) for link in markdown.links(text) if link.is_import}


def whole_line(text: str, link: markdown.Link) -> tuple[int, int] | None:
    """The line of an import, if it holds nothing else."""
    start, end = line_start(text, link.start), line_end(text, link.start)
    return (start, end) if text[start:end].strip() == f"@{link.written}" else None


def without_imports(path: str, text: str, of: set[str]) -> str:
    links = (link for link in markdown.links(text) if link.is_import)
    lines = (whole_line(text, link) for link in links if link_target(link, path) in of)
    return trimmed(spliced(text, [(*line, "") for line in lines if line]))


def without_passage(text: str, passage: str) -> str:
    """Without the place where whole paragraphs are the passage."""
    before, found, after = f"\n\n{text.rstrip()}\n\n".partition(f"\n\n{passage.strip()}\n\n")
    return trimmed(f"{before}\n\n{after}") if found else text


def block_name(text: str) -> str:
    """Fit for a marker, which has no spaces and must not close its comment."""
    return re.sub(r"[\s>]+|-{2,}", "_", text)


def text_of(tree: Tree, path: str) -> str:
    """Empty for a file that is not text. Whoever has to understand it reports that."""
    text = as_text(tree.read(path).data)
    return text.content if text else ""


def passages(text: str) -> set[str]:
    """The paragraphs that are too long to be equal by chance."""
    found = (" ".join(paragraph.split()) for paragraph in paragraphs(text))
    return {p for p in found if len(p.encode()) >= _TELLING and not p.startswith(("<!--", "#"))}


def paragraphs(text: str) -> list[str]:
    """The stretches between blank lines. A code fence is not split."""
    fenced = markdown.fences(text)
    gaps = [gap for gap in re.finditer(r"\n(?:[ \t]*\n)+", text) if gap.start() + 1 not in fenced]
    starts, ends = [0, *(gap.end() for gap in gaps)], [*(gap.start() for gap in gaps), len(text)]
    found = (text[start:end].rstrip() for start, end in zip(starts, ends, strict=True))
    return [paragraph for paragraph in found if paragraph]
