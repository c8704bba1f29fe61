"""This module edits collections that have brackets and commas: JSON, and inline YAML and TOML."""

import json
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from transform.core.lazy_regex import lazy_regex
from transform.core.nodes import Node, Value
from transform.formats.edits import Entry
from transform.formats.text import Splice, line_end, line_start, spliced

_SPACE_AND_COMMENTS = r"(?:\s|//.*|#.*|/\*(?s:.*?)\*/)*+"
_NEXT_COMMA = lazy_regex(_SPACE_AND_COMMENTS + ",")
_COMMENTS_TO_LINE_END = lazy_regex(r"[ \t]*(?:/\*.*?\*/[ \t]*)*(?://.*|#.*)?(?=\n)")
_DEFAULT_INDENT_STEP = "  "
_LINE_WIDTH = 80


class BracketStyle(NamedTuple):
    """A style is the way that one syntax writes new entries."""

    indent_step: str
    """This is one level of indentation, or "" to stay on one line."""
    write_entry: Callable[[Entry, str | None], str]
    """It takes an entry and the indentation of further lines, or None to keep to one line."""


def json_style(indent_step: str = "") -> BracketStyle:
    return BracketStyle(indent_step, partial(_json_entry, indent_step))


def replace(text: str, parent: Node, node: Node, value: Value, style: BracketStyle) -> Splice:
    """Return the splice that gives an entry a new value."""
    is_multiline = "\n" in text[parent.start : parent.end]
    indent = _indent_at(text, node.head) if is_multiline else None
    return node.start, node.end, style.write_entry((None, value), indent)


def remove(text: str, parent: Node, keys: list[str | int]) -> list[Splice]:
    """Return the splices that take entries out, with their commas and lines. Comments stay."""
    if not keys:
        return []
    splices = []
    for key in keys:
        splices += _remove_entry(text, parent.children[key])

    removed = set(keys)
    staying = [key for key in parent.children if key not in removed]
    if not staying:
        return _without_leftover_space(text, parent, splices)

    # A collection that had no trailing comma must not get one.
    is_last_removed = next(reversed(parent.children)) in removed
    if is_last_removed and _comma_after(text, parent.last_child) is None:
        comma = _comma_after(text, parent.children[staying[-1]]) or 0
        splices.append((comma, comma + 1, ""))
    return splices


def append(text: str, parent: Node, entries: list[Entry], style: BracketStyle) -> list[Splice]:
    """Return the splices that add entries at the end, laid out like the last one."""
    if not entries:
        return []
    if not parent.children:
        return [_fill_empty(text, parent, entries, style)]

    last = parent.last_child
    comma = _comma_after(text, last)
    offset = last.end if comma is None else comma + 1
    rest_of_line = _COMMENTS_TO_LINE_END.match(text, offset)
    starts_its_line = not text[line_start(text, last.head) : last.head].strip()
    if rest_of_line and starts_its_line:
        offset = rest_of_line.end()
        added = _one_per_line(entries, _indent_at(text, last.head), style)
    else:
        added = " " + _on_one_line(entries, style)

    if comma is None:
        return [(last.end, last.end, ","), (offset, offset, added)]
    return [(offset, offset, added + ",")]


def insert(
    text: str, parent: Node, before: str | int, entries: list[Entry], style: BracketStyle
) -> Splice:
    """Return the splice that adds entries ahead of one, and of the comments above that."""
    keys = list(parent.children)
    index = keys.index(before)
    comma = _comma_after(text, parent.children[keys[index - 1]]) if index else None
    offset = (parent.start if comma is None else comma) + 1
    head = parent.children[before].head
    if rest_of_line := _COMMENTS_TO_LINE_END.match(text, offset):
        lines = _one_per_line(entries, _indent_at(text, head), style)
        return rest_of_line.end(), rest_of_line.end(), f"{lines},"
    return head, head, f"{_on_one_line(entries, style)}, "


def _fill_empty(text: str, parent: Node, entries: list[Entry], style: BracketStyle) -> Splice:
    inner_start = parent.start + 1
    inner_end = parent.end - 1
    inner = text[inner_start:inner_end]
    after_comments = inner_start + len(inner.rstrip())
    if not style.indent_step and "\n" not in inner:
        return after_comments, after_comments, _on_one_line(entries, style)
    outer_indent = _indent_at(text, parent.start)
    indent = outer_indent + (style.indent_step or _DEFAULT_INDENT_STEP)
    return after_comments, inner_end, f"{_one_per_line(entries, indent, style)}\n{outer_indent}"


def _on_one_line(entries: list[Entry], style: BracketStyle) -> str:
    return ", ".join(style.write_entry(entry, None) for entry in entries)


def _one_per_line(entries: list[Entry], indent: str, style: BracketStyle) -> str:
    return ",".join(f"\n{indent}{style.write_entry(entry, indent)}" for entry in entries)


def _remove_entry(text: str, node: Node) -> list[Splice]:
    start = node.head
    end = node.end
    splices = []
    comma = _comma_after(text, node)
    if comma is not None:
        is_behind_a_comment = bool(text[end:comma].strip())
        if is_behind_a_comment:
            splices.append((comma, comma + 1, ""))
        else:
            end = comma + 1

    start_of_line = line_start(text, start)
    end_of_line = line_end(text, end)
    before = text[start_of_line:start].rstrip()
    after = text[end:end_of_line]
    if not before and not after.strip():
        start = start_of_line
        end = end_of_line
    elif before and not before.endswith(("[", "{")):
        start = start_of_line + len(before)  # the space before it goes too
    elif comma is not None:
        end = end_of_line - len(after.lstrip(" "))  # the space after it goes too
    return [(start, end, ""), *splices]


def _without_leftover_space(text: str, parent: Node, removals: list[Splice]) -> list[Splice]:
    """Close up the brackets if the removals leave nothing but white space between them."""
    inner_start = parent.start + 1
    inner_end = parent.end - 1
    surroundings = [(0, inner_start, ""), (inner_end, len(text), "")]
    leftover = spliced(text, removals + surroundings)
    if leftover.strip():
        return removals
    return [(inner_start, inner_end, "")]


def _comma_after(text: str, node: Node) -> int | None:
    found = _NEXT_COMMA.match(text, node.end)
    return found.end() - 1 if found else None


def _indent_at(text: str, offset: int) -> str:
    line = text[line_start(text, offset) : offset]
    return line.removesuffix(line.lstrip())


def _json_entry(indent_step: str, entry: Entry, indent: str | None) -> str:
    """Write an entry as Prettier would: a list of plain values stays on one line if it fits."""
    key, value = entry
    label = "" if key is None else f"{json.dumps(key, ensure_ascii=False)}: "
    one_line = label + json.dumps(value, ensure_ascii=False)
    if indent is None or not indent_step or not value or not isinstance(value, dict | list):
        return one_line
    is_plain = isinstance(value, list) and not any(isinstance(each, dict | list) for each in value)
    if is_plain and len(f"{indent}{one_line},") <= _LINE_WIDTH:
        return one_line

    inner = indent + indent_step
    if isinstance(value, dict):
        opening, closing = "{", "}"
        entries: list[Entry] = [(str(name), each) for name, each in value.items()]
    else:
        opening, closing = "[", "]"
        entries = [(None, each) for each in value]
    lines = ",".join(f"\n{inner}{_json_entry(indent_step, each, inner)}" for each in entries)
    return f"{label}{opening}{lines}\n{indent}{closing}"
