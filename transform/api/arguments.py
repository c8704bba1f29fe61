"""Read the arguments that several functions take alike."""

import os
from collections.abc import Iterable

from transform.api.target import StrPath
from transform.core.diagnostics import suggest, user_error
from transform.sync.plan import FailOn

Names = str | Iterable[str]


def as_tuple(values: Iterable[str]) -> tuple[str, ...]:
    """Take a single string as one value, and not as its characters."""
    if isinstance(values, str):
        return (values,)
    return tuple(values)


def as_fail_on(given: Names) -> frozenset[FailOn]:
    """Read the words of --fail-on. Each value may hold several, between commas."""
    words = [word.strip().lower() for value in as_tuple(given) for word in value.split(",")]
    for word in filter(None, words):
        if word not in list(FailOn):
            raise user_error(f'--fail-on does not know "{word}"', suggest(word, FailOn))
    return frozenset(FailOn(word) for word in words if word)


def as_paths(given: StrPath | Iterable[StrPath]) -> list[StrPath]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)
