"""This module parses YAML into nodes. Scalars such as `no`, `12:30` and `1.10` stay as spelled."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from transform.core import limits
from transform.core.conflicts import git_conflicts
from transform.core.diagnostics import TransformError, conflict_error, user_error
from transform.core.lazy_regex import lazy_regex
from transform.core.nodes import Node, Value, check_depth

_KEYWORDS: dict[str, Value] = {
    "": None,
    "~": None,
    "null": None,
    "Null": None,
    "NULL": None,
    "true": True,
    "True": True,
    "TRUE": True,
    "false": False,
    "False": False,
    "FALSE": False,
}
_NUMBER = lazy_regex(r"-?(?:0|[1-9][0-9]{0,18})(?P<fraction>\.[0-9]+(?:e[-+][0-9]{1,2})?)?")
_DOUBTFUL_NUMBER = lazy_regex(r"[-+]?(?:0[xo]\w+|\d[\d_]*(?:\.\d*)?(?:[eE][-+]\d+)?)")
# Jekyll writes the offset without a colon, which only Ruby's parser takes for part of a date.
_TIMESTAMP = lazy_regex(
    r"\d{4}-\d\d-\d\d(?:[Tt ]\d\d?:\d\d:\d\d(?:\.\d{1,6})? ?(?:Z|[-+]\d\d?(?::?\d\d)?)?)?", re.ASCII
)
_MERGE_KEY = "<<"
_END_EVENTS = ("MappingEndEvent", "SequenceEndEvent")


class _Decimal(float):
    """A decimal is a number that prints as it was written, since `1.10` may be a version."""

    def __init__(self, spelling: str) -> None:
        self._spelling = spelling

    def __repr__(self) -> str:
        return self._spelling


class Doubtful(str):
    """A doubtful scalar, such as `0644` or `!env A`, is text to us but not to every reader."""


class Timestamp(str):
    """A timestamp is a date without quotes. It is text as spelled, until it is written again."""


def plain_value(text: str) -> Value:
    """Return the value of an unquoted scalar."""
    if text in _KEYWORDS:
        return _KEYWORDS[text]
    if text[0] not in "+-0123456789":
        return text
    if number := _NUMBER.fullmatch(text):
        return _Decimal(text) if number["fraction"] else int(text)
    if _DOUBTFUL_NUMBER.fullmatch(text):
        return Doubtful(text)
    if _TIMESTAMP.fullmatch(text):
        return Timestamp(text)
    return text


def parse_yaml(text: str) -> Node:
    """Parse one YAML document, and return its root."""
    import yaml

    try:
        return _Composer(yaml.parse(text, Loader=yaml.CBaseLoader)).document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(text, error.problem, error.problem_mark or error.context_mark) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise user_error(f"is not valid YAML: {error.reason}", "remove them", line=line) from None


def _syntax_error(text: str, problem: str | None, mark: Any) -> TransformError:
    if conflicts := git_conflicts(text):
        return conflict_error(conflicts[0].lines.start)
    line = 0
    if mark:
        last_line = text.rstrip().count("\n") + 1
        line = min(mark.line + 1, last_line)

    # Two causes look like spaces in an editor. The parser may notice them a line late.
    nearby = "\n".join(text.split("\n")[max(0, line - 2) : line])
    if re.search(r"^ *\t", nearby, re.MULTILINE):
        fix = "indent with spaces, not tabs"
    elif "\xa0" in nearby:
        fix = "replace the no-break spaces with plain ones"
    else:
        fix = "fix the indentation, or quote the value"
    return user_error(f"is not valid YAML: {problem}", fix, line=line)


class _Anchor(NamedTuple):
    """An anchor is a named value, with the count and the levels of nodes that an alias adds."""

    value: Value
    size: int
    height: int


class _Composer:
    """A composer builds nodes from events. The one in libyaml has no limit on depth or aliases."""

    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, _Anchor] = {}
        # These count as if every alias were written out.
        self._node_count = 0
        self._aliased_count = 0
        self._deepest = 0

    def document(self) -> Node:
        root = None
        for event in self._events:
            if _kind(event) != "DocumentStartEvent":
                continue
            if root is not None:
                raise user_error("holds more than one YAML document", "keep one", line=_line(event))
            root = self._node(next(self._events), depth=0)
        return root or Node.empty()

    def _node(self, event: Any, depth: int) -> Node:
        kind = _kind(event)
        start = event.start_mark.index
        node = Node(None, start, event.end_mark.index, line=_line(event), head=start)
        if kind == "AliasEvent":
            node.value = self._resolve_alias(event.anchor, depth, node.line)
            return node

        check_depth(depth, node.line)
        count_before = self._node_count
        deepest_before = self._deepest
        self._node_count += 1
        self._deepest = depth
        if kind == "ScalarEvent":
            node.value = _scalar_value(event)
        else:
            self._read_collection(node, event, depth)
        if event.anchor:
            self._anchors[event.anchor] = _Anchor(
                node.value, size=self._node_count - count_before, height=self._deepest - depth
            )
        self._deepest = max(deepest_before, self._deepest)
        return node

    def _resolve_alias(self, name: str, depth: int, line: int) -> Value:
        if name not in self._anchors:
            raise user_error(f"*{name} names no anchor", "quote the value", line=line)
        anchor = self._anchors[name]
        self._node_count += anchor.size
        self._aliased_count += anchor.size
        self._deepest = max(self._deepest, depth + anchor.height)
        check_depth(depth + anchor.height, line)
        if self._aliased_count > limits.ALIASED_NODES:
            cause = f"its aliases expand to more than {limits.ALIASED_NODES:,} values"
            raise user_error(cause, "use fewer aliases", line=line)
        return anchor.value

    def _read_collection(self, node: Node, opening: Any, depth: int) -> None:
        is_mapping = _kind(opening) == "MappingStartEvent"
        node.value = {} if is_mapping else []
        node.bracketed = bool(opening.flow_style)
        event = next(self._events)
        while _kind(event) not in _END_EVENTS:
            if is_mapping:
                child = self._mapping_value(event, depth + 1)
                node.add_child(event.value, child)
            else:
                child = self._node(event, depth + 1)
                node.add_child(None, child)
            node.end = child.end
            event = next(self._events)
        if node.bracketed:
            node.end = event.end_mark.index
        if is_mapping and _MERGE_KEY in node.value:
            _expand_merge_key(node.value)

    def _mapping_value(self, key: Any, depth: int) -> Node:
        """Read the value that follows the event of a key."""
        if _kind(key) != "ScalarEvent":
            fix = "quote a value that starts with {{"
            raise user_error("a key is not plain text", fix, line=_line(key))
        node = self._node(next(self._events), depth)
        node.head = key.start_mark.index
        node.line = _line(key)
        return node


def _kind(event: Any) -> str:
    """Return the name of an event's class, since yaml is not imported at the top."""
    return type(event).__name__


def _line(event: Any) -> int:
    line: int = event.start_mark.line
    return line + 1


def _scalar_value(event: Any) -> Value:
    if event.tag and not event.tag.endswith(":str"):
        return Doubtful(event.value)
    is_plain, _ = event.implicit
    return plain_value(event.value) if is_plain else event.value


def _expand_merge_key(mapping: dict[str, Value]) -> None:
    """Replace `<<` with the entries of the mappings that it names. Existing keys win."""
    sources = mapping.pop(_MERGE_KEY)
    if not isinstance(sources, list):
        sources = [sources]
    for source in sources:
        if isinstance(source, dict):
            for key, value in source.items():
                mapping.setdefault(key, value)
