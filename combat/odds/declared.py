"""What the fighters have declared, as far as whoever asks for the odds may know it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from combat.rules.resolver import OrdersT

LOOK_BACK = 10  # rounds, in which to find the attack that a fighter will return to


@dataclass(frozen=True, kw_only=True)
class Declared(Generic[OrdersT]):
    present: OrdersT | None = None  # the coming round
    undeclared: Collection[str] = ()  # those for whom `present` holds only a form's defaults
    newcomers: Collection[str] = ()  # those who join in the coming round
    past: Sequence[OrdersT] = ()  # the latest first
    rolled_order: Sequence[str] = ()  # of the turns, if dice decided it in the latest round

    @property
    def latest(self) -> OrdersT | None:
        return self.present or next(iter(self.past), None)

    def is_fresh(self, fighter: str) -> bool:
        return self.present is not None and fighter not in self.undeclared

    def rounds_of(self, fighter: str) -> list[OrdersT]:
        """The latest first, back to the one in which the fighter joined."""
        rounds = [self.present] if self.present and self.is_fresh(fighter) else []
        for orders in () if fighter in self.newcomers else self.past:
            rounds.append(orders)
            if any(sheet.id == fighter for sheet in orders.joins):
                break
        return rounds


NOTHING: Declared[Any] = Declared()
