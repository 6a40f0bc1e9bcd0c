"""The wolves' sheet: three dice and a number of wounds."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, ClassVar, Literal, get_args

from pydantic import Field

from characters.rules.fighter import BaseSheet
from characters.rules.harm import AfterFight, check_harm
from forums.errors import Refusal
from forums.phrases import Phrase, gettext_lazy, pgettext_lazy
from forums.phrases import gettext as _
from forums.records import Count, Record, unless

DieName = Literal["age", "experience", "cunning"]
Experience = Literal["omega", "patrol", "warrior", "skilled_fighter", "champion"]
Cunning = Literal["ordinary", "trickster", "tactician", "skilled_tactician", "mastermind"]

DICE: Mapping[DieName, Phrase] = {
    "age": gettext_lazy("age"),
    "experience": gettext_lazy("experience"),
    "cunning": gettext_lazy("cunning"),
}
EXPERIENCE_RANKS: tuple[Experience, ...] = get_args(Experience)
CUNNING_RANKS: tuple[Cunning, ...] = get_args(Cunning)
BARRED_TO_UNDEAD: tuple[Experience, ...] = ("skilled_fighter", "champion")
SMALLEST_DIE = 2
LARGEST_DIE = 6
WOLF_WOUNDS = 5
MAX_WOUNDS = 1_000
UNDEAD_SHARE = Fraction(4, 5)
MARK_SHARES = (Fraction(2, 5), Fraction(4, 5))

Wounds = Annotated[int, Field(ge=1, le=MAX_WOUNDS)]


def wound_limit(when_alive: int, *, undead: bool) -> int:
    return round(when_alive * UNDEAD_SHARE) if undead else when_alive


@dataclass(frozen=True, kw_only=True)
class HouseRules(Record):
    tie: Literal["nothing", "both"] = "nothing"
    rise_on: Literal["death", "defeat"] = "death"
    after_fight: AfterFight = "healed"


@dataclass(frozen=True, kw_only=True)
class Sheet(BaseSheet):
    HAS_FURTHER_BLOWS = True
    BONUSES: ClassVar[Mapping[str, Phrase]] = {
        "exchange": pgettext_lazy("what a bonus raises", "sum of the dice"),
        "damage": gettext_lazy("wounds dealt"),
    }
    POOLS: ClassVar[Mapping[str, Phrase]] = {"wounds": gettext_lazy("wounds")}

    age: Annotated[float, Field(ge=0, le=10_000)] = 0
    experience: Experience = "omega"
    cunning: Cunning = "ordinary"
    undead: bool = False
    wounds: Wounds = WOLF_WOUNDS  # the limit when alive
    lose_dice_at: tuple[Wounds, Wounds] | None = None
    harm: Annotated[Count, unless(0)] = 0  # the wounds that are there at the start of the fight

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.undead and self.experience in BARRED_TO_UNDEAD:
            raise Refusal(_("The undead cannot be a skilled fighter or a champion."))
        if self.lose_dice_at and self.lose_dice_at[0] > self.lose_dice_at[1]:
            raise Refusal(_("The second die cannot be lost before the first."))
        check_harm(self.harm, self.wound_limit)

    @property
    def dice(self) -> dict[DieName, int]:
        """The sides of each die."""
        return {
            "age": min(max(int(self.age), SMALLEST_DIE), LARGEST_DIE),
            "experience": SMALLEST_DIE + EXPERIENCE_RANKS.index(self.experience),
            "cunning": SMALLEST_DIE + CUNNING_RANKS.index(self.cunning),
        }

    @property
    def wound_limit(self) -> int:
        return wound_limit(self.wounds, undead=self.undead)

    @property
    def marks(self) -> tuple[int, ...]:
        """The wounds that cost a die. The one that reaches the limit never does."""
        if self.undead:
            return ()
        marks = self.lose_dice_at or [math.ceil(self.wounds * share) for share in MARK_SHARES]
        return tuple(mark for mark in marks if mark < self.wounds)

    @property
    def dice_lost_to_harm(self) -> tuple[DieName, ...]:
        """The smallest, one for each mark that the old wounds have reached."""
        owed = sum(mark <= self.harm for mark in self.marks) if self.harm else 0
        return tuple(sorted(self.dice, key=self.dice.__getitem__)[:owed]) if owed else ()
