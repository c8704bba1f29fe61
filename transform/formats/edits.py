"""This module lists the edits that turn a parsed document into a wanted value, in any syntax."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field

from transform.core.nodes import Value
from transform.formats.lines import differences

KeyPath = tuple[str | int, ...]
"""A key path is the keys and list indexes that lead from the top of a document to a value."""
Entry = tuple[str | None, Value]
"""An entry is a key and its value. The key of a list item is None."""


@dataclass(slots=True)
class Edit:
    """An edit is all that changes directly inside the mapping or list at `keys`."""

    keys: KeyPath
    replaced: dict[str | int, Value] = field(default_factory=dict)
    removed: list[str | int] = field(default_factory=list)
    added: list[Entry] = field(default_factory=list)


def fingerprint(value: Value) -> str:
    """Return a text that is the same for equal values. Unlike `==`, it tells true from 1."""
    return json.dumps(value, sort_keys=True, ensure_ascii=False, default=str)


def value_at(document: Value, keys: KeyPath) -> Value:
    value = document
    for key in keys:
        value = value[key]
    return value


def edits(old: Value, new: Value, keys: KeyPath = ()) -> Iterator[Edit]:
    """Yield the edits from `old` to `new`, deepest first. Both are mappings, or both are lists."""
    edit = Edit(keys)
    if isinstance(old, dict):
        edit.removed = [key for key in old if key not in new]
        edit.added = [(key, value) for key, value in new.items() if key not in old]
        staying = {key: value for key, value in new.items() if key in old}
    else:
        removed = _removed_items(old, new)
        indexes = [index for index in range(len(old)) if index not in removed]
        edit.removed += sorted(removed)
        edit.added = [(None, value) for value in new[len(indexes) :]]
        staying = dict(zip(indexes, new, strict=False))

    for key, new_value in staying.items():
        old_value = old[key]
        if fingerprint(old_value) == fingerprint(new_value):
            continue
        if type(old_value) is type(new_value) and isinstance(new_value, dict | list):
            yield from edits(old_value, new_value, (*keys, key))
        else:
            edit.replaced[key] = new_value
    if edit.replaced or edit.removed or edit.added:
        yield edit


def _removed_items(old: list[Value], new: list[Value]) -> set[int]:
    """Return the indexes of the old items that go with no new item to succeed them."""
    old_fingerprints = [fingerprint(item) for item in old]
    new_fingerprints = [fingerprint(item) for item in new]
    indexes: set[int] = set()
    for removed, added in differences(old_fingerprints, new_fingerprints):
        indexes.update(removed[len(added) :])
    return indexes
