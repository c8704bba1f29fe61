"""This module finds where the headings, code and links of a Markdown text stand."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from html import unescape
from operator import itemgetter
from string import punctuation
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from transform.core.lazy_regex import lazy_regex
from transform.core.paths import basename, join, suffix
from transform.formats.html_addresses import html_addresses
from transform.formats.link_destinations import Destination, destinations
from transform.formats.text import Splice, line_start, spliced, with_final_newline

_SUFFIXES = frozenset({".md", ".mdc", ".mdx", ".markdown", ".rule", ".prompt", ".txt"})
_DEEPEST_HEADING = 6
_FENCE_RUN = lazy_regex(r"```+|~~~+")
_FENCE_AT_THE_MARGIN = lazy_regex(r"^(?:~|`+[^`\n]*$)", re.MULTILINE)
_HTML_OPENING = lazy_regex(r"\n {0,3}<(?!!--.*-->)")

# An address that starts like this has a scheme, a root or a variable, or is only an anchor.
_NOT_RELATIVE = lazy_regex(r"[/~${#?]|[\w+.-]+:")
_MAYBE_RELATIVE_LINK = lazy_regex(rf"\][(:][ \t]*+<?+(?!{_NOT_RELATIVE.pattern})")
# Starting at the equals sign lets the search skip all other text.
_MAYBE_RELATIVE_ATTRIBUTE = lazy_regex(
    r"=(?i:(?<=href=)|(?<=src=)|(?<=href\s=)|(?<=src\s=)|(?<=\s\s=))"
    rf"""\s*+["']?+(?!{_NOT_RELATIVE.pattern})"""
)
_MAYBE_ROOTED = lazy_regex(r"""(?:\][(:]|=)\s*+[<"']?+/(?!/)""")
_PLACEHOLDER = lazy_regex(
    r"""
      \[ [^\]]*+ \]? \Z                 # [Description], but not [id]/page.tsx
    | (?: url | uri | link | \.\.\. | … ) \Z
    | (?: \./ )? path/to/
    | .*? (?: [{<] | /\.\.\. (?: / | \Z ) )  # docs/{name}.md, docs/<name>.md, docs/...
    """,
    re.VERBOSE | re.IGNORECASE,
)
_UNSAFE_BY_FORM = {"bare": r"[ ()%#?]", "angled": r"[<>%#?]", "attribute": r"""[ "'<>=`&?%#]"""}
_UP_TO_THE_ANCHOR = lazy_regex(r"(?:&#\w+;|(?!\\?[#?]).)++")
_ESCAPE = lazy_regex(rf"\\(?P<sign>[{re.escape(punctuation)}])|&#?\w+;")
_IMPORT = lazy_regex(r"@(?<![^\s(]@)(?P<path>[\w./-]*\w\.\w+)")


def is_markdown(path: str) -> bool:
    """Tell whether a file is Markdown. That includes instruction files such as `.xyzrules`."""
    if extension := suffix(path):
        return extension in _SUFFIXES
    return basename(path).lower().endswith(("rules", "hints", "guidelines"))


class Spans:
    """Spans are ordered, disjoint ranges of a text, which can be asked for an offset with `in`."""

    def __init__(self, ranges: list[tuple[int, int]]) -> None:
        self.ranges = ranges

    def __contains__(self, offset: int) -> bool:
        started = bisect_right(self.ranges, offset, key=itemgetter(0))
        if started == 0:
            return False
        _, end = self.ranges[started - 1]
        return offset < end


class _Element(NamedTuple):
    """An element is a block, an inline container or a code span, under the parser's name for it."""

    name: str
    details: Any
    depth: int
    start: int
    end: int


def _elements(text: str, *names: str) -> Iterator[_Element]:
    """Yield the elements that have one of the names, in order."""
    import pyromark

    # The parser counts bytes, so each character becomes one. "?" will not do, as "<?" opens HTML.
    ascii_text = text.encode("ascii", "replace").replace(b"?", b"%").decode()
    depth = 0
    events: Any = pyromark.events_with_range(ascii_text)
    for event, span in events:
        if "Start" in event:
            tag = event["Start"]
            name, details = (tag, None) if isinstance(tag, str) else tag.popitem()
            if name in names:
                yield _Element(name, details, depth, span["start"], span["end"])
            depth += 1
        elif "End" in event:
            depth -= 1
        elif "Code" in event and "Code" in names:
            yield _Element("Code", None, depth, span["start"], span["end"])


def code(text: str) -> Spans:
    """Return the code blocks and the code spans."""
    return Spans([(element.start, element.end) for element in _elements(text, "Code", "CodeBlock")])


def code_blocks(text: str) -> Spans:
    """Return the code blocks, both fenced and indented."""
    return Spans([(block.start, block.end) for block in _elements(text, "CodeBlock")])


def without_block_comments(text: str) -> str:
    """Take out the HTML comments that are blocks, and leave those inside a paragraph or code."""
    if "<!--" not in text:
        return text
    blocks = [(block.start, block.end) for block in _elements(text, "HtmlBlock")]
    comments = []
    for start, end in blocks:
        if text.startswith("<!--", start) and (closing := text.find("-->", start, end)) != -1:
            comments.append((start, closing + len("-->"), ""))
    return spliced(text, comments)


def list_depths(text: str) -> list[int]:
    """Return how deep each list item stands."""
    return [item.depth for item in _elements(text, "Item")]


def fences(text: str) -> Spans:
    """Return the fenced code blocks."""
    # Fences at the margin simply pair up, which is far quicker than parsing.
    ranges = []
    position = 0
    while run := _FENCE_RUN.search(text, position):
        start = run.start()
        may_be_in_html = _HTML_OPENING.search(f"\n{text[position:start]}") is not None
        if may_be_in_html or not _FENCE_AT_THE_MARGIN.match(text, start):
            return _parsed_fences(text)
        closing = _closing_fence(run[0]).search(text, start)
        position = closing.end() if closing else len(text)
        ranges.append((start, position))
    return Spans(ranges)


def _parsed_fences(text: str) -> Spans:
    blocks = _elements(text, "CodeBlock")
    return Spans([(block.start, block.end) for block in blocks if block.details != "Indented"])


@cache
def _closing_fence(opening: str) -> re.Pattern[str]:
    return re.compile(rf"\n {{0,3}}{opening}+[ \t]*(?=\n|\Z)")


def open_fence(text: str) -> int | None:
    """Return where a fence starts that would swallow whatever is appended, if there is one."""
    ranges = fences(text + "\n\nprobe\n").ranges
    if not ranges:
        return None
    start, end = ranges[-1]
    return start if end > len(text) + len("\n\n") else None


def close_fence(text: str) -> str:
    """Append a closing fence if the text leaves one open."""
    start = open_fence(text)
    if start is None:
        return text
    if opening := _FENCE_RUN.search(text, start):
        return f"{with_final_newline(text)}{opening[0]}\n"
    return text


class Section(NamedTuple):
    """A section is a heading and all below it, up to the next heading of its level or higher."""

    title: str
    level: int
    start: int
    body: int
    """The text below the heading starts at this offset."""
    end: int


def sections(text: str) -> list[Section]:
    """Return the sections in order. A heading in a list or a quote starts none."""
    headings = [
        (int(heading.details["level"].removeprefix("H")), heading.start, heading.end)
        for heading in _elements(text, "Heading")
        if heading.depth == 0
    ]
    found = []
    end_by_level: dict[int, int] = {}
    for level, first_sign, body in reversed(headings):
        start = line_start(text, first_sign)
        title = _title(text[start:body])
        end = end_by_level.get(level, len(text))
        found.append(Section(title, level, start=start, body=body, end=end))
        for ended_level in range(level, _DEEPEST_HEADING + 1):
            end_by_level[ended_level] = start
    found.reverse()
    return found


def _title(heading: str) -> str:
    lines = heading.strip().split("\n")
    is_underlined = len(lines) > 1
    if is_underlined:
        return " ".join(line.strip() for line in lines[:-1])
    title = lines[0].lstrip("#")
    # Closing signs count only after a space, so that "C#" stays whole.
    without_closing = title.rstrip("#")
    if without_closing[-1:].isspace():
        title = without_closing
    return title.strip()


def titled(found: list[Section], title: str) -> list[Section]:
    """Return the sections with this heading. Case is ignored, and `*` stands for any text."""
    wanted = title.lstrip("# ").lower()
    wanted = re.sub(r"[?\[]", r"[\g<0>]", wanted)  # fnmatch has these wildcards too
    return [section for section in found if fnmatchcase(section.title.lower(), wanted)]


def shift_headings(text: str, by: int) -> str:
    """Make each heading deeper by some levels, or higher if the number is negative."""
    splices: list[Splice] = []
    for section in sections(text):
        level = min(max(section.level + by, 1), _DEEPEST_HEADING)
        marks = "#" * level
        heading = text[section.start : section.body]
        is_underlined = "\n" in heading.strip()
        if is_underlined:
            splices.append((section.start, section.body, f"{marks} {section.title}\n"))
        else:
            start = section.start + heading.index("#")
            splices.append((start, start + section.level, marks))
    return spliced(text, splices)


class Link(NamedTuple):
    """A link is the path in a relative link or an `@path` import, without any anchor."""

    start: int
    end: int
    written: str
    form: str
    """The form is "bare", "angled" (between < and >), "attribute" (in HTML) or "imported"."""

    @property
    def path(self) -> str:
        """Return the path with its backslash escapes, entities and percent escapes resolved."""
        return unquote(_ESCAPE.sub(_unescaped, self.written))

    @property
    def is_import(self) -> bool:
        return self.form == "imported"

    def pointing_at(self, path: str, folder: str) -> str:
        """Spell this link so that it leads from `folder` to `path`. It stays if it does already."""
        if posixpath.normpath(join(folder, self.path)) == posixpath.normpath(path):
            return self.written
        written = posixpath.relpath(f"/{path}", f"/{folder}")
        if self.written.endswith("/"):
            written += "/"
        return self.spelled(written) or written

    def spelled(self, path: str) -> str | None:
        """Return a path with the escapes that this link needs, or None if it cannot hold it."""
        if self.is_import:
            return path if _IMPORT.fullmatch(f"@{path}") else None
        written = re.sub(_UNSAFE_BY_FORM[self.form], lambda sign: quote(sign[0]), path)
        return f"./{written}" if _NOT_RELATIVE.match(written) and written[0] != "/" else written


def links(text: str, *, rooted: bool = False) -> list[Link]:
    """Return the relative links and the imports that stand outside code, in order.

    With `rooted`, links that start with a slash count too.
    """
    # Most texts have none, and are never parsed.
    relative_links = []
    if _may_link(text) or (rooted and "/" in text and _MAYBE_ROOTED.search(text)):
        relative_links = _to_files(text, destinations(text), rooted=rooted)
    if "@" not in text:
        return relative_links
    in_a_link = Spans([(link.start, link.end) for link in relative_links])
    imports = [link for link in _imports(text) if link.start not in in_a_link]
    return sorted(relative_links + imports)


def html_links(text: str) -> list[Link]:
    """Return the `href` and `src` of an HTML page that lead to files."""
    spans = html_addresses(text.encode("ascii", "replace"), 0, len(text))
    return _to_files(text, [Destination(*span, "attribute") for span in spans], rooted=True)


def _may_link(text: str) -> bool:
    if ("](" in text or "]:" in text) and _MAYBE_RELATIVE_LINK.search(text):
        return True
    return "<" in text and "=" in text and _MAYBE_RELATIVE_ATTRIBUTE.search(text) is not None


def _to_files(text: str, addresses: list[Destination], *, rooted: bool) -> list[Link]:
    found = []
    for destination in addresses:
        path = _UP_TO_THE_ANCHOR.match(text, destination.start, destination.end)
        if path is None:
            continue
        relative = path[0].removeprefix("/") if rooted else path[0]
        if relative and not _NOT_RELATIVE.match(relative) and not _PLACEHOLDER.match(relative):
            found.append(Link(path.start(), path.end(), path[0], destination.form))
    return found


def _imports(text: str) -> list[Link]:
    """Search for `@path`, which is no Markdown and so is unknown to the parser."""
    found = [
        Link(match.start("path"), match.end("path"), match["path"], "imported")
        for match in _IMPORT.finditer(text)
        if not _NOT_RELATIVE.match(match["path"])
    ]
    if not found:
        return []
    in_code = code(text)
    return [link for link in found if link.start not in in_code]


def _unescaped(escape: re.Match[str]) -> str:
    return escape["sign"] or unescape(escape[0])


def backticks_around(text: str, *, at_least: int) -> str:
    """Return a run of backticks that is longer than any in the text."""
    longest = max(map(len, re.findall(r"`+", text)), default=0)
    return "`" * max(at_least, longest + 1)
