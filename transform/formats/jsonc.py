"""JSON, with or without comments and trailing commas."""

import json
import re

from transform.core.diagnostics import TransformError, user_error
from transform.core.nodes import Node, Value, check_depth
from transform.formats import brackets
from transform.formats.comments import Comments
from transform.formats.edits import Path, edits
from transform.formats.text import spliced

_TOKEN = re.compile(
    r"(?:\s++|//.*|/\*(?s:.*?)\*/)*+"
    r'("(?:[^"\\\n]++|\\.)*+"|[-+.\w]+|\S|\Z)'
)


def parse(text: str) -> Value:
    return locate(text).value


def locate(text: str) -> Node:
    return _Parser(text).document()


def rewrite(text: str, wanted: Value) -> str:
    root = locate(text)
    if root.value is None:
        text = text.removesuffix("\n") + "\n{}\n" if text.strip() else "{}\n"
        root = locate(text)
    style = brackets.json_style(_indent_step(text, root))
    splices = []
    for edit in edits(root.value, wanted):
        parent = root.at(edit.path)
        for key, value in edit.replaced.items():
            splices += brackets.replace(text, parent, parent.children[key], value, style)
        if edit.removed:
            splices += brackets.remove(text, parent, edit.removed)
    if splices:  # commas for additions depend on what is left
        text = spliced(text, splices)
        root = locate(text)
    additions = (
        brackets.append(text, root.at(edit.path), edit.added, style)
        for edit in edits(root.value, wanted)
    )
    return spliced(text, [splice for addition in additions for splice in addition])


def extent(text: str, keys: Path) -> tuple[int, int]:
    """Where a value stands."""
    node = locate(text).at(keys)
    return node.start, node.end


def comments(text: str) -> Comments:
    found = re.finditer(r'"(?:[^"\\\n]++|\\.)*+"|(//.*|/\*(?s:.*?)\*/)', text)
    return [(token.start(), token[1]) for token in found if token[1]]


def _indent_step(text: str, root: Node) -> str:
    """The file's indentation, or "" if it is written on one line."""
    if found := re.search(r'^([ \t]+)"', text, re.MULTILINE):
        return found[1]
    return "" if root.children and "\n" not in text[root.start : root.end] else "  "


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = _TOKEN.finditer(text)
        self._token, self._start, self._end, self._line = "", 0, 0, 1
        self._advance()

    def document(self) -> Node:
        root = self._value(0) if self._token else Node(None, 0, 0, 1)
        if self._token:
            raise self._unexpected("the end of the file")
        return root

    def _advance(self) -> None:
        found = next(self._tokens)
        self._line += self._text.count("\n", self._start, found.start(1))
        self._token, (self._start, self._end) = found[1], found.span(1)

    def _value(self, depth: int) -> Node:
        check_depth(depth, self._line)
        node = Node(None, self._start, self._end, self._line, self._start)
        if self._token in ("{", "["):
            self._fill(node, depth)
        else:
            try:
                node.value = json.loads(self._token)
                if "\\u" in self._token:
                    node.value.encode()  # half a surrogate pair is no text
            except ValueError:
                raise self._unexpected("a value") from None
        self._advance()
        return node

    def _fill(self, node: Node, depth: int) -> None:
        is_object = self._token == "{"
        closing = "}" if is_object else "]"
        node.value, node.bracketed = {} if is_object else [], True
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
        key: str = self._value(0).value
        if self._token != ":":
            raise self._unexpected('":"')
        self._advance()
        return key

    def _unexpected(self, expected: str) -> TransformError:
        where = "here" if self._token else "where the file ends"
        cause = f"is not valid JSON: {expected} should stand {where}"
        return user_error(cause, "repair the file and run again", line=self._line)
