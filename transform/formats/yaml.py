"""This module writes YAML values, and edits a document without touching the rest of it."""

import json
import math
import re
from datetime import date
from functools import lru_cache

from transform.core.dates import iso_text
from transform.core.lazy_regex import lazy_regex
from transform.core.nodes import Node, Value
from transform.core.yaml_nodes import parse_yaml
from transform.formats import brackets
from transform.formats.comments import Comments
from transform.formats.edits import Edit, Entry, KeyPath, edits
from transform.formats.text import Splice, line_end, line_start, spliced, with_final_newline

# YAML 1.1 or 1.2 would read such a text as something else, or not at all.
_ODD_START = lazy_regex(
    r"""\A(?:[\s\-?:,\[\]{}#&*!|>'"%@`+\d=<~]|\.(?:[\d._]|inf\Z|nan\Z|\Z)"""
    r"""|(?:y|n|yes|no|on|off|true|false|null|)\Z)""",
    re.IGNORECASE,
)
_UNPRINTABLE = lazy_regex(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_KEEPING_BLOCK_SCALAR = lazy_regex(r"[|>]\d?\+")
_UP_TO_A_DASH = lazy_regex(r"(?:[^#-]|#.*)*+-")
_FLOW_STYLE = brackets.json_style()


def parse(text: str) -> Value:
    return parse_yaml(text).value


def locate(text: str) -> Node:
    return parse_yaml(text)


def scalar_text(value: Value) -> str:
    """Write a value on one line. Letters of every script stay as they are."""
    if isinstance(value, str) and value.isprintable() and not _needs_quotes(value):
        return value
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float) and not math.isfinite(value):
        return repr(value).replace("inf", ".inf").replace("nan", ".nan")
    if isinstance(value, float):
        return re.sub(r"^(-?\d+)e", r"\1.0e", repr(value))  # YAML 1.1 needs the dot
    quoted = json.dumps(value, ensure_ascii=False, default=iso_text)
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


@lru_cache(maxsize=64)  # keys repeat, and the copies of a document follow each other
def _needs_quotes(text: str) -> bool:
    # One pattern for all this would be tried at every position, which takes far longer.
    return bool(_ODD_START.match(text)) or ": " in text or " #" in text or text.endswith((":", " "))


def entry_text(key: str | None, value: Value, indent: str = "") -> str:
    """Write one entry of a mapping, or with no key an item of a list, in block style."""
    label = f"{indent}-" if key is None else f"{indent}{scalar_text(key)}:"
    if not isinstance(value, dict | list) or not value:
        return f"{label} {scalar_text(value)}\n"
    nested = _entries_text(_entries(value), indent + "  ")
    if key is None:
        return f"{label} {nested.lstrip(' ')}"
    return f"{label}\n{nested}"


def rewrite(text: str, wanted: Value) -> str:
    edited = _edited(text, wanted)
    lacked_final_newline = bool(text.strip()) and not text.endswith("\n")
    if lacked_final_newline and edited.endswith("\n"):
        unended = edited.removesuffix("\n")
        if parse(unended) == parse(edited):  # the newline may belong to a block scalar
            return unended
    return edited


def extent(text: str, keys: KeyPath) -> tuple[int, int]:
    """Return where an entry starts and ends, from its key to the end of its value."""
    parent = parse_yaml(text).at(keys[:-1])
    return _entry_extent(text, parent, keys[-1])


def comments(text: str) -> Comments:
    if "#" not in text:
        return []
    # Strings are overwritten, so that nothing inside one is taken for a comment.
    overwritten = []
    pending = [parse_yaml(text)]
    while pending:
        node = pending.pop()
        pending += node.children.values()
        if isinstance(node.value, str):
            start = node.start
            if text.startswith(("|", ">"), start):  # the first line of a block may hold a comment
                start = min(line_end(text, start), node.end)
            overwritten.append((start, node.end, re.sub(".", "x", text[start : node.end])))
    found = re.finditer(r"(?<!\S)#.*", spliced(text, overwritten))
    return [(comment.start(), comment[0]) for comment in found]


def _entries(collection: Value) -> list[Entry]:
    if isinstance(collection, dict):
        return list(collection.items())
    return [(None, item) for item in collection]


def _entries_text(entries: list[Entry], indent: str) -> str:
    return "".join(entry_text(key, value, indent) for key, value in entries)


def _edited(text: str, wanted: Value) -> str:
    # Additions come in a second pass, because where they go depends on what is left.
    for splices_for in (_changes, _additions):
        root = parse_yaml(text)
        if root.value is None:
            return _filled_document(text, wanted)
        splices = []
        for edit in edits(root.value, wanted):
            splices += splices_for(text, root, edit)
        text = spliced(text, splices)
    return text


def _filled_document(text: str, wanted: Value) -> str:
    """Write the wanted value into a document that holds comments at most."""
    if not wanted:
        return text
    comment_lines = with_final_newline(text) if text.strip() else ""
    return comment_lines + _entries_text(_entries(wanted), indent="")


def _changes(text: str, root: Node, edit: Edit) -> list[Splice]:
    """Return the splices that replace and remove entries."""
    parent = root.at(edit.keys)
    if not parent.children:
        return []
    loses_every_entry = len(edit.removed) == len(parent.children)
    if loses_every_entry and edit.keys and not parent.bracketed:
        return [_replace_collection(text, root, edit)]  # left empty, it would read as null

    splices = [_replace(text, parent, key, value) for key, value in edit.replaced.items()]
    if parent.bracketed:
        splices += brackets.remove(text, parent, edit.removed)
    else:
        splices += [_remove(text, parent, key, edit.removed) for key in edit.removed]
    return splices


def _additions(text: str, root: Node, edit: Edit) -> list[Splice]:
    """Return the splices that add entries."""
    parent = root.at(edit.keys)
    is_alias = text.startswith("*", parent.start)
    if not edit.added or is_alias:
        return []
    grandparent = root.at(edit.keys[:-1])
    if not parent.children and edit.keys and not grandparent.bracketed:
        return [_replace_collection(text, root, edit)]  # `{}` and `[]` grow into block style
    if parent.bracketed:
        return brackets.append(text, parent, edit.added, _FLOW_STYLE)
    return [_append(text, parent, edit.added)]


def _replace_collection(text: str, root: Node, edit: Edit) -> Splice:
    """Replace the whole collection of an edit with the entries that the edit adds."""
    collection: Value
    if isinstance(root.at(edit.keys).value, list):
        collection = [value for _, value in edit.added]
    else:
        collection = dict(edit.added)
    return _replace(text, root.at(edit.keys[:-1]), edit.keys[-1], collection)


def _replace(text: str, parent: Node, key: str | int, value: Value) -> Splice:
    if parent.bracketed:
        return brackets.replace(text, parent, parent.children[key], value, _FLOW_STYLE)
    start, end = _entry_extent(text, parent, key)
    indent = _indent_to(text, start)
    written = entry_text(key if isinstance(key, str) else None, value, indent)
    return start, end, written.removeprefix(indent).removesuffix("\n")


def _remove(text: str, parent: Node, key: str | int, removed: list[str | int]) -> Splice:
    entry_start, entry_end = _entry_extent(text, parent, key)
    start = line_start(text, entry_start)
    follows_a_dash = bool(text[start:entry_start].strip())
    if follows_a_dash:
        # The first entry that stays moves up to the dash of the list item.
        staying = [other for other in parent.children if other not in removed]
        next_start, _ = _entry_extent(text, parent, staying[0])
        return entry_start, next_start, ""
    end = line_end(text, entry_end)
    if text[end - 1] != "\n" and start > 0:
        start -= 1  # the file had no final newline, and gets none
    return start, end, ""


def _append(text: str, parent: Node, entries: list[Entry]) -> Splice:
    last_key = next(reversed(parent.children))
    last_start, last_end = _entry_extent(text, parent, last_key)
    added = _entries_text(entries, _indent_to(text, last_start))
    offset = parent.end if _keeps_blank_lines(text, parent) else line_end(text, last_end)
    if text[offset - 1] != "\n":
        added = "\n" + added.removesuffix("\n")
    return offset, offset, added


def _keeps_blank_lines(text: str, node: Node) -> bool:
    """Tell whether a value ends in a scalar such as `|+`, which owns the blank lines below."""
    while node.children:
        node = node.last_child
    return _KEEPING_BLOCK_SCALAR.match(text, node.start) is not None


def _indent_to(text: str, offset: int) -> str:
    """Return the spaces that reach to the column of an offset."""
    column = offset - line_start(text, offset)
    return " " * column


def _entry_extent(text: str, parent: Node, key: str | int) -> tuple[int, int]:
    """Return the offsets from an entry's key or dash to the end of its value."""
    node = parent.children[key]
    start = node.head
    if isinstance(key, int):
        previous_end = parent.children[key - 1].end if key > 0 else parent.start
        if dash := _UP_TO_A_DASH.match(text, previous_end):
            start = dash.end() - 1
    return start, start + len(text[start : node.end].rstrip())
