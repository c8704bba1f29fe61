"""The decision table, which compares a unit as last written, as it is, and as it is wanted."""

from transform.sync.plan import Action
from transform.sync.records.base import Base
from transform.sync.units import EditPolicy


def classify(
    base: Base | None, actual: bytes | None, desired: bytes | None, edits: EditPolicy
) -> Action:
    """Return what to do with a unit, if every difference from its base is taken for a hand edit.

    None means that the job never wrote the unit (`base`), that the file lacks it (`actual`), or
    that the job no longer wants it (`desired`).
    """
    if desired is None:
        is_unedited = base is not None and actual is not None and base.equals(actual)
        return Action.DELETE if is_unedited else Action.RELEASE
    if actual == desired:
        return Action.ADOPT if base is None else Action.UNCHANGED
    if actual is None:
        if base is None or edits is EditPolicy.GUARD:
            return Action.CREATE
        return Action.KEEP_DELETED
    if base is None:
        return Action.CONFLICT  # the user's own text was there first
    if base.equals(actual):
        return Action.UPDATE  # only the source changed

    # From here on, the unit was edited.
    if edits is EditPolicy.GUARD:
        return Action.CONFLICT
    if base.equals(desired):
        return Action.KEEP_EDIT  # the source did not change
    return Action.MERGE if base.has_lines else Action.CONFLICT
