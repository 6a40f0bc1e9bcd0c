"""A pool that lasts between fights, and what a receipt keeps of it."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from forums.phrases import Phrase
from forums.records import Record


@dataclass(frozen=True)
class PoolLevel(Record):
    left: int
    maximum: Annotated[int, Field(ge=1)]

    @property
    def is_full(self) -> bool:
        return self.left >= self.maximum


@dataclass(frozen=True, kw_only=True)
class PoolChange(Record):
    """What putting one outcome on a sheet did to a pool."""

    before: PoolLevel
    after: PoolLevel
    # The sum of what other fights had then done to it. A later sum tells what they did since.
    others: int = 0

    @property
    def amount(self) -> int:
        return (
            0 if self.before.is_full and self.after.is_full else self.after.left - self.before.left
        )


@dataclass(frozen=True, kw_only=True)
class LastingPool:
    """A pool between fights, counted as its sheet counts it: health down, but wounds up."""

    key: str  # It survives a renaming, so store this.
    name: Phrase
    now: int
    rested: int
    least: int
    most: int

    @property
    def counts_up(self) -> bool:
        return self.rested == self.least < self.most

    def healing(self, amount: int | None = None) -> int:
        """The change that brings it so much nearer to rested, or all the way."""
        gap = self.rested - self.now
        return gap if amount is None else max(-amount, min(gap, amount))
