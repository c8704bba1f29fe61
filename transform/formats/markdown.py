"""Where the headings, code and links of a Markdown text stand."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from transform.core.paths import basename, join, suffix
from transform.formats.text import line_start, spliced

_SUFFIXES = frozenset({".md", ".mdc", ".mdx", ".markdown", ".rule", ".prompt", ".txt"})
_LINK = re.compile(
    r"(?:\]\([ \t]*|^ {0,3}\[(?!\^)[^\]\n]+\]:[ \t]*)"
    r"(?:<(?P<angled>[^<>\n]+)>|(?P<bare>(?:[^\s()<]|\([^\s()]*\))+))"
    r"(?=[ \t]*(?:\)|$)|[ \t]+[\"'(])"
    r"|(?<![^\s(])@(?P<imported>[\w./-]*\w\.\w+)",
    re.MULTILINE,
)
_FENCE_RUN = re.compile(r"```+|~~~+")
_FENCE_OPENING = re.compile(r"^(?:~|`+[^`\n]*$)", re.MULTILINE)
_HTML_OPENING = re.compile(r"\n {0,3}<(?!!--.*-->)")


def is_markdown(path: str) -> bool:
    """Also true of the instruction files with no extension, such as `.xyzrules`."""
    extension = suffix(path)
    if extension:
        return extension in _SUFFIXES
    return basename(path).lower().endswith(("rules", "hints", "guidelines"))


class Section(NamedTuple):
    """A heading and all below it, up to the next heading of its level or higher."""

    title: str
    level: int
    start: int
    body: int
    end: int


class Spans:
    """Ordered, disjoint ranges of a text."""

    def __init__(self, ranges: list[tuple[int, int]]) -> None:
        self.ranges = ranges

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self.ranges, offset, key=lambda span: span[0])
        return index > 0 and offset < self.ranges[index - 1][1]


def _elements(text: str) -> Iterator[tuple[str, Any, int, int, int]]:
    """Each element's name, details, depth, start and end."""
    import pyromark

    # One byte for each character, so that the parser's offsets are ours. "<?" would open HTML.
    narrow = text.encode("ascii", "replace").replace(b"?", b"%").decode()
    depth = 0
    events: Any = pyromark.events_with_range(narrow)
    for event, span in events:
        if "Start" in event:
            tag = event["Start"]
            name, details = (tag, None) if isinstance(tag, str) else next(iter(tag.items()))
            yield name, details, depth, span["start"], span["end"]
            depth += 1
        elif "End" in event:
            depth -= 1
        elif "Code" in event:
            yield "Code", None, depth, span["start"], span["end"]


def fences(text: str) -> Spans:
    """Fences at the margin simply pair up. In a list, a quote or HTML they need the parser."""
    found: list[tuple[int, int]] = []
    done = 0
    while run := _FENCE_RUN.search(text, done):
        start = run.start()
        if not _FENCE_OPENING.match(text, start) or _HTML_OPENING.search(f"\n{text[done:start]}"):
            blocks = (e for e in _elements(text) if e[0] == "CodeBlock" and e[1] != "Indented")
            return Spans([(start, end) for *_, start, end in blocks])
        closing = _fence_closing(run[0]).search(text, start)
        done = closing.end() if closing else len(text)
        found.append((start, done))
    return Spans(found)


@cache
def _fence_closing(run: str) -> re.Pattern[str]:
    return re.compile(rf"\n {{0,3}}{run}+[ \t]*(?=\n|\Z)")


def code(text: str) -> Spans:
    """Code blocks and code spans."""
    return Spans([(s, e) for name, *_, s, e in _elements(text) if name in ("Code", "CodeBlock")])


def code_blocks(text: str) -> Spans:
    """Fenced and indented ones."""
    return Spans([(start, end) for name, *_, start, end in _elements(text) if name == "CodeBlock"])


def list_depths(text: str) -> list[int]:
    """How deep each list item stands."""
    return [depth for name, _, depth, *_ in _elements(text) if name == "Item"]


def open_fence(text: str) -> int | None:
    """Where a fence starts that would swallow whatever is appended."""
    found = fences(text + "\n\nprobe\n").ranges
    return found[-1][0] if found and found[-1][1] > len(text) + 2 else None


def close_fence(text: str) -> str:
    start = open_fence(text)
    if start is None or not (opening := re.compile(r"`+|~+").search(text, start)):
        return text
    return text.removesuffix("\n") + f"\n{opening[0]}\n"


def sections(text: str) -> list[Section]:
    headings = [
        (int(details["level"][1]), line_start(text, start), end)
        for name, details, depth, start, end in _elements(text)
        if name == "Heading" and depth == 0
    ]
    found, next_at = [], [len(text)] * 7
    for level, start, end in reversed(headings):
        found.append(Section(_title(text[start:end]), level, start, end, next_at[level]))
        next_at[level:] = [start] * (7 - level)
    return found[::-1]


def _title(heading: str) -> str:
    lines = heading.strip().split("\n")
    if len(lines) > 1:
        return " ".join(line.strip() for line in lines[:-1])
    title = lines[0].lstrip("#")
    unclosed = title.rstrip("#")
    return (unclosed if unclosed[-1:].isspace() else title).strip()


def titled(found: list[Section], title: str) -> list[Section]:
    """The sections with this heading. Case is ignored, and `*` stands for any text."""
    wanted = re.sub(r"[?\[]", r"[\g<0>]", title.lstrip("# ").lower())
    return [section for section in found if fnmatchcase(section.title.lower(), wanted)]


def shift_headings(text: str, by: int) -> str:
    splices = []
    for section in sections(text):
        marks = "#" * min(6, max(1, section.level + by))
        heading = text[section.start : section.body]
        if "\n" in heading.strip():
            splices.append((section.start, section.body, f"{marks} {section.title}\n"))
        else:
            start = section.start + heading.index("#")
            splices.append((start, start + section.level, marks))
    return spliced(text, splices)


class Link(NamedTuple):
    """The path of a relative link or of an `@path` import, without any anchor."""

    start: int
    end: int
    written: str
    form: str

    @property
    def path(self) -> str:
        return unquote(self.written)

    @property
    def is_import(self) -> bool:
        return self.form == "imported"

    def pointing_at(self, path: str, folder: str) -> str:
        """How to write it in a file in `folder`. The spelling stays if it still leads there."""
        if posixpath.normpath(join(folder, self.path)) == posixpath.normpath(path):
            return self.written
        new = posixpath.relpath(f"/{path}", f"/{folder}") + "/" * self.written.endswith("/")
        return (
            re.sub(r"[ ()%#]", lambda unsafe: quote(unsafe[0]), new) if self.form == "bare" else new
        )


def links(text: str) -> list[Link]:
    """Those outside code."""
    if "](" not in text and "]:" not in text and "@" not in text:
        return []
    found = []
    for link in _LINK.finditer(text):
        form = link.lastgroup or ""
        written = re.split(r"[#?]", link[form])[0]
        if written and not re.match(r"[/~${]|[\w+.-]+:", written):
            found.append(Link(link.start(form), link.start(form) + len(written), written, form))
    in_code = code(text) if found else ()
    return [link for link in found if link.start not in in_code]
