"""This module lets long loops announce themselves. Whoever watches decides what to show."""

from collections.abc import Callable, Collection, Iterable
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
_Watcher = Callable[[Collection[Any], str], Iterable[Any]]

watcher: ContextVar[_Watcher | None] = ContextVar("watcher", default=None)


def track(items: Collection[T], label: str) -> Iterable[T]:
    """Pass the items of a loop through the watcher, if there is one."""
    watch = watcher.get()
    return watch(items, label) if watch else items
