"""Splices for collections written with brackets and commas: JSON, and inline YAML and TOML."""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from transform.core.nodes import Node, Value
from transform.formats.edits import Entry
from transform.formats.text import Splice, line_end, line_start

_GAP = r"(?:\s|//.*|#.*|/\*(?s:.*?)\*/)*+"
_COMMA = re.compile(_GAP + ",")
_REST_OF_LINE = re.compile(r"[ \t]*(?:/\*.*?\*/[ \t]*)*(?://.*|#.*)?(?=\n)")


class BracketStyle(NamedTuple):
    step: str
    """One level of indentation, or "" to stay on one line."""
    entry: Callable[[Entry, str | None], str]
    """Writes an entry whose further lines continue at an indentation, or with None on one line."""


def json_style(step: str = "") -> BracketStyle:
    return BracketStyle(step, partial(_json_entry, step))


def replace(text: str, parent: Node, node: Node, value: Value, style: BracketStyle) -> list[Splice]:
    spread = "\n" in text[parent.start : parent.end]
    indent = _indent(text, node.head) if spread else None
    return [(node.start, node.end, style.entry((None, value), indent))]


def remove(text: str, parent: Node, keys: list[str | int]) -> list[Splice]:
    """Take entries out, with their commas and lines. Comments around them stay."""
    splices = [splice for key in keys for splice in _cut(text, parent.children[key])]
    gone = set(keys)
    staying = [child for key, child in parent.children.items() if key not in gone]
    last = next(reversed(parent.children.values()))
    if not staying:
        bounds = [parent.start + 1, *(o for s in sorted(splices) for o in s[:2]), parent.end - 1]
        if not any(text[a:b].strip() for a, b in zip(bounds[::2], bounds[1::2], strict=True)):
            return [(parent.start + 1, parent.end - 1, "")]
    elif staying[-1] is not last and _comma(text, last) is None:
        comma = _comma(text, staying[-1]) or 0
        splices.append((comma, comma + 1, ""))
    return splices


def append(text: str, parent: Node, entries: list[Entry], style: BracketStyle) -> list[Splice]:
    if not entries:
        return []
    if not parent.children:
        return _fill(text, parent, entries, style)
    last = next(reversed(parent.children.values()))
    comma = _comma(text, last)
    end = last.end if comma is None else comma + 1
    rest = _REST_OF_LINE.match(text, end)
    alone = rest is not None and not text[line_start(text, last.head) : last.head].strip()
    indent = _indent(text, last.head) if alone else None
    lead = " " if indent is None else "\n" + indent
    added = ",".join(lead + style.entry(entry, indent) for entry in entries)
    if alone and rest:
        end = rest.end()
    if comma is None:
        return [(last.end, last.end, ","), (end, end, added)]
    return [(end, end, added + ",")]


def _fill(text: str, parent: Node, entries: list[Entry], style: BracketStyle) -> list[Splice]:
    inner = text[parent.start + 1 : parent.end - 1]
    start = parent.start + 1 + len(inner.rstrip())
    if not style.step and "\n" not in inner:
        return [(start, start, ", ".join(style.entry(entry, None) for entry in entries))]
    outer = _indent(text, parent.start)
    indent = outer + (style.step or "  ")
    lines = ",".join(f"\n{indent}{style.entry(entry, indent)}" for entry in entries)
    return [(start, parent.end - 1, f"{lines}\n{outer}")]


def _cut(text: str, node: Node) -> list[Splice]:
    start, end, comma = node.head, node.end, _comma(text, node)
    splices = []
    if comma is not None and text[end:comma].strip():
        splices.append((comma, comma + 1, ""))
    elif comma is not None:
        end = comma + 1
    first, after = line_start(text, start), line_end(text, end)
    before = text[first:start]
    if not before.strip() and not text[end:after].strip():
        start, end = first, after
    elif before.strip() and before.rstrip()[-1] not in "[{":
        start = first + len(before.rstrip())
    elif comma is not None:
        end = after - len(text[end:after].lstrip(" "))
    return [(start, end, ""), *splices]


def _comma(text: str, node: Node) -> int | None:
    found = _COMMA.match(text, node.end)
    return found.end() - 1 if found else None


def _indent(text: str, offset: int) -> str:
    line = text[line_start(text, offset) : offset]
    return line[: len(line) - len(line.lstrip())]


def _json_entry(step: str, entry: Entry, indent: str | None) -> str:
    key, value = entry
    label = "" if key is None else json.dumps(key, ensure_ascii=False) + ": "
    if indent is None or not step:
        return label + json.dumps(value, ensure_ascii=False)
    return label + json.dumps(value, ensure_ascii=False, indent=step).replace("\n", "\n" + indent)
