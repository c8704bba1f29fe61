"""This module reads and edits JSON, with or without comments and trailing commas."""

import json
import re

from transform.core.diagnostics import TransformError, user_error
from transform.core.lazy_regex import lazy_regex
from transform.core.nodes import Node, Value, check_depth
from transform.formats import brackets
from transform.formats.comments import Comments
from transform.formats.edits import Edit, Entry, KeyPath, edits, value_at
from transform.formats.text import Splice, spliced, with_final_newline

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_COMMENT = r"//.*|/\*(?s:.*?)\*/"
_TOKEN = lazy_regex(rf"(?:\s++|{_COMMENT})*+(?P<token>{_STRING}|[-+.\w]+|\S|\Z)")


def parse(text: str) -> Value:
    return locate(text).value


def locate(text: str) -> Node:
    return _Parser(text).document()


def rewrite(text: str, wanted: Value) -> str:
    root = locate(text)
    if root.value is None:
        comment_lines = with_final_newline(text) if text.strip() else ""
        text = comment_lines + "{}\n"
        root = locate(text)
    style = brackets.json_style(_indent_step(text, root))

    # Additions come in a second pass, because their commas depend on what is left.
    if changes := _changes(text, root, wanted, style):
        text = spliced(text, changes)
        root = locate(text)
    additions = []
    for edit in edits(root.value, wanted):
        additions += _additions(text, root.at(edit.keys), value_at(wanted, edit.keys), edit, style)
    return spliced(text, additions)


def _additions(
    text: str, parent: Node, wanted: Value, edit: Edit, style: brackets.BracketStyle
) -> list[Splice]:
    """Return the splices that add entries. A key goes where `wanted` has it."""
    if not isinstance(wanted, dict):
        return brackets.append(text, parent, edit.added, style)
    splices = []
    waiting: list[Entry] = []
    for key, value in wanted.items():
        if key not in parent.children:
            waiting.append((key, value))
        elif waiting:
            splices.append(brackets.insert(text, parent, key, waiting, style))
            waiting = []
    return splices + brackets.append(text, parent, waiting, style)


def extent(text: str, keys: KeyPath) -> tuple[int, int]:
    """Return where a value starts and ends."""
    node = locate(text).at(keys)
    return node.start, node.end


def comments(text: str) -> Comments:
    # Strings are matched too, so that nothing inside one is taken for a comment.
    tokens = re.finditer(rf"{_STRING}|(?P<comment>{_COMMENT})", text)
    return [(token.start(), token["comment"]) for token in tokens if token["comment"]]


def _changes(text: str, root: Node, wanted: Value, style: brackets.BracketStyle) -> list[Splice]:
    """Return the splices that replace and remove entries."""
    splices = []
    for edit in edits(root.value, wanted):
        parent = root.at(edit.keys)
        for key, value in edit.replaced.items():
            splices.append(brackets.replace(text, parent, parent.children[key], value, style))
        splices += brackets.remove(text, parent, edit.removed)
    return splices


def _indent_step(text: str, root: Node) -> str:
    """Return one level of the file's indentation, or "" if it is written on one line."""
    if found := re.search(r'^([ \t]+)"', text, re.MULTILINE):
        return found[1]
    is_one_line = "\n" not in text[root.start : root.end]
    return "" if root.children and is_one_line else "  "


class _Parser:
    """The parser descends recursively, and looks one token ahead. The last token is empty."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._matches = _TOKEN.finditer(text)
        self._token = ""
        self._start = 0
        self._end = 0
        self._line = 1
        self._advance()

    def document(self) -> Node:
        if not self._token:
            return Node.empty()
        root = self._value(depth=0)
        if self._token:
            raise self._unexpected("the end of the file")
        return root

    def _advance(self) -> None:
        found = next(self._matches)
        start, self._end = found.span("token")
        self._line += self._text.count("\n", self._start, start)
        self._start = start
        self._token = found["token"]

    def _value(self, depth: int) -> Node:
        check_depth(depth, self._line)
        node = Node(None, self._start, self._end, line=self._line, head=self._start)
        if self._token in ("{", "["):
            self._read_collection(node, depth)
        else:
            node.value = self._scalar()
        self._advance()
        return node

    def _scalar(self) -> Value:
        try:
            value = json.loads(self._token)
            if "\\u" in self._token:
                value.encode()  # this fails on half a surrogate pair, which is no text
        except ValueError:
            raise self._unexpected("a value") from None
        return value

    def _read_collection(self, node: Node, depth: int) -> None:
        is_object = self._token == "{"
        closing = "}" if is_object else "]"
        node.value = {} if is_object else []
        node.bracketed = True
        self._advance()
        while self._token != closing:
            head = self._start
            key = self._key() if is_object else None
            child = self._value(depth + 1)
            child.head = head
            node.add_child(key, child)
            if self._token == ",":
                self._advance()
            elif self._token != closing:
                raise self._unexpected(f'"," or "{closing}"')
        node.end = self._end

    def _key(self) -> str:
        if not self._token.startswith('"'):
            raise self._unexpected("a key in double quotes")
        key: str = self._scalar()
        self._advance()
        if self._token != ":":
            raise self._unexpected('":"')
        self._advance()
        return key

    def _unexpected(self, expected: str) -> TransformError:
        where = "here" if self._token else "where the file ends"
        cause = f"is not valid JSON: {expected} should stand {where}"
        return user_error(cause, "repair the file and run again", line=self._line)
