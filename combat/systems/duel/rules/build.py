"""A duellist between fights: the points granted, and where they went."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from characters.rules.fighter import ExtraAttacks
from characters.rules.harm import Harm
from combat.systems.duel.rules.sheet import MAX_ALLOCATED, STATS, Allocated
from forums.records import Record

STARTING_BUDGET = 3
MAX_BUDGET = MAX_ALLOCATED * len(STATS)


@dataclass(frozen=True, kw_only=True)
class Build(Record):
    budget: Annotated[int, Field(ge=0, le=MAX_BUDGET)] = STARTING_BUDGET
    strength: Allocated = 0
    agility: Allocated = 0
    reaction: Allocated = 0
    extra_attacks: ExtraAttacks = 0
    harm: Harm = field(default_factory=Harm)

    @property
    def spent(self) -> int:
        return self.strength + self.agility + self.reaction

    @property
    def points_left(self) -> int:
        return self.budget - self.spent
