"""Plain fights under the default rules, written for icepool and sharing no code with ours.

The benchmark times these, and the tests compare answers with them. Each returns the chances that
the first wins, that the second wins, and that both fall.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import icepool
from icepool import d, d6

Triple: TypeAlias = tuple[int, int, int]
Ends: TypeAlias = tuple[float, float, float]


def duel(first: Triple, second: Triple, rounds: int = 100) -> Ends:
    """Strength, agility and reaction below 4, so with no block or combo. Cut off at `rounds`."""

    @cache
    def check(difference: int) -> Any:
        return (d6 + max(-3, min(3, difference)) - d6).sign()

    we_hit = check(first[1] - second[1]).reroll([0], depth="inf") > 0
    they_hit = check(second[1] - first[1]).reroll([0], depth="inf") > 0

    def step(ours: int, theirs: int, our_losses: int, their_losses: int) -> Any:
        if not (ours and theirs):
            return ours, theirs, 0, 0

        def after(reaction: int, our_hit: bool, their_hit: bool) -> tuple[int, ...]:
            return (
                max(ours - max(second[0], 1) * (reaction <= 0 and their_hit), 0),
                max(theirs - max(first[0], 1) * (reaction >= 0 and our_hit), 0),
                min(our_losses + 1, 3) if reaction < 0 else 0,
                min(their_losses + 1, 3) if reaction > 0 else 0,
            )

        reaction = check(first[2] + our_losses - second[2] - their_losses)
        return icepool.map(after, reaction, we_hit, they_hit)

    start = icepool.Die([(10 + 2 * first[0], 10 + 2 * second[0], 0, 0)])
    return _ends(start.map(step, star=True, repeat=rounds), lambda health: health == 0)


def wolves(first: Triple, second: Triple) -> Ends:
    """The sides of two living wolves' dice. Ties are rerolled, so nine wounds end any fight."""

    def hand(dice: Triple, wounds: int) -> Any:
        return sum(d(sides) for sides in sorted(dice)[wounds // 2 :])

    def step(ours: int, theirs: int) -> Any:
        if 5 in (ours, theirs):
            return ours, theirs
        margin = (hand(first, ours) - hand(second, theirs)).sign()
        return margin.map({1: (ours, theirs + 1), -1: (ours + 1, theirs), 0: icepool.Reroll})

    return _ends(icepool.Die([(0, 0)]).map(step, star=True, repeat=9), lambda wounds: wounds == 5)


def shinobi(first_health: int, second_health: int, damage: Any) -> Ends:
    """Two average shinobi of level 0: 10 health at most, AC 50, and out below -7."""

    def blow(health: int) -> Any:
        return (d(100) - 40 * (health < 0) > 50).if_else(damage.clip(0, None), 0)

    def turn(ours: int, theirs: int, our_turn: bool) -> Any:
        if min(ours, theirs) < -7:
            return ours, theirs, our_turn
        if our_turn:
            return blow(ours).map(lambda dealt: (ours, max(theirs - dealt, -8), False))
        return blow(theirs).map(lambda dealt: (max(ours - dealt, -8), theirs, True))

    start = icepool.Die([(first_health, second_health, True)])
    return _ends(start.map(turn, star=True, repeat="inf"), lambda health: health < -7)


def _ends(final: Any, is_out: Callable[[int], bool]) -> Ends:
    out = final.map(lambda state: (is_out(state[0]), is_out(state[1])), star=False)
    first, second, both = (
        float(out.probability(end)) for end in ((False, True), (True, False), (True, True))
    )
    return first, second, both
