"""A bound on work that needs no clock, so the same question always gets the same answer."""

from collections.abc import Callable

# Work is counted in estimated microseconds of one ordinary core.
MILLISECOND = 1_000
SECOND = 1_000_000
MAX_CELLS = 12_000_000  # the floats that a solver may hold at once: about 100 MB


class TooMuchWorkError(Exception):
    pass


class Effort:
    """`pause` is called about once a millisecond, for a server to let other threads run."""

    def __init__(self, limit: float, pause: Callable[[], None] | None = None) -> None:
        self.limit = limit
        self.pause = pause
        self.spent = 0.0
        self._paused_at = 0.0

    def require(self, work: float) -> None:
        """Refuse a hopeless job before any of it is done."""
        if self.spent + work > self.limit:
            raise TooMuchWorkError

    def spend(self, work: float) -> None:
        self.require(work)
        self.spent += work
        if self.pause and self.spent - self._paused_at > MILLISECOND:
            self._paused_at = self.spent
            self.pause()


def check_memory(cells: int) -> None:
    if cells > MAX_CELLS:
        raise TooMuchWorkError
