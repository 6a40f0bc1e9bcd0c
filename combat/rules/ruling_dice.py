"""Which of a round's dice belong to which of the GM's rulings."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from combat.rules.dice import DiceSource, Die, Hand, Lump
from combat.rules.orders import BaseOrders, FreeRoll, Impose
from combat.rules.referee import AnyReferee
from combat.rules.state import AnyState
from forums.errors import Refusal


@dataclass(frozen=True)
class _Padded:
    """Stand-ins for the faces that are missing. They vary, or a tie would never be broken."""

    dice: DiceSource

    def face(self, die: Die) -> int:
        return self.dice.face(die) or zlib.crc32(repr(die).encode()) % 1009 % die.sides + 1

    def lumps(self, hand: Hand) -> Sequence[Lump]:
        return self.dice.lumps(hand)


def ruling_dice(
    referee: AnyReferee, state: AnyState, orders: BaseOrders, dice: DiceSource
) -> dict[Die, int]:
    """Each such die with its ruling's place in `orders`, also those not come to yet."""
    # By identity, because two rulings can be equal.
    places = {
        id(ruling.effect if isinstance(ruling, Impose) else ruling): place
        for place, ruling in enumerate(orders.rulings)
        if isinstance(ruling, Impose | FreeRoll)
    }
    if places:
        with suppress(Refusal):
            causes = referee.resolve(state, orders, _Padded(dice)).causes
            return {die: places[id(cause)] for die, cause in causes.items() if id(cause) in places}
    return {}
