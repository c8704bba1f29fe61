"""This module reads TOML with the standard library, and edits it by splices."""

import re
import tomllib
from collections.abc import Iterator

from transform.core.diagnostics import TransformError, user_error
from transform.core.nodes import Node, Value, check_depth
from transform.formats import brackets
from transform.formats.comments import Comments
from transform.formats.edits import Edit, Entry, KeyPath, edits, value_at
from transform.formats.text import Splice, line_end, line_start, spliced, with_final_newline
from transform.formats.toml_statements import STRING, Statement, statements
from transform.formats.toml_values import inline, needs_a_header, pair, sections

_TOP: KeyPath = ()
_COMMENT_LINE = re.compile(r"[ \t]*#(?!:)")


def parse(text: str) -> Value:
    try:
        value = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(text, error) from None
    except ValueError:  # Python converts no more than a few thousand digits
        raise user_error("holds a number that is too long", "quote it") from None
    except RecursionError:
        raise user_error("is nested too deeply", "flatten it") from None
    _check_nesting(value, depth=0)
    return value


def rewrite(text: str, wanted: Value) -> str:
    ended = with_final_newline(text)
    # Additions come in a second pass, because where they go depends on what is left.
    changed = _TomlEditor(ended, wanted).with_changes()
    edited = _TomlEditor(changed, wanted).with_additions()
    return edited if ended == text else edited.removesuffix("\n")


def comments(text: str) -> Comments:
    # Strings are matched too, so that nothing inside one is taken for a comment.
    tokens = re.finditer(rf"{STRING}|(?P<comment>#.*)", text)
    return [(token.start(), token["comment"]) for token in tokens if token["comment"]]


def _syntax_error(text: str, error: tomllib.TOMLDecodeError) -> TransformError:
    # The error carries its line nowhere but in its message.
    cause, _, position = str(error).partition(" (at ")
    if found := re.search(r"line (\d+)", position):
        line = int(found[1])
    else:
        line = text.rstrip().count("\n") + 1
    return user_error(f"is not valid TOML: {cause}", "repair the file", line=line)


def _check_nesting(value: Value, depth: int) -> None:
    check_depth(depth, line=0)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            _check_nesting(inner, depth + 1)


def _inline_entry(entry: Entry, indent: str | None) -> str:
    key, value = entry
    return inline(value) if key is None else pair((key,), value)


_INLINE_STYLE = brackets.BracketStyle(indent_step="", write_entry=_inline_entry)


class _TomlEditor:
    """An editor makes one pass over a text that ends in a newline, towards a wanted value."""

    def __init__(self, text: str, wanted: Value) -> None:
        self._text = text
        self._wanted = wanted
        self._edits = list(edits(parse(text), wanted))
        self._pair_values: dict[KeyPath, Node] = {}
        self._statements_below: dict[KeyPath, list[Statement]] = {_TOP: []}
        self._section_ends: dict[KeyPath, int] = {}
        for statement in statements(text):
            self._section_ends[statement.table] = statement.end
            if statement.value:
                self._pair_values[statement.keys] = statement.value
            for depth in range(len(statement.keys) + 1):
                self._statements_below.setdefault(statement.keys[:depth], []).append(statement)

    def with_changes(self) -> str:
        """Return the text with entries replaced or removed.

        What cannot be replaced where it stands is removed, and the next pass adds it again.
        """
        splices = []
        removed_arrays: list[KeyPath] = []
        for edit in reversed(self._edits):  # outermost first
            if any(edit.keys[: len(keys)] == keys for keys in removed_arrays):
                continue
            if holder := self._inline_holder(edit.keys):
                holder_keys, node = holder
                splices += self._inline_changes(edit, holder_keys, node)
            elif self._outgrows_array_of_tables(edit):
                splices += self._removal(edit.keys)
                removed_arrays.append(edit.keys)
            else:
                splices += self._table_changes(edit)
        return self._spliced(splices)

    def with_additions(self) -> str:
        """Return the text with the missing entries added."""
        new_pairs = []
        new_sections = []
        for edit in self._edits:
            if holder := self._inline_holder(edit.keys):
                _, node = holder
                new_pairs += brackets.append(self._text, node, edit.added, _INLINE_STYLE)
                continue
            for key, value in edit.added:
                if key is None:
                    new_sections += self._new_sections(edit.keys, sections(edit.keys, [value]))
                elif needs_a_header(value):
                    keys = (*edit.keys, key)
                    new_sections += self._new_sections(edit.keys, sections(keys, value))
                else:
                    new_pairs.append(self._new_pair(edit.keys, key, value))
        # At one offset the pairs come first, or they would land in the new sections.
        return self._spliced(new_pairs + new_sections)

    def _spliced(self, splices: list[Splice]) -> str:
        """Apply splices, without leaving a new blank line at the top."""
        text = spliced(self._text, splices)
        return text if self._text.startswith("\n") else text.removeprefix("\n")

    def _inline_holder(self, keys: KeyPath) -> tuple[KeyPath, Node] | None:
        """Return the innermost value on the way to `keys` that stands after an equals sign."""
        for depth in range(len(keys), 0, -1):
            node = self._pair_values.get(keys[:depth])
            if node is None:
                continue
            reached = keys[:depth]
            for key in keys[depth:]:
                if key not in node.children:
                    break
                node = node.children[key]
                reached = (*reached, key)
            return reached, node
        return None

    def _inline_changes(self, edit: Edit, holder_keys: KeyPath, holder: Node) -> list[Splice]:
        touched = [*edit.replaced, *edit.removed]
        if holder_keys != edit.keys or not all(key in holder.children for key in touched):
            # Dotted keys spread the entry out, so the whole value is written anew.
            return [(holder.start, holder.end, inline(self._wanted_at(holder_keys)))]
        splices = brackets.remove(self._text, holder, edit.removed)
        for key, value in edit.replaced.items():
            node = holder.children[key]
            splices.append((node.start, node.end, inline(value)))
        return splices

    def _outgrows_array_of_tables(self, edit: Edit) -> bool:
        """Tell whether an edit gives a list an item that [[tables]] cannot hold."""
        new_values = list(edit.replaced.values()) + [value for _, value in edit.added]
        is_array = isinstance(self._wanted_at(edit.keys), list)
        return is_array and not all(isinstance(value, dict) for value in new_values)

    def _table_changes(self, edit: Edit) -> list[Splice]:
        splices = []
        for key in edit.removed:
            splices += self._removal((*edit.keys, key))
        for key, value in edit.replaced.items():
            if node := self._pair_values.get((*edit.keys, key)):
                splices.append((node.start, node.end, inline(value)))
            else:
                splices += self._removal((*edit.keys, key))
        return splices

    def _wanted_at(self, keys: KeyPath) -> Value:
        try:
            return value_at(self._wanted, keys)
        except (LookupError, TypeError):
            return None  # an earlier item of a list goes too, so the indexes have shifted

    def _removal(self, keys: KeyPath) -> list[Splice]:
        """Return the splices that remove every statement at or below `keys`."""
        splices = []
        for statement in self._statements_below[keys]:
            start = statement.start
            is_header = statement.value is None
            if is_header and self._text.endswith("\n\n", 0, start):
                start -= 1  # the blank line above it goes too
            splices.append((start, statement.end, ""))
        return splices

    def _new_sections(self, parent: KeyPath, texts: Iterator[str]) -> list[Splice]:
        """Insert sections after the last one that belongs to their parent."""
        if parent == _TOP:
            offset = self._end_of_content()
        else:
            last_statement = self._statements_below[parent][-1]
            offset = self._section_ends[last_statement.table]
        return [(offset, offset, f"\n{text}") for text in texts]

    def _new_pair(self, parent: KeyPath, key: str, value: Value) -> Splice:
        """Insert a pair after its siblings.

        If its table has no header, it gets a dotted key, whose removal leaves nothing behind.
        """
        table = parent
        while table and table not in self._section_ends:
            table = table[:-1]
        siblings = [other for other in self._statements_below[parent] if other.table == table]
        if siblings:
            offset = siblings[-1].end
        elif table in self._section_ends:
            offset = self._section_ends[table]
        else:
            offset = self._above_the_first_header()
        keys = (*parent[len(table) :], key)
        return offset, offset, pair(keys, value) + "\n"

    def _above_the_first_header(self) -> int:
        """Return the offset above the first header and its comments, but below `#:schema`."""
        all_statements = self._statements_below[_TOP]
        if not all_statements:
            return self._end_of_content()
        offset = all_statements[0].start
        while offset > 0:
            line_above = line_start(self._text, offset - 1)
            if not _COMMENT_LINE.match(self._text, line_above):
                break
            offset = line_above
        return offset

    def _end_of_content(self) -> int:
        """Return the offset after the last line that is not blank."""
        content = self._text.rstrip()
        return line_end(self._text, len(content)) if content else 0
