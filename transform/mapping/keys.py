"""Split a value into the keys and list items that a rule with `write: keys` owns."""

from collections.abc import Iterator, Sequence
from datetime import date, time

from transform.core.diagnostics import suggest, user_error
from transform.core.nodes import Value
from transform.core.yaml_nodes import Doubtful
from transform.mapping.schema import Rule
from transform.sync.units import Origin, Unit, item_unit, key_unit


def key_path(written: Sequence[str]) -> list[str]:
    """Return the keys that `at` or `select` names. A dot only separates keys in a lone string."""
    if len(written) == 1:
        return written[0].split(".")
    return list(written)


def key_units(rule: Rule, to: str, at: list[str], value: Value, origin: Origin) -> Iterator[Unit]:
    """Yield the units that put a source's value under the keys `at` of the file `to`."""
    value = _select(value, key_path(rule.select), origin)
    if not at and not isinstance(value, dict):
        raise user_error(f"{origin} is not a mapping of keys", 'name its key with "at"')
    _refuse_non_json(value, origin)

    def split(keys: list[str], value: Value) -> Iterator[Unit]:
        if isinstance(value, dict):
            for key, inner in value.items():
                if rule.own == "items":
                    yield from split([*keys, key], inner)
                else:
                    yield key_unit(to, [*keys, key], inner, origin)
        elif isinstance(value, list):
            for item in value:
                yield item_unit(to, keys, item, origin)
        else:
            yield key_unit(to, keys, value, origin)

    for unit in split(at, value):
        yield unit._replace(once=rule.seed)


def _select(value: Value, keys: list[str], origin: Origin) -> Value:
    for key in keys:
        table = value if isinstance(value, dict) else {}
        if key not in table:
            raise user_error(f'{origin} has no key "{key}"', suggest(key, table))
        value = table[key]
    return value


def _refuse_non_json(value: Value, origin: Origin) -> None:
    """Refuse a value that would change on its way through JSON, which is how units hold it."""
    if isinstance(value, Doubtful | date | time):
        cause = f"{origin} has the date, tagged value or oddly written number {value}"
        raise user_error(cause, "quote it, or write it as a plain number")
    if isinstance(value, dict):
        for inner in value.values():
            _refuse_non_json(inner, origin)
    elif isinstance(value, list):
        for item in value:
            _refuse_non_json(item, origin)
