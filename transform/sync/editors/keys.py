"""A settings file of the user's in which we own single keys or list items."""

import json
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy

from transform.core.diagnostics import user_error
from transform.core.files import File
from transform.core.nodes import Value
from transform.formats import structured
from transform.formats.edits import fingerprint
from transform.formats.text import Text
from transform.sync.editors.base import Scaffolds
from transform.sync.editors.items import TWIN, marked_as, resembles
from transform.sync.editors.merge import ABSENT, Merged, merge_values
from transform.sync.plan import ConflictHunk
from transform.sync.records.record import Flags, Record
from transform.sync.units import Place, Unit, UnitKind, item_identity, key_part

_MADE = "empty"
"""The record of a parent key. If the user had it, empty, their spelling of it follows."""


class KeyEditor:
    def __init__(self, path: str, file: File | None, scaffolds: Scaffolds) -> None:
        self._path, self._file, self._scaffolds = path, file, scaffolds
        self._saved = Text.decode(file.data) if file else Text()
        self._original = structured.parse(path, self._saved.content)
        self._root = deepcopy(self._original)
        self._spellings: dict[tuple[str, ...], str] = {}
        self._items: dict[Place, int] = {}
        self._indexes: dict[tuple[str, ...], dict[str, int]] = {}
        self._taken: set[tuple[tuple[str, ...], int]] = set()

    def comparable(self, content: bytes) -> bytes:
        return _content(json.loads(content))

    def actual(self, place: Place, record: Record | None) -> bytes | None:
        if place.kind is UnitKind.ITEM:
            index = self._find_item(place, record)
            return None if index is None else _content(self._holder(place)[index])
        value = (self._holder(place) or {}).get(place.keys[-1], ABSENT)
        return None if value is ABSENT else _content(value)

    def claim(self, place: Place, desired: bytes) -> bool:
        return False

    def merge(self, base: bytes | None, actual: bytes, desired: bytes) -> Merged:
        conflict_hunks: list[ConflictHunk] = []
        try:
            original = ABSENT if base is None else json.loads(base)
        except ValueError:
            original = ABSENT
        value = merge_values(original, json.loads(actual), json.loads(desired), conflict_hunks)
        return Merged(None, tuple(conflict_hunks)) if conflict_hunks else Merged(_content(value))

    def put(
        self, place: Place, unit: Unit, edited: bytes | None, flags: Flags
    ) -> tuple[bool, Flags]:
        value = json.loads(unit.content if edited is None else edited)
        holder = self._holder(place, create=True)
        if self._file is None:
            self._scaffolds[""] = Record((_MADE,))
        if place.kind is UnitKind.KEY:
            old, holder[place.keys[-1]] = holder.get(place.keys[-1], ABSENT), value
        elif place in self._items:
            old, holder[self._items[place]] = holder[self._items[place]], value
        else:
            old = ABSENT
            holder.append(value)
        if place.kind is UnitKind.ITEM:
            flags = marked_as(flags, value, json.loads(unit.content))
            if old is ABSENT and self._alike(place, Record((), flags)):
                flags |= {TWIN}
        return old is ABSENT or fingerprint(old) != fingerprint(value), flags

    def remove(self, place: Place, record: Record) -> None:
        if place.kind is UnitKind.KEY:
            del self._holder(place)[place.keys[-1]]
        else:  # left in place for now, so that other items keep their index
            self._holder(place)[self._items[place]] = ABSENT

    def release(self, place: Place) -> None:
        pass

    def result(self) -> File | None:
        root = self._swept(self._root, [])
        if fingerprint(root) == fingerprint(self._original):
            return self._file
        text = structured.rewrite(self._path, self._saved.content, root)
        for keys, written in self._spellings.items():
            text = structured.respelled(self._path, text, keys, written)
        if "" in self._scaffolds and text.strip() in ("", "{}"):
            return None
        return File(self._saved.encode(text), self._file.mode if self._file else 0o644)

    def _swept(self, value: Value, keys: list[str]) -> Value:
        """Without removed items, and without parents of ours that are now empty."""
        if isinstance(value, list):
            return [item for item in value if item is not ABSENT]
        if not isinstance(value, dict):
            return value
        kept = {}
        for key, inner in value.items():
            swept = self._swept(inner, [*keys, key])
            made = self._scaffolds.pop(key_part([*keys, key]), None) if swept in ({}, []) else None
            if made is None:
                kept[key] = swept
            elif spelling := _spelling_in(made):
                kept[key] = swept
                self._spellings[(*keys, key)] = spelling
        return kept

    def _holder(self, place: Place, *, create: bool = False) -> Value:
        """The mapping that holds a key, or the list that holds an item. None if it is missing."""
        is_item = place.kind is UnitKind.ITEM
        keys = place.keys if is_item else place.keys[:-1]
        holder = self._root
        for depth in range(len(keys) + 1):
            wanted = list if is_item and depth == len(keys) else dict
            if depth:
                key = keys[depth - 1]
                if create and holder.get(key) in (None, {}, []):
                    self._note_scaffold(keys[:depth], is_new=key not in holder)
                if holder.get(key) is None:
                    if not create:
                        return None
                    holder[key] = wanted()
                holder = holder[key]
            if not isinstance(holder, wanted):
                what = f'"{".".join(keys[:depth])}"' if depth else "its top level"
                kind = "a list" if wanted is list else "a mapping of keys"
                raise user_error(f"{what} is not {kind}", "correct it, or choose another key")
        return holder

    def _note_scaffold(self, keys: list[str], *, is_new: bool) -> None:
        """Record what to do with a parent once our last unit has left it."""
        part = key_part(keys)
        if is_new:
            self._scaffolds[part] = Record((_MADE,))
        elif part not in self._scaffolds and _is_empty_in(self._original, keys):
            spelling = structured.spelling(self._path, self._saved.content, tuple(keys))
            if spelling not in ("", "{}", "[]"):
                self._scaffolds[part] = Record((f"{_MADE} {json.dumps(spelling)}",))

    def find_items(self, records: Mapping[Place, Record | None]) -> None:
        """Find all unedited items first, so that an edited one cannot be taken for its sibling."""
        for place, record in records.items():
            if place.kind is UnitKind.ITEM:
                self._exact_item(place, record)

    def _exact_item(self, place: Place, record: Record | None) -> int | None:
        """Ours has the value that we want, or had last."""
        keys = tuple(place.keys)
        if keys not in self._indexes:
            items = enumerate(self._holder(place) or [])
            self._indexes[keys] = {item_identity(item): index for index, item in items}
        for identity in (record.value("is") if record else "", json.loads(place.part)[-1]):
            index = self._indexes[keys].get(identity)
            if place not in self._items and index is not None and (keys, index) not in self._taken:
                self._take(place, index)
        return self._items.get(place)

    def _find_item(self, place: Place, record: Record | None) -> int | None:
        """An item that was edited is found if it is the only one that resembles ours."""
        is_lost = self._exact_item(place, record) is None
        alike = self._alike(place, record) if is_lost and record else []
        if len(alike) == 1 and record and TWIN not in record.flags:
            self._take(place, alike[0])
        return self._items.get(place)

    def _alike(self, place: Place, record: Record) -> list[int]:
        """Among the items that were in the file, and are not known to be ours."""
        keys, items = tuple(place.keys), self._holder(place) or []
        free = (n for n in self._indexes.get(keys, {}).values() if (keys, n) not in self._taken)
        return [index for index in free if resembles(items[index], record)]

    def _take(self, place: Place, index: int) -> None:
        self._items[place] = index
        self._taken.add((tuple(place.keys), index))


def _content(value: Value) -> bytes:
    return (
        json.dumps(value, sort_keys=True, indent=2, ensure_ascii=False, default=str).encode()
        + b"\n"
    )


def _is_empty_in(document: Value, keys: list[str]) -> bool:
    for key in keys:
        if not isinstance(document, dict) or key not in document:
            return False
        document = document[key]
    return not document


def _spelling_in(made: Record) -> str:
    with suppress(ValueError, IndexError):
        return str(json.loads(made.versions[0].removeprefix(_MADE)))
    return ""
