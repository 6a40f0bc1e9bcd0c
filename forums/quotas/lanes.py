"""Sharing out one process's threads, so that no account can hold them all.

A request that waits holds a thread too, so only a few may wait, and the next is turned away.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition

THREADS = 8
PATIENCE_SECONDS = 15


class LaneFullError(Exception):
    pass


class Lane:
    """Each account runs `running` requests at once, in up to `each` of the lane's `threads`."""

    def __init__(self, *, running: int, each: int, threads: int) -> None:
        self.running, self.each, self.threads = running, each, threads
        self._held: Counter[int] = Counter()
        self._at_work: Counter[int] = Counter()
        self._changed = Condition()

    @contextmanager
    def place(self, account: int) -> Iterator[None]:
        own = Counter([account])  # Subtracting it leaves no zero behind.
        with self._changed:
            if self._held[account] >= self.each or self._held.total() >= self.threads:
                raise LaneFullError
            self._held += own
            if not self._changed.wait_for(
                lambda: self._at_work[account] < self.running, PATIENCE_SECONDS
            ):
                self._held -= own
                raise LaneFullError
            self._at_work += own
        try:
            yield
        finally:
            with self._changed:
                self._held -= own
                self._at_work -= own
                self._changed.notify_all()


# One account holds at most six threads, and everybody's long jobs at most four.
pages = Lane(running=2, each=4, threads=THREADS)
long_jobs = Lane(running=1, each=2, threads=THREADS // 2)
