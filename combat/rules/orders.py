"""What a fight starts from, and what a round can declare in any system."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from characters.rules.fighter import BaseSheet
from characters.rules.moves import Dice, Effect
from combat.rules.state import Ending
from forums.limits import MAX_FIGHTERS, MAX_ROUNDS
from forums.records import Count, Label, Name, Record, Remark, Whole

FORMAT = 1
# A fight keeps the version that it began under. A change to what the same declarations and dice
# lead to takes the next number, and a line in docs/rules.md.
RULES_VERSION = 2
MAX_RULINGS = 200


@dataclass(frozen=True, kw_only=True)
class BaseSetup(Record):
    """The fight file without its rounds. A system narrows `rules` and `fighters`."""

    format: int
    system: str
    rules_version: Annotated[int, Field(ge=1, le=RULES_VERSION)] = 1
    title: Remark = ""
    rules: Record
    fighters: tuple[BaseSheet, ...]

    @property
    def tells_real_changes(self) -> bool:
        """Whether healing by 10 at 18/20 is told as +2."""
        return self.rules_version >= 2

    @property
    def leavers_cannot_win(self) -> bool:
        """Whether an agreement is refused that names a side which has surrendered or fled."""
        return self.rules_version >= 2


@dataclass(frozen=True, kw_only=True)
class BaseRuling(Record):
    """The GM's last word. It takes effect before the round's declarations."""

    fighter: Name
    reason: Remark = ""


@dataclass(frozen=True, kw_only=True)
class ChangePool(BaseRuling):
    do: Literal["change"]
    pool: Name
    amount: Whole  # to what is left, so a negative amount hurts
    # The earlier round whose mistake this makes up for, in place of a correction of the log.
    corrects: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] | None = None


@dataclass(frozen=True, kw_only=True)
class Impose(BaseRuling):
    do: Literal["impose"]
    effect: Effect


@dataclass(frozen=True, kw_only=True)
class GiveCondition(BaseRuling):
    do: Literal["condition"]
    name: Name
    turns: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] | None = None  # None is for good


@dataclass(frozen=True, kw_only=True)
class Lift(BaseRuling):
    do: Literal["lift"]
    name: Remark


@dataclass(frozen=True, kw_only=True)
class FreeRoll(BaseRuling):
    do: Literal["roll"]
    dice: Dice


@dataclass(frozen=True, kw_only=True)
class Leave(BaseRuling):
    do: Literal["leave"]
    how: Literal["surrendered", "fled"]


Ruling: TypeAlias = Annotated[
    ChangePool | Impose | GiveCondition | Lift | FreeRoll | Leave, Field(discriminator="do")
]


@dataclass(frozen=True, kw_only=True)
class MoveUse(Record):
    name: Name
    target: Label = ""  # for the effects that come at once; a hit lands on whoever is hit
    also: tuple[Name, ...] = ()  # the other enemies of a move that strikes several


@dataclass(frozen=True, kw_only=True)
class BaseOrders(Record):
    joins: tuple[BaseSheet, ...] = ()
    rulings: Annotated[tuple[Ruling, ...], Field(max_length=MAX_RULINGS)] = ()
    # The places of withdrawn rulings' dice. Numbering steps over them, so no other die moves.
    withdrawn_dice: tuple[tuple[Name, Name, Count], ...] = ()
    ending: Ending | None = None
    moves: Mapping[Name, MoveUse] = field(default_factory=dict)
    # Those whom the GM has ruled that this round cannot kill.
    spared: Annotated[tuple[Name, ...], Field(max_length=MAX_FIGHTERS)] = ()
    # The target of each, by boss.
    extra_attacks: Mapping[Name, tuple[Name, ...]] = field(default_factory=dict)

    @property
    def adjusts(self) -> bool:
        return any(isinstance(ruling, ChangePool) and ruling.corrects for ruling in self.rulings)
