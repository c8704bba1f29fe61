"""One way to read and edit JSON, JSONC, TOML and YAML, chosen by the file's name."""

from functools import reduce
from importlib import import_module
from operator import getitem
from typing import Protocol, cast

from transform.core.diagnostics import TransformError, user_error
from transform.core.nodes import Node, Value
from transform.core.paths import basename, suffix
from transform.formats.comments import Comments, rescued
from transform.formats.edits import Path, fingerprint

_SYNTAXES = {".json": "jsonc", ".jsonc": "jsonc", ".toml": "toml", ".yaml": "yaml", ".yml": "yaml"}
_OTHER_SETTINGS = {".cfg", ".conf", ".env", ".ini", ".npmrc", ".properties", ".pypirc", ".tfvars"}


class _Syntax(Protocol):
    def parse(self, text: str) -> Value: ...

    def locate(self, text: str) -> Node: ...

    def rewrite(self, text: str, wanted: Value) -> str: ...

    def comments(self, text: str) -> Comments: ...

    def extent(self, text: str, keys: Path) -> tuple[int, int]: ...


def is_structured(path: str) -> bool:
    return suffix(path) in _SYNTAXES


def holds_settings(path: str) -> bool:
    """Whether a file holds values that programs use, and not prose or code with examples."""
    return is_structured(path) or (suffix(path) or basename(path)) in _OTHER_SETTINGS


def parse(path: str, text: str) -> Value:
    """The document's value. A blank file is an empty mapping."""
    value = _syntax(path).parse(text)
    return {} if value is None else value


def locate(path: str, text: str) -> Node | None:
    """The document's nodes, with their positions. None for TOML, whose tables may be scattered."""
    if _SYNTAXES.get(suffix(path)) == "toml":
        return None
    return _syntax(path).locate(text)


def parses(path: str, text: str) -> bool:
    if not is_structured(path):
        return False
    try:
        parse(path, text)
    except TransformError:
        return False
    return True


def spelling(path: str, text: str, keys: Path) -> str:
    """How an empty or null entry is written, which filling it would change. "" in TOML."""
    if suffix(path) == ".toml":
        return ""
    start, end = _syntax(path).extent(text, keys)
    return text[start:end]


def respelled(path: str, text: str, keys: Path, written: str) -> str:
    """The text with an empty entry written as it once was. Its comments are never lost."""
    start, end = _syntax(path).extent(text, keys)
    restored = text[:start] + written + text[end:]
    if not parses(path, restored) or reduce(getitem, keys, parse(path, restored)):
        return text
    kept = {comment for _, comment in comments(path, restored)}
    return restored if all(comment in kept for _, comment in comments(path, text)) else text


def comments(path: str, text: str) -> Comments:
    return _syntax(path).comments(text)


def rewrite(path: str, text: str, wanted: Value) -> str:
    """The text with the fewest edits that make it read as `wanted`."""
    syntax = _syntax(path)
    written = syntax.rewrite(text, wanted)
    try:
        if had := syntax.comments(text):
            written = rescued(text, had, written, syntax.comments(written))
        if fingerprint(parse(path, written)) == fingerprint(wanted):
            return written
    except TransformError:
        pass
    raise user_error(
        "cannot be edited without changing values that are not ours",
        "write the entries that are to change out in full, without anchors or aliases",
    )


def _syntax(path: str) -> _Syntax:
    if not is_structured(path):
        raise user_error("is not named as JSON, TOML or YAML", f"use one of {', '.join(_SYNTAXES)}")
    return cast(_Syntax, import_module(f"transform.formats.{_SYNTAXES[suffix(path)]}"))
