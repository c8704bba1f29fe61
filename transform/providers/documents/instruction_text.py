"""Take an instruction file apart: the user's text, and what a conversion once put there."""

import posixpath
import re
from collections.abc import Container, Iterable
from typing import NamedTuple

from transform.core.lazy_regex import lazy_regex
from transform.core.paths import join, parent
from transform.core.tree import Tree
from transform.formats import markdown
from transform.formats.blocks import BlockSyntax
from transform.formats.notes import without_note
from transform.formats.text import Splice, as_text, line_end, line_start, spliced, trimmed
from transform.sync.units import Place

# In a marker, these follow the name of the job.
RULE_BLOCK_PREFIX = "rules/"
INDEX_BLOCK = "index"
IMPORT_BLOCK = "import"
COPY_BLOCK = "copy"

INDEX_RULE = "rule-index"
"""The name of the rule that holds the index, for an agent that has no instruction file."""

FILE_IN_A_REFERENCE = r"[\w./$-]*[\w/]"
"""The path in an agent's own kind of link or import."""

_SHORTEST_DISTINCTIVE_PARAGRAPH = 40
_BLANK_LINES = lazy_regex(r"\n(?:[ \t]*\n)+")


class InstructionParts(NamedTuple):
    text: str
    rules: dict[str, str]
    """The text of each rule that stood in a block, by its name."""
    has_index: bool


def without_copies(path: str, text: str) -> str:
    """Remove what a conversion has copied here from the shared file."""
    blocks = BlockSyntax(path).find(text).values()
    copies = [block for block in blocks if block.name.split("/")[1:2] == [COPY_BLOCK]]
    if not copies:
        return text
    return without_note(spliced(text, [(block.start, block.end, "") for block in copies]))


def holds_a_claimed_copy(path: str, adopted: Iterable[Place]) -> bool:
    """Whether a file of the user's said what the shared one does, and has become its copy."""
    return any(each.path == path and each.part.partition("/")[0] == COPY_BLOCK for each in adopted)


def without_markers(path: str, text: str, dropping: Container[str]) -> str:
    """Remove all markers, and the whole of each block that any job has given one of these names."""
    splices: list[Splice] = []
    for block in BlockSyntax(path).find(text).values():
        is_dropped = block.name.partition("/")[2] in dropping
        splices.append((block.start, block.end, "" if is_dropped else block.body))
    return spliced(text, splices)


def take_apart(path: str, text: str) -> InstructionParts:
    """Split off the rules and the index. All markers go, since they belong to other jobs."""
    rules: dict[str, str] = {}
    has_index = False
    splices: list[Splice] = []
    for block in BlockSyntax(path).find(text).values():
        name = block.name.partition("/")[2]
        remaining = ""
        if name == INDEX_BLOCK:
            has_index = True
        elif name.startswith(RULE_BLOCK_PREFIX):
            rules[name.removeprefix(RULE_BLOCK_PREFIX)] = block.body
        else:
            remaining = block.body
        splices.append((block.start, block.end, remaining))
    return InstructionParts(without_note(spliced(text, splices)), rules, has_index)


def block_name(text: str) -> str:
    """Make a text fit for a marker, which has no spaces and must not close its comment."""
    return re.sub(r"[\s>]+|-{2,}", "_", text)


def link_target(link: markdown.Link, path: str) -> str:
    """Return where a link in the file at `path` leads, from the root."""
    return posixpath.normpath(join(parent(path), link.path))


def imported_paths(path: str, text: str) -> set[str]:
    return {link_target(link, path) for link in markdown.links(text) if link.is_import}


def import_line(text: str, link: markdown.Link) -> tuple[int, int] | None:
    """Return the start and end of an import's line, if the line holds nothing else."""
    start = line_start(text, link.start)
    end = line_end(text, link.start)
    if link.is_import and text[start:end].strip() == f"@{link.written}":
        return start, end
    return None


def without_imports(path: str, text: str, imported: set[str]) -> str:
    splices: list[Splice] = []
    for link in markdown.links(text):
        if link.is_import and link_target(link, path) in imported:
            line = import_line(text, link)
            if line is not None:
                splices.append((*line, ""))
    return trimmed(spliced(text, splices))


def without_passage(text: str, passage: str) -> str:
    """Remove a passage from the text, if it stands there as whole paragraphs."""
    before, found, after = f"\n\n{text.rstrip()}\n\n".partition(f"\n\n{passage.strip()}\n\n")
    if not found:
        return text
    return trimmed(f"{before}\n\n{after}")


def text_of(tree: Tree, path: str) -> str:
    """Return a file's text, or "" if it is not text. Whoever has to parse it reports that."""
    text = as_text(tree.read(path).data)
    return text.content if text else ""


def paragraphs(text: str) -> list[str]:
    """Split a text at its blank lines, except at those inside a code fence."""
    fences = markdown.fences(text)
    found = []
    start = 0
    for gap in _BLANK_LINES.finditer(text):
        if gap.start() + 1 not in fences:
            found.append(text[start : gap.start()].rstrip())
            start = gap.end()
    found.append(text[start:].rstrip())
    return [paragraph for paragraph in found if paragraph]


def distinctive_paragraphs(text: str) -> set[str]:
    """Return the paragraphs that are too long to be equal by chance, each on one line."""
    found = set()
    for paragraph in map(on_one_line, paragraphs(text)):
        is_long = len(paragraph.encode()) >= _SHORTEST_DISTINCTIVE_PARAGRAPH
        if is_long and not paragraph.startswith(("<!--", "#")):
            found.add(paragraph)
    return found


def on_one_line(text: str) -> str:
    return " ".join(text.split())
