"""Tell a formatter's changes to a text from a person's."""

import re
from collections.abc import Iterator
from html import unescape
from textwrap import dedent
from urllib.parse import unquote

from transform.core.diagnostics import TransformError
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.formats.text import line_start

_FENCE = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)*(?:`{3,}|~{3,})[ \t]*(?P<language>.*)")
_PROMPT = re.compile(r"^\$ +", re.MULTILINE)
_RULE = re.compile(r"[ \t>]*([-*_])(?:[ \t]*\1){2,}[ \t]*")
_UNDERLINE = re.compile(r"[ \t]*(?:=+|-+)[ \t]*")
_TABLE_DIVIDER = re.compile(r"[ \t>|]*:?-[-:| \t]*")
_DEFINITION = re.compile(r" {0,3}\[(?!\^)[^\]]+\]:[ \t]*\S.*")
_LEADING = re.compile(r"[ \t]*(?:(?P<quote>>)|(?:(?P<bullet>[-*+])|\d+[.)])(?:[ \t]|$))")
_HEADING = re.compile(r"[ \t]*(#{1,6})(?!#)(.*)")
_AUTOLINK = re.compile(r"<((?:\w+://|www\.|[\w.+-]+@)[^\s<>]*)>|(?<=\]\()<([^<>\n]*)>")
_LABEL = re.compile(r"\]\[([^\[\]]*)\]")


def same_but_for_formatting(path: str, original: str, other: str) -> bool:
    """Whether a formatter or a white-space fixer could have made `other` from `original`."""
    if not markdown.is_markdown(path):
        return _stripped(original) == _stripped(other)
    first, second = Page.split(original), Page.split(other)
    if first.head and not second.head:
        # A formatter that does not know front matter takes it for a rule and a heading.
        return _letters(first.head) + _letters(first.body) == _letters(other)
    if not _same_front_matter(first, second):
        return False
    (words, definitions), (other_words, other_definitions) = _read(first.body), _read(second.body)
    # Link definitions are sorted, moved to the end of the file, and dropped if unused.
    return words == other_words and other_definitions <= definitions


def lost_front_matter(path: str, original: str, other: str) -> bool:
    if not markdown.is_markdown(path):
        return False
    return bool(Page.split(original).head) and not Page.split(other).head


def _stripped(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().split("\n")]


def _letters(text: str) -> str:
    without_numbering = re.sub(r"(?m)^[ \t>]*\d+\\?[.)](?=\s)", "", text)
    return re.sub(r"[\W_]+", "", unquote(unescape(without_numbering))).lower()


def _same_front_matter(first: Page, second: Page) -> bool:
    if _stripped(first.head) == _stripped(second.head):
        return True
    try:
        return first.meta() == second.meta() and _comments(first) == _comments(second)
    except TransformError:
        return False


def _comments(page: Page) -> list[str]:
    return [comment.strip() for comment in re.findall(r"(?:^|\s)#(.*)", page.head)]


def _read(body: str) -> tuple[str, set[str]]:
    """What a text says, in one spelling, and apart from it its link definitions."""
    pieces: list[str] = []
    definitions: set[str] = set()
    done = 0
    for start, end in markdown.code_blocks(body).ranges:
        start = max(done, line_start(body, start))
        pieces += _paragraphs(body[done:start], definitions)
        pieces.append(_code(body[start:end]))
        done = end
    pieces += _paragraphs(body[done:], definitions)
    return "".join(pieces), definitions


def _paragraphs(text: str, definitions: set[str]) -> list[str]:
    """One piece for each line. Link definitions go into `definitions` instead."""
    pieces: list[str] = []
    previous = ""
    for line in text.split("\n"):
        if _DEFINITION.fullmatch(line):
            definitions.add(_inline(line).lower())
        elif previous and _UNDERLINE.fullmatch(line) and _can_be_underlined(previous):
            pieces[-1] = _heading(1 if "=" in line else 2, previous)
        else:
            pieces.append("".join(_prose(line)))
        previous = line.strip()
    return pieces


def _can_be_underlined(line: str) -> bool:
    return not (_LEADING.match(line) or _HEADING.match(line) or _RULE.fullmatch(line))


def _code(block: str) -> str:
    """Code keeps its indentation. Linters turn tabs into spaces, and drop a shell's prompt."""
    lines = [line.rstrip() for line in block.replace("\t", " ").split("\n")]
    fences = [fence for line in lines if (fence := _FENCE.fullmatch(line))]
    code = dedent("\n".join(line for line in lines if line and not _FENCE.fullmatch(line)))
    languages = "".join(fence["language"] for fence in fences)
    return f"`{languages}\n{_PROMPT.sub('', code)}\n`"


def _prose(line: str) -> Iterator[str]:
    if _RULE.fullmatch(line) or _UNDERLINE.fullmatch(line):
        return
    if "|" in line and _TABLE_DIVIDER.fullmatch(line):
        return
    position = 0
    while leading := _LEADING.match(line, position):
        if not leading["quote"]:
            yield "-" if leading["bullet"] else "1."
        position = leading.end()
    if heading := _HEADING.fullmatch(line, position):
        yield _heading(len(heading[1]), heading[2])
    else:
        yield _inline(line[position:])


def _heading(level: int, title: str) -> str:
    return "#" * level + _inline(title).rstrip("#").rstrip(".,;:!。，；：！")


def _inline(text: str) -> str:
    text = _AUTOLINK.sub(r"\1\2", text)
    text = _LABEL.sub(lambda label: label[0].lower(), unquote(unescape(text)))
    return re.sub(r"[\s\\|]+", "", re.sub(r"`+", "`", text.replace("_", "*")))
