"""Spellings with slots, such as `${env:<x>}`, which can be both matched and filled in."""

import re
from functools import cache

from transform.core.lazy_regex import lazy_regex

_SLOT = lazy_regex(r"<([xy])>")


def fill_slots(spelling: str, x: object = "", y: object = "") -> str:
    values = {"x": str(x), "y": str(y)}
    return _SLOT.sub(lambda slot: values[slot[1]], spelling)


@cache
def slot_pattern(spelling: str, x: str = ".+?", y: str = ".*?") -> re.Pattern[str]:
    """Compile a spelling. `x` and `y` say what each slot may hold, and become named groups."""
    pattern = re.escape(spelling)
    groups = {"x": f"(?P<x>{x})", "y": f"(?P<y>{y})"}
    pattern = _SLOT.sub(lambda slot: groups[slot[1]], pattern)
    if spelling[-1:].isalnum():
        pattern += r"(?!\w)"  # so that $NAME does not match in $NAMES
    return re.compile(pattern)
