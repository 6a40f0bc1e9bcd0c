"""What everybody else notices while one large request runs."""

import sqlite3
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from bench.serving import browsing

LOCK_TRIED_EVERY, READER_ASKS_EVERY = 0.01, 0.2  # seconds


@dataclass
class Longest:
    lock: float = 0
    wait: float = 0


@contextmanager
def watching(database: Path, port: int) -> Iterator[Longest]:
    """The figures are there once the block has ended."""
    longest, over = Longest(), Event()
    with browsing(port) as browser:
        browser.open("/")  # A first page is slow whatever else the server is doing.
    with ThreadPoolExecutor(2) as pool:
        lock, wait = pool.submit(_lock, database, over), pool.submit(_wait, port, over)
        try:
            yield longest
        finally:
            over.set()
    longest.lock, longest.wait = lock.result(), wait.result()


def _lock(database: Path, over: Event) -> float:
    """The longest that a writer would have been kept out."""
    longest, since = 0.0, None
    with closing(sqlite3.connect(database, timeout=0, isolation_level=None)) as connection:
        while not over.wait(LOCK_TRIED_EVERY):
            try:
                connection.executescript("BEGIN IMMEDIATE; ROLLBACK")
                since = None
            except sqlite3.OperationalError:
                since = since or time.monotonic()
                longest = max(longest, time.monotonic() - since + LOCK_TRIED_EVERY)
    return longest


def _wait(port: int, over: Event) -> float:
    with browsing(port) as browser:
        waits = [browser.open("/").seconds]
        while not over.wait(READER_ASKS_EVERY):
            waits.append(browser.open("/").seconds)
    return max(waits)
