"""Edit the single keys and list items that we own in a settings file of the user's."""

import json
from collections.abc import Mapping
from copy import deepcopy

from transform.core.diagnostics import user_error
from transform.core.files import File
from transform.core.nodes import Value
from transform.formats import structured
from transform.formats.edits import fingerprint, value_at
from transform.formats.text import Text
from transform.sync.editors.base import FILE_SCAFFOLD, FileEditor, Scaffolds
from transform.sync.editors.items import ItemFinder, with_item_flags
from transform.sync.editors.merge import ABSENT, Merged, merge_values
from transform.sync.editors.ranks import put_in_order
from transform.sync.records.record import TWIN, Flags, Record
from transform.sync.units import Place, Unit, UnitKind, key_part

_EMPTY = "empty"
"""A scaffold's record holds this word. If the user had the key, empty, their spelling follows."""
_SINGLE = f"{_EMPTY} but for"
"""Or this, if the user had a single value there. The key under which that now stands follows."""


class KeyEditor(FileEditor):
    """This editor changes a copy of the file's value. `result` splices the difference in."""

    def __init__(self, path: str, file: File | None, scaffolds: Scaffolds) -> None:
        self._path = path
        self._file = file
        self._scaffolds = scaffolds
        self._original = Text.decode(file.data) if file else Text()
        self._original_value = structured.parse(path, self._original.content)
        self._value = deepcopy(self._original_value)
        self._finders: dict[tuple[str, ...], ItemFinder] = {}
        self._spellings_to_restore: dict[tuple[str, ...], str] = {}
        self._moved: list[list[str]] = []

    # Reading

    def comparable(self, content: bytes) -> bytes:
        return _as_content(json.loads(content))

    def find_unedited(self, places: list[Place], records: Mapping[Place, Record]) -> None:
        for place in places:
            if place.kind is UnitKind.ITEM:
                self._finder(place).find_unedited(place, records.get(place))

    def actual(self, place: Place, record: Record | None) -> bytes | None:
        if place.kind is UnitKind.ITEM:
            index = self._finder(place).find(place, record)
            if index is None:
                return None
            return _as_content(self._container(place)[index])

        mapping = self._container(place)
        key = place.keys[-1]
        if mapping is None or key not in mapping:
            return None
        return _as_content(mapping[key])

    def merge(self, base: bytes | None, actual: bytes, desired: bytes) -> Merged:
        base_value = _base_value(base)
        value, conflict_hunks = merge_values(base_value, json.loads(actual), json.loads(desired))
        if conflict_hunks:
            return Merged(None, tuple(conflict_hunks))
        return Merged(_as_content(value))

    # Editing

    def line_up(self, places: list[Place], units: Mapping[Place, Unit]) -> None:
        """Make a mapping of a single value that stands for one, so that keys can join it."""
        for place in places:
            default_key = units[place].placement.default_key
            holder = self._value
            for depth, key in enumerate(place.container_keys if default_key else (), 1):
                if not isinstance(holder, dict):
                    break
                if isinstance(holder.get(key), str):
                    holder[key] = {default_key: holder[key]}
                    part = key_part(place.container_keys[:depth])
                    self._scaffolds[part] = Record(versions=(f"{_SINGLE} {default_key}",))
                holder = holder.get(key)

    def put(
        self, place: Place, unit: Unit, edited: bytes | None, flags: Flags
    ) -> tuple[bool, Flags]:
        value = json.loads(unit.content if edited is None else edited)
        container = self._container(place, create=True)
        if self._file is None:
            self._scaffolds[FILE_SCAFFOLD] = Record(versions=(_EMPTY,))

        if place.kind is UnitKind.KEY:
            key = place.keys[-1]
            has_changed = key not in container or fingerprint(container[key]) != fingerprint(value)
            container[key] = value
            if unit.placement.ranks and put_in_order(container, key, unit.placement):
                self._moved.append(place.keys)
                has_changed = True
            return has_changed, flags

        flags = with_item_flags(flags, written=value, generated=json.loads(unit.content))
        return self._put_item(place, container, value, flags)

    def _put_item(
        self, place: Place, items: list[Value], value: Value, flags: Flags
    ) -> tuple[bool, Flags]:
        finder = self._finder(place)
        index = finder.found.get(place)
        if index is not None:
            has_changed = fingerprint(items[index]) != fingerprint(value)
            items[index] = value
            return has_changed, flags

        items.append(value)
        if finder.resembling(Record(flags=flags)):
            flags |= {TWIN}
        return True, flags

    def remove(self, place: Place, record: Record) -> None:
        container = self._container(place)
        if place.kind is UnitKind.KEY:
            del container[place.keys[-1]]
        else:
            # The gap stays until `result`, so that the other items keep their indexes.
            container[self._finder(place).found[place]] = ABSENT

    def _finder(self, place: Place) -> ItemFinder:
        """Return the finder for the list that an item belongs to."""
        keys = tuple(place.keys)
        if keys not in self._finders:
            self._finders[keys] = ItemFinder(self._container(place) or [])
        return self._finders[keys]

    def _container(self, place: Place, *, create: bool = False) -> Value:
        """Return the mapping that holds a key, or the list that holds an item.

        If it is missing, `create` makes it along with its parents. Otherwise the result is None.
        """
        is_item = place.kind is UnitKind.ITEM
        keys = place.container_keys
        container_type = list if is_item else dict

        current = self._value
        for depth, key in enumerate(keys):
            _require_type(current, dict, keys[:depth])
            if create and current.get(key) in (None, {}, []):
                self._record_scaffold(keys[: depth + 1], is_new=key not in current)
            if current.get(key) is None:
                if not create:
                    return None
                is_last = depth == len(keys) - 1
                current[key] = container_type() if is_last else {}
            current = current[key]
        _require_type(current, container_type, keys)
        return current

    def _record_scaffold(self, keys: list[str], *, is_new: bool) -> None:
        """Record what to do with a parent key once our last unit has left it."""
        part = key_part(keys)
        if is_new:
            self._scaffolds[part] = Record(versions=(_EMPTY,))
        elif part not in self._scaffolds and _is_empty_in(self._original_value, keys):
            spelling = structured.spelling(self._path, self._original.content, tuple(keys))
            if spelling not in ("", "{}", "[]"):  # an emptied key is spelled like these anyway
                self._scaffolds[part] = Record(versions=(f"{_EMPTY} {json.dumps(spelling)}",))

    # Finishing

    def result(self) -> File | None:
        value = self._tidy(self._value, [])
        if fingerprint(value) == fingerprint(self._original_value) and not self._moved:
            return self._file
        text = self._original.content
        if self._moved:  # they are taken out, and then added in their new places
            text = structured.rewrite(self._path, text, _without(value, self._moved))
        text = structured.rewrite(self._path, text, value)
        for keys, spelling in self._spellings_to_restore.items():
            text = structured.respelled(self._path, text, keys, spelling)
        if FILE_SCAFFOLD in self._scaffolds and text.strip() in ("", "{}"):
            return None
        mode = self._file.mode if self._file else 0o644
        return File(self._original.encode(text), mode)

    def _tidy(self, value: Value, keys: list[str]) -> Value:
        """Return the value at `keys` without removed items, and without our emptied scaffolds."""
        if isinstance(value, list):
            return [item for item in value if item is not ABSENT]
        if not isinstance(value, dict):
            return value

        kept = {}
        for key, inner in value.items():
            inner_keys = [*keys, key]
            kept[key] = self._tidy(inner, inner_keys)
            if self._is_single_again(kept[key], inner_keys):
                del self._scaffolds[key_part(inner_keys)]
                (kept[key],) = kept[key].values()
            if kept[key] not in ({}, []):
                continue
            scaffold = self._scaffolds.pop(key_part(inner_keys), None)
            if scaffold is None:
                continue
            if spelling := _users_spelling(scaffold):
                self._spellings_to_restore[tuple(inner_keys)] = spelling
            else:
                del kept[key]
        return kept

    def _is_single_again(self, value: Value, keys: list[str]) -> bool:
        if not isinstance(value, dict) or len(value) != 1:
            return False
        scaffold = self._scaffolds.get(key_part(keys))
        return scaffold is not None and scaffold.versions == (f"{_SINGLE} {next(iter(value))}",)


def _without(value: Value, key_paths: list[list[str]]) -> Value:
    rest = deepcopy(value)
    for *outer_keys, key in key_paths:
        del value_at(rest, tuple(outer_keys))[key]
    return rest


def _as_content(value: Value) -> bytes:
    """Return a value in the one form in which values are compared and recorded."""
    text = json.dumps(value, sort_keys=True, indent=2, ensure_ascii=False, default=str)
    return text.encode() + b"\n"


def _base_value(base: bytes | None) -> Value:
    if base is None:
        return ABSENT
    try:
        return json.loads(base)
    except ValueError:
        return ABSENT  # some of its lines could not be rebuilt


def _require_type(value: Value, expected: type, keys: list[str]) -> None:
    if isinstance(value, expected):
        return
    dotted = ".".join(keys)
    what = f'"{dotted}"' if keys else "its top level"
    kind = "a list" if expected is list else "a mapping of keys"
    raise user_error(f"{what} is not {kind}", "correct it, or choose another key")


def _is_empty_in(document: Value, keys: list[str]) -> bool:
    """Return whether a document has these keys, with an empty value."""
    value = document
    for key in keys:
        if not isinstance(value, dict) or key not in value:
            return False
        value = value[key]
    return not value


def _users_spelling(scaffold: Record) -> str:
    """Return how the user had written a key while it was empty, or "" if we made the key."""
    try:
        return str(json.loads(scaffold.versions[0].removeprefix(_EMPTY)))
    except (ValueError, IndexError):
        return ""
