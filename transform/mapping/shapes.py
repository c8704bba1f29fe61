"""What a source file's data must look like, so that templates need not doubt it.

A shape is `text`, `any`, `[shape]` or `{key: shape}`. A key that ends in `!` is required, and
`*` stands for all others.
"""

from typing import NamedTuple

from transform.core.models import InvalidValue
from transform.core.nodes import Value
from transform.formats import structured

Keys = tuple[str | int, ...]


class Misfit(NamedTuple):
    keys: Keys
    cause: str
    fix: str


def check_shape(shape: Value) -> Value:
    if isinstance(shape, dict) or (isinstance(shape, list) and len(shape) == 1):
        for inner in shape.values() if isinstance(shape, dict) else shape:
            check_shape(inner)
    elif shape not in ("text", "any"):
        raise InvalidValue(f"{shape!r} is not a shape", "write text, any, [shape] or {key: shape}")
    return shape


def empty(shape: Value) -> Value:
    if isinstance(shape, dict):
        return {key.rstrip("!"): empty(inner) for key, inner in shape.items() if key != "*"}
    return [] if isinstance(shape, list) else "" if shape == "text" else None


def fitted(value: Value, shape: Value) -> tuple[Value, list[Misfit]]:
    """The value with every key of the shape present, and what does not fit."""
    misfits: list[Misfit] = []
    return _fit(value, shape, (), misfits), misfits


def line_of(path: str, text: str, keys: Keys) -> int:
    root = structured.locate(path, text)
    return root.at(keys).line if root else 0


def _fit(value: Value, shape: Value, keys: Keys, misfits: list[Misfit]) -> Value:
    if value is None:
        return empty(shape)
    if shape == "any":
        return value
    if isinstance(shape, dict):
        return _fit_keys(value, shape, keys, misfits)
    if isinstance(shape, list) and not isinstance(value, dict):
        items = enumerate(value if isinstance(value, list) else [value])
        return [_fit(v, shape[0], (*keys, i), misfits) for i, v in items if v is not None]
    if shape == "text" and not isinstance(value, dict | list):
        return str(value).lower() if isinstance(value, bool) else str(value)
    if shape == "text":
        misfits.append(Misfit(keys, f"{_named(keys)} is not text", "put it in quotes"))
    elif value:
        misfits.append(Misfit(keys, f"{_named(keys)} is not a list", "write it as one"))
    return empty(shape)


def _fit_keys(value: Value, shape: dict[str, Value], keys: Keys, misfits: list[Misfit]) -> Value:
    shapes = {key.rstrip("!"): inner for key, inner in shape.items()}
    required = [key[:-1] for key in shape if key.endswith("!")]
    if isinstance(value, str) and len(required) == 1 and shapes[required[0]] == "text":
        value = {required[0]: value}  # people write a bare sentence for an entry
    if not isinstance(value, dict):
        if value != []:
            cause = f"{_named(keys)} is not a mapping of keys"
            misfits.append(Misfit(keys, cause, "write key: value entries"))
        return empty(shape)
    for key in (key for key in required if value.get(key) in (None, "", [])):
        misfits.append(Misfit(keys, f'{_named(keys)} has no "{key}"', "add it"))
    found = {
        key: _fit(inner, shapes.get(key, shapes.get("*", "any")), (*keys, key), misfits)
        for key, inner in value.items()
    }
    return found | {key: blank for key, blank in empty(shape).items() if key not in found}


def _named(keys: Keys) -> str:
    if not keys:
        return "the file"
    last = keys[-1]
    return f"item {last + 1} of {_named(keys[:-1])}" if isinstance(last, int) else f'"{last}"'
