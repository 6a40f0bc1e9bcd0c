"""Two fighters race to deal enough damage, in a chain whose rules do not depend on the score.

Between blows the chain moves among a few *moods*. Rounds without damage are summed in closed form,
so every step that is left raises the score, and one sweep over the anti-diagonals of the score
grid carries all the probability to its end.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from combat.odds.arrays import Floats
from combat.odds.effort import Effort, check_memory
from combat.odds.results import Split

NEGLIGIBLE = 1e-24
PIECE_CELLS = 40  # what a pair of arrays costs besides its numbers

# The first fighter's scores, and for each the chance of arriving there in each mood.
Arrivals: TypeAlias = tuple[NDArray[np.intp], Floats]


def race(
    moves: Floats,
    steps: tuple[Sequence[int], Sequence[int]],
    goals: tuple[int, int],
    effort: Effort,
) -> Split:
    """`moves[a, b, m, n]` is the chance that a round takes mood m to n while the first fighter
    scores `steps[0][a]` and the second `steps[1][b]`. Mood 0 is the start, and step 0 is nothing.
    """
    moods = moves.shape[-1]
    shifts = [(ours, ours + theirs) for ours in steps[0] for theirs in steps[1]][1:]
    jumps = _jumps(moves)
    # By the sum of the two scores, the arrivals that are still to be moved on.
    waiting: defaultdict[int, list[Arrivals]] = defaultdict(list)
    waiting[0].append((np.zeros(1, dtype=np.intp), np.eye(1, moods)))
    rows_held = 1
    ends = np.zeros(4)  # nobody is down, the second is, the first is, both are
    waits = np.zeros(2)
    while waiting:
        diagonal = min(waiting)
        scores, arrived = map(np.concatenate, zip(*waiting.pop(diagonal), strict=True))
        effort.spend(60 + len(waiting) / 30 + arrived.size / 80)
        rows_held -= len(scores)
        mass = arrived.sum(axis=1)
        end = (scores >= goals[0]) + 2 * (scores <= diagonal - goals[1])
        ends += np.bincount(end, mass, minlength=4)
        live = (end == 0) & (mass > NEGLIGIBLE)
        if not live.any():
            continue
        scores, arrived = _merged(scores[live], arrived[live])
        effort.spend(len(scores) * jumps.size / 8_000)
        rows_held += len(scores) * len(shifts)
        check_memory(rows_held * moods + len(waiting) * len(shifts) * PIECE_CELLS)
        flows = arrived @ jumps
        waits += flows[:, -2:].sum(axis=0)
        for number, (ours, both) in enumerate(shifts):
            flow = flows[:, number * moods : (number + 1) * moods].copy()
            waiting[diagonal + both].append((scores + ours, flow))
    return Split(*ends[1:].tolist(), *waits.tolist())


def _merged(scores: NDArray[np.intp], chances: Floats) -> Arrivals:
    """One row for each score."""
    order = scores.argsort(kind="stable")
    scores = scores[order]
    is_new = np.ones(len(scores), dtype=bool)
    is_new[1:] = scores[1:] != scores[:-1]
    [starts] = is_new.nonzero()
    return scores[starts], np.add.reduceat(chances[order], starts)


def _jumps(moves: Floats) -> Floats:
    """From each mood: where the next blow lands, then the chance of none and the mean wait."""
    moods = moves.shape[-1]
    quiet, *blows = moves.reshape(-1, moods, moods)
    scoring = np.hstack(blows)
    # A mood is lively if some run of quiet rounds leads from it to a blow.
    lively = scoring.sum(axis=1) > 0
    while not np.array_equal(lively, wider := lively | (quiet @ lively > 0)):
        lively = wider
    exits = np.column_stack((scoring, ~lively, lively))
    jumps = np.linalg.solve(np.eye(moods) - quiet * lively[:, None], exits)
    return np.maximum(jumps, 0, dtype=np.float64)
