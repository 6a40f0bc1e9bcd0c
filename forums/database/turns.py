"""A long job of writing, in short transactions. SQLite has one write lock for the whole server."""

import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager

from django.db import connection, transaction

TURN_SECONDS = 0.25
# A writer who waits for SQLite's lock tries again every tenth of a second.
PAUSE_SECONDS = 0.11


def in_turns(
    steps: Iterable[object],
    *,
    turn: Callable[[], AbstractContextManager[object]] = transaction.atomic,
) -> None:
    """Run a generator that yields wherever it may be committed, and let others write between."""
    remaining = iter(steps)
    while True:
        with turn():
            ends = time.monotonic() + TURN_SECONDS
            for _step in remaining:
                if time.monotonic() >= ends:
                    break
            else:
                return
        give_way()


def give_way() -> None:
    """Between two transactions, for whoever has been waiting."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(PAUSE_SECONDS)
