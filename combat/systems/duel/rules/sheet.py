"""The duel's sheet: strength, agility and reaction."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from characters.rules.fighter import BaseSheet
from characters.rules.harm import AfterFight, check_harm
from forums.phrases import Phrase, gettext_lazy
from forums.records import Count, Label, Record, Whole, unless

Stat = Literal["strength", "agility", "reaction"]
STATS: Mapping[Stat, Phrase] = {
    "strength": gettext_lazy("strength"),
    "agility": gettext_lazy("agility"),
    "reaction": gettext_lazy("reaction"),
}
MAX_ALLOCATED = 5
BASE_HEALTH = 10
HEALTH_PER_STRENGTH = 2
PERK_THRESHOLD = 4

Allocated = Annotated[int, Field(ge=0, le=MAX_ALLOCATED)]


@dataclass(frozen=True, kw_only=True)
class HouseRules(Record):
    bonus_cap: Annotated[int, Field(ge=0, le=100)] = 3
    carried_bonus: Literal["stat", "roll"] = "stat"
    combo_break: Literal["miss", "any"] = "miss"
    block_rounding: Literal["down", "up"] = "down"
    block: Literal["always", "defending"] = "always"
    after_fight: AfterFight = "healed"


@dataclass(frozen=True, kw_only=True)
class Trait(Record):
    """A trait or a weapon: the rules treat them alike."""

    name: Label = ""
    strength: Whole = 0
    agility: Whole = 0
    reaction: Whole = 0
    health: Whole = 0
    damage: Whole = 0
    first_strike: bool = False
    weapon: bool = False  # only so that a post can name it


@dataclass(frozen=True, kw_only=True)
class Sheet(BaseSheet):
    HAS_FURTHER_BLOWS = True
    BONUSES: ClassVar[Mapping[str, Phrase]] = {
        **{str(stat): name for stat, name in STATS.items()},
        "reaction_check": gettext_lazy("reaction check"),
        "agility_check": gettext_lazy("agility check"),
        "damage": gettext_lazy("damage"),
    }
    POOLS: ClassVar[Mapping[str, Phrase]] = {"health": gettext_lazy("health")}

    strength: Allocated = 0
    agility: Allocated = 0
    reaction: Allocated = 0
    traits: Annotated[tuple[Trait, ...], Field(max_length=100)] = ()
    harm: Annotated[Count, unless(0)] = 0  # the health that is lost at the start of the fight

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.harm:
            check_harm(self.harm, self.max_health)

    @cached_property
    def standing(self) -> Mapping[Stat, int]:
        """Each stat with traits and weapons, before any boost."""
        return {
            stat: max(0, sum(getattr(source, stat) for source in (self, *self.traits)))
            for stat in STATS
        }

    @property
    def max_health(self) -> int:
        from_traits = sum(trait.health for trait in self.traits)
        return max(1, BASE_HEALTH + HEALTH_PER_STRENGTH * self.standing["strength"] + from_traits)

    @property
    def extra_damage(self) -> int:
        return sum(trait.damage for trait in self.traits)

    @property
    def has_block(self) -> bool:
        return self.standing["strength"] >= PERK_THRESHOLD

    @property
    def has_combo(self) -> bool:
        return self.standing["agility"] >= PERK_THRESHOLD

    @property
    def has_first_strike(self) -> bool:
        return any(trait.first_strike for trait in self.traits)
