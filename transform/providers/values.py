"""Read the loose values that people write into front matter and settings."""

from collections.abc import Iterable, Sequence

from transform.core.diagnostics import user_error
from transform.core.nodes import Value
from transform.providers.model import Fields

_SYNONYMS = {"yes": "true", "on": "true", "no": "false", "off": "false"}


def as_word(value: Value) -> str:
    """Return a value in lower case, with each way to say yes or no as `true` or `false`."""
    word = str(value).lower()
    return _SYNONYMS.get(word, word)


def is_true(value: Value) -> bool:
    return as_word(value) == "true"


def as_names(value: Value) -> tuple[str, ...]:
    """Return the entries of a list, or of text with commas."""
    entries = value if isinstance(value, list) else _split_outside_brackets(str(value or ""))
    names = [str(entry).strip() for entry in entries if entry is not None]
    return tuple(name for name in names if name)


def _split_outside_brackets(text: str) -> list[str]:
    entries: list[str] = []
    for piece in text.split(","):
        if entries and entries[-1].count("(") > entries[-1].count(")"):
            entries[-1] += f",{piece}"
        else:
            entries.append(piece)
    return entries


def as_mapping(value: Value, what: str) -> Fields:
    """Return a mapping of keys, which is empty for null. `what` names the value in the error."""
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise user_error(f"{what} is not a mapping of keys", "correct it")
    return value


def value_or_none(settings: Value, keys: Sequence[str]) -> Value:
    """Return the value under a path of keys, or None."""
    holder = "its top level"
    for depth, key in enumerate(keys, 1):
        settings = as_mapping(settings, holder).get(key)
        holder = dotted(keys[:depth])
    return settings


def nested_under(keys: Sequence[str], value: Value) -> Value:
    for key in reversed(keys):
        value = {key: value}
    return value


def dotted(keys: Sequence[str]) -> str:
    """Return a path of keys as a message shows it."""
    return '"' + ".".join(keys) + '"'


def quoted(keys: Iterable[str]) -> str:
    return ", ".join(f'"{key}"' for key in keys)


def without_repeats(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
