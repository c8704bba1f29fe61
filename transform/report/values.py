"""Changes to settings, value by value, with credentials masked."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from transform.core.nodes import Value
from transform.core.secrets import MASK, mask
from transform.sync.plan import Change, ConflictHunk
from transform.sync.units import KEYED


class KeyChange(NamedTuple):
    """One value inside an owned key. None is no value; anything else is masked JSON."""

    key: str
    old: str | None
    new: str | None

    def __str__(self) -> str:
        if self.old and self.new:
            return f"~ {self.key}: {self.old} -> {self.new}"
        return f"{'-' if self.old else '+'} {self.key}: {self.old or self.new}"


def key_changes(change: Change) -> Iterator[KeyChange]:
    if change.values is None:
        return
    label = change.place.label
    old, new = ({label: json.loads(side)} if side else None for side in change.values)
    hidden = [side and masked_value(side) for side in (old, new)]
    if not old or not new:
        yield KeyChange(label, *(_compact(side[label]) if side else None for side in hidden))
        return
    from deepdiff import DeepDiff
    from deepdiff.helper import notpresent

    # Compared unmasked, so that a credential that changes is a value that changes.
    found = DeepDiff(old, new, view="tree", threshold_to_diff_deeper=0)
    levels = (level for kind in found.values() for level in kind)
    for level in sorted(levels, key=lambda level: str(level.path())):
        paths = [level.path(output_format="list", use_t2=side) for side in (False, True)]
        key = "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in paths[0])[1:]
        sides = zip((level.t1, level.t2), hidden, paths, strict=True)
        yield KeyChange(key, *(None if v is notpresent else _at(h, p) for v, h, p in sides))


def conflict_hunks(change: Change) -> list[ConflictHunk]:
    # A bare value shows that it is a credential only beside its key.
    key = f'"{change.place.keys[-1]}": ' if change.place.kind in KEYED else ""
    return [
        ConflictHunk(hunk.line, *(mask(key + side).removeprefix(key) for side in hunk[1:]))
        for hunk in change.conflict_hunks
    ]


def masked_value(table: dict[str, Value]) -> dict[str, Value]:
    """Masked as one text, because only a key or a neighbour may give a credential away."""
    quoted = json.loads(_compact(table), parse_int=str, parse_float=str)
    for spelling in (table, quoted):  # a mask in a number's place is no JSON
        with suppress(ValueError):
            return dict(json.loads(mask(_compact(spelling))))
    return dict.fromkeys(table, MASK)


def _at(value: Value, path: list[str | int]) -> str:
    try:
        for step in path:
            value = value if isinstance(value, str) else value[step]
    except LookupError:  # the key itself is masked
        value = MASK
    return _compact(value)


def _compact(value: Value) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
