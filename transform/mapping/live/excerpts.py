"""Cut out the part of a file that a template includes."""

from typing import NamedTuple

from transform.core.diagnostics import located, suggest, user_error
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.formats.text import line_at, trimmed
from transform.mapping.documents import page_of


class Excerpt(NamedTuple):
    text: str
    line: int
    """The line of the file at which the text starts."""


def body(text: str, path: str) -> Excerpt:
    """Return all of a file but its front matter."""
    return _between(text, len(page_of(path, text).head), len(text))


def section(text: str, title: str, path: str) -> Excerpt:
    """Return the first section with this heading, the heading included."""
    page = Page.split(text)
    sections = markdown.sections(page.body)
    matches = markdown.titled(sections, title)
    if not matches:
        fix = suggest(title, {section.title for section in sections})
        raise user_error(f'"{path}" has no heading "{title}"', fix)
    body_start = len(page.head)
    return _between(text, body_start + matches[0].start, body_start + matches[0].end)


def symbol(text: str, name: str, path: str) -> Excerpt:
    """Return the definition of a Python class, function or variable, such as `Store.save`."""
    from transform.mapping.live.symbols import parse_definitions  # libcst is slow to import

    with located(path):
        definitions = parse_definitions(text)
    if name not in definitions.statements:
        fix = suggest(name, definitions.statements)
        raise user_error(f'"{path}" does not define "{name}"', fix)

    code = definitions.code(name)
    first_line, _, _ = code.partition("\n")
    start = max(0, text.find(first_line))
    return Excerpt(code, line_at(text, start))


def _between(text: str, start: int, end: int) -> Excerpt:
    """Return a span of the text without the blank lines around it, or its last line end."""
    part = text[start:end]
    leading_space = len(part) - len(part.lstrip())
    return Excerpt(trimmed(part).removesuffix("\n"), line_at(text, start + leading_space))
