"""Sharing out one process's threads, so that no account can hold them all.

A request that waits holds a thread too, so only a few may wait, and the next is turned away.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition

THREADS = 12
PATIENCE_SECONDS = 15


class LaneFullError(Exception):
    pass


class Lane:
    """Each account runs `running` requests at once, in up to `each` of the lane's `threads`.

    What it is running in the lane `beside` counts among those that it runs here.
    """

    def __init__(
        self, *, running: int, each: int, threads: int, beside: "Lane | None" = None
    ) -> None:
        self.running, self.each, self.threads, self.beside = running, each, threads, beside
        self._held: list[int] = []  # an account for each request
        self._at_work: list[int] = []
        self._changed: Condition = beside._changed if beside else Condition()

    @contextmanager
    def place(self, account: int) -> Iterator[None]:
        with self._changed:
            if self._held.count(account) >= self.each or len(self._held) >= self.threads:
                raise LaneFullError
            self._held.append(account)
            if not self._changed.wait_for(lambda: self._may_run(account), PATIENCE_SECONDS):
                self._held.remove(account)
                raise LaneFullError
            self._at_work.append(account)
        try:
            yield
        finally:
            with self._changed:
                self._held.remove(account)
                self._at_work.remove(account)
                self._changed.notify_all()

    def _may_run(self, account: int) -> bool:
        elsewhere = self.beside._at_work.count(account) if self.beside else 0
        return self._at_work.count(account) + elsewhere < self.running


# One account holds at most half of the threads, and everybody's long jobs a third.
long_jobs = Lane(running=1, each=2, threads=4)
pages = Lane(running=2, each=4, threads=THREADS, beside=long_jobs)
