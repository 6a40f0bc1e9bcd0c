"""What a game system supplies in order to have odds and a balance lab."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, Self, TypeAlias

from characters.rules.moves import Effect
from combat.odds.declared import NOTHING, Declared
from combat.odds.dice import OneThrow, SeededDice
from combat.odds.effort import Effort
from combat.odds.plan import AnyPlan
from combat.odds.results import Chances, Split
from combat.odds.wording import percent
from combat.rules.dice import DiceSource
from combat.rules.events import Event
from combat.rules.referee import BaseReferee, Resolution
from combat.rules.resolver import OrdersT, SetupT
from combat.rules.state import AnyState, FighterT, State
from forums.errors import Refusal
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
    minimum: int = 0


@dataclass(frozen=True)
class Contender:
    label: str
    sheet: Json


@dataclass(frozen=True)
class Tactic:
    label: Phrase
    plan: Phrase


class SystemOdds(ABC, Generic[SetupT, FighterT, OrdersT]):
    """A system's odds, bound to the referee of one fight."""

    # The standard plan, in words: what is assumed while nothing is declared.
    PAIR_PLAN: ClassVar[Phrase]
    GROUP_PLAN: ClassVar[Phrase]
    TURN_WORK: ClassVar[int]  # what `resolve` spends on one fighter's round
    # Without a plan of its own, a system keeps to the standard one whatever is declared.
    PLAN: ClassVar[type[AnyPlan] | None] = None
    # The purposes of the dice that decide a check, of which only `check_result` matters.
    CHECKS: ClassVar[frozenset[str]] = frozenset()

    def __init__(self, referee: BaseReferee[SetupT, FighterT, OrdersT]) -> None:
        self.referee = referee
        self.setup = referee.setup
        self.plan = self.PLAN(NOTHING) if self.PLAN else None

    def following(self, declared: Declared[OrdersT]) -> Self:
        odds = type(self)(self.referee)
        odds.plan = self.PLAN(declared) if self.PLAN else None
        return odds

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

    def check_result(self, event: Event) -> Hashable:
        """What a check came to, given the event that tells of it. None if it is rolled again."""
        return event

    def round_work(self, state: State[FighterT]) -> float:
        effects = sum(len(fighter.effects) for fighter in state.able)
        return self.TURN_WORK * (len(state.able) + effects / 4 + 0.5)

    def play(
        self, state: State[FighterT], orders: OrdersT, dice: DiceSource
    ) -> Resolution[FighterT]:
        try:
            return self.referee.resolve(state, orders, dice)
        except Refusal:
            # A move that is repeated for long enough piles up more effects than the rules allow.
            return self.referee.resolve(state, replace(orders, moves={}), dice)

    def probe(self, state: State[FighterT], orders: OrdersT) -> tuple[Event, ...]:
        """A round's first checks as `resolve` makes them, with every effect counted."""
        return self.play(state, orders, OneThrow()).events

    def hits(self, attacker: FighterT, target: FighterT, chance: float) -> str:
        facts = {"attacker": attacker.name, "target": target.name, "chance": percent(chance)}
        return _("%(attacker)s → %(target)s: hits %(chance)s of the time.") % facts


class StateOdds(SystemOdds[SetupT, FighterT, OrdersT]):
    """For a solver that starts from a whole state, and follows the plan's coming round itself."""

    @abstractmethod
    def can_follow(self, effect: Effect) -> bool:
        """Whether it can count an effect that one of the pair is under."""

    @abstractmethod
    def solve_state(self, state: State[FighterT], effort: Effort) -> Split:
        """The exact end for the two who are able, in their order."""

    @abstractmethod
    def sample(self, state: State[FighterT], effort: Effort, seed: int) -> Chances | None:
        """The same by a simulation that is faster than `resolve`, or None if that fails too."""


AnyOdds: TypeAlias = SystemOdds[Any, Any, Any]


class SystemLab(ABC):
    """The builds of a system. Sheets are JSON, as in the fight file."""

    SCALE: Scale | None  # None where the builds have nothing in common to choose
    LEGEND: Phrase  # how to read a build's label
    TAKES_TURNS: bool = False
    STEP_NOTE: Phrase = ""  # how to read the steps up
    # The ways of fighting that a GM can choose from, the default first. None: the standard plan.
    TACTICS: ClassVar[Mapping[str, Tactic]] = {}

    @abstractmethod
    def builds(self, step: int) -> list[Contender]:
        """Every legal build at a step of the scale."""

    @abstractmethod
    def upgrades(self, sheet: Json) -> list[Contender]:
        """The sheet with one more point, rank or level, in each way that the rules allow."""

    def legend(self, step: int) -> str:
        """What a reader needs to know of the builds at that step."""
        return str(self.LEGEND)

    def rested(self, sheet: Json) -> Json:
        """The sheet without what earlier fights have left on it."""
        return sheet

    def arrange(self, odds: AnyOdds, state: AnyState, tactic: str) -> tuple[AnyOdds, AnyState]:
        """A pair's odds and their starting position, when both fight by one of `TACTICS`."""
        return odds, state

    def caveats(self, tactic: str) -> Mapping[str, Phrase]:
        """For each house rule that the plan does not put to the test, why not."""
        return {}


@dataclass(frozen=True)
class OddsPart:
    """The "odds" entry of a system in the settings."""

    bind: type[AnyOdds]
    lab: SystemLab


Build = Contender  # its name in version 0.1.0
