"""What a receipt keeps of a pool that lasts between fights."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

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
