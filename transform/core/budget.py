"""This module limits the processor time that a user's regular expression or template may take."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import thread_time

from transform.core import limits


class Budget:
    """A budget is the time that one expression or template may take over all of its uses.

    Each use has an allowance that grows with its input. What it takes beyond that comes out of a
    reserve, which a quick use fills up again.
    """

    def __init__(self) -> None:
        self._reserve: float = limits.SECONDS
        self._deadline = 0.0

    @contextmanager
    def spending(self, entries: int = 0, characters: int = 0) -> Iterator[float]:
        """Time one use on an input of this size, and yield the seconds that it may take."""
        allowance = (
            limits.SECONDS_FOR_A_USE
            + entries / limits.ENTRIES_A_SECOND
            + characters / limits.CHARACTERS_A_SECOND
        )
        seconds = self._reserve + allowance
        self._deadline = thread_time() + seconds
        try:
            yield seconds
        finally:
            unused = max(self._deadline - thread_time(), 0)
            self._reserve = min(unused, limits.SECONDS)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock for work that is ours and not the user's."""
        start = thread_time()
        try:
            yield
        finally:
            self._deadline += thread_time() - start

    def check(self) -> None:
        """Raise TimeoutError if the current use has run out of time."""
        if thread_time() > self._deadline:
            raise TimeoutError
