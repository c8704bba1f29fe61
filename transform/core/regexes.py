"""This module runs regular expressions that a user wrote, within a limit of time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from transform.core.budget import Budget
from transform.core.diagnostics import user_error

Match = Any
"""A match of the `regex` package, which has the interface of `re.Match`."""


class Regexes:
    """This class runs the expressions of one job, and keeps a budget of time for each."""

    def __init__(self) -> None:
        self._budgets: dict[str, Budget] = defaultdict(Budget)

    def find(self, expression: str, text: str, ranges: Sequence[tuple[int, int]]) -> list[Match]:
        """Return the matches that lie wholly in one of the ordered ranges of a text.

        `^` and `$` match at each line, and not at the ends of a range.
        """
        import regex  # Python's own module cannot be given a timeout

        compiled = regex.compile(expression, regex.MULTILINE)
        budget = self._budgets[expression]
        try:
            with budget.spending(characters=len(text)) as seconds:
                return list(_matches_within(compiled, text, ranges, budget, seconds))
        except TimeoutError:
            fix = 'avoid a repetition inside a repetition, such as "(a+)+"'
            raise user_error(f'the pattern "{expression}" takes too long', fix) from None


def _matches_within(
    compiled: Any, text: str, ranges: Sequence[tuple[int, int]], budget: Budget, seconds: float
) -> Iterator[Match]:
    found = compiled.finditer(text, timeout=seconds)
    match = next(found, None)
    for start, end in ranges:
        while match and (match.start() < end or end == len(text)):
            budget.check()
            if start <= match.start() and match.end() <= end:
                yield match
            else:
                # A match that does not count must not hide one that starts inside it.
                found = compiled.finditer(text, max(start, match.start() + 1), timeout=seconds)
            match = next(found, None)


def expand(match: Match, replacement: str) -> str:
    r"""Resolve the references such as `\1` and the escapes such as `\n` in a replacement."""
    if "\\" not in replacement:
        return replacement
    import regex

    try:
        return str(match.expand(replacement))
    except (regex.error, IndexError) as error:
        cause = f'"new" is not a valid replacement: {error}'
        raise user_error(cause, r"write \\ for \ ") from None
