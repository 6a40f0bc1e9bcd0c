from collections.abc import Callable
from dataclasses import dataclass

from combat.tournaments.rules import knockout, round_robin
from combat.tournaments.rules.matches import Bracket, Facts, Slots

FEWEST = 2


@dataclass(frozen=True)
class Format:
    most: int  # fighters
    filled_slots: Callable[[int], list[bool]]
    bracket: Callable[[Slots, Facts], Bracket]


FORMATS = {
    "knockout": Format(64, knockout.filled_slots, knockout.bracket),
    "round_robin": Format(16, round_robin.filled_slots, round_robin.bracket),
}
