"""What a game system supplies in order to have odds and a balance lab."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeAlias

from combat.odds.dice import OneThrow, SeededDice
from combat.odds.effort import Effort
from combat.odds.results import Split
from combat.odds.wording import percent
from combat.rules.bout import OrdersT, SetupT
from combat.rules.events import Event
from combat.rules.referee import BaseReferee
from combat.rules.state import FighterT, State
from forums.phrases import Phrase
from forums.phrases import gettext as _
from forums.records import Json


@dataclass(frozen=True)
class Scale:
    """What the lab's builds have in common: a budget, a rank or a level."""

    label: Phrase
    default: int
    maximum: int
    names: Sequence[Phrase] = ()  # of each step from 0, where a number would not do


@dataclass(frozen=True)
class Build:
    label: str
    sheet: Json


class SystemOdds(ABC, Generic[SetupT, FighterT, OrdersT]):
    """A system's odds, bound to the referee of one fight."""

    PAIR_PLAN: ClassVar[Phrase]
    GROUP_PLAN: ClassVar[Phrase]
    TURN_WORK: ClassVar[int]  # what `resolve` spends on one fighter's round

    def __init__(self, referee: BaseReferee[SetupT, FighterT, OrdersT]) -> None:
        self.referee = referee
        self.setup = referee.setup

    @abstractmethod
    def solve(self, first: FighterT, second: FighterT, effort: Effort) -> Split:
        """The exact end of a fight between two enemies who are under no effects."""

    @abstractmethod
    def orders(self, state: State[FighterT], dice: SeededDice) -> OrdersT:
        """The next round's declarations under the assumed plan."""

    @abstractmethod
    def next_checks(self, state: State[FighterT], first: FighterT, second: FighterT) -> list[str]:
        """The chances of the checks that two enemies would make next, in words."""

    def advice(self, first: FighterT, second: FighterT, effort: Effort) -> Iterator[str]:
        """What the choices open to the last two fighters are worth, in words."""
        yield from ()

    def is_stalled(self, state: State[FighterT]) -> bool:
        """Whether nobody in a group, under no effects, can ever hurt anybody."""
        return False

    def probe(self, state: State[FighterT], orders: OrdersT) -> tuple[Event, ...]:
        """A round's first checks as `resolve` makes them, with every effect counted."""
        return self.referee.resolve(state, orders, OneThrow()).events

    def hits(self, attacker: FighterT, target: FighterT, chance: float) -> str:
        facts = {"attacker": attacker.name, "target": target.name, "chance": percent(chance)}
        return _("%(attacker)s → %(target)s: hits %(chance)s of the time.") % facts


class SystemLab(ABC):
    """The builds of a system. Sheets are JSON, as in the fight file."""

    SCALE: ClassVar[Scale]
    LEGEND: ClassVar[Phrase]  # how to read a build's label
    TAKES_TURNS: ClassVar[bool] = False

    @abstractmethod
    def builds(self, step: int) -> list[Build]:
        """Every legal build at a step of the scale."""

    @abstractmethod
    def upgrades(self, sheet: Json) -> list[Build]:
        """The sheet with one more point, rank or level, in each way that the rules allow."""

    def rested(self, sheet: Json) -> Json:
        """The sheet without what earlier fights have left on it."""
        return sheet


AnyOdds: TypeAlias = SystemOdds[Any, Any, Any]


@dataclass(frozen=True)
class OddsPart:
    """The "odds" entry of a system in the settings."""

    bind: type[AnyOdds]
    lab: SystemLab


def any_enemy(state: State[FighterT], fighter: FighterT, dice: SeededDice) -> FighterT:
    enemies = state.enemies_of(fighter)
    return enemies[dice.below(len(enemies))]
