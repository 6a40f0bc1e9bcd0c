"""The chain of a fight of two wolves: a grid of wounds, solved backwards from its far corner.

The usual grid is 5 by 5, where plain floats are several times faster than arrays. NumPy compares
all the hands of dice at once.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from combat.odds.arrays import Floats
from combat.odds.dice import ways
from combat.odds.effort import Effort
from combat.odds.results import Split
from combat.systems.wolves.rules import sums
from combat.systems.wolves.rules.records import Fighter
from combat.systems.wolves.rules.sheet import DICE, LARGEST_DIE, DieName, HouseRules

Horror: TypeAlias = tuple[bool, bool]
# What a position is worth: first wins, second wins, both fall, and the rounds to come.
Worth: TypeAlias = tuple[float, float, float, float]
FIRST_WINS, SECOND_WINS, BOTH_FALL = (1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0)

SUMS = np.arange(len(DICE) * LARGEST_DIE + sums.HORROR_DIE + 1)
MARGINS = (1, 0, -1)
COMPARED = np.array([np.sign(SUMS[:, None] - SUMS) == margin for margin in MARGINS], dtype=float)
# A wait must be better by more than rounding, or equal choices would fall either way.
TOLERANCE = 1e-14


class Exchange(NamedTuple):
    """The chance of each thing that an exchange can do. "Us" is the first fighter."""

    nothing: float
    wounds_them: float
    wounds_us: float
    wounds_both: float
    routs_them: float
    routs_us: float


FATES: tuple[tuple[sums.Fate, sums.Fate], ...] = (
    ("unhurt", "unhurt"),
    ("unhurt", "wounded"),
    ("wounded", "unhurt"),
    ("wounded", "wounded"),
    ("unhurt", "routed"),
    ("routed", "unhurt"),
)


class Solution(NamedTuple):
    best: Split
    # Only when just one has a horror die: the fight if it is used now, and if it is kept for now.
    horror_now: Split | None = None
    horror_later: Split | None = None


def solve(
    first: Fighter,
    second: Fighter,
    rules: HouseRules,
    effort: Effort,
    drops: tuple[Sequence[DieName], Sequence[DieName]] = ((), ()),
) -> Solution:
    """`drops` are the dice that each gives up next, before they come to the smallest."""
    our_hands, rows = _decline(first, drops[0])
    their_hands, columns = _decline(second, drops[1])
    horror = first.has_horror, second.has_horror
    row_work = len(columns) * (3 if any(horror) else 0.8)
    effort.require(len(rows) * row_work)
    effort.spend(100)
    plain = _exchanges(our_hands, their_hands, (False, False), rules)
    horrid = _exchanges(our_hands, their_hands, horror, rules) if any(horror) else None
    owner = int(horror[1])
    # A row of the grid with the horror dice spent, and with them kept.
    spent: list[Worth] = [*[SECOND_WINS] * len(columns), BOTH_FALL]
    kept = spent
    for ours in reversed(rows):
        effort.spend(row_work)
        spent_below, spent = spent, [FIRST_WINS] * len(spent)
        kept_below, kept = kept, spent.copy()
        for column in reversed(range(len(columns))):
            exchange = plain[ours][columns[column]]
            spent[column] = _until_a_wound(exchange, spent, spent_below, column)
            if horrid:
                later = _until_a_wound(exchange, kept, kept_below, column)
                now = _once(horrid[ours][columns[column]], spent, spent_below, column)
                waits = not all(horror) and later[owner] > now[owner] * (1 + TOLERANCE)
                kept[column] = later if waits else now
    if sum(horror) == 1:
        return Solution(_split(kept[0]), _split(now), _split(later))
    return Solution(_split(kept[0] if horrid else spent[0]))


def _until_a_wound(exchange: Exchange, row: list[Worth], below: list[Worth], column: int) -> Worth:
    """An exchange that changes nothing is fought again."""
    nothing, them, us, both, _routs_them, _routs_us = exchange
    right, down, across, decisive = row[column + 1], below[column], below[column + 1], 1 - nothing
    return (
        (them * right[0] + us * down[0] + both * across[0]) / decisive,
        (them * right[1] + us * down[1] + both * across[1]) / decisive,
        (them * right[2] + us * down[2] + both * across[2]) / decisive,
        (them * right[3] + us * down[3] + both * across[3] + 1) / decisive,
    )


def _once(exchange: Exchange, row: list[Worth], below: list[Worth], column: int) -> Worth:
    """One exchange that spends the horror dice, whatever comes of it."""
    wounded, same = _until_a_wound(exchange, row, below, column), row[column]
    nothing, decisive = exchange.nothing, 1 - exchange.nothing
    return (
        decisive * wounded[0] + nothing * same[0] + exchange.routs_them,
        decisive * wounded[1] + nothing * same[1] + exchange.routs_us,
        decisive * wounded[2] + nothing * same[2],
        decisive * wounded[3] + nothing * same[3],
    )


def _decline(fighter: Fighter, drop: Sequence[DieName]) -> tuple[list[list[int]], list[int]]:
    """The hands that a fighter will hold, and which of them after each further wound."""
    dice, marks, lost = fighter.dice, fighter.sheet.marks, len(fighter.lost_dice)
    hands, held, chosen = [[*dice.values()]], [0], [*drop]
    for wounds in range(fighter.wounds + 1, fighter.wound_limit):
        for _die in range(sums.dice_owed(wounds, marks, lost)):
            del dice[chosen.pop(0) if chosen else sums.smallest(dice)]
            lost += 1
            hands.append([*dice.values()])
        held.append(len(hands) - 1)
    return hands, held


def _exchanges(
    ours: list[list[int]], theirs: list[list[int]], horror: Horror, rules: HouseRules
) -> list[list[Exchange]]:
    """For each of our hands against each of theirs."""
    compared = _sums(ours, horror=horror[0]) @ COMPARED @ _sums(theirs, horror=horror[1]).T
    chances = np.zeros((len(FATES), len(ours), len(theirs)))
    for margin, chance in zip(MARGINS, compared, strict=True):
        chances[FATES.index(sums.fates(margin, horror, rules))] += chance
    return [list(map(Exchange._make, row)) for row in chances.transpose(1, 2, 0).tolist()]


def _sums(hands: Sequence[list[int]], *, horror: bool) -> Floats:
    chances = np.zeros((len(hands), len(SUMS)))
    for number, hand in enumerate(hands):
        dice = [*hand, sums.HORROR_DIE] if horror else hand
        counts = ways(dice)
        chances[number, len(dice) : len(dice) + len(counts)] = counts
    chances /= chances.sum(axis=1, keepdims=True)
    return chances


def _split(worth: Worth) -> Split:
    return Split(*worth[:3], rounds=worth[3])
