"""Read the arguments that several functions take alike."""

import os
from collections.abc import Iterable

from transform.api.running import StrPath

Names = str | Iterable[str]


def as_tuple(values: Iterable[str]) -> tuple[str, ...]:
    """Take a single string as one value, and not as its characters."""
    if isinstance(values, str):
        return (values,)
    return tuple(values)


def as_paths(given: StrPath | Iterable[StrPath]) -> list[StrPath]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)
