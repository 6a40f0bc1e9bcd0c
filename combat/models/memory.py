"""What a process remembers of a fight from one keystroke to the next."""

import pickle
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from forums.records import Json

T = TypeVar("T")

FIGHTS = 32
LARGEST_SETUP = 30_000  # bytes


class Memory:
    """The last answer to each of a few questions. Threads share the answers, so none may change."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[object, Any]] = {}

    def recall(self, what: str, given: object, work_out: Callable[[], T]) -> T:
        """`given` is all that the answer depends on, besides the fight's setup."""
        last = self._last.get(what)
        if last is None or last[0] != given:
            last = self._last[what] = given, work_out()
        answer: T = last[1]
        return answer


def memory_of(fight_id: str, setup: Json) -> Memory:
    """A large fight's lasts only as long as its caller keeps it."""
    frozen = pickle.dumps(setup)
    return _kept(fight_id, frozen) if len(frozen) <= LARGEST_SETUP else Memory()


@lru_cache(maxsize=FIGHTS)
def _kept(fight_id: str, setup: bytes) -> Memory:
    return Memory()


forget_fights = _kept.cache_clear
