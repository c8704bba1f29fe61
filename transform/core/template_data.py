"""This module turns the result of a template's expression into data that a file can hold."""

from collections.abc import Iterable, Mapping
from datetime import date, time
from typing import Any

from transform.core.budget import Budget, check_size
from transform.core.dates import date_or_text
from transform.core.diagnostics import user_error
from transform.core.nodes import Value, check_depth
from transform.core.yaml_nodes import Timestamp


def as_data(result: Any, budget: Budget) -> Value:
    """Return a result as texts, numbers, booleans, dates, nulls, lists and tables."""
    size = 0

    def convert(value: Any, depth: int) -> Value:
        budget.check()
        check_depth(depth, line=0)
        if _is_collection(value):
            if isinstance(value, Mapping):
                return {text(key): convert(inner, depth + 1) for key, inner in value.items()}
            return [convert(item, depth + 1) for item in value]
        if isinstance(value, Timestamp):
            return date_or_text(value)
        if value is None or isinstance(value, bool | float | date | time):
            return value
        if isinstance(value, int):
            return int(value)
        return text(value)

    def text(value: Any) -> str:
        nonlocal size
        if not isinstance(value, int) and not _prints_itself(value):
            cause = f"the expression gives a {type(value).__name__}, which is no data"
            raise user_error(cause, 'use one of its values, as in file.path or meta["items"]')
        written = str(value)  # an undefined value raises here
        size += len(written)
        check_size(size)
        return written

    return convert(result, depth=0)


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not _prints_itself(value)


def _prints_itself(value: Any) -> bool:
    """Tell whether a value is text, or has a form for people, as a task list has."""
    kind: Any = type(value)
    return kind.__str__ is not object.__str__
