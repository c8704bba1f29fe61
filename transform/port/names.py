"""The TypeScript names for Python's variables and members."""

import re
from functools import cache

_RESERVED = """
    arguments await case catch const debugger default delete do enum eval export extends false
    function implements instanceof interface let new null package private protected public static
    super switch this throw true typeof undefined var void
    Array Boolean Buffer Date Infinity Iterable Map Math NaN Number Object Reflect Set String
    performance process py
"""
_RESERVED_WORDS = frozenset(_RESERVED.split())
_RESERVED_MEMBERS = ("constructor", "equals", "isZero", "repr", "toString", "valueOf")
"""These members mean something to JavaScript or to the runtime."""
_SPECIAL_METHODS = {"__str__": "toString", "__repr__": "repr", "__post_init__": "_postInit"}
_WORD_START = re.compile(r"(?<=[a-z0-9])_([a-z])")


class Names:
    def __init__(self, taken: set[str]) -> None:
        self._taken = taken
        self.member = cache(self._member)
        self.variable = cache(self._variable)

    def _member(self, name: str) -> str:
        """Return a name in camelCase, unless the program uses that spelling too."""
        if name in _SPECIAL_METHODS:
            return _SPECIAL_METHODS[name]
        camel_case = _WORD_START.sub(lambda found: found[1].upper(), name)
        if camel_case not in self._taken:
            name = camel_case
        return f"{name}_" if name in _RESERVED_MEMBERS else name

    def _variable(self, name: str) -> str:
        name = self.member(name)
        if name in _RESERVED_WORDS:
            name += "_"
            while name in self._taken:
                name += "_"
        return name
