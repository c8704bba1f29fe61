"""This module matches paths against `*`, `?`, `**`, `{a,b}`, and captures such as `{x:int}`."""

import re
from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any, NamedTuple

from transform.core import limits
from transform.core.budget import Budget
from transform.core.captures import CaptureType, capture_type, date_expressions, mark_ambiguous
from transform.core.diagnostics import user_error
from transform.core.lazy_regex import lazy_regex
from transform.core.paths import safe_path, suffix

_TOKEN = lazy_regex(r"(\{\*\*[^{}]*\}/?|\{[^{}]*\}|\*\*/?|[*?{}])")
_CAPTURE = lazy_regex(r"\{(?P<stars>\*\*|)(?P<name>\w+)\}")
# A bare comma makes a choice, as in {sc:build,sc:test}. This is a string, as few patterns need it.
_TYPED_CAPTURE = r"""(?x)
    \{ (?P<stars>\*\*|) (?P<name>\w+) :
    (?P<type> (?: \\. | \[ \^?+ \]?+ (?:\\.|[^\]\\])*+ \] | \{[^{}]*+\} | [^{},\\] )++ )
    \}
"""
_SLASH_OUTSIDE_BRACES = lazy_regex(r"/(?![^{}]*\})")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_REPETITION = lazy_regex(r"(?:\.|\[\^/\])[*+]")
_MOST_HARMLESS_REPETITIONS = 3
_FLAGS = re.IGNORECASE | re.DOTALL


class Pattern(NamedTuple):
    """A pattern matches in any letter case, so that a tree reads the same on every system."""

    text: str
    segments: tuple[str, ...]
    """These match the names along a path. They lack the captures' types, so they match more."""
    captures: tuple[str, ...]
    regex: "_Expression | None"
    """A plain path needs none."""
    shortest: "_Expression | None" = None
    """Where a name can be split in several ways, this finds the other extreme."""
    types: tuple[tuple[str, CaptureType], ...] = ()

    @classmethod
    def literal(cls, path: str) -> "Pattern":
        """Return the pattern for one path, in which no character is a wildcard."""
        return cls(path, tuple(path.split("/")), captures=(), regex=None)

    def match(self, path: str) -> dict[str, Any] | None:
        """Return the captures by name, or None if the path does not match."""
        if self.regex is None:
            return {} if path.lower() == self.text.lower() else None
        longest = self.regex.split(path)
        if not longest:
            return longest

        values: dict[str, Any] = dict(longest)
        for name, kind in self.types:
            if longest[name]:
                values[name] = kind.value(longest[name])
        shortest = self.shortest.split(path) if self.shortest else None
        if shortest is None or shortest == longest:
            return values
        dated = _with_types(self.text, date_expressions(shortest))
        if dated != self.text:
            return pattern(dated).match(path)
        return values | mark_ambiguous(self.text, path, longest, shortest)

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


class _Expression:
    """An expression is a pattern's regular expression, timed if one name could take minutes."""

    def __init__(self, source: str, text: str, captures: tuple[str, ...], *, timed: bool) -> None:
        self._source = source
        self._text = text
        self._captures = captures
        self._budget = Budget(limits.SECONDS_FOR_A_PATH) if timed else None

    def split(self, path: str) -> dict[str, str] | None:
        """Return the text of each capture, or None if the path does not match."""
        if self._budget is None:
            found = self._compiled.fullmatch(path)
        else:
            found = self._timed_match(path, self._budget)
        if found is None:
            return None
        return {name: found[name] or "" for name in self._captures}

    @cached_property
    def _compiled(self) -> Any:
        if self._budget is None:
            return re.compile(self._source, _FLAGS)
        import regex  # Python's own module cannot be given a timeout

        try:
            return regex.compile(self._source, _FLAGS)
        except regex.error as error:
            raise user_error(f'"{self._text}" is malformed: {error}', "correct it") from None

    def _timed_match(self, path: str, budget: Budget) -> Any:
        compiled = self._compiled
        try:
            with budget.spending() as seconds:
                return compiled.fullmatch(path, timeout=seconds)
        except (TimeoutError, MemoryError):
            cause = f'"{self._text}" takes too long to match against {path}'
            fix = "use fewer wildcards, and no repetition inside a repetition"
            raise user_error(cause, fix) from None


@cache
def pattern(text: str) -> Pattern:
    """Compile a pattern. One that ends in a slash stands for everything below that folder."""
    outline, written_types = _without_types(text)
    if outline.endswith("/"):
        outline += "**"
    outline = safe_path(outline)
    if not _TOKEN.search(outline):
        return Pattern.literal(outline)

    text = _with_types(outline, written_types)
    captures = _capture_names(outline, text)
    types = {name: capture_type(name, written) for name, written in written_types.items()}
    longest = _translate(outline, text, types, shortest=False)
    shortest = _translate(outline, text, types, shortest=True)
    timed = bool(types) or len(_REPETITION.findall(longest)) > _MOST_HARMLESS_REPETITIONS
    may_differ = bool(captures) and shortest != longest
    return Pattern(
        text,
        segments=tuple(_SLASH_OUTSIDE_BRACES.split(outline)),
        captures=captures,
        regex=_Expression(longest, text, captures, timed=timed),
        shortest=_Expression(shortest, text, captures, timed=timed) if may_differ else None,
        types=tuple(types.items()),
    )


def _without_types(text: str) -> tuple[str, dict[str, str]]:
    """Take the types out of the captures, as the rules for paths do not hold in an expression."""
    if ":" not in text:
        return text, {}
    types = {found["name"]: found["type"] for found in re.finditer(_TYPED_CAPTURE, text)}
    return re.sub(_TYPED_CAPTURE, r"{\g<stars>\g<name>}", text), types


def _with_types(text: str, types: Mapping[str, str]) -> str:
    def typed(capture: re.Match[str]) -> str:
        written = types.get(capture["name"])
        return f"{capture[0][:-1]}:{written}}}" if written else capture[0]

    return _CAPTURE.sub(typed, text)


def _capture_names(outline: str, text: str) -> tuple[str, ...]:
    names = tuple(capture["name"] for capture in _CAPTURE.finditer(outline))
    if len(set(names)) < len(names):
        raise user_error(f'"{text}" uses a capture twice', "give each capture its own name")
    return names


def _translate(outline: str, text: str, types: Mapping[str, CaptureType], *, shortest: bool) -> str:
    """Return a regular expression whose wildcards take as much of a name as they can, or little."""
    pieces = _TOKEN.split(outline)  # literal text and tokens take turns
    literals = pieces[::2]
    tokens = pieces[1::2]
    if len(tokens) - tokens.count("?") > limits.WILDCARDS:
        cause = f'"{text}" has more than {limits.WILDCARDS} wildcards'
        raise user_error(cause, "split the rule, or let one capture take several parts")

    expression = re.escape(literals[0])
    for token, literal in zip(tokens, literals[1:], strict=True):
        # Extensions count from the end, so what stands before a dot always takes all it can.
        is_lazy = shortest and not literal.startswith(".") and "/" not in literal
        expression += _token_regex(token, text, types, "?" if is_lazy else "") + re.escape(literal)
    return expression


def _token_regex(token: str, text: str, types: Mapping[str, CaptureType], lazy: str) -> str:
    """Translate one wildcard, choice or capture of the pattern `text`."""
    if token == "*":
        return _WILDCARDS[token] + lazy
    if token in _WILDCARDS:
        return _WILDCARDS[token]
    in_braces = token.rstrip("/")[1:-1]
    if "," in in_braces:
        choices = [re.escape(choice).replace(r"\*", "[^/]*") for choice in in_braces.split(",")]
        return f"(?:{'|'.join(choices)})"
    name = in_braces.removeprefix("**")
    if not name.isidentifier():
        fix = "write {name}, {name:type}, {**name} or {a,b}"
        raise user_error(f'"{text}" has a malformed capture', fix)

    if in_braces.startswith("**"):
        capture = f"(?P<{name}>{types[name].expression if name in types else '.+'})"
        return f"(?:{capture}/)?" if token.endswith("/") else capture
    if name in types:
        return _within_a_name(name, types[name].expression)
    return f"(?P<{name}>[^/]+{lazy})"


def _within_a_name(name: str, expression: str) -> str:
    """Capture an expression so that it takes at least one character, and never a slash."""
    rest = f"_from_{name}"
    below = f"_below_{name}"
    before = f"(?=(?P<{rest}>[^/]*+(?P<{below}>.*)))"
    after = rf"(?!(?P={rest}))(?=[^/]*+(?P={below})\Z)"
    return f"{before}(?P<{name}>{expression}){after}"
