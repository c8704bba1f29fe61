"""This module reads and edits JSON, JSONC, TOML and YAML, and chooses by the file's name."""

from contextlib import suppress
from importlib import import_module
from typing import Protocol, cast

from transform.core.diagnostics import TransformError, user_error
from transform.core.nodes import Node, Value
from transform.core.paths import basename, suffix
from transform.formats.comments import Comments, restore_comments
from transform.formats.edits import KeyPath, fingerprint, value_at

_MODULES = {".json": "jsonc", ".jsonc": "jsonc", ".toml": "toml", ".yaml": "yaml", ".yml": "yaml"}
_OTHER_SETTINGS = {".cfg", ".conf", ".env", ".ini", ".npmrc", ".properties", ".pypirc", ".tfvars"}


class _Syntax(Protocol):
    """A syntax is a module with these functions. That of TOML lacks `locate` and `extent`."""

    def parse(self, text: str) -> Value: ...

    def locate(self, text: str) -> Node: ...

    def rewrite(self, text: str, wanted: Value) -> str: ...

    def comments(self, text: str) -> Comments: ...

    def extent(self, text: str, keys: KeyPath) -> tuple[int, int]: ...


def is_structured(path: str) -> bool:
    return suffix(path) in _MODULES


def holds_settings(path: str) -> bool:
    """Tell whether a file holds values that programs use, and not prose or code with examples."""
    return is_structured(path) or (suffix(path) or basename(path)) in _OTHER_SETTINGS


def parse(path: str, text: str) -> Value:
    """Return the document's value. A blank file is an empty mapping."""
    value = _syntax(path).parse(text)
    return {} if value is None else value


def parses(path: str, text: str) -> bool:
    """Tell whether a file is named as a structured one, and is valid."""
    if not is_structured(path):
        return False
    try:
        parse(path, text)
    except TransformError:
        return False
    return True


def locate(path: str, text: str) -> Node | None:
    """Return the document's nodes, or None for TOML, whose tables may be scattered."""
    if _is_toml(path):
        return None
    return _syntax(path).locate(text)


def comments(path: str, text: str) -> Comments:
    return _syntax(path).comments(text)


def spelling(path: str, text: str, keys: KeyPath) -> str:
    """Return how an empty entry is written, which filling it would change. TOML gives ""."""
    if _is_toml(path):
        return ""
    start, end = _syntax(path).extent(text, keys)
    return text[start:end]


def respelled(path: str, text: str, keys: KeyPath, written: str) -> str:
    """Give an empty entry its earlier spelling back, unless that costs a value or a comment."""
    start, end = _syntax(path).extent(text, keys)
    restored = text[:start] + written + text[end:]
    if not parses(path, restored):
        return text
    is_still_empty = not value_at(parse(path, restored), keys)
    if is_still_empty and _comment_texts(path, text) <= _comment_texts(path, restored):
        return restored
    return text


def rewrite(path: str, text: str, wanted: Value) -> str:
    """Return the text with the fewest edits that make it read as `wanted`."""
    syntax = _syntax(path)
    edited = syntax.rewrite(text, wanted)
    with suppress(TransformError):  # the edited text may not parse
        if old_comments := syntax.comments(text):
            edited = restore_comments(text, old_comments, edited, syntax.comments(edited))
        if fingerprint(parse(path, edited)) == fingerprint(wanted):
            return edited
    raise user_error(
        "cannot be edited without changing values that are not ours",
        "write the entries that are to change out in full, without anchors or aliases",
    )


def _comment_texts(path: str, text: str) -> set[str]:
    return {comment for _, comment in comments(path, text)}


def _is_toml(path: str) -> bool:
    return suffix(path) == ".toml"


def _syntax(path: str) -> _Syntax:
    if not is_structured(path):
        raise user_error("is not named as JSON, TOML or YAML", f"use one of {', '.join(_MODULES)}")
    # A run loads only the syntaxes that it meets.
    return cast(_Syntax, import_module(f"transform.formats.{_MODULES[suffix(path)]}"))
