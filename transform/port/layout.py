"""Line breaking. Code is plain text in which control characters mark what may be broken.

A group runs from an opening mark to `_END`. If it does not fit on its line, it is broken at all
of its own breaks. Strings and comments never hold marks: `quoting` sees to that.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

WIDTH = 100
_INDENT = "  "

_LIST = "\x01"
"""This opens a group that is broken onto lines of its own, with a comma at the end."""
_CHAIN = "\x02"
"""This opens a group that starts on the current line, even if it is broken."""
_BLOCK = "\x03"
"""This opens a group that is broken onto lines of its own."""
_END = "\x04"
SPACE = "\x05"
"""This break is a space if its group fits on the line."""
SOFT_BREAK = "\x06"
"""This break is nothing if its group fits on the line."""
NEWLINE = "\x07"
"""This break is always taken, and so are those of the groups around it."""
INTERFACE_MARK = "\x10"
"""Two of these enclose the number of an interface that has no name yet."""

_OPENINGS = (_LIST, _CHAIN, _BLOCK)
_ARRAY_OR_OBJECT = ("[" + _LIST, "{" + _LIST)
_BREAKS = (SPACE, SOFT_BREAK, NEWLINE)
_COMMA = f",{SPACE}"
_MARK = re.compile(f"([{_LIST}-{NEWLINE}])")
_FLAT = {
    "{" + _LIST: "{ ",
    _END + "}": " }",
    SPACE: " ",
    **dict.fromkeys((*_OPENINGS, _END, SOFT_BREAK), ""),
}


def bracketed(opening: str, items: Iterable[str], closing: str) -> str:
    """Return a list that stands on one line if it fits, and otherwise has an item to a line."""
    items = list(items)
    if not items or (opening == "(" and _breaks_in_last_argument(items)):
        return opening + ", ".join(items) + closing
    return f"{opening}{_LIST}{_COMMA.join(items)}{_END}{closing}"


def _breaks_in_last_argument(arguments: list[str]) -> bool:
    """Return whether a call reads best with only the array or object at its end broken."""
    last = arguments[-1]
    if not last.startswith(_ARRAY_OR_OBJECT) or not last[:-1].endswith(_END):
        return False
    before = "".join(arguments[:-1])
    return len(before) < WIDTH // 2 and not _MARK.search(before)


def without_brackets(text: str) -> str:
    """Return the items of what `bracketed` made, to be put into another list."""
    return text[2:-2]  # each end has a bracket and a mark


def parenthesized(text: str) -> str:
    """Put text in parentheses, which get lines of their own if it is broken."""
    is_one_chain = text.startswith(_CHAIN) and len(_parse(text).parts) == 1
    if is_one_chain:
        return f"({_BLOCK}{text.removeprefix(_CHAIN)})"
    return f"({text})"


def chained(text: str) -> str:
    """Make text a group, which is broken at all of its own breaks or at none."""
    return _CHAIN + text + _END


def flat(text: str) -> str:
    """Return text as it reads on one line."""
    if text.isprintable():  # so it has no marks
        return text
    for marked, plain in _FLAT.items():  # several times as fast as `str.translate`
        text = text.replace(marked, plain)
    return text


def without_marks(text: str) -> str:
    return _MARK.sub("", text).replace(INTERFACE_MARK, "")


def join_lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))


def join_paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def braced(header: str, body: str) -> str:
    opening = f"{header} {{".lstrip()
    if not body:
        return opening + "}"
    indented = _INDENT + body.replace("\n", "\n" + _INDENT)
    return f"{opening}\n{indented}\n}}"


def lay_out(code: str) -> str:
    """Break the lines that are too long, and remove all marks."""
    lines = []
    for line in code.split("\n"):
        text = flat(line)
        if NEWLINE in text or len(text) > WIDTH:
            broken = [""]
            _write_broken(_parse(line), broken, following=0)
            text = flat("\n".join(broken))
        lines.append(text.rstrip(" ") + "\n")
    return "".join(lines)


def _fits(text: str, used: int) -> bool:
    return NEWLINE not in text and used + len(flat(text)) <= WIDTH


@dataclass(slots=True)
class _Group:
    mark: str
    start: int
    parts: list["str | _Group"] = field(default_factory=list)
    text: str = ""


def _parse(line: str) -> _Group:
    """Return a line as a tree of groups. The root has no mark."""
    stack = [_Group(mark="", start=0)]
    offset = 0
    for piece in _MARK.split(line):
        if piece in _OPENINGS:
            stack.append(_Group(piece, start=offset))
        elif piece == _END:
            group = stack.pop()
            group.text = line[group.start : offset + 1]
            stack[-1].parts.append(group)
        elif piece:
            stack[-1].parts.append(piece)
        offset += len(piece)
    return stack[0]


def _write_broken(group: _Group, lines: list[str], following: int) -> None:
    """Add a group to the lines. `following` is the width of what must stay on its last line."""
    outer_indent = " " * (len(lines[-1]) - len(lines[-1].lstrip(" ")))
    indent = outer_indent + _INDENT if group.mark else outer_indent
    has_own_lines = group.mark in (_LIST, _BLOCK)
    if has_own_lines:
        lines.append(indent)
    for index, part in enumerate(group.parts):
        if isinstance(part, _Group):
            after = _width_until_break(group, index + 1, following)
            if _fits(part.text, used=len(flat(lines[-1])) + after):
                lines[-1] += part.text
            else:
                _write_broken(part, lines, after)
        elif part in _BREAKS:
            lines.append(indent)
        else:
            lines[-1] += part
    if group.mark == _LIST:
        lines[-1] += ","
    if has_own_lines:
        lines.append(outer_indent)


def _width_until_break(group: _Group, start: int, following: int) -> int:
    """Return the width of what has to stay on the line, from a part of a group onwards."""
    width = 0
    for index in range(start, len(group.parts)):  # a slice would copy the rest of a long list
        part = group.parts[index]
        if isinstance(part, _Group) or part in _BREAKS:
            return width
        width += len(part)
    if group.mark == _LIST:
        return width + len(",")
    return width + following
