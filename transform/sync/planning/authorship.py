"""Tell a person's edit from the changes that a formatter or a git merge makes to a unit."""

from enum import Enum

from transform.core.conflicts import MARKER
from transform.formats import markdown
from transform.formats.text import as_text
from transform.sync.records.base import Base, line_checksums
from transform.sync.units import KEYED, Place


class Formatting(Enum):
    """These are the answers to whether a formatter explains the text that a unit has."""

    EDITED = "edited"
    """More has changed than a formatter would change."""
    CURRENT = "current"
    """The unit is the desired text, reformatted, and can stay."""
    OUTDATED = "outdated"
    """The unit is our own text, reformatted, but has to be written anew."""


def formatting_of(place: Place, base: Base | None, actual: bytes, desired: bytes) -> Formatting:
    """Return whether `actual` is a reformatted `desired`, a reformatted `base`, or neither."""
    # This is slow to import, and a run that meets no changed unit does not need it.
    from transform.formats.formatting import lost_front_matter, same_but_for_formatting

    actual_text = as_text(actual)
    desired_text = as_text(desired)
    if place.kind in KEYED or actual_text is None or desired_text is None:
        return Formatting.EDITED

    if same_but_for_formatting(place.path, desired_text.content, actual_text.content):
        if lost_front_matter(place.path, desired_text.content, actual_text.content):
            return Formatting.OUTDATED
        return Formatting.CURRENT

    if base is None:
        return Formatting.EDITED
    if markdown.is_markdown(place.path):
        base_text = base.text_before_formatting(actual, desired)
    else:
        base_text = base.text(actual, desired)
    if base_text and same_but_for_formatting(place.path, base_text.decode(), actual_text.content):
        return Formatting.OUTDATED
    return Formatting.EDITED


def is_only_generated(base: Base, earlier: Base, actual: bytes, desired: bytes) -> bool:
    """Return whether `actual` is a mix of what we wrote at various times, as git merges leave it.

    `earlier` holds all the versions that are known, from any branch.
    """
    is_listing = bool(base.entries or earlier.entries)
    ever_written = Base(base.versions + earlier.versions, base.entries | earlier.entries)
    desired_lines = set(desired.split(b"\n"))
    for line in ever_written.added_lines(actual, ignore_markup=is_listing):
        if line not in desired_lines and not MARKER.fullmatch(line.decode(errors="replace")):
            return False  # somebody typed it
    if is_listing:
        return True

    # No line was typed, but deleting or moving one is an edit too.
    written = base.checksums()
    present = line_checksums(actual)
    still_desired = written & line_checksums(desired)
    has_lost_lines = not still_desired.issubset(present)
    has_only_moved_lines = present == written
    return not (has_lost_lines or has_only_moved_lines)
