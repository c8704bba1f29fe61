"""This module writes values, keys and tables as TOML."""

import json
import re
from collections.abc import Iterator
from datetime import date, time

from transform.core.diagnostics import user_error
from transform.core.nodes import Value
from transform.formats.edits import KeyPath


def inline(value: Value) -> str:
    """Write a value on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(pair((key,), inner) for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(inline(item) for item in value) + "]"
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float):
        return repr(value)
    if value is None:
        raise user_error("cannot take the value null", "TOML has no null; leave it out")
    # JSON's spelling is also TOML's, except that TOML forbids a bare DEL character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


def pair(keys: KeyPath, value: Value) -> str:
    """Write `key = value`, with a dotted key if there are several."""
    return f"{_dotted(keys)} = {inline(value)}"


def needs_a_header(value: Value) -> bool:
    """Tell whether a value is a table or an array of tables."""
    if isinstance(value, list):
        return bool(value) and all(isinstance(item, dict) for item in value)
    return isinstance(value, dict)


def sections(keys: KeyPath, value: Value) -> Iterator[str]:
    """Yield a header with its pairs for a table or an array of tables, and for those inside."""
    is_array = isinstance(value, list)
    if is_array:
        header = f"[[{_dotted(keys)}]]\n"
        tables = value
    else:
        header = f"[{_dotted(keys)}]\n"
        tables = [value]
    for table in tables:
        subtables = {key: inner for key, inner in table.items() if needs_a_header(inner)}
        pairs = [pair((key,), inner) + "\n" for key, inner in table.items() if key not in subtables]
        is_implied_by_subtables = bool(subtables) and not pairs and not is_array
        if not is_implied_by_subtables:
            yield header + "".join(pairs)
        for key, subtable in subtables.items():
            yield from sections((*keys, key), subtable)


def _dotted(keys: KeyPath) -> str:
    """Join keys with dots. Indexes are left out, since a header means the latest table."""
    return ".".join(_key(key) for key in keys if isinstance(key, str))


def _key(key: str) -> str:
    is_bare = re.fullmatch(r"[A-Za-z0-9_-]+", key) is not None
    return key if is_bare else inline(key)
