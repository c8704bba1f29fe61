"""This module limits the processor time and the output of a user's expression or template."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import thread_time

from transform.core import limits
from transform.core.diagnostics import user_error


class Budget:
    """A budget is the time that one expression or template may take over all of its uses.

    Each use has an allowance that grows with its input. What it takes beyond that comes out of a
    reserve, which a quick use fills up again.
    """

    def __init__(self, seconds_for_a_use: float = limits.SECONDS_FOR_A_USE) -> None:
        self._seconds_for_a_use = seconds_for_a_use
        self._reserve: float = limits.SECONDS
        self._deadline = 0.0

    @contextmanager
    def spending(self, entries: int = 0, characters: int = 0) -> Iterator[float]:
        """Time one use on an input of this size, and yield the seconds that it may take."""
        allowance = (
            self._seconds_for_a_use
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


def check_size(size: int) -> None:
    """Refuse the output of a template that has grown too large."""
    if size > limits.FILE_BYTES:
        cause = f"the template yields more than {limits.FILE_BYTES // limits.MIB} MiB"
        raise user_error(cause, "split it")
