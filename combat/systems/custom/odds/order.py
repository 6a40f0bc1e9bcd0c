"""Which of the last two goes first."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate, product

from combat.systems.custom.odds.distributions import FRACTION_WORK, distribution
from combat.systems.custom.odds.pair import BOTH, Pair
from combat.systems.custom.rules.order import acting
from combat.systems.custom.rules.ruleset import ORDER
from combat.systems.custom.rules.syntax import Number


def chances_to_go_first(pair: Pair) -> Mapping[int, float]:
    """From the bodies as they are posed. A fighter who cannot be first is left out."""
    ours, theirs = (_results(pair, fighter) for fighter in BOTH)
    found: dict[int, float] = defaultdict(float)
    everyone = pair.state.fighters
    if any(fighter.went_last for fighter in everyone):
        # The turn passes on from whoever went last, who may be out by now.
        pair.effort.spend(len(ours) * len(theirs) * len(everyone) * FRACTION_WORK)
        kept: dict[str, Number] = {one.id: Fraction(one.order) for one in everyone if one.order}
        for (one, chance), (other, share) in product(ours, theirs):
            results = kept | {pair.fighters[0].id: one, pair.fighters[1].id: other}
            found[int(acting(everyone, results)[0] is pair.fighters[1])] += chance * share
        return found
    pair.effort.spend((len(ours) + len(theirs)) * FRACTION_WORK)
    totals = [total for total, _chance in theirs]
    up_to = [0.0, *accumulate(chance for _total, chance in theirs)]
    for total, chance in ours:
        beaten = bisect_right(totals, total)
        found[0] += chance * up_to[beaten]
        found[1] += chance * (up_to[-1] - up_to[beaten])
    return {fighter: chance for fighter, chance in found.items() if chance}


def _results(pair: Pair, fighter: int) -> list[tuple[Number, float]]:
    formula, kept = pair.ruleset.definition.order, pair.fighters[fighter].order
    if kept or formula is None:
        return [(Fraction(kept or 0), 1.0)]
    with pair.scene(fighter, fighter) as scene:
        rolled = distribution(formula, scene, scene.actor, pair.effort, with_natural=False)
    bonus = sum(amount for _reason, amount in scene.actor.bonuses.get(ORDER, ()))
    return sorted((total + bonus, chance) for (total, _natural), chance in rolled.items())
