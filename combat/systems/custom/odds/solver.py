"""The odds of any defined system."""

from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any

from numpy.random import default_rng

from characters.rules.moves import Effect
from combat.odds import fight
from combat.odds.dice import SeededDice
from combat.odds.effort import MILLISECOND, SECOND, Effort, TooMuchWorkError
from combat.odds.results import Chances, Split
from combat.odds.system import OddsPart, StateOdds
from combat.rules.dice import DiceSource
from combat.rules.orders import FORMAT
from combat.rules.referee import BaseReferee, Resolution
from combat.rules.state import State
from combat.systems.custom.odds import checks
from combat.systems.custom.odds.course import Course, share
from combat.systems.custom.odds.distributions import OPERATION_WORK
from combat.systems.custom.odds.lab import DefinedLab
from combat.systems.custom.odds.pair import Pair
from combat.systems.custom.odds.plan import SystemPlan
from combat.systems.custom.rules.definition import Out, every_step
from combat.systems.custom.rules.records import Fighter, Orders, Setup
from combat.systems.custom.rules.referee import Referee
from combat.systems.custom.rules.resolver import RoundResolver
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.scene import Work
from combat.systems.custom.rules.sheet import Sheet
from forums.errors import Refusal
from forums.phrases import gettext_lazy

BATCHES = (500, 4_000, 5_500, 10_000)  # of simulated fights; the first two give ±2 points
CHECKS_WORK = 800 * MILLISECOND  # for all the pairs of a position
PAIR_WORK = 150  # of setting two fighters up
PART_WORK = 2  # for each stat, pool, condition or action of a fighter who is set up
STEP_WORK, DIE_WORK = 25, 8  # of `resolve`


class DefinedOdds(StateOdds[Setup, Fighter, Orders]):
    PAIR_PLAN = gettext_lazy(
        "Each round, both make the first attack in the rules that is possible, as often as a turn "
        "allows, or failing that the first action on themselves. All inputs are at their defaults."
    )
    GROUP_PLAN = gettext_lazy(
        "Each round, everyone makes the first attack in the rules that is possible, on a random "
        "enemy, or failing that the first action on themselves. All inputs are at their defaults."
    )
    TURN_WORK = 130
    PLAN = SystemPlan
    plan: SystemPlan

    def __init__(self, referee: BaseReferee[Setup, Fighter, Orders]) -> None:
        super().__init__(referee)
        self._course: Course | None = None
        self._checking = Effort(CHECKS_WORK)
        self._meter = _Meter(referee)

    def can_follow(self, effect: Effect) -> bool:
        return not effect.changes_pool

    def solve_state(self, state: State[Fighter], effort: Effort) -> Split:
        return self._course_from(state, effort).exact()

    def sample(self, state: State[Fighter], effort: Effort, seed: int) -> Chances | None:
        dice, batches = default_rng(seed), list[tuple[int, Split]]()
        with suppress(TooMuchWorkError):
            course = self._course_from(state, effort)
            for trials in BATCHES:
                # If even the first fails, half is left for fights through `resolve`.
                with share(effort, 1 if batches else 0.5):
                    batches.append((trials, course.simulated(trials, dice)))
        return fight.pooled(state, batches) if batches else None

    def solve(self, first: Fighter, second: Fighter, effort: Effort) -> Split:
        """For the lab, which takes a simulation where the exact answer is too much work."""
        state = State(fighters=(first, second))
        try:
            with share(effort, 1 / 4):
                found = fight.exact(self, state, effort)
        except TooMuchWorkError:
            with share(effort, 1 / 4):
                if (sampled := self.sample(state, effort, fight.SEED)) is None:
                    raise
            found = sampled
        wins = found.wins[first.side], found.wins[second.side]
        return Split(*wins, found.draw - found.endless, found.endless, found.rounds, found.error)

    def orders(self, state: State[Fighter], dice: SeededDice) -> Orders:
        return self.plan.orders(state, dice)

    def next_checks(self, state: State[Fighter], first: Fighter, second: Fighter) -> list[str]:
        lines: list[str] = []
        with suppress(TooMuchWorkError, Refusal):
            pair = self._pair(state, (first, second), self._checking)
            lines.extend(checks.next_checks(pair, self.plan))
        return lines

    def is_stalled(self, state: State[Fighter]) -> bool:
        ruleset = state.able[0].sheet.ruleset
        steps = (step for steps in ruleset.step_lists for step in every_step(steps))
        ends = ruleset.definition.out or ruleset.definition.limit
        return not (ends or any(isinstance(step, Out) for step in steps))

    def round_work(self, state: State[Fighter]) -> float:
        """A system decides what its rounds cost, so each is paid for with the next."""
        work = self._meter.work
        operations = 2 * work.operations + self.plan.work.operations
        done = operations * OPERATION_WORK + work.steps * STEP_WORK + work.dice * DIE_WORK
        return super().round_work(state) + done + len(state.fighters) * _size(state) * PART_WORK

    def play(self, state: State[Fighter], orders: Orders, dice: DiceSource) -> Resolution[Fighter]:
        return self._meter.referee.resolve(state, orders, dice)

    def _course_from(self, state: State[Fighter], effort: Effort) -> Course:
        """What one try has worked out serves the next, such as the simulation."""
        if self._course is None or self._course.pair.state is not state:
            self._course = Course(self._pair(state, state.able, effort), self.plan)
        self._course.pair.effort = effort
        return self._course

    def _pair(self, state: State[Fighter], fighters: tuple[Fighter, ...], effort: Effort) -> Pair:
        effort.spend(PAIR_WORK + 4 * _size(state) * PART_WORK)
        return Pair(state, fighters, effort)


class _Meter:
    """A copy of a referee, which notes what its latest round cost."""

    def __init__(self, referee: BaseReferee[Setup, Fighter, Orders]) -> None:
        self.referee, self.work = copy(referee), Work()
        self.referee.resolver_type = self._resolver  # type: ignore[assignment]

    def _resolver(self, *round_facts: Any) -> RoundResolver:
        resolver = RoundResolver(*round_facts)
        self.work = resolver.stage.work
        return resolver


def odds_of(ruleset: Ruleset) -> OddsPart:
    return OddsPart(DefinedOdds, DefinedLab(ruleset))


def forecast(ruleset: Ruleset, first: Sheet, second: Sheet, *, seconds: float) -> Chances:
    """The odds and the mean length of a fight, under the standard plan, in so much of one core.

    The sides are "first" and "second". It raises a `Refusal` if the rules refuse in some fight,
    and `TooMuchWorkError` if the time is too short for any answer.
    """
    sheets = (replace(first, id="first", side=""), replace(second, id="second", side=""))
    # The referee plays by its vocabulary's ruleset. Only a fight's file needs the definition.
    referee = Referee(Setup(format=FORMAT, system="custom", definition={}, fighters=sheets))
    referee.vocabulary = ruleset.vocabulary
    # A simulation gets as much again as the try at an exact answer.
    return fight.chances(DefinedOdds(referee), referee.start(), Effort(seconds * SECOND / 2))


def _size(state: State[Fighter]) -> int:
    ruleset = state.fighters[0].sheet.ruleset
    return len(ruleset.parts) + len(ruleset.actions)
