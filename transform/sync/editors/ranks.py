"""Keep a key in its place, in a mapping where the last key that matches wins."""

from transform.core.nodes import Value
from transform.sync.units import Placement


def put_in_order(mapping: dict[str, Value], key: str, placement: Placement) -> bool:
    """Have a key precede those of a higher rank, and follow the lower. Return whether it moved.

    Where the user's own keys are out of order, the key stays ahead of all that rank higher.
    """
    ranks = {name: _rank(value, placement) for name, value in mapping.items()}
    position = list(mapping).index(key)
    others = [name for name in mapping if name != key]
    higher = [index for index, name in enumerate(others) if ranks[name] > ranks[key]]
    if others[:1] == [placement.default_key] and position > 0:
        higher = [index for index in higher if index > 0]  # all that follow are its exceptions
    latest = min(higher, default=len(others))
    passes_a_lower = any(0 <= ranks[name] < ranks[key] for name in others[position:latest])
    if position <= latest and not passes_a_lower:
        return False
    for name in (key, *others[latest:]):
        mapping[name] = mapping.pop(name)
    return True


def _rank(value: Value, placement: Placement) -> int:
    return placement.ranks.index(value) if value in placement.ranks else -1
