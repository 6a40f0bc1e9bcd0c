"""The shinobi's sheet: a level, three graded stats, health and chakra."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, ClassVar, Literal, cast

from pydantic import Field

from characters.rules.fighter import BaseSheet
from characters.rules.moves import Attack
from forums.errors import Refusal
from forums.limits import MAX_LEVEL
from forums.phrases import Phrase, gettext_lazy
from forums.phrases import gettext as _
from forums.records import Record, Whole

Stat = Literal["strength", "agility", "endurance"]
Condition = Literal["fighting", "weakened", "unconscious", "dead"]

STATS: Mapping[Stat, Phrase] = {
    "strength": gettext_lazy("strength"),
    "agility": gettext_lazy("agility"),
    "endurance": gettext_lazy("endurance"),
}
CONDITIONS: tuple[Condition, ...] = ("fighting", "weakened", "unconscious", "dead")
LOWEST_GRADE = -2
HIGHEST_GRADE = 3
MAX_SHIFT = 1
MODIFIER_PER_GRADE = 20
PUNCH = Attack(stat="strength", damage="1d4")
SHURIKEN = Attack(stat="agility", ranged=True, damage="1d4")


@dataclass(frozen=True, kw_only=True)
class HouseRules(Record):
    growth: Literal["formula", "example"] = "formula"
    all_out: Annotated[int, Field(ge=0, le=1_000)] = 20
    low_cover: Annotated[int, Field(ge=0, le=1_000)] = 40


@dataclass(frozen=True, kw_only=True)
class Grades(Record):
    strength: Whole = 0
    agility: Whole = 0
    endurance: Whole = 0

    def of(self, stat: Stat) -> int:
        grade: int = getattr(self, stat)
        return grade


def stat_of(attack: Attack) -> Stat | None:
    if attack.stat is None or attack.stat in STATS:
        return cast("Stat | None", attack.stat)
    cause = _("%(found)s is not one of %(expected)s")
    raise Refusal("stat: " + cause % {"found": f'"{attack.stat}"', "expected": ", ".join(STATS)})


@dataclass(frozen=True, kw_only=True)
class Sheet(BaseSheet):
    HAS_FURTHER_BLOWS = True
    BONUSES: ClassVar[Mapping[str, Phrase]] = {
        **{str(stat): name for stat, name in STATS.items()},
        "attack": gettext_lazy("attack roll"),
        "check": gettext_lazy("characteristic roll"),
        "damage": gettext_lazy("damage"),
        "armour_class": gettext_lazy("AC"),
    }
    POOLS: ClassVar[Mapping[str, Phrase]] = {
        "health": gettext_lazy("health"),
        "chakra": gettext_lazy("chakra"),
    }

    level: Annotated[int, Field(ge=0, le=MAX_LEVEL)] = 0
    shifts: Grades = Grades()
    clan_bonus: Grades = Grades()
    health: Whole | None = None  # at the start of the fight; None is full
    chakra: Whole | None = None
    usual_attack: Attack = PUNCH

    def __post_init__(self) -> None:
        super().__post_init__()
        for attack in filter(None, (self.usual_attack, *(move.attack for move in self.moves))):
            stat_of(attack)
        total = sum(self.shifts.of(stat) for stat in STATS)
        if total:
            raise Refusal(_("The shifts must sum to 0, not to %(total)s.") % {"total": total})
        for stat, name in STATS.items():
            if self.shifts.of(stat) > MAX_SHIFT:
                raise Refusal(_("No shift can be above +1, and %(stat)s is.") % {"stat": name})
            if not LOWEST_GRADE <= self.grade(stat) <= HIGHEST_GRADE:
                raise Refusal(
                    _(
                        "With the clan's bonus, %(stat)s comes to %(grade)s. "
                        "Grades run from -2 to 3."
                    )
                    % {"stat": name, "grade": self.grade(stat)}
                )

    def grade(self, stat: Stat) -> int:
        return self.shifts.of(stat) + self.clan_bonus.of(stat)

    def modifier(self, stat: Stat) -> int:
        return MODIFIER_PER_GRADE * self.grade(stat)

    @property
    def level_bonus(self) -> int:
        return 2 * self.level

    def base_health(self, rules: HouseRules) -> Fraction:
        return 10 + self.level * (Fraction(2) if rules.growth == "example" else Fraction(1, 2))

    def base_chakra(self, rules: HouseRules) -> int:
        return 10 + self.level * (2 if rules.growth == "example" else 1)

    @property
    def base_armour_class(self) -> int:
        return 50 + self.level_bonus

    @property
    def health_modifier(self) -> int:
        # Modifiers are multiples of 20, so the mean of two is whole.
        return (self.modifier("endurance") + self.modifier("strength")) // 2

    def max_health(self, rules: HouseRules) -> int:
        return _scaled(self.base_health(rules), self.health_modifier)

    def max_chakra(self, rules: HouseRules) -> int:
        return _scaled(self.base_chakra(rules), self.modifier("endurance"))

    @property
    def armour_class(self) -> int:
        return _scaled(self.base_armour_class, self.modifier("agility"))


def _scaled(base: Fraction | int, modifier: int) -> int:
    return base * (100 + modifier) // 100


def pool_condition(value: int, maximum: int) -> Condition:
    if value >= 0:
        return "fighting"
    if value < -maximum:
        return "dead"
    return "unconscious" if 4 * value < -3 * maximum else "weakened"


def condition(*, health: int, max_health: int, chakra: int, max_chakra: int) -> Condition:
    """The worse of what the two pools give."""
    pools = pool_condition(health, max_health), pool_condition(chakra, max_chakra)
    return max(pools, key=CONDITIONS.index)
