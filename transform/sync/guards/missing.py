"""Find the first line, value or comment of a text that none of its new homes has."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from transform.core.diagnostics import TransformError
from transform.core.lazy_regex import lazy_regex
from transform.core.nodes import Value
from transform.formats import markdown, structured
from transform.formats.front_matter import Page

# A link leads to the same file by another path once its text has moved.
_LINK_FOLDERS = lazy_regex(r"(\]\(<?|\]: *|(?<![\w.])@)(?:mdc:)?(?:[^\s()<>]*/)?")
_OUR_MARKER = lazy_regex(r"\W*(?:transform:(?:begin|end) |prettier-ignore-)")
_ESCAPED_WHITE_SPACE = lazy_regex(r"\\[nrt]")
_WORD = lazy_regex(r"[^\W_]+")
_MAX_QUOTE_LENGTH = 60


class Missing(NamedTuple):
    """This describes something that a file would lose, for a message."""

    what: str
    line: int = 0


class _ContentLine(NamedTuple):
    text: str
    headings: tuple[str, ...]
    number: int


def missing_from_text(path: str, text: str, homes: Mapping[str, str]) -> Missing | None:
    """Return the first part of a text that no home has. `homes` maps paths to their texts."""
    if structured.parses(path, text):
        return _missing_from_settings(path, text, homes.values())
    if missing := _missing_from_front_matter(path, text, homes.values()):
        return missing
    return _missing_line(path, text, homes)


def missing_value(value: Value, homes: Iterable[str]) -> Missing | None:
    """Return the first text or number in a value that no home has.

    Each format spells values and names keys in its own way, so values are sought word by word.
    """
    known_words: set[str] = set()
    for home in homes:
        known_words |= _words(home)
    for key, leaf in _leaves(value, ""):
        if not _words(leaf) <= known_words:
            return Missing(f'the value of "{key}"')
    return None


def _missing_from_settings(path: str, text: str, homes: Collection[str]) -> Missing | None:
    for _, comment in structured.comments(path, text):
        wording = comment.lstrip("#/* ").rstrip("*/ ")
        if not any(wording in home for home in homes):
            return Missing(f"the comment {quoted(comment)}")
    return missing_value(structured.parse(path, text), homes)


def _missing_from_front_matter(path: str, text: str, homes: Collection[str]) -> Missing | None:
    page = Page.split(text)
    if not markdown.is_markdown(path) or not page.head:
        return None
    for number, line in enumerate(page.head.split("\n"), 1):
        is_comment = line.startswith("#") and not line.startswith("# description:")
        if is_comment and not any(line.strip() in home for home in homes):
            return Missing(f"the comment {quoted(line)}", number)
    try:
        return missing_value(dict(page.meta()), homes)
    except TransformError:
        return Missing("its front matter", line=1)


def _missing_line(path: str, text: str, homes: Mapping[str, str]) -> Missing | None:
    headings_by_text: dict[str, list[tuple[str, ...]]] = {}
    for home_path, home in homes.items():
        for line in _content_lines(home_path, home):
            headings_by_text.setdefault(line.text, []).append(line.headings)

    for line in _content_lines(path, text):
        if line.text not in headings_by_text:
            return Missing(f"the line {quoted(line.text)}", line.number)
        needed = set(line.headings)
        if not any(needed.issubset(headings) for headings in headings_by_text[line.text]):
            heading = quoted(line.headings[-1])
            return Missing(f"the line {quoted(line.text)} under {heading}", line.number)
    return None


def _content_lines(path: str, text: str) -> Iterator[_ContentLine]:
    """Yield the lines that say something, each with the headings above it."""
    if markdown.is_markdown(path):
        page = Page.split(text)
        code = markdown.code_blocks(page.body)
        sections = {section.start: section for section in markdown.sections(page.body)}
    else:
        page = Page("", text)
        code = markdown.Spans([])
        sections = {}

    enclosing: list[markdown.Section] = []
    offset = 0
    first_number = page.head.count("\n") + 1
    for number, line in enumerate(page.body.split("\n"), first_number):
        new_section = sections.get(offset)
        if new_section:
            enclosing = [outer for outer in enclosing if outer.level < new_section.level]
        if line.strip() and not _OUR_MARKER.match(line):
            # The first level is a document's title, which says nothing about one paragraph.
            headings = tuple(outer.title for outer in enclosing if outer.level > 1)
            last_character = offset + len(line) - 1
            comparable = line.rstrip() if last_character in code else _comparable_prose(line)
            yield _ContentLine(comparable, headings, number)
        if new_section:
            enclosing.append(new_section)
        offset += len(line) + 1


def _comparable_prose(line: str) -> str:
    """Return a line with single spaces, and without the folders in its links."""
    return _LINK_FOLDERS.sub(r"\1", " ".join(line.split()))


def _words(text: str) -> set[str]:
    unescaped = _ESCAPED_WHITE_SPACE.sub(" ", text)
    return {word.lower() for word in _WORD.findall(unescaped)}


def _leaves(value: Value, key: str) -> Iterator[tuple[str, str]]:
    """Yield each text and number in a value, with the nearest key above it.

    A boolean is left out: it is a default, or it decides when a file is loaded, which is checked.
    """
    if isinstance(value, dict):
        for inner_key, inner in value.items():
            yield from _leaves(inner, inner_key)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, key)
    elif value is not None and not isinstance(value, bool):
        yield key, str(value)


def quoted(text: str) -> str:
    text = text.strip()
    if len(text) > _MAX_QUOTE_LENGTH:
        text = text[:_MAX_QUOTE_LENGTH] + "..."
    return f'"{text}"'
