"""Split a value into the keys and list items that a rule owns."""

from collections.abc import Iterator, Sequence
from datetime import date, time

from transform.core.diagnostics import suggest, user_error
from transform.core.nodes import Value
from transform.core.yaml_nodes import Doubtful
from transform.mapping.schema import Rule
from transform.sync.units import Origin, Unit, item_unit, key_unit


def key_path(written: Sequence[str]) -> list[str]:
    """`a.b` is two keys. In a list of several, a dot is part of a key."""
    return written[0].split(".") if len(written) == 1 else list(written)


def key_units(rule: Rule, to: str, at: list[str], value: Value, origin: Origin) -> Iterator[Unit]:
    for key in key_path(rule.select):
        if not isinstance(value, dict) or key not in value:
            known = value if isinstance(value, dict) else ()
            raise user_error(f'{origin} has no key "{key}"', suggest(key, known))
        value = value[key]
    if not at and not isinstance(value, dict):
        raise user_error(f"{origin} is not a mapping of keys", 'name its key with "at"')

    _refuse_doubtful(value, origin)

    def split(keys: list[str], value: Value, descend: bool) -> Iterator[Unit]:
        if descend and isinstance(value, dict):
            for key, inner in value.items():
                yield from split([*keys, key], inner, rule.own == "items")
        elif descend and isinstance(value, list):
            yield from (item_unit(to, keys, item, origin) for item in value)
        else:
            yield key_unit(to, keys, value, origin)

    return (unit._replace(once=rule.seed) for unit in split(at, value, True))


def _refuse_doubtful(value: Value, origin: Origin) -> None:
    """Keys pass through JSON's types, and nothing may come out as another value."""
    if isinstance(value, Doubtful | date | time):
        cause = f"{origin} has the date, tagged value or oddly written number {value}"
        raise user_error(cause, "quote it, or write it as a plain number")
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            _refuse_doubtful(inner, origin)
