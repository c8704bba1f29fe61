"""Where each header and each `key = value` of a valid TOML text stands. No parser tells that."""

import re
import tomllib
from typing import NamedTuple

from transform.core.nodes import Node
from transform.formats.edits import Path
from transform.formats.text import line_end, line_start

STRING = r'"""(?:[^\\]|\\[\s\S])*?"{3,5}|"(?:[^"\\\n]|\\.)*"|' r"'''[\s\S]*?'{3,5}|'[^'\n]*'"
_GAP = re.compile(r"(?:\s|#.*)*+")
_GAP_OR_COMMA = re.compile(r"(?:[\s,]|#.*)*+")
_KEY = re.compile(r"""(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[\w. \t-])++""")
_EQUALS = re.compile(r"=[ \t]*")
_SCALAR = re.compile(rf"{STRING}|[^\s,\]}}#]+(?: \d[^\s,\]}}#]*)?")


class Statement(NamedTuple):
    keys: Path
    """From the top of the document, with the index of each array of tables on the way."""
    table: Path
    """The keys of the header that it stands under. For a header, its own."""
    start: int
    end: int
    """The range of its whole lines."""
    value: Node | None
    """None for a header. The nodes have positions, and no values."""


def statements(text: str) -> list[Statement]:
    found = []
    table: Path = ()
    lengths: dict[Path, int] = {}
    position = _past(_GAP, text, 0)
    while position < len(text):
        start = line_start(text, position)
        if text[position] == "[":
            is_array = text.startswith("[[", position)
            keys, position = _key(text, position + (2 if is_array else 1))
            table = _table(keys, lengths, is_array=is_array)
            found.append(Statement(table, table, start, line_end(text, position), None))
        else:
            keys, value = _pair(text, position)
            found.append(Statement((*table, *keys), table, start, line_end(text, value.end), value))
        position = _past(_GAP, text, found[-1].end)
    return found


def _table(keys: tuple[str, ...], lengths: dict[Path, int], *, is_array: bool) -> Path:
    """`lengths` counts the tables of each array so far."""
    path: Path = ()
    for depth, key in enumerate(keys, 1):
        path = (*path, key)
        if is_array and depth == len(keys):
            lengths[path] = lengths.get(path, 0) + 1
        if path in lengths:
            path = (*path, lengths[path] - 1)
    return path


def _key(text: str, position: int) -> tuple[tuple[str, ...], int]:
    end = _past(_KEY, text, position)
    written = text[position:end]
    if '"' not in written and "'" not in written:
        return tuple(part.strip() for part in written.split(".")), end
    keys = []
    value = tomllib.loads(f"{written} = 0")
    while isinstance(value, dict):
        ((key, value),) = value.items()
        keys.append(key)
    return tuple(keys), end


def _pair(text: str, position: int) -> tuple[tuple[str, ...], Node]:
    keys, end = _key(text, position)
    value = _value(text, _past(_EQUALS, text, end))
    value.head = position
    return keys, value


def _value(text: str, start: int) -> Node:
    if text[start] not in "[{":
        return Node(None, start, _past(_SCALAR, text, start), head=start)
    node = Node(None, start, start, head=start, bracketed=True)
    position = _past(_GAP, text, start + 1)
    while text[position] not in "]}":
        if text[start] == "[":
            child = node.children[len(node.children)] = _value(text, position)
        else:
            keys, child = _pair(text, position)
            node.children["\n".join(keys)] = child  # a dotted key matches no single one
        position = _past(_GAP_OR_COMMA, text, child.end)
    node.end = position + 1
    return node


def _past(skipped: re.Pattern[str], text: str, position: int) -> int:
    found = skipped.match(text, position)
    return found.end() if found else position
