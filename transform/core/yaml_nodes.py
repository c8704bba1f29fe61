"""YAML as located nodes. Scalars keep their spelling: `no`, `12:30` and `1.10`."""

import re
from collections.abc import Iterator
from typing import Any

from transform.core import limits
from transform.core.conflicts import git_conflicts
from transform.core.diagnostics import conflict_error, user_error
from transform.core.nodes import Node, Value, check_depth

_WORDS: dict[str, Value] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,18})(\.[0-9]+(?:e[-+][0-9]{1,2})?)?")
_ODD_NUMBER = r"[-+]?(?:0[xo]\w+|\d[\d_]*(?:\.\d*)?(?:[eE][-+]\d+)?)"


class _Decimal(float):
    """A number in JSON and TOML. In text it is as written, since it may be a version."""

    def __init__(self, spelling: str) -> None:
        self._spelling = spelling

    def __repr__(self) -> str:
        return self._spelling


class Doubtful(str):
    """Text to us that another reader may take for something else, such as `0644` or `!env A`."""


def plain_value(text: str) -> Value:
    """An unquoted scalar."""
    if text in _WORDS:
        return _WORDS[text]
    if found := _NUMBER.fullmatch(text):
        return _Decimal(text) if found[1] else int(text)
    return Doubtful(text) if text[0] in "+-0123456789" and re.fullmatch(_ODD_NUMBER, text) else text


def parse_yaml(text: str) -> Node:
    import yaml

    try:
        return _Composer(yaml.parse(text, Loader=yaml.CBaseLoader)).document()
    except yaml.MarkedYAMLError as error:
        if conflicts := git_conflicts(text):
            raise conflict_error(conflicts[0].lines.start) from None
        mark = error.problem_mark or error.context_mark
        line = min(mark.line, text.rstrip().count("\n")) + 1 if mark else 0
        fix = _way_out("\n".join(text.split("\n")[max(0, line - 2) : line]))
        raise user_error(f"is not valid YAML: {error.problem}", fix, line=line) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise user_error(f"is not valid YAML: {error.reason}", "remove them", line=line) from None


def _way_out(lines: str) -> str:
    """Two causes look like spaces in an editor."""
    if re.search(r"^ *\t", lines, re.MULTILINE):
        return "indent with spaces, not tabs"
    if "\xa0" in lines:
        return "replace the no-break spaces with plain ones"
    return "fix the indentation, or quote the value"


class _Composer:
    """Builds from events, since libyaml's own composer has no limit on depth or aliases."""

    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._size = self._aliased = self._deepest = 0

    def document(self) -> Node:
        root = None
        for event in self._events:
            if type(event).__name__ != "DocumentStartEvent":
                continue
            if root is not None:
                line = event.start_mark.line + 1
                raise user_error("holds more than one YAML document", "keep one", line=line)
            root = self._node(next(self._events), 0)
        return root or Node(None, 0, 0, 1)

    def _node(self, event: Any, depth: int) -> Node:
        kind, start = type(event).__name__, event.start_mark.index
        node = Node(None, start, event.end_mark.index, event.start_mark.line + 1, start)
        if kind == "AliasEvent":
            return self._alias(event.anchor, node, depth)
        check_depth(depth, node.line)
        size, deepest = self._size, self._deepest
        self._size, self._deepest = size + 1, depth
        if kind == "ScalarEvent":
            node.value = plain_value(event.value) if event.implicit[0] else event.value
        else:
            self._fill(node, event, depth)
        if kind == "ScalarEvent" and event.tag and not event.tag.endswith(":str"):
            node.value = Doubtful(event.value)
        if event.anchor:
            self._anchors[event.anchor] = node, self._size - size, self._deepest - depth
        self._deepest = max(deepest, self._deepest)
        return node

    def _alias(self, name: str, node: Node, depth: int) -> Node:
        if name not in self._anchors:
            raise user_error(f"*{name} names no anchor", "quote the value", line=node.line)
        anchored, size, height = self._anchors[name]
        self._size += size
        self._aliased += size
        self._deepest = max(self._deepest, depth + height)
        check_depth(depth + height, node.line)
        if self._aliased > limits.ALIASED_NODES:
            cause = f"its aliases expand to more than {limits.ALIASED_NODES:,} values"
            raise user_error(cause, "use fewer aliases", line=node.line)
        node.value = anchored.value
        return node

    def _fill(self, node: Node, opening: Any, depth: int) -> None:
        is_mapping = type(opening).__name__ == "MappingStartEvent"
        node.value, node.bracketed = {} if is_mapping else [], bool(opening.flow_style)
        while not type(event := next(self._events)).__name__.endswith("EndEvent"):
            if is_mapping and type(event).__name__ != "ScalarEvent":
                cause, line = "a key is not plain text", event.start_mark.line + 1
                raise user_error(cause, "quote a value that starts with {{", line=line)
            child = self._node(next(self._events) if is_mapping else event, depth + 1)
            child.head, child.line = event.start_mark.index, event.start_mark.line + 1
            node.add_child(event.value if is_mapping else None, child)
            node.end = child.end
        if node.bracketed:
            node.end = event.end_mark.index
        if is_mapping and "<<" in node.value:
            _merge_keys(node.value)


def _merge_keys(mapping: dict[str, Value]) -> None:
    merged = mapping.pop("<<")
    for other in merged if isinstance(merged, list) else [merged]:
        for key, value in other.items() if isinstance(other, dict) else ():
            mapping.setdefault(key, value)
