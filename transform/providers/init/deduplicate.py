"""Find what is new in an always-on text, beside the texts that were gathered before it."""

from itertools import pairwise

from transform.formats import markdown
from transform.providers.documents.instruction_text import (
    distinctive_paragraphs,
    on_one_line,
    paragraphs,
)


class SeenText:
    """What the always-on text of one project says so far."""

    def __init__(self) -> None:
        self.paths: list[str] = []
        self._paragraphs: set[str] = set()
        self._distinctive: set[str] = set()

    def add(self, text: str, path: str) -> None:
        self.paths.append(path)
        self._paragraphs.update(on_one_line(paragraph) for paragraph in paragraphs(text))
        self._distinctive |= distinctive_paragraphs(text)

    def rest_of(self, text: str) -> str:
        """Return the text without what was seen. A heading goes only with all that is below it."""
        if not self._paragraphs:
            return text
        kept = []
        count = 0
        for section in _sections(text):
            count += len(section)
            kept += self._new_in(section)
        if len(kept) == count:
            return text
        if all(_is_heading(paragraph) for paragraph in kept):
            return ""
        return "\n\n".join(kept) + "\n"

    def _new_in(self, section: list[str]) -> list[str]:
        if all(self._has_seen(paragraph) for paragraph in section):
            return []
        # Under a new heading, a repeated paragraph may mean something else.
        if section[0].startswith("##") and not self._has_seen(section[0]):
            return section
        new = []
        for group in _with_lead_ins(section):
            if not self._is_repeat(group):
                new += group
        return new

    def _has_seen(self, paragraph: str) -> bool:
        return on_one_line(paragraph) in self._paragraphs

    def _is_repeat(self, group: list[str]) -> bool:
        lines = {on_one_line(paragraph) for paragraph in group}
        return lines <= self._paragraphs and not lines.isdisjoint(self._distinctive)


def _sections(text: str) -> list[list[str]]:
    """Split a text at each heading, and each part into its paragraphs."""
    starts = [section.start for section in markdown.sections(text)]
    return [paragraphs(text[start:end]) for start, end in pairwise([0, *starts, len(text)])]


def _with_lead_ins(section: list[str]) -> list[list[str]]:
    """Group paragraphs so that one which ends in a colon stays with the next."""
    groups: list[list[str]] = []
    leads_in = False
    for paragraph in section:
        if not leads_in:
            groups.append([])
        groups[-1].append(paragraph)
        leads_in = paragraph.rstrip("*_").endswith(":")
    return groups


def _is_heading(paragraph: str) -> bool:
    return paragraph.startswith("#") and "\n" not in paragraph
