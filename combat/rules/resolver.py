"""The scratch pad on which one round is worked out. Nothing in it outlives `resolve`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Generic, TypeAlias, TypeVar

from characters.rules.moves import Move
from combat.rules.dice import Cast, Hand, Tray
from combat.rules.events import Bonus, EffectEnded, Event, PoolChanged, Spared, StatusChanged, Throw
from combat.rules.orders import BaseOrders, BaseSetup
from combat.rules.state import Ending, FighterT, State, at_most_one_side
from forums.dice.notation import parse_expression
from forums.errors import Refusal
from forums.phrases import gettext as _

SetupT = TypeVar("SetupT", bound=BaseSetup)
OrdersT = TypeVar("OrdersT", bound=BaseOrders)


class BaseRoundResolver(ABC, Generic[SetupT, FighterT, OrdersT]):
    def __init__(self, setup: SetupT, state: State[FighterT], orders: OrdersT, tray: Tray) -> None:
        self.setup = setup
        self.orders = orders
        self.tray = tray
        self.round = state.rounds + 1
        self.fighters = dict(state.by_id)
        self.events: list[Event] = []
        self.moves_in_use: dict[str, Move] = {}
        self.decision: Ending | None = None

    @abstractmethod
    def check(self) -> None:
        """Refuse declarations that break the rules, before any of their dice is asked for."""

    @abstractmethod
    def play(self) -> None:
        """Carry out the declarations."""

    @abstractmethod
    def change_pool(self, fighter: str, pool: str, amount: int, *, by: str | None = None) -> None:
        """Add `amount` to what is left of a pool, with all that follows from it."""

    def close(self) -> None:
        """After the effects of a round that leaves several sides able. It may set `decision`."""

    def give_condition(self, fighter: str, name: str, turns: int | None, reason: str) -> None:
        """For a system whose vocabulary has `conditions`."""
        raise NotImplementedError

    def lift(self, fighter: str, name: str, reason: str) -> None:
        """Take away one of the fighter's `burdens`, by the GM's word."""
        kept = tuple(lasting for lasting in self[fighter].effects if lasting.name != name)
        self.update(fighter, effects=kept)
        self.tell(EffectEnded(fighter=fighter, name=name, reason=reason, by_gm=True))

    def adjust_pool(self, fighter: str, pool: str, amount: int) -> None:
        """Make up for a mistake. Unlike healing, it also undoes what followed from the loss."""
        self.change_pool(fighter, pool, amount)

    def tell_and_change(self, event: PoolChanged, *, by: str | None = None) -> None:
        """The change is told ahead of what follows from it, and as what it really came to."""
        fighter, pool, place = event.fighter, event.pool, len(self.events)
        before, _maximum = self[fighter].pools[pool]
        self.tell(event)
        if event.corrects:
            self.adjust_pool(fighter, pool, event.amount)
        else:
            self.change_pool(fighter, pool, event.amount, by=by)
        if self.setup.tells_real_changes:
            self.events[place] = replace(event, amount=self[fighter].pools[pool][0] - before)

    def __getitem__(self, fighter: str) -> FighterT:
        try:
            return self.fighters[fighter]
        except KeyError:
            raise Refusal(_("There is no fighter “%(id)s”.") % {"id": fighter}) from None

    def update(self, fighter: str, *, reason: str = "", **changes: Any) -> None:
        before = self[fighter]
        after = self.fighters[fighter] = replace(before, **changes)
        if after.status != before.status:
            self.tell(StatusChanged(fighter=fighter, status=after.status, reason=reason))

    def tell(self, event: Event) -> None:
        self.events.append(event)

    @property
    def is_over(self) -> bool:
        return at_most_one_side(fighter for fighter in self.fighters.values() if fighter.able)

    def require_able(self, fighter: str) -> None:
        if not self[fighter].able:
            raise Refusal(_("%(name)s is already out of the fight.") % {"name": self[fighter].name})

    def require_enemies(self, first: str, second: str) -> None:
        if self[first].side == self[second].side:
            names = {"first": self[first].name, "second": self[second].name}
            raise Refusal(_("%(first)s and %(second)s are on the same side.") % names)

    def bonuses(self, fighter: str, to: str) -> list[Bonus]:
        """What the effects in force add to one of the system's bonuses."""
        return [
            Bonus("effect", int(lasting.effect.amount), lasting.name)
            for lasting in self[fighter].in_force("bonus", self.round)
            if lasting.effect.to == to
        ]

    def spares(self, fighter: str) -> bool:
        """Ask when a fighter is about to die. One who is spared is left unconscious.

        A system that asks lists `Spared` among its events.
        """
        is_spared = fighter in self.orders.spared
        if is_spared and Spared(fighter=fighter) not in self.events:
            self.tell(Spared(fighter=fighter))
        return is_spared

    def hits_surely(self, fighter: str) -> bool:
        return bool(self[fighter].in_force("sure_hit", self.round))

    def is_harmless(self, fighter: str) -> bool:
        return fighter in self.moves_in_use and self.moves_in_use[fighter].harmless

    def die(self, fighter: str, purpose: str, sides: int, against: str = "") -> Hand:
        return (self.tray.deal(fighter, purpose, sides, against),)

    def roll(
        self,
        fighter: str,
        purpose: str,
        dice: str,
        bonuses: Iterable[Bonus] = (),
        *,
        cause: object = None,
        against: str = "",
    ) -> Throw:
        """Roll an expression such as 2d6+1. `cause` is the ruling or effect that calls for it."""
        expression = parse_expression(dice)
        dealt = [
            (term.sign, self.tray.deal(fighter, purpose, term.sides, against))
            for term in expression.dice
            for _die in range(term.count)
        ]
        if cause is not None:
            self.tray.causes.update((die, cause) for _sign, die in dealt)
        added, taken = self.tray.read(
            tuple(die for sign, die in dealt if sign > 0),
            tuple(die for sign, die in dealt if sign < 0),
        )
        cast = Cast(
            faces=(*added.faces, *(-face for face in taken.faces)),
            lumps=(*added.lumps, *(-lump for lump in taken.lumps)),
        )
        return Throw.of(fighter, cast, (Bonus("constant", expression.constant), *bonuses))


AnyRoundResolver: TypeAlias = BaseRoundResolver[Any, Any, Any]
