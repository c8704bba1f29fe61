"""This module finds where each header and pair of valid TOML stands, which tomllib does not say."""

import re
import tomllib
from typing import NamedTuple

from transform.core.nodes import Node
from transform.formats.edits import KeyPath
from transform.formats.text import line_end, line_start, skip

_BASIC_STRING = r'"(?:[^"\\\n]|\\.)*"'
_LITERAL_STRING = r"'[^'\n]*'"
_MULTILINE_BASIC_STRING = r'"""(?:[^\\]|\\[\s\S])*?"{3,5}'
_MULTILINE_LITERAL_STRING = r"'''[\s\S]*?'{3,5}"
STRING = f"{_MULTILINE_BASIC_STRING}|{_BASIC_STRING}|{_MULTILINE_LITERAL_STRING}|{_LITERAL_STRING}"

_GAP = re.compile(r"(?:\s|#.*)*+")
_GAP_OR_COMMA = re.compile(r"(?:[\s,]|#.*)*+")
_KEY = re.compile(rf"(?:{_BASIC_STRING}|{_LITERAL_STRING}|[\w. \t-])++")
_EQUALS = re.compile(r"=[ \t]*")
# A space may part a date from its time.
_SCALAR = re.compile(rf"{STRING}|[^\s,\]}}#]+(?: \d[^\s,\]}}#]*)?")


class Statement(NamedTuple):
    """A statement is a header or a `key = value` pair. Its offsets cover whole lines."""

    keys: KeyPath
    """They lead from the top of the document, with an index for each array of tables."""
    table: KeyPath
    """These are the keys of the header that it stands under. A header has its own here."""
    start: int
    end: int
    value: Node | None
    """A header has none. The nodes hold only positions."""


def statements(text: str) -> list[Statement]:
    """Return the statements of a text that is known to be valid, in order."""
    found = []
    table: KeyPath = ()
    array_lengths: dict[KeyPath, int] = {}
    position = skip(_GAP, text, 0)
    while position < len(text):
        start = line_start(text, position)
        if text[position] == "[":
            table = _read_header(text, position, array_lengths)
            end = line_end(text, position)
            found.append(Statement(keys=table, table=table, start=start, end=end, value=None))
        else:
            own_keys, value = _read_pair(text, position)
            keys = (*table, *own_keys)
            end = line_end(text, value.end)
            found.append(Statement(keys=keys, table=table, start=start, end=end, value=value))
        position = skip(_GAP, text, end)
    return found


def _read_header(text: str, start: int, array_lengths: dict[KeyPath, int]) -> KeyPath:
    """Return the keys of a header. `array_lengths` counts the tables of each array so far."""
    is_array = text.startswith("[[", start)
    opening = "[[" if is_array else "["
    names, _ = _read_key(text, start + len(opening))
    keys: KeyPath = ()
    for depth, name in enumerate(names, 1):
        keys = (*keys, name)
        if is_array and depth == len(names):
            array_lengths[keys] = array_lengths.get(keys, 0) + 1
        if keys in array_lengths:
            keys = (*keys, array_lengths[keys] - 1)
    return keys


def _read_key(text: str, start: int) -> tuple[list[str], int]:
    """Return the parts of a key, which may be dotted, and where it ends."""
    end = skip(_KEY, text, start)
    written = text[start:end]
    if '"' not in written and "'" not in written:
        return [name.strip() for name in written.split(".")], end

    # Quotes may hide dots and escapes, so the parser reads the key.
    names = []
    nested = tomllib.loads(f"{written} = 0")
    while isinstance(nested, dict):
        name, nested = nested.popitem()
        names.append(name)
    return names, end


def _read_pair(text: str, start: int) -> tuple[list[str], Node]:
    names, key_end = _read_key(text, start)
    value = _read_value(text, skip(_EQUALS, text, key_end))
    value.head = start
    return names, value


def _read_value(text: str, start: int) -> Node:
    opening = text[start]
    if opening not in "[{":
        return Node(None, start, skip(_SCALAR, text, start), head=start)
    children: dict[str | int, Node] = {}
    position = skip(_GAP, text, start + 1)
    while text[position] not in "]}":
        if opening == "[":
            child = _read_value(text, position)
            children[len(children)] = child
        else:
            names, child = _read_pair(text, position)
            children["\n".join(names)] = child  # so that no plain key finds a dotted one
        position = skip(_GAP_OR_COMMA, text, child.end)
    return Node(None, start, position + 1, head=start, bracketed=True, children=children)
