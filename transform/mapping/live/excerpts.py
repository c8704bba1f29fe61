"""The part of a file that a template includes."""

from typing import NamedTuple

from transform.core.diagnostics import located, suggest, user_error
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.formats.text import line_at, trimmed


class Excerpt(NamedTuple):
    text: str
    line: int


def whole(text: str, start: int, end: int | None = None) -> Excerpt:
    """Without the blank lines and the line end around it."""
    part = text[start:end]
    blank = len(part) - len(part.lstrip())
    return Excerpt(trimmed(part).removesuffix("\n"), line_at(text, start + blank))


def section(text: str, title: str, path: str) -> Excerpt:
    """The first section with this heading, the heading included."""
    page = Page.split(text)
    sections = markdown.sections(page.body)
    if not (found := markdown.titled(sections, title)):
        fix = suggest(title, {section.title for section in sections})
        raise user_error(f'"{path}" has no heading "{title}"', fix)
    return whole(text, len(page.head) + found[0].start, len(page.head) + found[0].end)


def symbol(text: str, name: str, path: str) -> Excerpt:
    """A Python class, function or variable, such as `Store.save`."""
    from transform.mapping.live.symbols import definitions

    with located(path):
        known = definitions(text)
    if name not in known:
        raise user_error(f'"{path}" does not define "{name}"', suggest(name, known))
    return Excerpt(*known[name]())
