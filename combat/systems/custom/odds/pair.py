"""The last two fighters: as columns for NumPy, and as bodies for the rules' own formulas."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Generic, TypeVar

import numpy as np

from combat.odds.effort import Effort
from combat.rules.state import State
from combat.systems.custom.odds.distributions import OPERATION_WORK
from combat.systems.custom.odds.plan import Declaration, declare_as
from combat.systems.custom.odds.reads import LONGEST_CYCLE, Cycle, Read, reads_of
from combat.systems.custom.odds.worlds import Column, Worlds
from combat.systems.custom.rules.body import Body, bonuses_of
from combat.systems.custom.rules.names import name_key
from combat.systems.custom.rules.records import Fighter
from combat.systems.custom.rules.scene import Scene, Work
from forums.limits import MAX_ROUNDS

T = TypeVar("T", bound=Hashable)

BOTH = (0, 1)
FOR_GOOD = 2**40  # turns
UNDECIDED = -1

ROUND = Column("round")
ERA = Column("era")  # a place in `Pair.eras`
OPENING = Column("opening")  # 1 until the coming round has been declared
FIRST = Column("first")  # the fighter who goes first
BEAT = Column("beat")  # how many of the round's turns have been played
ORIGIN = Column("origin")  # for the caller to tell where a row came from
ABLE = [Column("able", fighter) for fighter in BOTH]
DECLARED = [Column("declared", fighter) for fighter in BOTH]  # a number in `Pair.declarations`
WAITING = [Column("waiting", fighter) for fighter in BOTH]  # likewise: what is still to be played
_WITHIN_A_ROUND = frozenset({"beat", "declared", "waiting", "fresh", "began"})


class Numbering(Generic[T]):
    """Lets a column hold things that are not numbers."""

    def __init__(self, *things: T) -> None:
        self.things = list(things)
        self._numbers = {thing: number for number, thing in enumerate(things)}

    def number(self, thing: T) -> int:
        if thing not in self._numbers:
            self._numbers[thing] = len(self.things)
            self.things.append(thing)
        return self._numbers[thing]


class Pair:
    def __init__(self, state: State[Fighter], fighters: Sequence[Fighter], effort: Effort) -> None:
        self.state, self.fighters, self.effort = state, fighters, effort
        self.ruleset = fighters[0].sheet.ruleset
        self.reads = reads_of(self.ruleset)
        self.round = state.rounds + 1
        self.bodies = [Body.of(fighter, self.round) for fighter in fighters]
        # The rounds from which a different set of the GM's rulings is in force.
        effects = (each for fighter in fighters for each in fighter.effects)
        changes = {edge for each in effects for edge in (each.first_round, each.last_round + 1)}
        self.eras = [self.round, *sorted(one for one in changes if self.round < one <= MAX_ROUNDS)]
        self.cycle = self._cycle()
        self.able, self.era = [True, True], 0  # as posed
        self.declarations = Numbering(Declaration())
        self._inputs = {"action", *(each.key for each in self.ruleset.definition.inputs)}
        self._cells = {ROUND: self.folded(self.round), OPENING: 1, FIRST: UNDECIDED, BEAT: 0}
        self._cells[ERA] = 0
        self.bounds: dict[Column, tuple[int, int]] = {}
        for fighter, body in enumerate(self.bodies):
            self._cells |= {ABLE[fighter]: 1, DECLARED[fighter]: 0, WAITING[fighter]: 0}
            self._cells |= self._own_cells(fighter, body)
        self.columns = list(self._cells)
        out = self.reads.formulas(rule.when for rule in self.ruleset.definition.out)
        self.deciding_out = [self.columns_of(out, fighter, fighter) for fighter in BOTH]
        self.passing = [column for column in self.columns if column.kind in _WITHIN_A_ROUND]

    def start(self, copies: int = 1) -> Worlds:
        return Worlds(self._cells | {ORIGIN: 0}, np.ones(copies), self.effort)

    def folded(self, round_number: int) -> int:
        """The earliest round in which the rules are the same."""
        cycle = self.cycle
        if cycle is None or round_number < cycle.start:
            return round_number
        return cycle.start + (round_number - cycle.start) % cycle.length

    def era_of(self, round_number: int) -> int:
        return bisect_right(self.eras, round_number, lo=1) - 1

    def under_rulings(self, fighter: int, era: int) -> Fighter:
        """With just the effects that are in force then."""
        own, number = self.fighters[fighter], self.eras[era]
        self.effort.spend(10 + len(own.effects))
        effects = (each for each in own.effects if each.first_round <= number <= each.last_round)
        return replace(own, effects=tuple(effects))

    def has(self, column: Column) -> bool:
        return column in self._cells

    def spill_of(self, pool: Column) -> Column:
        """For a pool that spills nowhere, a column that the pair does not have."""
        return pool._replace(key=name_key(self.ruleset.pools[pool.key].spills_into or ""))

    def columns_of(self, read: Read, actor: int, target: int) -> set[Column]:
        self.effort.spend(2 + len(read))
        found = {ERA} if len(self.eras) > 1 else set()
        for role, key in read:
            fighter = actor if role == "actor" else target
            if key in self._inputs:
                found.add(DECLARED[fighter])
            elif key == "round":
                found.add(ROUND)
            else:
                found |= {Column("pool", fighter, key), Column("condition", fighter, key)}
        return found & self._cells.keys()

    def pose(self, cells: Iterable[tuple[Column, int]]) -> None:
        """Put a row's numbers on the bodies. What is not given stays as it happens to be."""
        for (kind, fighter, key), number in cells:
            body = self.bodies[fighter]
            if kind == "pool":
                body.left[key] = number
            elif kind == "condition" and number:
                body.conditions[key] = None
            elif kind == "condition":
                body.conditions.pop(key, None)
            elif kind == "used":
                body.used[key] = number
            elif kind == "declared":
                self.effort.spend(2 + len(self._inputs))
                declare_as(self.declarations.things[number], body)
            elif kind == "era" and number != self.era:
                self.era = number
                for one, each in enumerate(self.bodies):
                    each.bonuses = bonuses_of(self.under_rulings(one, number), self.eras[number])
            elif kind == "able":
                self.able[fighter] = bool(number)
            elif kind == "round":
                self.round = number

    @contextmanager
    def scene(self, actor: int, target: int) -> Iterator[Scene]:
        """What is worked out in it is counted."""
        scene = Scene(self.bodies[actor], self.bodies[target], self.round, Work())
        yield scene
        self.effort.spend(5 + scene.work.operations * OPERATION_WORK)

    def _cycle(self) -> Cycle | None:
        cycle = self.reads.cycle
        if cycle is None or len(self.eras) == 1:
            return cycle
        is_soon = self.eras[-1] - self.round <= LONGEST_CYCLE
        return cycle._replace(start=max(cycle.start, self.eras[-1])) if is_soon else None

    def _own_cells(self, fighter: int, body: Body) -> Mapping[Column, int]:
        cells, live = {}, self.reads.live
        for key in filter(live.__contains__, self.ruleset.pools):
            cells[column := Column("pool", fighter, key)] = body.left[key]
            self.bounds[column] = body.minimum[key], body.maximum[key]
        for key in filter(live.__contains__, self.ruleset.conditions):
            turns = body.conditions.get(key, 0)
            cells[Column("condition", fighter, key)] = FOR_GOOD if turns is None else turns
            cells[Column("fresh", fighter, key)] = 0
            if self.ruleset.conditions[key].each_turn:
                cells[Column("began", fighter, key)] = 0
        for action in self.ruleset.turn_actions:
            if action.uses is not None:
                cells[column := Column("used", fighter, action.key)] = body.used.get(action.key, 0)
                self.bounds[column] = 0, action.uses
        return cells
