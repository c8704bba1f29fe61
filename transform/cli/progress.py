"""A progress bar on a terminal, for work that turns out to be long."""

import sys
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TypeVar

from transform.core.progress import watcher

T = TypeVar("T")
_QUIET_SECONDS = 0.4


@contextmanager
def progress_bars() -> Iterator[None]:
    token = watcher.set(_show_bar_if_slow if sys.stderr.isatty() else None)
    try:
        yield
    finally:
        watcher.reset(token)


def _show_bar_if_slow(items: Collection[T], label: str) -> Iterator[T]:
    deadline = time.monotonic() + _QUIET_SECONDS
    remaining = iter(items)
    for done, item in enumerate(remaining):
        if time.monotonic() > deadline:
            yield from _show_bar(chain([item], remaining), label, done=done, total=len(items))
            return
        yield item


def _show_bar(items: Iterable[T], label: str, *, done: int, total: int) -> Iterable[T]:
    from rich.console import Console  # it is slow to import, and most runs end before a bar is due
    from rich.progress import track

    console = Console(stderr=True)
    return track(items, label, total=total, completed=done, console=console, transient=True)
