"""Check a source file's data against a declared shape, so that templates can rely on it.

A shape is `text`, `any`, `[shape]` or `{key: shape}`. A key that ends in `!` is required, and
`*` stands for all other keys.
"""

from typing import NamedTuple

from transform.core.models import InvalidValue
from transform.core.nodes import Value
from transform.formats.edits import KeyPath

"""The keys and list indexes that lead to a nested value."""


class ShapeMismatch(NamedTuple):
    keys: KeyPath
    cause: str
    fix: str


def check_shape(shape: Value) -> Value:
    """Return a shape as it is, or raise if it is malformed."""
    if isinstance(shape, dict):
        for inner in shape.values():
            check_shape(inner)
    elif isinstance(shape, list) and len(shape) == 1:
        check_shape(shape[0])
    elif shape not in ("text", "any"):
        raise InvalidValue(f"{shape!r} is not a shape", "write text, any, [shape] or {key: shape}")
    return shape


def empty(shape: Value) -> Value:
    """Return the value that stands in for missing data of this shape."""
    if isinstance(shape, dict):
        return {key.rstrip("!"): empty(inner) for key, inner in shape.items() if key != "*"}
    if isinstance(shape, list):
        return []
    if shape == "text":
        return ""
    return None


def conform(value: Value, shape: Value) -> tuple[Value, list[ShapeMismatch]]:
    """Return the value with every key of the shape present, and the parts that do not fit."""
    conformer = _Conformer()
    conformed = conformer.conform(value, shape, keys=())
    return conformed, conformer.mismatches


class _Conformer:
    def __init__(self) -> None:
        self.mismatches: list[ShapeMismatch] = []

    def conform(self, value: Value, shape: Value, keys: KeyPath) -> Value:
        if value is None:
            return empty(shape)
        if isinstance(shape, dict):
            return self._as_dict(value, shape, keys)
        if isinstance(shape, list):
            return self._as_list(value, shape[0], keys)
        if shape == "text":
            return self._as_text(value, keys)
        return value

    def _as_text(self, value: Value, keys: KeyPath) -> str:
        if isinstance(value, dict | list):
            self._report(keys, "is not text", "put it in quotes")
            return ""
        if isinstance(value, bool):
            return str(value).lower()
        return str(value)

    def _as_list(self, value: Value, item_shape: Value, keys: KeyPath) -> list[Value]:
        if isinstance(value, dict):
            if value:
                self._report(keys, "is not a list", "write it as one")
            return []
        items = value if isinstance(value, list) else [value]
        return [
            self.conform(item, item_shape, (*keys, index))
            for index, item in enumerate(items)
            if item is not None
        ]

    def _as_dict(self, value: Value, shape: dict[str, Value], keys: KeyPath) -> Value:
        shape_by_key = {key.rstrip("!"): inner for key, inner in shape.items()}
        required = [key.removesuffix("!") for key in shape if key.endswith("!")]

        # People write a bare sentence for an entry that has only one required key.
        if isinstance(value, str) and len(required) == 1 and shape_by_key[required[0]] == "text":
            value = {required[0]: value}
        if not isinstance(value, dict):
            if value != []:
                self._report(keys, "is not a mapping of keys", "write key: value entries")
            return empty(shape)

        for key in required:
            if value.get(key) in (None, "", []):
                self._report(keys, f'has no "{key}"', "add it")

        default_shape = shape_by_key.get("*", "any")
        conformed = {}
        for key, inner in value.items():
            inner_shape = shape_by_key.get(key, default_shape)
            conformed[key] = self.conform(inner, inner_shape, (*keys, key))
        for key, blank in empty(shape).items():
            conformed.setdefault(key, blank)
        return conformed

    def _report(self, keys: KeyPath, problem: str, fix: str) -> None:
        self.mismatches.append(ShapeMismatch(keys, f"{_describe(keys)} {problem}", fix))


def _describe(keys: KeyPath) -> str:
    """Name a nested value for a message, as in `item 2 of "rules"`."""
    if not keys:
        return "the file"
    last = keys[-1]
    if isinstance(last, int):
        return f"item {last + 1} of {_describe(keys[:-1])}"
    return f'"{last}"'
