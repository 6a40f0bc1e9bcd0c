"""Work that a running server repeats beside its requests."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import connection

logger = logging.getLogger(__name__)


@contextmanager
def repeating(
    work: Callable[[], None], *, name: str, pause: float, pause_after_failure: float, failure: str
) -> Iterator[None]:
    """In a thread of that name, until the block ends. `failure` goes into the log."""
    stopped = threading.Event()

    def repeat() -> None:
        seconds = pause
        while not stopped.wait(seconds):
            try:
                work()
                seconds = pause
            except Exception:  # Whatever it was, the work must be tried again.
                logger.exception(failure)
                seconds = pause_after_failure
            finally:
                connection.close()

    threading.Thread(target=repeat, name=name, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
