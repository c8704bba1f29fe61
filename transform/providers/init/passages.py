"""An always-on text as passages: the pieces that can be compared and moved one by one."""

import re
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from transform.core.paths import basename
from transform.formats import markdown, notes
from transform.formats.blocks import BlockSyntax
from transform.formats.front_matter import Page
from transform.formats.markdown import Section
from transform.formats.text import Splice, line_at, skip, spliced, trimmed
from transform.providers.documents.instruction_text import link_target
from transform.providers.init.enclosures import enclosures

_BLANK_LINES = re.compile(r"(?:[ \t]*\n)*")
_IMPORT_LINE = r"@\S+[ \t]*(?:\n|\Z)"
_PARAGRAPH = re.compile(rf"^(?:{_IMPORT_LINE}|(?:(?!{_IMPORT_LINE})[ \t]*\S.*\n?)+)", re.MULTILINE)
_CONTINUATION = "```", "~~~", "  ", "\t"
_LIST_ITEM = re.compile(r"^(?:[-*+]|\d+[.)])[ \t]", re.MULTILINE)
_LABEL = re.compile(r"(\*\*|__)[^\n]+\1\s*")
_DIVIDER = re.compile(r"[-*_ ]{3,}")
_STEPS_UP = re.compile(r"\A(?:\.\.?/)+")
_WORD = re.compile(r"[^\W_]")


class TextPassage(NamedTuple):
    """A paragraph with what depends on it, such as its code, or a heading with nothing below."""

    start: int
    end: int
    wording: str
    """Its text, with each link as written from the root."""
    sections: tuple[Section, ...]
    """Those that it stands in, outermost first."""

    @property
    def headings(self) -> tuple[str, ...]:
        """The titles that say what it is about. Those of the first level name a whole text."""
        return tuple(section.title for section in self.sections if section.level > 1)

    @property
    def key(self) -> tuple[tuple[str, ...], str]:
        return self.headings, self.wording

    @property
    def has_words(self) -> bool:
        return _WORD.search(self.wording) is not None


class Outline:
    """The passages of a text. Its front matter and its managed blocks hold none."""

    def __init__(self, path: str, text: str, exists: Callable[[str], bool]) -> None:
        """`exists` tells whether the project has a path."""
        self.path = path
        self.text = text
        self._exists = exists
        self.head = Page.split(text).head
        self.blocks = list(BlockSyntax(path).find(text).values())
        hidden = [(0, len(self.head)), *((block.start, block.end) for block in self.blocks)]
        hidden += notes.html_spans(text)
        self._visible = spliced(text, [(start, end, "\n" * (end - start)) for start, end in hidden])
        self._enclosed = enclosures(self._visible)
        sections = markdown.sections(self._visible)
        self.sections = [section for section in sections if section.start not in self._enclosed]
        self.passages = list(self._find_passages())

    def with_text(self, text: str) -> "Outline":
        return Outline(self.path, text, self._exists)

    @property
    def titles(self) -> list[str]:
        return [section.title for section in self.sections if section.level == 1]

    @property
    def is_blank(self) -> bool:
        return not self._visible.strip()

    def part_of(self, passage: TextPassage) -> str:
        """Return the heading of the first level that says what a passage is about, if one does."""
        outermost = passage.sections[0] if passage.sections else None
        if outermost is None or outermost.level > 1:
            return ""
        if outermost != self.sections[0]:
            return outermost.title
        file_name = re.findall(r"[a-z]+", basename(self.path).lower())[:1]
        names_its_file = any(
            word.removesuffix("s") in outermost.title.lower() for word in file_name
        )
        return "" if passage.headings or names_its_file else outermost.title

    def written(self, passage: TextPassage) -> str:
        return self.text[passage.start : passage.end].rstrip()

    def line_of(self, passage: TextPassage) -> int:
        return line_at(self.text, passage.start)

    def imports(self, passage: TextPassage) -> list[str]:
        links = markdown.links(self.written(passage))
        return [link_target(link, self.path) for link in links if link.is_import]

    def with_dividers(self, passages: Collection[TextPassage]) -> list[TextPassage]:
        """Return these passages in order. A divider, `---`, is kept only between two others."""
        chosen = set(passages)
        found = []
        for index, passage in enumerate(self.passages):
            neighbours = self.passages[max(index - 1, 0) : index + 2]
            is_in_company = chosen.issuperset(each for each in neighbours if each.has_words)
            has_company = any(each.has_words for each in neighbours)
            if passage in chosen and (passage.has_words or (has_company and is_in_company)):
                found.append(passage)
        return found

    # New texts

    def without(self, passages: Collection[TextPassage], titles: Container[str]) -> "Outline":
        """Remove passages, and the headings that they leave empty. Only these `titles` may go."""
        if not passages:
            return self
        leaving = {*passages, *self._dividers_left_over(set(passages))}
        remaining = [passage for passage in self.passages if passage not in leaving]
        needed = {section for passage in remaining for section in passage.sections}
        spans = [(passage.start, passage.end) for passage in leaving]
        for section in {section for passage in leaving for section in passage.sections} - needed:
            if section.level > 1 or section.title in titles:
                spans.append((section.start, section.body))
        splices = [(start, skip(_BLANK_LINES, self.text, end), "") for start, end in spans]
        text = spliced(self.text, splices)
        return self.with_text(text.rstrip() + "\n" if text.strip() else "")

    def _dividers_left_over(self, leaving: set[TextPassage]) -> list[TextPassage]:
        """Return the dividers that would be all that is left below their heading."""
        rest = [each for each in self.passages if each not in leaving]
        dividers = {each for each in rest if _DIVIDER.fullmatch(each.wording)}
        emptied = {each.sections for each in leaving}
        emptied -= {each.sections for each in rest if each not in dividers}
        return [each for each in dividers if each.sections in emptied]

    def without_title(self, titles: Container[str]) -> "Outline":
        """Remove the heading that opens the text, if it is one of these."""
        first = self.sections[0] if self.sections else None
        if first is None or first.level > 1 or first.title not in titles:
            return self
        end = skip(_BLANK_LINES, self.text, first.body)
        return self.with_text(spliced(self.text, [(first.start, end, "")]))

    def replacing(self, texts: dict[TextPassage, str]) -> "Outline":
        splices: list[Splice] = [(old.start, old.end, f"{new}\n") for old, new in texts.items()]
        return self.with_text(spliced(self.text, splices))

    def excerpt(self, passages: Iterable[TextPassage], *, with_title: bool) -> str:
        """Return these passages under their headings."""
        spans = set()
        for passage in passages:
            spans.add((passage.start, passage.end))
            spans.update((section.start, section.body) for section in passage.sections)
        if not with_title and self.sections and self.sections[0].level == 1:
            spans.discard((self.sections[0].start, self.sections[0].body))
        pieces = []
        for (start, end), (following, _) in pairwise([*sorted(spans), (len(self.text), 0)]):
            gap = self.text[end:following]
            pieces.append(self.text[start:end].removesuffix("\n") + "\n")
            pieces.append("\n" if gap.strip() else gap)  # neighbours stay as close as they were
        return trimmed("".join(pieces))

    # Finding the passages

    def _find_passages(self) -> Iterator[TextPassage]:
        starts = [*(section.start for section in self.sections), len(self.text)]
        yield from self._passages_between(0, starts[0], ())
        enclosing: tuple[Section, ...] = ()
        for section, end in zip(self.sections, starts[1:], strict=True):
            enclosing = tuple(outer for outer in enclosing if outer.level < section.level)
            if not self._visible[section.body : max(section.end, end)].strip():
                yield self._passage(section.start, section.body, enclosing)
            enclosing += (section,)
            yield from self._passages_between(section.body, end, enclosing)

    def _passages_between(
        self, start: int, end: int, sections: tuple[Section, ...]
    ) -> Iterator[TextPassage]:
        spans: list[tuple[int, int]] = []
        previous = ""
        for paragraph in _PARAGRAPH.finditer(self._visible, start, end):
            goes_on = paragraph.start() in self._enclosed or _goes_on(previous, paragraph[0])
            # Only a block can stand between two paragraphs.
            if spans and goes_on and not self.text[spans[-1][1] : paragraph.start()].strip():
                spans[-1] = spans[-1][0], paragraph.end()
            else:
                spans.append(paragraph.span())
            if not paragraph[0].startswith((" ", "\t")):
                previous = paragraph[0]
        return (self._passage(first, last, sections) for first, last in spans)

    def _passage(self, start: int, end: int, sections: tuple[Section, ...]) -> TextPassage:
        text = self.text[start:end]
        goals = [(link.start, link.end, self._goal(link)) for link in markdown.links(text)]
        lines = spliced(text, goals).replace("](mdc:", "](").rstrip().split("\n")
        return TextPassage(start, end, "\n".join(line.rstrip() for line in lines), sections)

    def _goal(self, link: markdown.Link) -> str:
        """A link that leads nowhere was mostly copied from a file in another folder."""
        goal = link_target(link, self.path)
        return goal if self._exists(goal) else _STEPS_UP.sub("", link.path).rstrip("/")


def _goes_on(previous: str, paragraph: str) -> bool:
    """Whether a paragraph belongs to the one before: as its code or list, or as announced."""
    if paragraph.startswith(_CONTINUATION):
        return True
    if _LIST_ITEM.match(paragraph) and _LIST_ITEM.search(previous):
        return True
    return previous.rstrip("*_ \n").endswith(":") or _LABEL.fullmatch(previous) is not None


class Said:
    """All that some texts say, to look passages up in."""

    def __init__(self, outlines: Iterable[Outline]) -> None:
        self.outlines = list(outlines)
        self.titles = {title for outline in self.outlines for title in outline.titles}
        self._keys = {passage.key for outline in self.outlines for passage in outline.passages}
        for outline in self.outlines:
            for passage in outline.passages:
                self._add_headings(outline, passage)

    def _add_headings(self, outline: Outline, passage: TextPassage) -> None:
        """Another text may have one of these headings with nothing below it."""
        above: tuple[str, ...] = ()
        for section in passage.sections:
            self._keys.add((above, outline.text[section.start : section.body].rstrip()))
            if section.level > 1:
                above += (section.title,)

    def has(self, outline: Outline, passage: TextPassage) -> bool:
        part = outline.part_of(passage)
        return passage.key in self._keys and (not part or part in self.titles)

    def repeats_in(self, outline: Outline) -> list[TextPassage]:
        return outline.with_dividers([each for each in outline.passages if self.has(outline, each)])
