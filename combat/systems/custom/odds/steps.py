"""Running lists of steps in many positions at once."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np

from combat.systems.custom.odds.branches import RARE, Exit, Thread, Walker
from combat.systems.custom.odds.forks import ExitT, Fork, Lookup, Room
from combat.systems.custom.odds.pair import ABLE, BOTH, Pair
from combat.systems.custom.odds.worlds import Cells, Column, Worlds, joined
from combat.systems.custom.rules.definition import Steps
from combat.systems.custom.rules.entering import out_word
from combat.systems.custom.rules.limits import MAX_DO
from combat.systems.custom.rules.steps import never_ends

NEGLIGIBLE = 1e-17  # the chance of a position that is not worth following further
THREAD_SIZE = 500  # in numbers, of an empty `Fork`
_EXIT = Column("exit")


class Runner:
    def __init__(self, pair: Pair) -> None:
        self.pair, self.room, self.walker = pair, Room(), Walker(pair)
        self.dice: np.random.Generator | None = None  # with these, a row is one simulated fight
        self.is_together = pair.ruleset.definition.pace == "together"
        self._forks: dict[Thread, Fork[Exit]] = {}
        self._stays = [
            Lookup(pair, self.room, pair.deciding_out[one], partial(self._is_in, one))
            for one in BOTH
        ]
        # Otherwise only a change to a pool or a condition can put a fighter out.
        self.out_needs_no_change = any(
            column.kind in {"round", "declared"} for column in self._stays[0].columns
        )

    def run(self, worlds: Worlds, steps: Steps, actor: int, target: int, mutual: bool) -> Worlds:
        if not (worlds and steps):
            return worlds
        # By the `do` steps so far and the threads to come back to. The earliest goes on first,
        # so that the paths which meet are followed together.
        pending: dict[tuple[int, tuple[Thread, ...]], list[Worlds]] = defaultdict(list)
        pending[0, (self.walker.thread(steps, actor, target, mutual=mutual),)].append(worlds)
        done, runs = list[Worlds](), 0
        while pending:
            key = min(pending, key=lambda key: (key[0], -len(key[1])))
            worlds.effort.spend(10 + len(pending) / 2 + 4 * len(key[1]))
            dos, (*outer, thread) = key
            here = joined(pending.pop(key))
            for leads_to, part in self.through(self._fork(thread), self.merged(here, runs)):
                rest = (*outer, leads_to.rest) if leads_to.rest else tuple(outer)
                skipping = part
                if leads_to.call:
                    calling, skipping = part.divide(part[ABLE[thread[1]]] & part[ABLE[thread[2]]])
                    if dos == MAX_DO and calling:
                        self._check_rare(calling, leads_to.action)
                        skipping = joined([calling, skipping])
                    elif calling := _likely(calling):
                        pending[dos + 1, (*rest, leads_to.call)].append(calling)
                if skipping:
                    (pending[dos, rest] if rest else done).append(skipping)
            runs += 1
            held = (part for parts in (done, *pending.values()) for part in parts)
            here.check_room(sum(map(len, held)))
        return self.merged(joined(done or [worlds.divide(0)[0]]), runs - 1)

    def merged(self, worlds: Worlds, forks_passed: int) -> Worlds:
        return worlds.merged() if forks_passed and not self.dice else worlds

    def through(self, fork: Fork[ExitT], worlds: Worlds) -> Iterator[tuple[ExitT, Worlds]]:
        """The positions after a fork's changes, by where they lead."""
        worlds, changes, exits = fork.take(worlds, self.dice)
        for verb, column, amounts in changes:
            changed = self._change(worlds, verb, column, amounts)
            if not (self.is_together or changed.isdisjoint(self._stays[column.fighter].columns)):
                self.check_out(worlds, column.fighter)
        worlds[_EXIT] = exits
        for number, part in list(worlds.split(_EXIT)):
            del part.cells[_EXIT]
            yield fork.exits.things[number], part

    def check_out(self, worlds: Worlds, *fighters: int) -> None:
        for fighter in fighters if worlds else ():
            worlds[ABLE[fighter]] = worlds[ABLE[fighter]] & self._stays[fighter](worlds)

    def _fork(self, thread: Thread) -> Fork[Exit]:
        if thread not in self._forks:
            self.room.take(THREAD_SIZE)
            self.pair.effort.spend(30)
            columns = self.walker.columns(thread)
            fan = partial(self.walker.branches, thread)
            self._forks[thread] = Fork(self.pair, self.room, columns, fan)
        return self._forks[thread]

    def _change(self, worlds: Worlds, verb: str, column: Column, amounts: Cells) -> set[Column]:
        """It returns the columns that it has touched."""
        old, changed = worlds[column], {column}
        low, high = self.pair.bounds.get(column, (0, 0))
        if verb == "lose":
            while self.pair.has(column):
                old = worlds[column]
                worlds[column] = np.maximum(old - amounts, self.pair.bounds[column][0])
                changed.add(column)
                if self.pair.has(spill := self.pair.spill_of(column)):
                    amounts = amounts - old + worlds[column]
                column = spill
        elif verb == "gain":
            worlds[column] = np.minimum(old + amounts, high)
        elif verb == "set":
            worlds[column] = np.where(amounts, low + amounts - 1, old)
        elif verb == "apply":
            fresh = column._replace(kind="fresh")
            worlds[fresh] = worlds[fresh] | ((amounts > 0) & (amounts >= old))
            worlds[column] = np.maximum(old, amounts)
        else:
            worlds[column] = old * (amounts == 0)
        return changed

    def _is_in(self, fighter: int) -> int:
        with self.pair.scene(fighter, fighter) as scene:
            return int(out_word(scene.actor, scene.round, scene.work) is None)

    def _check_rare(self, calling: Worlds, action: str) -> None:
        if self.dice or calling.chances.sum() > RARE:
            raise never_ends(action)


def _likely(worlds: Worlds) -> Worlds:
    return worlds.divide(worlds.chances > NEGLIGIBLE)[0]
