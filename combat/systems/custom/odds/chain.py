"""Where a Markov chain ends."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from combat.odds.arrays import Floats
from combat.odds.effort import MILLISECOND, Effort
from combat.systems.custom.odds.worlds import CALL_WORK, CELL_WORK, MOST_CELLS, Ints
from forums.limits import MAX_ROUNDS

Nodes: TypeAlias = NDArray[np.integer[Any]]

SETTLED = 1e-14  # the chance that may be left going round a loop
SOLVING_WORK = 0.00004  # for each cube of a block's size
PASSES_EXPECTED = 300  # of a loop that is followed step by step
ALWAYS_SOLVED = 5 * MILLISECOND
MOST_VISITS = 1e6  # past this, floats no longer hold nine digits of the answer


class Moves(NamedTuple):
    sources: Nodes
    targets: Nodes
    chances: Floats

    def only(self, which: slice | Ints | NDArray[np.bool_]) -> "Moves":
        return Moves(self.sources[which], self.targets[which], self.chances[which])


class Visits(NamedTuple):
    times: Floats  # the mean number for each node
    can_end: NDArray[np.bool_]  # a node that cannot is visited once, and never left
    outlasting: float  # the chance of a loop that no fight has rounds enough to leave


def visits(positions: Ints, ends: int, moves: Moves, start: Floats, effort: Effort) -> Visits:
    """The first `ends` nodes end the fight. A row of `positions` has the numbers of each node.

    A number that only ever moves one way, such as health, cuts the chain into levels that are
    passed in turn. A level falls into small blocks, and each of those is one linear system.
    """
    levels, blocks = _levels(positions, ends, moves, effort)
    effort.spend(len(moves.chances) * 12 * CELL_WORK + len(levels) / 5)
    count = int(levels.max()) + 1
    # NumPy sorts the narrowest numbers in linear time.
    order = levels.astype(np.min_scalar_type(count))[moves.sources].argsort(kind="stable")
    moves = moves.only(order)
    cuts = np.append(0, np.bincount(levels[moves.sources], minlength=count).cumsum())
    effort.spend(count * 20 * CALL_WORK + len(order) * 10 * CELL_WORK)
    stages = [moves.only(slice(*cut)) for cut in pairwise(cuts.tolist()) if cut[0] < cut[1]]
    can_end, loops = np.arange(len(levels)) < ends, []
    for stage in reversed(stages):
        loop = stage.only(blocks[stage.sources] == blocks[stage.targets])
        can_end[stage.sources[can_end[stage.targets]]] = True
        while len(news := loop.sources[can_end[loop.targets] & ~can_end[loop.sources]]):
            effort.spend(5 * (CALL_WORK + len(loop.sources) * CELL_WORK))
            can_end[news] = True
        loops.append(loop.only(can_end[loop.sources] & can_end[loop.targets]))
    times, outlasting = start.copy(), 0.0
    for stage, loop in zip(stages, reversed(loops), strict=True):
        if len(loop.chances):
            outlasting += _go_round(times, loop, blocks, effort)
        is_loop = (blocks[stage.sources] == blocks[stage.targets]) & can_end[stage.targets]
        onward = stage.only(can_end[stage.sources] & ~is_loop)
        np.add.at(times, onward.targets, times[onward.sources] * onward.chances)
    return Visits(times, can_end, outlasting)


def _levels(positions: Ints, ends: int, moves: Moves, effort: Effort) -> tuple[Ints, Ints]:
    levels, blocks = np.zeros((2, len(positions)), np.int64)
    for ranks in _one_way(positions, ends, moves, effort):
        levels += ranks
        blocks = np.unique(blocks * len(positions) + ranks, return_inverse=True)[1]
    blocks[:ends] = -1
    return levels, blocks


def _one_way(positions: Ints, ends: int, moves: Moves, effort: Effort) -> Iterator[Ints]:
    """Each number that never turns back, as a rank that never falls."""
    effort.spend(len(moves.chances) * 3 * CELL_WORK + positions.size * CELL_WORK)
    going = moves.targets >= ends
    sources, targets = moves.sources[going], moves.targets[going]
    for column in np.flatnonzero(np.ptp(positions[ends:], axis=0)):
        effort.spend(20 * CALL_WORK + len(sources) * 2 * CELL_WORK + len(positions) / 8)
        ranks = np.unique(positions[:, column], return_inverse=True)[1].astype(np.int32)
        rises = ranks[targets] - ranks[sources]
        if rises.min(initial=0) >= 0:
            yield ranks.astype(np.int64)
        elif rises.max() <= 0:
            yield (ranks.max() - ranks).astype(np.int64)


def _go_round(times: Floats, loop: Moves, blocks: Ints, effort: Effort) -> float:
    """Turn the chance of coming to each node of a level into the times that it is visited.

    It returns the chance of still going round when no fight could last any longer.
    """
    count = len(loop.chances)
    effort.spend(50 * CALL_WORK + count / 5)
    nodes, places = np.unique(np.append(loop.sources, loop.targets), return_inverse=True)
    loop = Moves(places[:count], places[count:], loop.chances)
    one_pass = 4 * CALL_WORK + count * 2 * CELL_WORK
    solved = _solved(times[nodes], loop, blocks[nodes], effort, one_pass * PASSES_EXPECTED)
    if solved is not None:
        times[nodes] = solved
        return 0
    moving, total = times[nodes], np.zeros(len(nodes))
    for _beat in range(2 * MAX_ROUNDS):
        effort.spend(one_pass)
        total += moving
        moving = np.bincount(loop.targets, moving[loop.sources] * loop.chances, len(nodes)) * 1.0
        if moving.sum() < SETTLED:
            break
    times[nodes] = total
    return float(moving.sum()) if moving.sum() >= SETTLED else 0


def _solved(
    coming: Floats, loop: Moves, blocks: Ints, effort: Effort, most_work: float
) -> Floats | None:
    """All blocks at once. None if that is more work, or rounding would eat the answer."""
    _names, block, sizes = np.unique(blocks, return_inverse=True, return_counts=True)
    size = int(sizes.max())
    cells = len(sizes) * size**2
    work = cells * (size * SOLVING_WORK + 5 * CELL_WORK)
    if cells > MOST_CELLS or work > max(most_work, ALWAYS_SOLVED):
        return None
    effort.spend(work)
    seat, firsts = np.empty(len(coming), np.int64), sizes.cumsum() - sizes
    seat[block.argsort(kind="stable")] = np.arange(len(coming)) - firsts.repeat(sizes)
    cell = (block[loop.targets] * size + seat[loop.targets]) * size + seat[loop.sources]
    flows = np.bincount(cell, loop.chances, cells).reshape(len(sizes), size, size)
    known = np.zeros((len(sizes), size, 1))
    known[block, seat, 0] = coming
    with suppress(np.linalg.LinAlgError):
        found: Floats = np.linalg.solve(np.eye(size) - flows, known)[block, seat, 0]
        return found if np.abs(found).sum() < MOST_VISITS else None
    return None
