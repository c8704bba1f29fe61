"""This module says what the captures of a path pattern take, and which values they have."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

from transform.core import limits
from transform.core.dates import date_or_text
from transform.core.diagnostics import suggest, user_error

_DATE_PARTS = {"y": "[0-9]{4}", "m": "[0-9][0-9]?", "d": "[0-9][0-9]?"}


class _Digits(int):
    """Digits are a number that prints as it was written, so that a path keeps its zeros."""

    def __init__(self, spelling: str) -> None:
        self._spelling = spelling

    def __str__(self) -> str:
        return self._spelling


class CaptureType(NamedTuple):
    expression: str
    value: Callable[[str], Any] = str


_TYPES = {
    "int": CaptureType("[0-9]+", _Digits),
    "word": CaptureType(r"[^\W_]+"),
    "date": CaptureType("[0-9]{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])", date_or_text),
}


@dataclass(frozen=True, slots=True)
class AmbiguousCapture:
    """This stands for a capture that has two readings. Only using it is an error.

    So a pattern can still select or exclude the file, and its other captures can be used.
    """

    cause: str
    fix: str

    def __str__(self) -> NoReturn:
        raise user_error(self.cause, self.fix)


def unambiguous(value: Any) -> Any:
    """Return the value of a variable, or raise if it is a capture with two readings."""
    if isinstance(value, AmbiguousCapture):
        raise user_error(value.cause, value.fix)
    return value


def capture_type(name: str, written: str) -> CaptureType:
    """Return what follows the colon of a capture: a named type, or a regular expression."""
    if written in _TYPES:
        return _TYPES[written]
    if written.isalpha():
        raise user_error(f'"{written}" is not a type of capture', suggest(written, _TYPES))

    import regex

    subject = f"the expression of {{{name}}}"
    if _most_copies(written) > limits.REPEATS_IN_A_CAPTURE:
        raise user_error(f"{subject} repeats too much", "use smaller counts, and nest fewer")
    if re.search(r"(?<!\\)\\[1-9]", written):
        raise user_error(f"{subject} refers to a group by number", "use (?P<x>...) and (?P=x)")
    try:
        regex.compile(written)
    except (regex.error, RecursionError) as error:
        raise user_error(f"{subject} is not a regular expression: {error}", "correct it") from None
    # It has to match all of the capture anyway, and inside a pattern an anchor never would.
    return CaptureType(re.sub(r"\A\^|(?<!\\)\$\Z", "", written))


def _most_copies(expression: str) -> int:
    """Estimate from above how often compiling, which has no timeout, writes one part out."""
    compact = "".join(expression.split())
    counts = [int(count[:9]) + 1 for count in re.findall(r"\{0*(\d+)", compact)]
    return math.prod(counts) << compact.count(")+")


def date_expressions(split: Mapping[str, str]) -> dict[str, str]:
    """Return an expression for each of three captures that are named and filled like a date."""
    names = list(split)
    for start in range(len(names)):
        in_a_row = names[start : start + len(_DATE_PARTS)]
        initials = [name[0].lower() for name in in_a_row]
        if initials != list(_DATE_PARTS):
            continue
        expressions = dict(zip(in_a_row, _DATE_PARTS.values(), strict=True))
        if all(re.fullmatch(expressions[name], split[name]) for name in in_a_row):
            return expressions
    return {}


def mark_ambiguous(
    pattern: str, path: str, longest: Mapping[str, str], shortest: Mapping[str, str]
) -> dict[str, AmbiguousCapture]:
    """Return a stand-in for each capture on which two splits of a path differ."""
    names = [name for name in longest if longest[name] != shortest[name]]
    first, second = (
        ", ".join(f'{name}="{split[name]}"' for name in names) for split in (longest, shortest)
    )
    cause = f'"{pattern}" can split {path} as {first} or as {second}'
    name = names[0]
    fix = (
        f"say what a capture takes: {{{name}:int}}, {{{name}:word}}, "
        f"{{{name}:.+}} for as much as it can, or {{{name}:.+?}} for as little"
    )
    return dict.fromkeys(names, AmbiguousCapture(cause, fix))
