"""Spellings with holes, such as `${env:<x>}`, which are both matched and filled in."""

import re
from functools import cache

_HOLE = re.compile(r"<([xy])>")


def filled(spelling: str, x: object = "", y: object = "") -> str:
    return _HOLE.sub(lambda hole: str(x if hole[1] == "x" else y), spelling)


@cache
def matcher(spelling: str, x: str = ".+?", y: str = ".*?") -> re.Pattern[str]:
    """`x` and `y` are what each hole may hold. They become groups of those names."""
    holes = {"x": f"(?P<x>{x})", "y": f"(?P<y>{y})"}
    pieces = _HOLE.split(spelling)
    parts = (holes[piece] if index % 2 else re.escape(piece) for index, piece in enumerate(pieces))
    return re.compile("".join(parts) + r"(?!\w)" * spelling[-1:].isalnum())
