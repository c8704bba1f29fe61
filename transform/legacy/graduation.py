"""Start a lesson or a decision record from lines of an old document, which is only read."""

import re
from typing import NamedTuple

from transform.core.data import TEMPLATES
from transform.core.diagnostics import TransformError
from transform.core.names import kebab
from transform.core.paths import basename, parent, safe_path, suffix
from transform.core.templates import Templates
from transform.core.tree import Tree
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.formats.text import decode
from transform.formats.yaml import scalar_text
from transform.legacy.facts import facts_of
from transform.legacy.layouts import Layout, built_in_layouts
from transform.legacy.passages import passages
from transform.legacy.quoting import SourceLines, quotation, read_source_lines
from transform.legacy.sites import children
from transform.sync.units import Coverage, Inputs, Origin, Output, Unit

FORMS = ("lesson", "adr")
_MAX_SLUG_LENGTH = 30
# `0009-queue.md` and `ADR-7-queue.md` are numbered, but `2026-01-01-queue.md` is not.
_NUMBERED_NAME = re.compile(r"(?P<prefix>(?i:adr-)?)(?P<digits>\d{1,6})-(?!\d\d-\d\d)")
_COMMIT_PREFIX = re.compile(r"^[0-9a-f]{7,}:")
_SECTION_NUMBER = re.compile(r"^\d[\d.]*\s+")


class _RecordNumber(NamedTuple):
    prefix: str
    digits: str


class Graduation(NamedTuple):
    """A graduation is a request for one new document that quotes its source."""

    source: str
    """The source is `PATH`, `PATH:LINE` or `PATH:FIRST-LAST`, with or without `COMMIT:` first."""
    form: str
    date: str
    title: str = ""
    to: str = ""

    def generate(self, inputs: Inputs) -> Output:
        tree = inputs.target
        lines = read_source_lines(tree, self.source)
        folder = self._folder(tree)
        siblings = [path for path in children(tree, folder) if suffix(path) == ".md"]
        for sibling in siblings:
            if _already_quotes(tree, sibling, lines):
                inputs.findings.warn("graduated", f"already quotes {lines.citation}", file=sibling)
                return Output()

        title = self.title or _default_title(lines)
        title = " ".join(title.split())
        number = _next_number(siblings)
        path = self.to or _unused_path(tree, f"{folder}/{self._file_stem(title, number)}")
        content = self._render(lines, folder, title, number)
        files_read = () if lines.commit else (lines.path,)
        origin = Origin("graduate", sources=files_read)
        return Output(
            [Unit(path, content.encode(), origin)],
            coverage=Coverage(mapped=set(files_read)),
            follow_ups=[f"Write the conclusion in {path}."],
            named=files_read,
        )

    def _folder(self, tree: Tree) -> str:
        """Return the new document's folder. A decision goes where the project keeps the others."""
        if self.to:
            return parent(safe_path(self.to))
        layout = _layout_with_lessons()
        if self.form == "lesson":
            return layout.lessons
        for folder in layout.decisions:
            if tree.has(folder):
                return folder
        return layout.decisions[0]

    def _file_stem(self, title: str, number: _RecordNumber) -> str:
        if self.form == "lesson":
            return f"{self.date}-{_slug(title)}"
        return f"{number.prefix}{number.digits}-{_slug(title)}"

    def _render(self, lines: SourceLines, folder: str, title: str, number: _RecordNumber) -> str:
        new_link = markdown.Link(start=0, end=0, written="", form="bare")
        values = {
            "title": title,
            "date": self.date,
            "number": number.digits,
            "source": lines,
            "link": new_link.pointing_at(lines.path, folder),
            "quotation": quotation(lines, folder),
        }
        template_folder = str(TEMPLATES / _layout_with_lessons().name)
        templates = Templates([template_folder], {"yaml": scalar_text}, decode)
        return templates.document(f"{self.form}.md.j2", values)


def _layout_with_lessons() -> Layout:
    layouts = [layout for layout in built_in_layouts() if layout.lessons]
    return layouts[0]


def _already_quotes(tree: Tree, path: str, lines: SourceLines) -> bool:
    try:
        meta = Page.split(decode(tree.read(path).data)).meta()
    except TransformError:
        return False  # a graduation writes no unreadable file
    # The same file may be cited on disk, or in any commit that has it.
    cited = _COMMIT_PREFIX.sub("", str(meta.get("source")))
    is_same_citation = cited == _COMMIT_PREFIX.sub("", lines.citation)
    return bool(is_same_citation and meta.get("source_sha256") == lines.sha256)


def _default_title(lines: SourceLines) -> str:
    """Return the title of the source, followed by the heading above the lines."""
    title = facts_of(lines.path, lines.file_text).title
    if not title:
        title = basename(lines.path).rsplit(".", maxsplit=1)[0]
    if lines.is_whole_file:
        return title
    headings = _headings_above(lines)
    if not headings:
        return title
    heading = _SECTION_NUMBER.sub("", headings[-1])
    if heading == title:
        return title
    return f"{title}: {heading}"


def _headings_above(lines: SourceLines) -> tuple[str, ...]:
    for passage in passages(lines.path, lines.file_text):
        if passage.end > lines.start:
            return passage.headings
    return ()


def _slug(title: str) -> str:
    slug = kebab(title) or "untitled"
    if len(slug) <= _MAX_SLUG_LENGTH:
        return slug
    whole_words, _, _ = slug[: _MAX_SLUG_LENGTH + 1].rpartition("-")
    return whole_words or slug[:_MAX_SLUG_LENGTH]


def _next_number(siblings: list[str]) -> _RecordNumber:
    """Return the number after the highest one in use, with the same prefix and padding."""
    numbered = []
    for path in siblings:
        if found := _NUMBERED_NAME.match(basename(path)):
            numbered.append(_RecordNumber(found["prefix"], found["digits"]))
    if not numbered:
        return _RecordNumber(prefix="", digits="001")
    highest = max(numbered, key=lambda number: int(number.digits))
    digits = str(int(highest.digits) + 1).zfill(len(highest.digits))
    return _RecordNumber(highest.prefix, digits)


def _unused_path(tree: Tree, stem: str) -> str:
    path = f"{stem}.md"
    attempt = 1
    while tree.has(path):
        attempt += 1
        path = f"{stem}-{attempt}.md"
    return path
