"""Find our items in a list, where they have no names.

An item's record has two flags for this. `is=` holds a digest of the whole value, which finds an
unedited item. `like=` holds the length and a digest of its *signature*, the text that says what it
runs or is called, which finds an edited one.
"""

from collections.abc import Iterator

from transform.core.nodes import Value
from transform.formats.hook_keys import PROGRAM_KEYS, REQUEST_KEYS
from transform.sync.records.record import TWIN, Flags, Record
from transform.sync.units import Place, digest, item_identity

_SIGNATURE_KEYS = (*PROGRAM_KEYS, *REQUEST_KEYS, "id", "name")
_SIGNATURE_DIGEST_LENGTH = 8


class ItemFinder:
    """A finder matches places to the items that one list held at first. No item serves two."""

    def __init__(self, items: list[Value]) -> None:
        self._items = items
        self._index_by_identity = {item_identity(item): index for index, item in enumerate(items)}
        self._taken: set[int] = set()
        self.found: dict[Place, int] = {}
        """This holds the index of each item that has been found."""

    def find(self, place: Place, record: Record | None) -> int | None:
        """Return the index of our item. An edited one counts if no other item resembles ours."""
        self.find_unedited(place, record)
        if place not in self.found and record is not None and TWIN not in record.flags:
            alike = self.resembling(record)
            if len(alike) == 1:
                self._take(place, alike[0])
        return self.found.get(place)

    def find_unedited(self, place: Place, record: Record | None) -> None:
        """Look for the value that the item had after the last run, and then for the desired one."""
        if place in self.found:
            return
        last_identity = record.value("is") if record else ""
        for identity in (last_identity, place.item):
            index = self._index_by_identity.get(identity)
            if index is not None and index not in self._taken:
                self._take(place, index)
                return

    def resembling(self, record: Record) -> list[int]:
        """Return the indexes of the items that resemble a record, and are not known to be ours."""
        free = [index for index in self._index_by_identity.values() if index not in self._taken]
        return [index for index in free if resembles(self._items[index], record)]

    def _take(self, place: Place, index: int) -> None:
        self.found[place] = index
        self._taken.add(index)


def with_item_flags(flags: Flags, *, written: Value, generated: Value) -> Flags:
    """Return the flags with those that find an item again. `written` may include a hand edit."""
    updated = {flag for flag in flags if not flag.startswith(("is=", "like="))}
    updated.add(f"is={item_identity(written)}")
    if signature := _signature(generated):
        updated.add(f"like={len(signature)}:{_signature_digest(signature)}")
    return frozenset(updated)


def resembles(item: Value, record: Record) -> bool:
    """Return whether an item has the signature in a record, perhaps with arguments added."""
    length_text, _, recorded_digest = record.value("like").partition(":")
    length = int(length_text) if length_text.isdecimal() else 0
    signature = _signature(item)
    added = signature[length:]
    if added and not added.startswith(" "):
        return False
    return _signature_digest(signature[:length]) == recorded_digest


def _signature(item: Value) -> str:
    """Return the text that says what an item runs or is called, or "" if it has none."""
    if not isinstance(item, dict):
        return ""
    first_texts: dict[str, str] = {}
    for key, text in _keyed_texts("", item):
        first_texts.setdefault(key, text)
    for key in _SIGNATURE_KEYS:
        if key in first_texts:
            return first_texts[key]
    return ""


def _signature_digest(signature: str) -> str:
    return digest(signature.encode())[:_SIGNATURE_DIGEST_LENGTH]


def _keyed_texts(key: str, value: Value) -> Iterator[tuple[str, str]]:
    """Yield every string in a value, at any depth, with the nearest key above it."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict):
        for inner_key in sorted(value):
            yield from _keyed_texts(inner_key, value[inner_key])
    elif isinstance(value, list):
        for inner in value:
            yield from _keyed_texts(key, inner)
