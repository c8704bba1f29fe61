"""Compare two patterns in which `*` stands for any text."""

import re
from fnmatch import fnmatchcase


def covers(wide: str, narrow: str) -> bool:
    """Whether `wide` matches each text that `narrow` does."""
    # Only a star of the one can match a star of the other.
    return fnmatchcase(narrow, re.sub(r"[?[]", r"[\g<0>]", wide))


def intersect(one: str, other: str) -> bool:
    """Whether some text matches both."""
    if "*" not in one or "*" not in other:
        return covers(one, other) or covers(other, one)
    starts = sorted((each.partition("*")[0] for each in (one, other)), key=len)
    ends = sorted((each.rpartition("*")[2] for each in (one, other)), key=len)
    return starts[1].startswith(starts[0]) and ends[1].endswith(ends[0])
