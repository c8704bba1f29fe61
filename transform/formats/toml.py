"""TOML: read by the standard library, and edited by splices."""

import json
import re
import tomllib
from collections.abc import Iterator
from datetime import date, time
from functools import reduce
from operator import getitem

from transform.core.diagnostics import user_error
from transform.core.nodes import Node, Value, check_depth
from transform.formats import brackets
from transform.formats.comments import Comments
from transform.formats.edits import Edit, Entry, Path, edits
from transform.formats.text import Splice, line_end, line_start, spliced
from transform.formats.toml_statements import STRING, Statement, statements


def parse(text: str) -> Value:
    try:
        value = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        found = re.search(r"line (\d+)", place)
        line = int(found[1]) if found else text.rstrip().count("\n") + 1
        raise user_error(f"is not valid TOML: {cause}", "repair the file", line=line) from None
    except ValueError:  # Python converts no more than a few thousand digits
        raise user_error("holds a number that is too long", "quote it") from None
    except RecursionError:
        raise user_error("is nested too deeply", "flatten it") from None
    level, depth = [value], 0
    while level := [inner for outer in level for inner in _members(outer)]:
        depth += 1
        check_depth(depth, 0)
    return value


def rewrite(text: str, wanted: Value) -> str:
    lacks_final_newline = bool(text) and not text.endswith("\n")
    if lacks_final_newline:
        text += "\n"
    # Additions come in a second pass, because where they go depends on what is left.
    for splices_for in (_Document.changes, _Document.additions):
        document = _Document(text, wanted)
        found = (splices_for(document, edit) for edit in edits(parse(text), wanted))
        text = document.spliced([splice for splices in found for splice in splices])
    return text.removesuffix("\n") if lacks_final_newline else text


def comments(text: str) -> Comments:
    found = re.finditer(rf"{STRING}|(#.*)", text)
    return [(token.start(), token[1]) for token in found if token[1]]


def inline(value: Value) -> str:
    """A value on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(map(_entry, value.items())) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float):
        return repr(value)
    if value is None:
        raise user_error("cannot take the value null", "TOML has no null; leave it out")
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


class _Document:
    def __init__(self, text: str, wanted: Value) -> None:
        self._text, self._wanted = text, wanted
        self._pairs: dict[Path, Node] = {}
        self._below: dict[Path, list[Statement]] = {(): []}
        self._section_ends: dict[Path, int] = {}
        self._new_sections: list[Splice] = []
        for statement in statements(text):
            self._section_ends[statement.table] = statement.end
            if statement.value:
                self._pairs[statement.keys] = statement.value
            for depth in range(len(statement.keys) + 1):
                self._below.setdefault(statement.keys[:depth], []).append(statement)

    def spliced(self, splices: list[Splice]) -> str:
        """New sections come after new pairs, which would otherwise land in them."""
        text = spliced(self._text, splices + self._new_sections)
        return text if self._text.startswith("\n") else text.removeprefix("\n")

    def changes(self, edit: Edit) -> list[Splice]:
        if holder := self._inline_holder(edit.path):
            return self._inline_changes(edit, *holder)
        arriving = [*edit.replaced.values(), *(value for _, value in edit.added)]
        is_array = isinstance(self._wanted_at(edit.path), list)
        if is_array and not all(isinstance(value, dict) for value in arriving):
            return self._without(edit.path)  # [[tables]] cannot spell it, so it is written anew
        splices = [splice for key in edit.removed for splice in self._without((*edit.path, key))]
        for key, value in edit.replaced.items():
            if node := self._pairs.get((*edit.path, key)):
                splices.append((node.start, node.end, inline(value)))
            else:
                splices += self._without((*edit.path, key))
        return splices

    def additions(self, edit: Edit) -> list[Splice]:
        if holder := self._inline_holder(edit.path):
            return brackets.append(self._text, holder[1], edit.added, _INLINE)
        splices = []
        for key, value in edit.added:
            if key is None:
                self._add_sections(edit.path, _sections(edit.path, [value]))
            elif _is_a_section(value):
                self._add_sections(edit.path, _sections((*edit.path, key), value))
            else:
                splices.append(self._new_pair(edit.path, key, value))
        return splices

    def _inline_holder(self, path: Path) -> tuple[Path, Node] | None:
        """The innermost value on the way to `path` that is written after an equals sign."""
        for depth in range(len(path), 0, -1):
            if node := self._pairs.get(path[:depth]):
                while depth < len(path) and path[depth] in node.children:
                    node = node.children[path[depth]]
                    depth += 1
                return path[:depth], node
        return None

    def _inline_changes(self, edit: Edit, path: Path, node: Node) -> list[Splice]:
        touched = [*edit.replaced, *edit.removed]
        if path != edit.path or not all(key in node.children for key in touched):
            # Dotted keys spell it, so there is no one place for the entry.
            return [(node.start, node.end, inline(self._wanted_at(path)))]
        splices = brackets.remove(self._text, node, edit.removed) if edit.removed else []
        for key, value in edit.replaced.items():
            splices.append((node.children[key].start, node.children[key].end, inline(value)))
        return splices

    def _wanted_at(self, path: Path) -> Value:
        try:
            return reduce(getitem, path, self._wanted)
        except (LookupError, TypeError):
            return None  # an earlier item of a list goes too

    def _without(self, path: Path) -> list[Splice]:
        """A header goes with the blank line above it."""
        splices = []
        for statement in self._below[path]:
            has_gap = statement.value is None and self._text.endswith("\n\n", 0, statement.start)
            splices.append((statement.start - 1 if has_gap else statement.start, statement.end, ""))
        return splices

    def _add_sections(self, holder: Path, sections: Iterator[str]) -> None:
        if holder:
            offset = self._section_ends[self._below[holder][-1].table]
        else:
            offset = line_end(self._text, len(self._text.rstrip())) if self._text.strip() else 0
        self._new_sections += ((offset, offset, f"\n{section}") for section in sections)

    def _new_pair(self, holder: Path, key: str, value: Value) -> Splice:
        """A table with no header of its own gets a dotted key, which leaves nothing behind."""
        table = holder
        while table and table not in self._section_ends:
            table = table[:-1]
        siblings = [it for it in self._below[holder] if it.table == table]
        if siblings:
            offset = siblings[-1].end
        else:
            offset = self._section_ends.get(table) or self._above_the_first_header()
        return offset, offset, f"{_dotted((*holder[len(table) :], key))} = {inline(value)}\n"

    def _above_the_first_header(self) -> int:
        """The comments right above a header belong to it, apart from a `#:schema` line."""
        text = self._text
        if not self._below[()]:
            return line_end(text, len(text.rstrip())) if text.strip() else 0
        offset = self._below[()][0].start
        while offset and re.match(r"[ \t]*#(?!:)", text[line_start(text, offset - 1) : offset]):
            offset = line_start(text, offset - 1)
        return offset


def _is_a_section(value: Value) -> bool:
    if isinstance(value, list):
        return bool(value) and all(isinstance(item, dict) for item in value)
    return isinstance(value, dict)


def _sections(path: Path, value: Value) -> Iterator[str]:
    """A table or an array of tables, and those inside it."""
    is_array = isinstance(value, list)
    header = f"[[{_dotted(path)}]]\n" if is_array else f"[{_dotted(path)}]\n"
    for table in value if is_array else [value]:
        pairs = [f"{_entry(entry)}\n" for entry in table.items() if not _is_a_section(entry[1])]
        if pairs or is_array or not table:
            yield header + "".join(pairs)
        for key, inner in table.items():
            if _is_a_section(inner):
                yield from _sections((*path, key), inner)


def _entry(entry: Entry, indent: str | None = None) -> str:
    key, value = entry
    return inline(value) if key is None else f"{_dotted((key,))} = {inline(value)}"


_INLINE = brackets.BracketStyle("", _entry)


def _dotted(path: Path) -> str:
    keys = (key for key in path if isinstance(key, str))
    return ".".join(key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else inline(key) for key in keys)


def _members(value: Value) -> list[Value]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []
