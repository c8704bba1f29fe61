"""Whether a unit that differs from its base was really edited by a person."""

from enum import Enum

from transform.core.conflicts import MARKER
from transform.formats import markdown
from transform.formats.text import as_text
from transform.sync.records.base import Base, checksum
from transform.sync.units import KEYED, Place


class Formatting(Enum):
    EDITED = "edited"
    """More has changed than a formatter would change."""
    CURRENT = "current"
    """It says what is wanted, in a formatter's spelling."""
    OUTDATED = "outdated"
    """It is what we last wrote, reformatted, and has to be written anew."""


def formatting_of(place: Place, base: Base | None, actual: bytes, desired: bytes) -> Formatting:
    from transform.formats.formatting import lost_front_matter, same_but_for_formatting

    yours, wanted = as_text(actual), as_text(desired)
    if place.kind in KEYED or yours is None or wanted is None:
        return Formatting.EDITED
    if same_but_for_formatting(place.path, wanted.content, yours.content):
        is_broken = lost_front_matter(place.path, wanted.content, yours.content)
        return Formatting.OUTDATED if is_broken else Formatting.CURRENT
    if base is None:
        return Formatting.EDITED
    if markdown.is_markdown(place.path):
        original = base.text_before_formatting(actual, desired)
    else:
        original = base.text(actual, desired)
    if original and same_but_for_formatting(place.path, original.decode(), yours.content):
        return Formatting.OUTDATED
    return Formatting.EDITED


def is_only_generated(base: Base, earlier: Base, actual: bytes, desired: bytes) -> bool:
    """Whether `actual` is a mix of what we wrote at various times, as a git merge leaves it.

    `earlier` holds all the versions that are known, from any branch.
    """
    is_listing = bool(base.entries or earlier.entries)
    ours = Base(base.versions + earlier.versions, base.entries | earlier.entries)
    wanted = set(desired.split(b"\n"))
    for line in ours.added_lines(actual, any_markup=is_listing):
        if line not in wanted and not MARKER.fullmatch(line.decode(errors="replace")):
            return False
    if is_listing:
        return True
    # No line was typed. Deleting or moving one is an edit too.
    present = set(map(checksum, actual.split(b"\n")))
    still_wanted = base.checksums() & set(map(checksum, wanted))
    return present >= still_wanted and present != base.checksums()
