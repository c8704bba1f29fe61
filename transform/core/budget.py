"""A limit on the processor time that a user's regular expression or template may take."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import thread_time

from transform.core import limits


class Budget:
    """Each use brings some time of its own. What it takes beyond that comes out of a reserve."""

    def __init__(self) -> None:
        self._left: float = limits.SECONDS
        self._deadline = 0.0

    @contextmanager
    def spending(self, entries: int = 0, characters: int = 0) -> Iterator[float]:
        """Time a block that works on so much input. It gets the seconds that it may take."""
        seconds = self._left + limits.SECONDS_FOR_A_USE
        seconds += entries / limits.ENTRIES_A_SECOND + characters / limits.CHARACTERS_A_SECOND
        self._deadline = thread_time() + seconds
        try:
            yield seconds
        finally:
            self._left = min(max(self._deadline - thread_time(), 0), limits.SECONDS)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leave work of our own out of the time of the block around it."""
        start = thread_time()
        try:
            yield
        finally:
            self._deadline += thread_time() - start

    def check(self) -> None:
        if thread_time() > self._deadline:
            raise TimeoutError
