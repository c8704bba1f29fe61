"""Read the arguments that several functions take alike."""

from collections.abc import Iterable


def as_tuple(values: Iterable[str]) -> tuple[str, ...]:
    """Take a single string as one value, and not as its characters."""
    if isinstance(values, str):
        return (values,)
    return tuple(values)
