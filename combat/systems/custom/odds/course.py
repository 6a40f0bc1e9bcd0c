"""How a fight of two ends: solved as a chain, followed round by round, or simulated."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np

from combat.odds.arrays import Floats
from combat.odds.effort import MAX_CELLS, Effort, TooMuchWorkError
from combat.odds.results import Split
from combat.systems.custom.odds import chain
from combat.systems.custom.odds.pair import ABLE, BEAT, ORIGIN, ROUND, Pair
from combat.systems.custom.odds.plan import SystemPlan
from combat.systems.custom.odds.steps import NEGLIGIBLE
from combat.systems.custom.odds.turns import Turns
from combat.systems.custom.odds.worlds import CrowdedError, Ints, Worlds, joined
from forums.limits import MAX_ROUNDS

ENDS = 3  # nobody is left, only the first is, only the second is
ENDLESS, ROUNDS, CUT_SHORT = 3, 4, 5  # the places after those in a tally
ROWS_AT_ONCE = 60_000  # more would not fit the processor's cache
MAX_MOVES = MAX_CELLS // 6
POSITION_SIZE = 20  # what Python spends on remembering one, in numbers
FIRST_STALL_CHECK = 128  # beats into a simulation


class Course:
    def __init__(self, pair: Pair, plan: SystemPlan) -> None:
        self.pair, self.turns = pair, Turns(pair, plan)
        self._at_once = 64  # positions

    def exact(self) -> Split:
        start = self.pair.start()
        return _split(self._solved(start) if self.pair.cycle else self._followed(start))

    def simulated(self, trials: int, dice: np.random.Generator) -> Split:
        with self._rolling(dice):
            return _split(self._followed(self.pair.start(trials)) / trials)

    def _solved(self, start: Worlds) -> Floats:
        """Every position that can be reached becomes a node of a chain."""
        columns, effort = self.pair.columns, start.effort
        numbers: dict[bytes, int] = {}
        found, news = [np.zeros((ENDS, len(columns)), np.int64)], []

        def nodes_of(worlds: Worlds) -> Ints:
            rows, group = worlds.groups([worlds[column] for column in columns])
            if (len(numbers) + len(rows)) * len(columns) > MAX_CELLS // 2:
                raise TooMuchWorkError
            matrix, known = worlds.take(rows).matrix(columns), len(numbers)
            effort.spend(len(rows) * (0.4 + len(columns) / 100))
            keys = matrix.view(f"V{matrix.itemsize * len(columns)}").ravel().tolist()
            nodes = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
            if len(numbers) * (3 * len(columns) + POSITION_SIZE) > MAX_CELLS * 2 // 3:
                raise TooMuchWorkError
            news.append(matrix[nodes >= known])
            found: Ints = nodes[group] + ENDS
            return found

        first_nodes, moves, count = nodes_of(start), [], 0
        while len(wave := np.concatenate(news)):
            worlds = self._worlds(wave, first_node=sum(map(len, found)))
            found.append(wave)
            news[:] = [wave[:0]]
            for after in self._beats(worlds):
                targets = _endings(after)
                if len(going := np.flatnonzero(targets == ENDS)):
                    targets[going] = nodes_of(after.take(going))
                sources = np.broadcast_to(after[ORIGIN], len(after))
                moves.append((sources.astype(np.int32), targets.astype(np.int32), after.chances))
                if (count := count + len(after)) > MAX_MOVES:
                    raise TooMuchWorkError
        positions = np.concatenate(found)
        all_moves = chain.Moves(*map(np.concatenate, zip(*moves, strict=True)))
        moves.clear()
        coming = np.bincount(first_nodes, start.chances, len(positions)).astype(float)
        times, can_end, outlasting = chain.visits(positions, ENDS, all_moves, coming, effort)
        begins_round = (positions[:, columns.index(BEAT)] == 0) & can_end
        rounds = times[ENDS:][begins_round[ENDS:]].sum()
        return np.array([*times[:ENDS], times[~can_end].sum() + outlasting, rounds, 0])

    def _followed(self, worlds: Worlds) -> Floats:
        """Beat by beat, until no chance worth counting is left, or the rounds run out."""
        tally, is_simulated = np.zeros(CUT_SHORT + 1), self.turns.runner.dice is not None
        beats, stall_check = 0, FIRST_STALL_CHECK
        while worlds.chances.sum() > chain.SETTLED:
            if is_simulated and self.pair.cycle and beats == stall_check:
                # Fights that have stalled go round a few positions, which are quickly solved.
                stall_check *= 2
                with suppress(TooMuchWorkError), self._rolling(None), share(worlds.effort, 0.1):
                    return tally + self._solved(worlds)
            late, worlds = worlds.divide((worlds[ROUND] > MAX_ROUNDS) | (beats > 2 * MAX_ROUNDS))
            tally[ENDLESS] += late.chances.sum()
            tally[CUT_SHORT] += late.chances.sum() * is_simulated
            tally[ROUNDS] += (worlds.chances * (worlds[BEAT] == 0)).sum()
            going = [worlds.divide(0)[0]]
            for after in self._beats(worlds):
                endings = _endings(after)
                tally[:ENDS] += np.bincount(endings, after.chances, ENDS + 1)[:ENDS]
                part, _over = after.divide((endings == ENDS) & (after.chances > NEGLIGIBLE))
                going.append(self.turns.runner.merged(part, 1))
            worlds, beats = self.turns.runner.merged(joined(going), len(going) - 2), beats + 1
        return tally

    def _beats(self, worlds: Worlds) -> Iterator[Worlds]:
        """What one beat leads to, from as many positions at a time as there is room for."""
        done, is_simulated = 0, self.turns.runner.dice is not None
        if is_simulated and worlds:
            yield self.turns.beat(worlds)
        while done < len(worlds) and not is_simulated:
            rows = np.arange(done, min(done + self._at_once, len(worlds)))
            try:
                after = self.turns.beat(worlds.take(rows))
            except CrowdedError:
                if len(rows) == 1:
                    raise
                self._at_once = max(len(rows) // 4, 1)
                continue
            done += len(rows)
            fitting = ROWS_AT_ONCE * len(rows) // max(len(after), 1)
            self._at_once = max(min(fitting, 2 * self._at_once), 1)
            if after:
                yield after

    def _worlds(self, positions: Ints, first_node: int) -> Worlds:
        worlds = self.pair.start(len(positions))
        worlds.spend(positions.shape[1])
        varies = np.ptp(positions, axis=0).tolist()
        for place, (column, first) in enumerate(
            zip(self.pair.columns, positions[0].tolist(), strict=True)
        ):
            worlds.cells[column] = positions[:, place] if varies[place] else first
        worlds[ORIGIN] = np.arange(len(positions)) + first_node
        return worlds

    @contextmanager
    def _rolling(self, dice: np.random.Generator | None) -> Iterator[None]:
        runner = self.turns.runner
        before, runner.dice = runner.dice, dice
        try:
            yield
        finally:
            runner.dice = before


@contextmanager
def share(effort: Effort, part: float) -> Iterator[None]:
    """Inside it, only that part of what is left may be spent."""
    whole = effort.limit
    effort.limit = effort.spent + (whole - effort.spent) * part
    try:
        yield
    finally:
        effort.limit = whole


def _endings(worlds: Worlds) -> Ints:
    """`ENDS` for a fight that goes on."""
    worlds.spend(4)
    endings: Ints = np.zeros(len(worlds), np.int64) + worlds[ABLE[0]] + 2 * worlds[ABLE[1]]
    return endings


def _split(tally: Floats) -> Split:
    both_fall, first, second, endless = tally[:ROUNDS].clip(0, 1).tolist()
    return Split(first, second, both_fall, endless, *tally[ROUNDS:].tolist())
