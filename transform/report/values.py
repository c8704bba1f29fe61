"""Changes to settings, value by value, with credentials masked."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from transform.core.nodes import Value
from transform.core.secrets import MASK, mask
from transform.sync.plan import Change, ConflictHunk
from transform.sync.units import KEYED

"""These keys and list indexes lead from the top of a settings file to one value."""


class KeyChange(NamedTuple):
    """One value in an owned key changes. Each side is masked JSON, or None if there is no value."""

    key: str
    old: str | None
    new: str | None

    def __str__(self) -> str:
        if self.old and self.new:
            return f"~ {self.key}: {self.old} -> {self.new}"
        if self.old:
            return f"- {self.key}: {self.old}"
        return f"+ {self.key}: {self.new}"


def key_changes(change: Change) -> list[KeyChange]:
    """Return the values that a change to a key or to a list item adds, alters or removes."""
    if change.values is None:
        return []
    # Each value is put under its key, since the key may be all that gives a credential away.
    key = change.place.label
    old, new = change.values
    if old and new:
        return list(_compare({key: json.loads(old)}, {key: json.loads(new)}))
    return [KeyChange(key, old=_masked_json(key, old), new=_masked_json(key, new))]


def masked_conflict_hunks(change: Change) -> list[ConflictHunk]:
    # A bare value shows that it is a credential only beside its key.
    prefix = f'"{change.place.keys[-1]}": ' if change.place.kind in KEYED else ""
    return [
        ConflictHunk(
            line=hunk.line,
            yours=mask(prefix + hunk.yours).removeprefix(prefix),
            source=mask(prefix + hunk.source).removeprefix(prefix),
        )
        for hunk in change.conflict_hunks
    ]


def masked_table(table: dict[str, Value]) -> dict[str, Value]:
    """Mask a table as one text, because only a key or a neighbour may give a credential away."""
    text = _to_json(table)
    with suppress(ValueError):
        return dict(json.loads(mask(text)))

    # A mask that replaces a number is not JSON, so try again with the numbers in quotes.
    with_quoted_numbers = json.loads(text, parse_int=str, parse_float=str)
    with suppress(ValueError):
        return dict(json.loads(mask(_to_json(with_quoted_numbers))))
    return dict.fromkeys(table, MASK)


def _masked_json(key: str, value_json: bytes | None) -> str | None:
    if not value_json:
        return None
    masked = masked_table({key: json.loads(value_json)})
    return _to_json(masked[key])


def _compare(old: dict[str, Value], new: dict[str, Value]) -> Iterator[KeyChange]:
    from deepdiff import DeepDiff  # it is slow to import, and few plans need it
    from deepdiff.helper import notpresent

    # The values are compared unmasked, so that a credential that changes is a value that changes.
    differences = []
    for of_one_kind in DeepDiff(old, new, view="tree", threshold_to_diff_deeper=0).values():
        differences += list(of_one_kind)
    differences.sort(key=lambda difference: str(difference.path()))

    masked_old = masked_table(old)
    masked_new = masked_table(new)
    for difference in differences:
        old_keys = difference.path(output_format="list")
        new_keys = difference.path(output_format="list", use_t2=True)
        yield KeyChange(
            key=_dotted_path(old_keys),
            old=None if difference.t1 is notpresent else _json_at(masked_old, old_keys),
            new=None if difference.t2 is notpresent else _json_at(masked_new, new_keys),
        )


def _dotted_path(keys: Sequence[str | int]) -> str:
    """Spell keys as in "servers.db.args[0]"."""
    steps = [f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys]
    return "".join(steps).removeprefix(".")


def _json_at(masked: Value, keys: Sequence[str | int]) -> str:
    value = masked
    for key in keys:
        if isinstance(value, str):  # a mask stands for all that was below it
            break
        try:
            value = value[key]
        except LookupError:  # the key itself is masked
            return _to_json(MASK)
    return _to_json(value)


def _to_json(value: Value) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
