"""List items have no names. These flags let a record find its item again."""

from collections.abc import Iterator

from transform.core.nodes import Value
from transform.formats.hook_keys import PROGRAM_KEYS, REQUEST_KEYS
from transform.sync.records.record import Flags, Record
from transform.sync.units import digest, item_identity

TWIN = "twin"  # an item of the user's resembled it, so only its exact value tells them apart
_TELLING_KEYS = *PROGRAM_KEYS, *REQUEST_KEYS, "id", "name"


def marked_as(flags: Flags, value: Value, pristine: Value) -> Flags:
    """The flags, with those that recognise the item: exactly, and by what it runs or names."""
    kept = {flag for flag in flags if not flag.startswith(("is=", "like="))}
    kept.add(f"is={item_identity(value)}")
    if text := _telling_text(pristine):
        kept.add(f"like={len(text)}:{digest(text.encode())[:8]}")
    return frozenset(kept)


def resembles(item: Value, record: Record) -> bool:
    """Whether an item has the remembered telling text, perhaps with arguments added."""
    length, _, wanted = record.value("like").partition(":")
    text, size = _telling_text(item), int(length) if length.isdecimal() else 0
    return text[size : size + 1] in ("", " ") and digest(text[:size].encode())[:8] == wanted


def _telling_text(value: Value) -> str:
    texts = dict(reversed(list(_texts("", value)))) if isinstance(value, dict) else {}
    return next((texts[key] for key in _TELLING_KEYS if key in texts), "")


def _texts(key: str, value: Value) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict):
        yield from (text for name in sorted(value) for text in _texts(name, value[name]))
    elif isinstance(value, list):
        yield from (text for inner in value for text in _texts(key, inner))
