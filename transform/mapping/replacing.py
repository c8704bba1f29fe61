"""Find what a `replace` step looks for, and compute the new text of each match."""

import re
from collections.abc import Callable
from functools import partial

from transform.core.budget import check_size
from transform.core.diagnostics import user_error
from transform.core.regexes import Match, Regexes, expand
from transform.core.templates import EXPAND
from transform.formats import markdown
from transform.formats.text import spliced
from transform.mapping.documents import Values
from transform.mapping.step_schema import Replace


class _Groups:
    """The groups of a match, by number and by name, are what a template gets as `match`.

    Jinja falls back on `__getitem__`, so a public attribute would hide the group of that name.
    """

    def __init__(self, match: Match) -> None:
        self._match = match

    def __getitem__(self, group: int | str) -> str:
        try:
            return self._match.group(group) or ""
        except IndexError:
            known = [*range(self._match.re.groups + 1), *self._match.re.groupindex]
            fix = f"use one of: {', '.join(f'match[{each!r}]' for each in known)}"
            raise user_error(f"the pattern has no group {group!r}", fix) from None

    def __str__(self) -> str:
        return self[0]


def find_matches(options: Replace, text: str, regexes: Regexes) -> list[Match]:
    return find_within(options.pattern or re.escape(options.old), options.within, text, regexes)


def find_within(expression: str, within: str | None, text: str, regexes: Regexes) -> list[Match]:
    """Return the matches in a text's "prose", in its "code", or with None in all of it."""
    if within is None:
        return regexes.find(expression, text, [(0, len(text))])
    code = markdown.code(text).ranges
    if within == "code":
        return regexes.find(expression, text, code)
    starts = [0, *(end for _, end in code)]
    ends = [*(start for start, _ in code), len(text)]
    return regexes.find(expression, text, list(zip(starts, ends, strict=True)))


def replace_matches(
    options: Replace, text: str, matches: list[Match], render: Callable[[list[Values]], list[str]]
) -> str:
    """Put new text in place of the matches. `render` makes it from the variables of each."""
    # Matches repeat, and those with equal groups get the same text.
    distinct = {_groups(match): match for match in matches}
    variables = [
        {"match": _Groups(match), EXPAND: partial(expand, match) if options.pattern else str}
        for match in distinct.values()
    ]
    new_texts = dict(zip(distinct, render(variables), strict=True))
    splices = [(match.start(), match.end(), new_texts[_groups(match)]) for match in matches]
    check_size(sum(len(new) for _, _, new in splices))
    return spliced(text, splices)


def _groups(match: Match) -> tuple[str | None, ...]:
    return (match[0], *match.groups())
