"""Compile a regular expression on first use, since a run uses few of those that it imports."""

import re
from typing import Any, AnyStr, cast


def lazy_regex(expression: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Return a stand-in with the methods of the pattern. The functions of `re` do not take it."""
    return cast(re.Pattern[AnyStr], _LazyRegex(expression, flags))


class _LazyRegex:
    def __init__(self, expression: str | bytes, flags: int) -> None:
        self.pattern = expression
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        attribute = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, attribute)  # so that later calls cost nothing extra
        return attribute
