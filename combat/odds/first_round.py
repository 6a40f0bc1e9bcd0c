"""Every way in which one round can end, found by asking `resolve` with each throw that matters."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from combat.odds.dice import totals
from combat.odds.effort import Effort
from combat.odds.system import AnyOdds
from combat.rules.dice import Die, Hand
from combat.rules.referee import Resolution
from combat.rules.state import AnyState


class Throw(NamedTuple):
    faces: Mapping[Die, int]
    chance: float

    def face(self, die: Die) -> int | None:
        return self.faces.get(die)

    def lumps(self, hand: Hand) -> tuple[()]:
        return ()


def positions(
    odds: AnyOdds, state: AnyState, orders: Any, effort: Effort
) -> Iterator[tuple[AnyState, float]]:
    """The states that the round can lead to, each with its chance. One may come many times."""

    def resolve(throw: Throw) -> Resolution[Any]:
        effort.spend(odds.round_work(state))
        return odds.referee.resolve(state, orders, throw)

    def result(place: int, throw: Throw) -> Hashable:
        return odds.check_result(resolve(throw).events[place])

    waiting = [Throw({}, 1.0)]
    while waiting:
        so_far = waiting.pop()
        outcome = resolve(so_far)
        if not outcome.needs:
            yield outcome.state, so_far.chance
            continue
        throws = _throws(so_far, outcome.needs, effort)
        if outcome.missing[0].purpose in odds.CHECKS:
            throws = _one_for_each_result(throws, partial(result, len(outcome.events)))
        share = so_far.chance / sum(throw.chance for throw in throws)
        waiting += [Throw(throw.faces, throw.chance * share) for throw in throws]


def _throws(so_far: Throw, hands: Sequence[Hand], effort: Effort) -> list[Throw]:
    """One for each margin of the first hand over the second, from the lowest up."""
    added, taken = hands[0], [die for hand in hands[1:] for die in hand]
    dice = [*added, *taken]
    effort.spend(len(dice) * sum(die.sides for die in dice))
    margins = totals([die.sides for die in added], [die.sides for die in taken])
    throws = []
    for above_lowest, chance in enumerate(margins.values()):
        faces, left = dict(so_far.faces), above_lowest
        for place, die in enumerate(dice):
            pips = min(left, die.sides - 1)
            faces[die] = 1 + pips if place < len(added) else die.sides - pips
            left -= pips
        throws.append(Throw(faces, chance))
    return throws


def _one_for_each_result(throws: list[Throw], result: Callable[[Throw], Hashable]) -> list[Throw]:
    """A higher margin never gives a worse result, so equal results lie side by side."""
    if not throws:
        return []
    lowest = result(throws[0])
    count = bisect_left(throws, True, lo=1, key=lambda throw: result(throw) != lowest)
    rest = _one_for_each_result(throws[count:], result)
    if lowest is None:
        return rest
    return [Throw(throws[0].faces, sum(throw.chance for throw in throws[:count])), *rest]
