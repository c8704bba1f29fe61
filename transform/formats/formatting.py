"""Tell a formatter's changes to a text from a person's."""

import re
from html import unescape
from textwrap import dedent
from typing import NamedTuple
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
_CODE_SPAN = re.compile(r"(?<![`\\])(`++)(.+?)(?<!`)\1(?!`)")
_LOOSE_SPACE = re.compile(r"(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")
_EMPTY_CELLS = "| \t"


class _Meaning(NamedTuple):
    """What a Markdown text says, in one spelling."""

    words: str
    list_depths: list[int]
    definitions: set[str]


def same_but_for_formatting(path: str, original: str, other: str) -> bool:
    """Whether a formatter or a white-space fixer could have made `other` from `original`."""
    if not markdown.is_markdown(path):
        return _stripped(original) == _stripped(other)
    first, second = Page.split(original), Page.split(other)
    before, after = _read(first.body), _read(second.body)
    # Link definitions are sorted, moved to the end of the file, and dropped if unused.
    if not after.definitions <= before.definitions:
        return False
    if first.head and not second.head:
        return _is_body_under_ruined_front_matter(after, first.head, before)
    is_same_body = after.words == before.words and after.list_depths == before.list_depths
    return is_same_body and _same_front_matter(first, second)


def lost_front_matter(path: str, original: str, other: str) -> bool:
    if not markdown.is_markdown(path):
        return False
    return bool(Page.split(original).head) and not Page.split(other).head


def _stripped(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().split("\n")]


def _is_body_under_ruined_front_matter(text: _Meaning, head: str, body: _Meaning) -> bool:
    """A formatter that does not know front matter takes it for a rule, a heading and a list."""
    ruins = text.words.removesuffix(body.words)
    depths = text.list_depths[len(text.list_depths) - len(body.list_depths) :]
    has_the_body = text.words.endswith(body.words) and depths == body.list_depths
    return has_the_body and _letters(ruins) == _letters(head)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", unquote(unescape(text))).lower()


def _same_front_matter(first: Page, second: Page) -> bool:
    if _stripped(first.head) == _stripped(second.head):
        return True
    try:
        return first.meta() == second.meta() and _comments(first) == _comments(second)
    except TransformError:
        return False


def _comments(page: Page) -> list[str]:
    return [comment.strip() for comment in re.findall(r"(?:^|\s)#(.*)", page.head)]


def _read(body: str) -> _Meaning:
    pieces: list[str] = []
    definitions: set[str] = set()
    done = 0
    for start, end in markdown.code_blocks(body).ranges:
        start = max(done, line_start(body, start))
        pieces.append(_paragraphs(body[done:start], definitions))
        pieces.append(_code(body[start:end]))
        done = end
    pieces.append(_paragraphs(body[done:], definitions))
    return _Meaning("".join(pieces), markdown.list_depths(body), definitions)


def _paragraphs(text: str, definitions: set[str]) -> str:
    """The words of a text with no code block. Its link definitions go into `definitions`."""
    pieces: list[str] = []
    previous = ""
    for line in text.split("\n"):
        if _DEFINITION.fullmatch(line):
            definitions.add(_inline(line).lower())
        elif previous and _UNDERLINE.fullmatch(line) and _can_be_underlined(previous):
            pieces[-1] = _heading(1 if "=" in line else 2, previous)
        else:
            pieces.append(_prose(line))
        previous = line.strip()
    return _inline(" ".join(pieces))


def _can_be_underlined(line: str) -> bool:
    return not (_LEADING.match(line) or _HEADING.match(line) or _RULE.fullmatch(line))


def _code(block: str) -> str:
    """Code keeps its indentation. Linters turn tabs into spaces, and drop a shell's prompt."""
    lines = [line.rstrip() for line in block.replace("\t", " ").split("\n")]
    fences = [fence for line in lines if (fence := _FENCE.fullmatch(line))]
    code = dedent("\n".join(line for line in lines if line and not _FENCE.fullmatch(line)))
    languages = "".join(fence["language"] for fence in fences)
    return f"`{languages}\n{_PROMPT.sub('', code)}\n`"


def _prose(line: str) -> str:
    """One line, with a line break before it if it starts a new block."""
    is_divider = "|" in line and _TABLE_DIVIDER.fullmatch(line)
    if is_divider or _RULE.fullmatch(line) or _UNDERLINE.fullmatch(line) or not line.strip():
        return "\n"
    markers = ""
    position = 0
    while leading := _LEADING.match(line, position):
        if not leading["quote"]:
            markers += "\n- " if leading["bullet"] else "\n1. "
        position = leading.end()
    if heading := _HEADING.fullmatch(line, position):
        return markers + _heading(len(heading[1]), heading[2])
    return markers + line[position:].strip(_EMPTY_CELLS)


def _heading(level: int, title: str) -> str:
    title = title.rstrip("#\\ \t").rstrip(".,;:!。，；：！")
    return f"\n{'#' * level} {title}\n"


def _inline(text: str) -> str:
    """Inside a code span every character counts."""
    pieces = []
    done = 0
    for span in _CODE_SPAN.finditer(text):
        pieces.append(_outside_code(text[done : span.start()]))
        pieces.append("`" + " ".join(span[2].split()) + "`")
        done = span.end()
    pieces.append(_outside_code(text[done:]))
    return "".join(pieces)


def _outside_code(text: str) -> str:
    text = _AUTOLINK.sub(r"\1\2", text)
    text = _LABEL.sub(lambda label: label[0].lower(), unquote(unescape(text)))
    text = text.replace("_", "*").replace("\\", "")
    return _LOOSE_SPACE.sub("", " ".join(text.split()))
