"""This module matches paths against `*`, `?`, `**`, `{a,b}`, and the captures `{x}` and `{**x}`."""

import re
from functools import cache
from typing import NamedTuple

from transform.core import limits
from transform.core.diagnostics import user_error
from transform.core.paths import safe_path, suffix

_TOKEN = re.compile(r"(\{\*\*[^{}]*\}/?|\{[^{}]*\}|\*\*/?|[*?{}])")
_SLASH_OUTSIDE_BRACES = re.compile(r"/(?![^{}]*\})")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_REPETITION = re.compile(r"(?:\.|\[\^/\])[*+]")
_MOST_HARMLESS_REPETITIONS = 3


class Pattern(NamedTuple):
    """A pattern matches in any letter case, so that a tree reads the same on every system."""

    text: str
    segments: tuple[str, ...]
    captures: tuple[str, ...]
    regex: re.Pattern[str] | None
    """A plain path needs none."""
    backtracks: bool = False
    """This is true if it has so many wildcards that one long name could take minutes."""

    @classmethod
    def literal(cls, path: str) -> "Pattern":
        """Return the pattern for one path, in which no character is a wildcard."""
        return cls(path, tuple(path.split("/")), captures=(), regex=None)

    def match(self, path: str) -> dict[str, str] | None:
        """Return the captures by name, or None if the path does not match."""
        if self.regex is None:
            return {} if path.lower() == self.text.lower() else None
        if self.backtracks:
            return self._timed_match(self.regex, path)
        found = self.regex.fullmatch(path)
        return found.groupdict("") if found else None

    def may_reach(self, path: str, *, is_folder: bool = False) -> bool:
        """Tell whether the path matches or, should it be a folder, something in it may match."""
        if not path or self.match(path) is not None:
            return True
        depth = path.count("/") + 1
        leading = self.segments[:depth]
        could_be_folder = depth < len(self.segments)
        for index, segment in enumerate(leading):
            if "**" in segment:
                leading = (*leading[:index], "**")
                could_be_folder = is_folder or not suffix(path)
                break
        return could_be_folder and pattern("/".join(leading)).match(path) is not None

    def _timed_match(self, expression: re.Pattern[str], path: str) -> dict[str, str] | None:
        import regex  # Python's own module cannot be given a timeout

        flags = regex.IGNORECASE | regex.DOTALL
        try:
            found = regex.fullmatch(expression.pattern, path, flags, timeout=limits.SECONDS)
        except TimeoutError:
            cause = f'"{self.text}" takes too long to match against {path}'
            raise user_error(cause, "use fewer wildcards") from None
        return found.groupdict("") if found else None


@cache
def pattern(text: str) -> Pattern:
    """Compile a pattern. One that ends in a slash stands for everything below that folder."""
    if text.endswith("/"):
        text += "**"
    text = safe_path(text)
    if not _TOKEN.search(text):
        return Pattern.literal(text)
    regex = _compile(text)
    repetitions = len(_REPETITION.findall(regex.pattern))
    return Pattern(
        text,
        segments=tuple(_SLASH_OUTSIDE_BRACES.split(text)),
        captures=tuple(regex.groupindex),
        regex=regex,
        backtracks=repetitions > _MOST_HARMLESS_REPETITIONS,
    )


def _compile(text: str) -> re.Pattern[str]:
    pieces = _TOKEN.split(text)  # literal text and tokens take turns
    literals = pieces[::2]
    tokens = pieces[1::2]
    if len(tokens) > limits.WILDCARDS:
        raise user_error(f'"{text}" has more than {limits.WILDCARDS} wildcards', "split the rule")
    expression = re.escape(literals[0])
    for token, literal in zip(tokens, literals[1:], strict=True):
        expression += _token_regex(token, text) + re.escape(literal)
    try:
        return re.compile(expression, re.IGNORECASE | re.DOTALL)
    except re.error:
        cause = f'"{text}" uses a capture twice'
        raise user_error(cause, "give each capture its own name") from None


def _token_regex(token: str, text: str) -> str:
    """Translate one wildcard, choice or capture of the pattern `text`."""
    if token in _WILDCARDS:
        return _WILDCARDS[token]
    in_braces = token.rstrip("/")[1:-1]
    if "," in in_braces:
        choices = [re.escape(choice).replace(r"\*", "[^/]*") for choice in in_braces.split(",")]
        return f"(?:{'|'.join(choices)})"
    name = in_braces.removeprefix("**")
    if not name.isidentifier():
        raise user_error(f'"{text}" has a malformed capture', "write {name}, {**name} or {a,b}")
    if not in_braces.startswith("**"):
        return f"(?P<{name}>[^/]+)"
    if token.endswith("/"):
        return f"(?:(?P<{name}>.+)/)?"
    return f"(?P<{name}>.+)"
