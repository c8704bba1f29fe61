"""This module reduces Markdown to one spelling, which formatters and linters do not change."""

import re
from html import unescape
from textwrap import dedent
from typing import NamedTuple
from urllib.parse import unquote

from transform.formats import markdown
from transform.formats.text import line_start

_FENCE = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)*(?:`{3,}|~{3,})[ \t]*(?P<language>.*)")
_SHELL_PROMPT = re.compile(r"^\$ +", re.MULTILINE)
_RULE = re.compile(r"[ \t>]*([-*_])(?:[ \t]*\1){2,}[ \t]*")
_UNDERLINE = re.compile(r"[ \t]*(?:=+|-+)[ \t]*")
_TABLE_DIVIDER = re.compile(r"[ \t>|]*:?-[-:| \t]*")
_DEFINITION = re.compile(r" {0,3}\[(?!\^)[^\]]+\]:[ \t]*\S.*")
_QUOTE_OR_LIST_MARKER = re.compile(
    r"[ \t]*(?:>|(?:(?P<bullet>[-*+])|(?P<number>\d+[.)]))(?:[ \t]|$))"
)
_HEADING = re.compile(r"[ \t]*(?P<marks>#{1,6})(?!#)(?P<title>.*)")
_ANGLE_BRACKETS = re.compile(r"<((?:\w+://|www\.|[\w.+-]+@)[^\s<>]*)>|(?<=\]\()<([^<>\n]*)>")
_REFERENCE_LABEL = re.compile(r"\]\[([^\[\]]*)\]")
_CODE_SPAN = re.compile(r"(?<![`\\])(`++)(?P<code>.+?)(?<!`)\1(?!`)")
_SPACE_NOT_BETWEEN_WORDS = re.compile(r"(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")
_EMPTY_CELLS = "| \t"


class NormalForm(NamedTuple):
    """A normal form is what a Markdown text says. It is fit for comparing, and not for reading."""

    words: str
    list_depths: list[int]
    definitions: set[str]


def normal_form(body: str) -> NormalForm:
    """Return the normal form of a text that has no front matter."""
    pieces = []
    definitions: set[str] = set()
    position = 0
    for start, end in markdown.code_blocks(body).ranges:
        start = max(position, line_start(body, start))
        pieces.append(_paragraphs(body[position:start], definitions))
        pieces.append(_code_block(body[start:end]))
        position = end
    pieces.append(_paragraphs(body[position:], definitions))
    return NormalForm("".join(pieces), markdown.list_depths(body), definitions)


def _code_block(block: str) -> str:
    """Normalise code. It keeps its indentation, but linters replace tabs and drop shell prompts."""
    language = ""
    lines = []
    for line in block.replace("\t", " ").split("\n"):
        line = line.rstrip()
        if fence := _FENCE.fullmatch(line):
            language += fence["language"]
        elif line:
            lines.append(line)
    code = _SHELL_PROMPT.sub("", dedent("\n".join(lines)))
    return f"`{language}\n{code}\n`"


def _paragraphs(text: str, definitions: set[str]) -> str:
    """Normalise a text that has no code block, and move its link definitions to `definitions`."""
    pieces: list[str] = []
    previous = ""
    for line in text.split("\n"):
        if _DEFINITION.fullmatch(line):
            definitions.add(_inline(line).lower())
        elif _UNDERLINE.fullmatch(line) and _can_be_underlined(previous):
            level = 1 if "=" in line else 2
            pieces[-1] = _heading(level, previous)
        else:
            pieces.append(_line(line))
        previous = line.strip()
    return _inline(" ".join(pieces))


def _can_be_underlined(line: str) -> bool:
    if not line:
        return False
    return not (_QUOTE_OR_LIST_MARKER.match(line) or _HEADING.match(line) or _RULE.fullmatch(line))


def _line(line: str) -> str:
    """Normalise one line. It gets a line break before it if it starts a new block."""
    if _has_no_words(line):
        return "\n"
    list_markers = ""
    position = 0
    while marker := _QUOTE_OR_LIST_MARKER.match(line, position):
        if marker["bullet"]:
            list_markers += "\n- "
        elif marker["number"]:
            list_markers += "\n1. "
        position = marker.end()
    if heading := _HEADING.fullmatch(line, position):
        return list_markers + _heading(len(heading["marks"]), heading["title"])
    return list_markers + line[position:].strip(_EMPTY_CELLS)


def _has_no_words(line: str) -> bool:
    if "|" in line and _TABLE_DIVIDER.fullmatch(line):
        return True
    return bool(not line.strip() or _RULE.fullmatch(line) or _UNDERLINE.fullmatch(line))


def _heading(level: int, title: str) -> str:
    title = title.rstrip("#\\ \t")
    title = title.rstrip(".,;:!。，；：！")  # linters drop the punctuation that ends a heading
    marks = "#" * level
    return f"\n{marks} {title}\n"


def _inline(text: str) -> str:
    """Normalise running text. Inside a code span, only white space may change."""
    pieces = []
    position = 0
    for span in _CODE_SPAN.finditer(text):
        pieces.append(_outside_code(text[position : span.start()]))
        pieces.append(f"`{_single_spaced(span['code'])}`")
        position = span.end()
    pieces.append(_outside_code(text[position:]))
    return "".join(pieces)


def _outside_code(text: str) -> str:
    text = _ANGLE_BRACKETS.sub(r"\1\2", text)
    text = unquote(unescape(text))
    text = _REFERENCE_LABEL.sub(lambda label: label[0].lower(), text)
    text = text.replace("_", "*").replace("\\", "")
    return _SPACE_NOT_BETWEEN_WORDS.sub("", _single_spaced(text))


def _single_spaced(text: str) -> str:
    return " ".join(text.split())
