"""From what has been declared to what each fighter is assumed to do until the fight ends."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from characters.rules.moves import Move
from combat.odds.declared import Declared
from combat.odds.dice import SeededDice
from combat.rules.effects import move_named, needs_target
from combat.rules.orders import MoveUse
from combat.rules.resolver import OrdersT
from combat.rules.state import FighterT, State
from forums.phrases import gettext as _

ActionT = TypeVar("ActionT")

# One round of defence prepares an attack. So many rounds in a row without one are a habit.
PASSIVE_ROUNDS = 3


@dataclass(frozen=True)
class PlannedStep(Generic[ActionT]):
    """One fighter's part in a round."""

    action: ActionT
    move: Move | None = None
    move_target: str = ""
    cost: int = 0
    # The targets of the move's other blows, and of a boss's extra attacks. Blank is anyone.
    also: tuple[str, ...] = ()
    extra: tuple[str, ...] = ()

    @property
    def runs_out(self) -> bool:
        return bool(self.cost or (self.move and self.move.uses is not None))

    @property
    def is_plain(self) -> bool:
        if self.also or self.extra:
            return False
        return not (self.runs_out or (self.move and (self.move.effects or self.move.harmless)))


@dataclass(frozen=True)
class Habit(Generic[ActionT]):
    first: PlannedStep[ActionT]  # in the coming round
    usual: PlannedStep[ActionT]  # in every round after it
    spare: PlannedStep[ActionT]  # once the usual one has run out
    is_declared: bool  # the usual one, and not only guessed at


class Plan(ABC, Generic[FighterT, OrdersT, ActionT]):
    """The coming round goes as declared. After it, everyone repeats their latest attack.

    With nothing declared, this is the system's standard plan.
    """

    ATTACKS_DIFFER: ClassVar[bool] = False  # so that even the standard plan has to name them

    def __init__(self, declared: Declared[OrdersT]) -> None:
        self.declared = declared
        self._habits: dict[str, Habit[ActionT]] = {}

    @abstractmethod
    def action_in(self, orders: OrdersT, fighter: FighterT) -> ActionT:
        """What a round's declarations hold for a fighter, without what cannot change the odds."""

    @abstractmethod
    def is_attack(self, action: ActionT) -> bool: ...

    @abstractmethod
    def repeated(self, action: ActionT) -> ActionT:
        """Without what is done only once."""

    @abstractmethod
    def standard(self, fighter: FighterT, latest: ActionT | None) -> ActionT:
        """The attack of a fighter who has made none."""

    @abstractmethod
    def orders(self, state: State[FighterT], dice: SeededDice, *, first: bool = False) -> OrdersT:
        """The declarations of the coming round, or of any later one."""

    @abstractmethod
    def words(
        self, state: State[FighterT], fighter: FighterT, step: PlannedStep[ActionT]
    ) -> str: ...

    def notes(self, state: State[FighterT]) -> Iterator[str]:
        """What is assumed of everyone, in words."""
        if len(state.able) > 2:
            yield _("Whoever loses their target turns on a random enemy.")

    def extra_cost(self, action: ActionT) -> int:
        return 0

    def spare(
        self, fighter: FighterT, usual: PlannedStep[ActionT], known: Sequence[ActionT]
    ) -> ActionT:
        """What is left when a move has run out. `known` are the attacks made without one."""
        return usual.action

    def turn_order(self) -> Sequence[str]:
        return ()

    def rounds_of(self, fighter: FighterT) -> list[OrdersT]:
        """Those that show what the fighter does, the latest first."""
        return self.declared.rounds_of(fighter.id)

    def is_fresh(self, fighter: FighterT) -> bool:
        """Whether the first of those is the coming round."""
        return self.declared.is_fresh(fighter.id)

    def in_order(self, fighters: Iterable[FighterT]) -> list[FighterT]:
        places = {fighter: place for place, fighter in enumerate(self.turn_order())}
        return sorted(fighters, key=lambda fighter: places.get(fighter.id, len(places)))

    def habit(self, fighter: FighterT) -> Habit[ActionT]:
        if fighter.id not in self._habits:
            self._habits[fighter.id] = self._habit(fighter)
        return self._habits[fighter.id]

    def step(self, fighter: FighterT, *, first: bool = False) -> PlannedStep[ActionT]:
        habit = self.habit(fighter)
        # What is declared is done at any price; what is only assumed stops short of ruin.
        if first and (self.is_fresh(fighter) or _affords(fighter, habit.first)):
            return habit.first
        return habit.usual if _affords(fighter, habit.usual) else habit.spare

    def starts_differently(self, state: State[FighterT]) -> bool:
        return any(self.step(one, first=True) != self.step(one) for one in state.able)

    def is_declared(self, state: State[FighterT]) -> bool:
        """Whether the plan is the fighters' own, with nothing guessed at or left out."""
        return all(self.habit(fighter).is_declared for fighter in state.able)

    def is_plain(self, state: State[FighterT]) -> bool:
        """Whether the rounds after the first are all alike, with no move to pay for or suffer."""
        return all(self.step(fighter).is_plain for fighter in state.able)

    def moves(
        self, state: State[FighterT], fighters: Iterable[FighterT], *, first: bool
    ) -> dict[str, MoveUse]:
        uses = {}
        for fighter in fighters:
            step = self.step(fighter, first=first)
            if step.move:
                target = state.by_id.get(step.move_target)
                if needs_target(step.move) and not (target and target.able):
                    is_friendly = target and target.side == fighter.side
                    target = fighter if is_friendly else state.enemies_of(fighter)[0]
                uses[fighter.id] = MoveUse(name=step.move.name, target=target.id if target else "")
        return uses

    def with_further_blows(
        self,
        orders: OrdersT,
        state: State[FighterT],
        dice: SeededDice,
        *,
        first: bool,
        aims: Callable[[str], str | None],
    ) -> OrdersT:
        """`aims` gives a fighter's first target. Any other who is out gives way to a random one."""
        if not self._strikes_further(state):
            return orders
        moves, extra = dict(orders.moves), {}
        for fighter in state.able:
            own, step = fighter.id, self.step(fighter, first=first)
            if step.extra:
                extra[own] = tuple(dice.pick(targets(state, fighter, it)).id for it in step.extra)
            if step.also and own in moves:
                left = [each.id for each in state.enemies_of(fighter) if each.id != aims(own)]
                also = [each for each in step.also if each in left]
                while len(also) < min(len(step.also), len(left)):
                    also.append(dice.pick([each for each in left if each not in also]))
                moves[own] = replace(moves[own], also=tuple(also))
        return replace(orders, moves=moves, extra_attacks=extra)

    def _strikes_further(self, state: State[FighterT]) -> bool:
        return any(fighter.sheet.has_further_blows for fighter in state.able)

    def summary(self, state: State[FighterT]) -> str:
        """Equal for plans that give the same odds from this state."""
        fighters = self.in_order(state.able)
        return repr([(one.id, self.step(one, first=True), self.habit(one)) for one in fighters])

    def line(self, state: State[FighterT], fighter: FighterT) -> str:
        first, usual = self.step(fighter, first=True), self.step(fighter)
        now, later, spare = (
            ", ".join([self.words(state, fighter, step), *_further_words(step)])
            for step in (first, usual, self.habit(fighter).spare)
        )
        line = _("%(name)s: every round, %(later)s.")
        if now != later:
            line = _("%(name)s: this round, %(now)s. After that, %(later)s.")
        if usual.runs_out:
            until = (
                _("%(usual)s, while it can be paid for; then %(spare)s")
                if usual.cost
                else _("%(usual)s, while it has uses left; then %(spare)s")
            )
            later = until % {"usual": later, "spare": spare}
        return line % {"name": fighter.name, "now": now, "later": later}

    def _habit(self, fighter: FighterT) -> Habit[ActionT]:
        rounds, at_anyone = self.rounds_of(fighter), ("",) * fighter.sheet.extra_attacks
        if not rounds:
            step = PlannedStep(self.standard(fighter, None), extra=at_anyone)
            return Habit(step, step, step, is_declared=False)
        steps = [self._step(fighter, orders, again=True) for orders in rounds]
        attacks = [step for step in steps if self._hurts(step)]
        is_passive = len(steps) >= PASSIVE_ROUNDS and not any(
            map(self._hurts, steps[:PASSIVE_ROUNDS])
        )
        if is_passive:
            usual = steps[0]
        elif attacks:
            usual = attacks[0]
        else:
            usual = PlannedStep(self.standard(fighter, steps[0].action), extra=at_anyone)
        known = [step.action for step in attacks if not (step.move or step.cost)]
        first = self._step(fighter, rounds[0], again=not self.is_fresh(fighter))
        spare = usual
        if usual.runs_out:
            spare = PlannedStep(self.spare(fighter, usual, known), extra=usual.extra)
        return Habit(first, usual, spare, is_declared=is_passive or bool(attacks))

    def _step(self, fighter: FighterT, orders: OrdersT, *, again: bool) -> PlannedStep[ActionT]:
        action, use = self.action_in(orders, fighter), orders.moves.get(fighter.id)
        action = self.repeated(action) if again else action
        extra = orders.extra_attacks.get(fighter.id, ())
        # A round that ends the fight before anyone acts has not had its moves checked.
        if use is None or all(move.name != use.name for move in fighter.sheet.moves):
            return PlannedStep(action, cost=self.extra_cost(action), extra=extra)
        move = move_named(fighter, use.name)
        return PlannedStep(
            action, move, use.target, move.cost + self.extra_cost(action), use.also, extra
        )

    def _hurts(self, step: PlannedStep[ActionT]) -> bool:
        if step.extra:
            return True
        return self.is_attack(step.action) and not (step.move and step.move.harmless)


AnyPlan: TypeAlias = Plan[Any, Any, Any]


def targets(state: State[FighterT], fighter: FighterT, chosen: str | None) -> list[FighterT]:
    """The enemy who was chosen, or any enemy once that one is out."""
    target = state.by_id.get(chosen or "")
    if target and target.able and target.side != fighter.side:
        return [target]
    return state.enemies_of(fighter)


def target_words(state: State[FighterT], fighter: FighterT, chosen: str | None) -> list[str]:
    if len(state.enemies_of(fighter)) == 1:
        return []
    target, *others = targets(state, fighter, chosen)
    return [_("a random target") if others else _("target: %(name)s") % {"name": target.name}]


def move_words(step: PlannedStep[ActionT]) -> list[str]:
    return [_("the move “%(answer)s”") % {"answer": step.move.name}] if step.move else []


def _further_words(step: PlannedStep[ActionT]) -> list[str]:
    counts = {_("targets: %(count)s"): len(step.also) + 1} if step.also else {}
    if step.extra:
        counts[_("extra attacks: %(count)s")] = len(step.extra)
    return [words % {"count": count} for words, count in counts.items()]


def _affords(fighter: FighterT, step: PlannedStep[ActionT]) -> bool:
    if step.move and fighter.uses_left(step.move) == 0:
        return False
    if not step.cost:
        return True
    vocabulary = fighter.sheet.vocabulary
    left, _maximum = fighter.pools[vocabulary.cost_pool]
    # Where life itself pays, paying the last of it would end the fight.
    return left - step.cost >= (1 if vocabulary.cost_pool == vocabulary.life_pool else 0)
