"""Path patterns: `*`, `?`, `**`, `{a,b}`, and the captures `{x}` and `{**x}`."""

import re
from functools import cache
from typing import NamedTuple

from transform.core import limits
from transform.core.diagnostics import user_error
from transform.core.paths import safe_path, suffix

_TOKEN = re.compile(r"(\{\*\*[^{}]*\}/?|\{[^{}]*\}|\*\*/?|[*?{}])")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_HARMLESS = 3


class Pattern(NamedTuple):
    """Matches without regard to letter case, so that a tree reads the same on every system."""

    text: str
    segments: tuple[str, ...]
    captures: tuple[str, ...]
    regex: re.Pattern[str] | None  # None for a plain path
    backtracks: bool = False
    """Whether it has so many wildcards that one long name could take minutes."""

    def match(self, path: str) -> dict[str, str] | None:
        if self.regex is None:
            return {} if path.lower() == self.text.lower() else None
        if self.backtracks:
            return self._timed_match(self.regex, path)
        found = self.regex.fullmatch(path)
        return found.groupdict("") if found else None

    def _timed_match(self, expression: re.Pattern[str], path: str) -> dict[str, str] | None:
        import regex  # Python's own module cannot be given a timeout

        flags = regex.IGNORECASE | regex.DOTALL
        try:
            found = regex.fullmatch(expression.pattern, path, flags, timeout=limits.SECONDS)
        except TimeoutError:
            cause = f'"{self.text}" takes too long to match against {path}'
            raise user_error(cause, "use fewer wildcards") from None
        return found.groupdict("") if found else None

    def may_reach(self, path: str, *, is_folder: bool = False) -> bool:
        """Whether it matches the path or, should that be a folder, may match something in it."""
        if not path or self.match(path) is not None:
            return True
        leading = self.segments[: path.count("/") + 1]
        if deep := [index for index, segment in enumerate(leading) if "**" in segment]:
            leading, could_be_folder = (*leading[: deep[0]], "**"), is_folder or not suffix(path)
        else:
            could_be_folder = len(leading) < len(self.segments)
        return could_be_folder and pattern("/".join(leading)).match(path) is not None


@cache
def pattern(text: str) -> Pattern:
    text = safe_path(text + "**" if text.endswith("/") else text)
    pieces = _TOKEN.split(text)
    segments = tuple(re.split(r"/(?![^{}]*\})", text))
    if len(pieces) == 1:
        return Pattern(text, segments, (), None)
    if len(pieces) // 2 > limits.WILDCARDS:
        raise user_error(f'"{text}" has more than {limits.WILDCARDS} wildcards', "split the rule")
    parts = (_token(p, text) if i % 2 else re.escape(p) for i, p in enumerate(pieces))
    try:
        regex = re.compile("".join(parts), re.IGNORECASE | re.DOTALL)
    except re.error:
        raise user_error(
            f'"{text}" uses a capture twice', "give each capture its own name"
        ) from None
    repetitions = len(re.findall(r"(?:\.|\[\^/\])[*+]", regex.pattern))
    return Pattern(text, segments, tuple(regex.groupindex), regex, repetitions > _HARMLESS)


def _token(token: str, text: str) -> str:
    if token in _WILDCARDS:
        return _WILDCARDS[token]
    name = token.rstrip("/")[1:-1]
    if "," in name:
        return "(?:" + "|".join(re.escape(c).replace(r"\*", "[^/]*") for c in name.split(",")) + ")"
    if not name.removeprefix("**").isidentifier():
        raise user_error(f'"{text}" has a malformed capture', "write {name}, {**name} or {a,b}")
    if not name.startswith("**"):
        return f"(?P<{name}>[^/]+)"
    many = f"(?P<{name[2:]}>.+)"
    return f"(?:{many}/)?" if token.endswith("/") else many
