"""Write YAML values, and edit a document without touching the rest of it."""

import json
import re

from transform.core.nodes import Node, Value
from transform.core.yaml_nodes import parse_yaml
from transform.formats import brackets
from transform.formats.comments import Comments
from transform.formats.edits import Edit, Entry, Path, edits
from transform.formats.text import Splice, line_end, line_start, spliced

# Text that YAML 1.1 or 1.2 would read as something else, or not at all.
_NEEDS_QUOTES = re.compile(
    r"""\A(?:[\s\-?:,\[\]{}#&*!|>'"%@`+\d=<~]|\.(?:[\d._]|inf\Z|nan\Z|\Z)"""
    r"""|(?:y|n|yes|no|on|off|true|false|null|)\Z)|: | #|[: ]\Z""",
    re.IGNORECASE,
)
_UNPRINTABLE = re.compile(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def parse(text: str) -> Value:
    return parse_yaml(text).value


def locate(text: str) -> Node:
    return parse_yaml(text)


def scalar_text(value: Value) -> str:
    """One line, with every script written as itself."""
    if isinstance(value, str) and value.isprintable() and not _NEEDS_QUOTES.search(value):
        return value
    if isinstance(value, float):
        return re.sub(r"^(-?\d+)e", r"\1.0e", repr(value))  # YAML 1.1 needs the dot
    quoted = json.dumps(value, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


def entry_text(key: str | None, value: Value, indent: str = "") -> str:
    """One entry of a mapping, or with no key an item of a list, in block style."""
    label = f"{indent}-" if key is None else f"{indent}{scalar_text(key)}:"
    if not (value and isinstance(value, dict | list)):
        return f"{label} {scalar_text(value)}\n"
    inner = _entries_text(_entries(value), indent + "  ")
    return f"{label} {inner.lstrip(' ')}" if key is None else f"{label}\n{inner}"


def rewrite(text: str, wanted: Value) -> str:
    written = _rewritten(text, wanted)
    is_unended = bool(text.strip()) and not text.endswith("\n")
    if is_unended and written.endswith("\n") and parse(written[:-1]) == parse(written):
        return written[:-1]
    return written


def _rewritten(text: str, wanted: Value) -> str:
    # Additions come in a second pass, because where they go depends on what is left.
    for splices_for in (_changes, _additions):
        root = parse_yaml(text)
        if root.value is None:
            kept = text.removesuffix("\n") + "\n" if text.strip() else ""
            return kept + _entries_text(_entries(wanted), "") if wanted else text
        found = (splices_for(text, root, edit) for edit in edits(root.value, wanted))
        text = spliced(text, [splice for splices in found for splice in splices])
    return text


def extent(text: str, keys: Path) -> tuple[int, int]:
    """Where an entry stands, from its key to the end of its value."""
    return _extent(text, parse_yaml(text).at(keys[:-1]), keys[-1])


def comments(text: str) -> Comments:
    if "#" not in text:
        return []
    scalars, pending = [], [parse_yaml(text)]
    for node in pending:
        pending += node.children.values()
        if isinstance(node.value, str):
            scalars.append((node.start, node.end, re.sub(".", "x", text[node.start : node.end])))
    found = re.finditer(r"(?<!\S)#.*", spliced(text, scalars))
    return [(comment.start(), comment[0]) for comment in found]


def _entries(value: Value) -> list[Entry]:
    return list(value.items()) if isinstance(value, dict) else [(None, item) for item in value]


def _entries_text(entries: list[Entry], indent: str) -> str:
    return "".join(entry_text(key, value, indent) for key, value in entries)


def _changes(text: str, root: Node, edit: Edit) -> list[Splice]:
    parent = root.at(edit.path)
    if not parent.children:
        return []
    if not parent.bracketed and edit.path and len(edit.removed) == len(parent.children):
        refilled = (
            [v for _, v in edit.added] if isinstance(parent.value, list) else dict(edit.added)
        )
        return _replace(text, root.at(edit.path[:-1]), edit.path[-1], refilled)
    splices = [s for key, new in edit.replaced.items() for s in _replace(text, parent, key, new)]
    if parent.bracketed:
        return splices + (brackets.remove(text, parent, edit.removed) if edit.removed else [])
    return splices + [s for key in edit.removed for s in _remove(text, parent, key, edit.removed)]


def _additions(text: str, root: Node, edit: Edit) -> list[Splice]:
    parent = root.at(edit.path)
    if not edit.added or text.startswith("*", parent.start):
        return []
    holder = root.at(edit.path[:-1])
    if not parent.children and edit.path and not holder.bracketed:
        filled = [v for _, v in edit.added] if isinstance(parent.value, list) else dict(edit.added)
        return _replace(text, holder, edit.path[-1], filled)
    if parent.bracketed:
        return brackets.append(text, parent, edit.added, brackets.json_style())
    start, end = _extent(text, parent, next(reversed(parent.children)))
    added = _entries_text(edit.added, " " * (start - line_start(text, start)))
    end = parent.end if _keeps_blank_lines(text, parent) else line_end(text, end)
    return [(end, end, added if text[end - 1] == "\n" else "\n" + added.removesuffix("\n"))]


def _keeps_blank_lines(text: str, node: Node) -> bool:
    """Whether a value ends in a text such as `|+`, to which the blank lines below it belong."""
    while node.children:
        node = next(reversed(node.children.values()))
    return re.match(r"[|>]\d?\+", text[node.start : node.start + 3]) is not None


def _replace(text: str, parent: Node, key: str | int, value: Value) -> list[Splice]:
    node = parent.children[key]
    if parent.bracketed:
        return brackets.replace(text, parent, node, value, brackets.json_style())
    start, end = _extent(text, parent, key)
    indent = " " * (start - line_start(text, start))
    written = entry_text(key if isinstance(key, str) else None, value, indent)
    return [(start, end, written[len(indent) : -1])]


def _remove(text: str, parent: Node, key: str | int, removed: list[str | int]) -> list[Splice]:
    start, end = _extent(text, parent, key)
    first, end = line_start(text, start), line_end(text, end)
    if text[first:start].strip():  # the entry shares its line with the dash of a list item
        heir = next(k for k in parent.children if k not in removed)
        return [(start, _extent(text, parent, heir)[0], "")]
    unended = text[end - 1] != "\n" and first > 0
    return [(first - unended, end, "")]


def _extent(text: str, parent: Node, key: str | int) -> tuple[int, int]:
    """From an entry's key or dash to the end of its value."""
    node = parent.children[key]
    start = node.head
    if isinstance(key, int):
        floor = parent.children[key - 1].end if key else parent.start
        dash = re.compile(r"(?:[^#-]|#.*)*+-").match(text, floor)
        start = dash.end() - 1 if dash else start
    return start, start + len(text[start : node.end].rstrip())
