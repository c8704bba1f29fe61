"""The decision table: last written, actual and desired."""

from transform.sync.plan import Action
from transform.sync.records.base import Base
from transform.sync.units import EditPolicy


def classify(
    base: Base | None, actual: bytes | None, desired: bytes | None, edits: EditPolicy
) -> Action:
    if desired is None:
        unedited = base is not None and actual is not None and base.equals(actual)
        return Action.DELETE if unedited else Action.RELEASE
    if actual == desired:
        return Action.ADOPT if base is None else Action.UNCHANGED
    if actual is None:
        return Action.CREATE if base is None or edits is EditPolicy.GUARD else Action.KEEP_DELETED
    if base is None:
        return Action.CONFLICT
    if base.equals(actual):
        return Action.UPDATE
    if edits is EditPolicy.GUARD:
        return Action.CONFLICT
    if base.equals(desired):
        return Action.KEEP_EDIT
    return Action.MERGE if base.has_lines else Action.CONFLICT
