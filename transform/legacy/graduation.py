"""Start a lesson or a decision record from old lines. The source is only read."""

import re
from hashlib import sha256
from itertools import count
from typing import NamedTuple

from transform.core.data import TEMPLATES
from transform.core.diagnostics import TransformError, located, user_error
from transform.core.names import kebab
from transform.core.paths import basename, join, parent, safe_path, suffix
from transform.core.secrets import PRIVATE_FILE
from transform.core.templates import Templates
from transform.core.tree import Tree
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.formats.lines import split_lines
from transform.formats.text import decode, spliced, trimmed
from transform.formats.yaml import scalar_text
from transform.legacy.facts import facts_of
from transform.legacy.layouts import Layout, built_in_layouts, children
from transform.legacy.passages import passages
from transform.legacy.results import citation
from transform.sync.units import Coverage, Inputs, Origin, Output, Unit

FORMS = ("lesson", "adr")
_SLUG_LENGTH = 30
_NUMBERED = re.compile(r"((?i:adr)-)?(\d{1,6})-(?!\d\d-\d\d)")


class SourceLines(NamedTuple):
    path: str
    text: str
    """All of the file."""
    start: int
    end: int
    citation: str
    sha256: str


class Graduation(NamedTuple):
    source: str
    """`PATH`, `PATH:LINE` or `PATH:FIRST-LAST`."""
    form: str
    date: str
    title: str = ""
    to: str = ""

    def generate(self, inputs: Inputs) -> Output:
        tree, layout = inputs.target, next(it for it in built_in_layouts() if it.lessons)
        excerpt = read_excerpt(tree, self.source)
        folder = parent(safe_path(self.to)) if self.to else _home(tree, layout, self.form)
        neighbours = [path for path in children(tree, folder) if suffix(path) == ".md"]
        if earlier := next((p for p in neighbours if _cites(tree, p, excerpt)), None):
            inputs.findings.warn("graduated", f"already quotes {excerpt.citation}", file=earlier)
            return Output()
        title = " ".join((self.title or _title(excerpt)).split())
        prefix, number = _next_number(neighbours)
        lead = self.date if self.form == "lesson" else prefix + number
        path = self.to or _free_path(tree, f"{folder}/{lead}-{_slug(title)}")
        values = {
            "title": title,
            "date": self.date,
            "number": number,
            "source": excerpt,
            "link": markdown.Link(0, 0, "", "bare").pointing_at(excerpt.path, folder),
            "quotation": _quotation(excerpt, folder),
        }
        templates = Templates([str(TEMPLATES / layout.name)], {"yaml": scalar_text}, decode)
        content = templates.document(f"{self.form}.md.j2", values)
        unit = Unit(path, content.encode(), Origin("graduate", sources=(excerpt.path,)))
        follow_up = f"Write the conclusion in {path}."
        coverage = Coverage({excerpt.path})
        return Output([unit], coverage=coverage, follow_ups=[follow_up], named=(excerpt.path,))


def read_excerpt(tree: Tree, source: str) -> SourceLines:
    lines = re.search(r":(\d{1,9})(?:-(\d{1,9}))?$", source)
    given = source[: lines.start()] if lines else source
    if (path := tree.find(given)) is None:
        raise user_error(
            "is not a file in the project", "give PATH or PATH:FIRST-LAST of a hit", given
        )
    if PRIVATE_FILE.search(path):
        raise user_error("holds one person's settings", "quote a shared file", path)
    data = tree.read(path).data
    with located(path):
        text = decode(data)
    lengths = [len(line) for line in split_lines(text)]
    if lines:
        first, last = int(lines[1]), int(lines[2] or lines[1])
        if not 1 <= first <= last <= len(lengths):
            raise user_error(f"has no lines {first}-{last}", f"stay within 1-{len(lengths)}", path)
        start, end, cited = (
            sum(lengths[: first - 1]),
            sum(lengths[:last]),
            citation(path, first, last),
        )
    else:
        head = Page.split(text).head if markdown.is_markdown(path) else ""
        start, end, cited = len(head), len(text), path
    if not text[start:end].strip():
        raise user_error("has no text to quote there", "choose other lines", cited)
    return SourceLines(path, text, start, end, cited, sha256(data).hexdigest())


def _home(tree: Tree, layout: Layout, form: str) -> str:
    """Decisions go where the project already keeps them."""
    if form == "lesson":
        return layout.lessons
    return next(filter(tree.has, layout.decisions), layout.decisions[0])


def _cites(tree: Tree, path: str, excerpt: SourceLines) -> bool:
    try:
        meta = Page.split(decode(tree.read(path).data)).meta()
    except TransformError:
        return False  # then it is none of ours
    return (meta.get("source"), meta.get("source_sha256")) == (excerpt.citation, excerpt.sha256)


def _title(excerpt: SourceLines) -> str:
    """The document's title, and the heading of the lines."""
    whole = facts_of(excerpt.path, excerpt.text).title or basename(excerpt.path).rsplit(".", 1)[0]
    if excerpt.citation == excerpt.path:
        return whole
    trail = next(it.trail for it in passages(excerpt.path, excerpt.text) if it.end > excerpt.start)
    headings = (re.sub(r"^\d[\d.]*\s+", "", heading) for heading in trail[-1:])
    return ": ".join(dict.fromkeys((whole, *headings)))


def _slug(title: str) -> str:
    slug = kebab(title) or "untitled"
    if len(slug) > _SLUG_LENGTH:
        slug = slug[: _SLUG_LENGTH + 1].rpartition("-")[0] or slug[:_SLUG_LENGTH]
    return slug


def _next_number(neighbours: list[str]) -> tuple[str, str]:
    """The prefix and number of the next record, in the manner of the last."""
    numbered = filter(None, (_NUMBERED.match(basename(path)) for path in neighbours))
    last = max(numbered, key=lambda found: int(found[2]), default=None)
    return (last[1] or "", str(int(last[2]) + 1).zfill(len(last[2]))) if last else ("", "001")


def _free_path(tree: Tree, stem: str) -> str:
    paths = (f"{stem}-{n}.md" if n > 1 else f"{stem}.md" for n in count(1))
    return next(path for path in paths if not tree.has(path))


def _quotation(excerpt: SourceLines, folder: str) -> str:
    """Markdown as a block quote whose links still work, and anything else as code."""
    path, text, start, end = excerpt[:4]
    fences = markdown.fences(text).ranges
    cuts_code = any(opening < start < closing for opening, closing in fences)
    if cuts_code or not markdown.is_markdown(path) or start < len(Page.split(text).head):
        fence = max(["``", *re.findall("`+", text[start:end])], key=len) + "`"
        return f"{fence}\n{trimmed(text[start:end])}{fence}"
    moves = [
        (it.start - start, it.end - start, it.pointing_at(join(parent(path), it.path), folder))
        for it in markdown.links(text)
        if start <= it.start < end and not it.is_import
    ]
    quoted = markdown.close_fence(trimmed(spliced(text[start:end], moves)))
    return "\n".join(f"> {line}" if line else ">" for line in quoted.rstrip("\n").split("\n"))
