"""What the odds come to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from forums.records import Record


class Split(NamedTuple):
    """How a fight of two ends. `rounds` is the mean number left until it ends or stalls."""

    first: float
    second: float
    both_fall: float = 0
    endless: float = 0
    rounds: float = 0
    error: float = 0  # of each chance, if they come from a simulation

    @property
    def draw(self) -> float:
        return self.both_fall + self.endless

    def swapped(self) -> "Split":
        return self._replace(first=self.second, second=self.first)


@dataclass(frozen=True, kw_only=True)
class Chances(Record):
    wins: Mapping[str, float]  # by side
    draw: float
    endless: float = 0  # the part of `draw` in which the fight never ends
    rounds: float = 0
    trials: int = 0  # none when the chances are exact
    error: float = 0
