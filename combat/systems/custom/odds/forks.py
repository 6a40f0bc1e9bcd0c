"""A piece of the rules as a table: worked out once for each case of the few columns that it reads.

A blow that does not read health is so worked out once, and applied to every amount of health.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Generic, Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np

from combat.odds.effort import TooMuchWorkError
from combat.systems.custom.odds.pair import Numbering, Pair
from combat.systems.custom.odds.worlds import CALL_WORK, CELL_WORK, Cells, Column, Ints, Worlds

ExitT = TypeVar("ExitT", bound=Hashable)
Verb: TypeAlias = Literal["lose", "gain", "set", "apply", "remove", "out"]

MAX_KEPT = 1_500_000  # numbers in all the tables of one fight
CASE_SIZE = 25  # what Python spends on remembering a case, in numbers


class Change(NamedTuple):
    """An amount of 0 changes nothing. For `set`, 1 is the pool's minimum."""

    verb: Verb
    column: Column
    amount: int


# The chance of each run of changes, together with where it leads.
Branches: TypeAlias = Mapping[tuple[tuple[Change, ...], ExitT], float]
_Slot: TypeAlias = tuple[int, str, Column]  # a change's place in its run, its verb and its column


class Room:
    """The memory that is left for tables."""

    def __init__(self) -> None:
        self.left = MAX_KEPT

    def take(self, numbers: int) -> None:
        self.left -= numbers
        if self.left < 0:
            raise TooMuchWorkError


class Lookup:
    """`answer` gives a whole number from the pair's bodies, of which it reads only `columns`."""

    def __init__(
        self, pair: Pair, room: Room, columns: Iterable[Column], answer: Callable[[], int]
    ) -> None:
        self.pair, self.room, self.answer = pair, room, answer
        self.columns = sorted(columns)
        self._known: dict[tuple[int, ...], int] = {}

    def __call__(self, worlds: Worlds) -> Cells:
        read = [_as_read(column, worlds[column]) for column in self.columns]
        if all(type(cells) is int for cells in read):
            worlds.effort.spend(2 + len(read) / 2)
            return self._case(tuple(read))
        rows, group = worlds.groups(read)
        worlds.effort.spend(len(rows) * (0.4 + len(read) / 20) + len(read) * CALL_WORK)
        seen = ([each] * len(rows) if type(each) is int else each[rows].tolist() for each in read)
        answers = [self._case(case) for case in zip(*seen, strict=True)]
        return answers[0] if len(set(answers)) == 1 else np.array(answers)[group]

    def _case(self, case: tuple[int, ...]) -> int:
        if case not in self._known:
            self.pair.effort.spend(2 + len(case))
            self.pair.pose(zip(self.columns, case, strict=True))
            answer = self.answer()
            self.room.take(CASE_SIZE + len(case))
            self._known[case] = answer
        return self._known[case]


class Taken(NamedTuple):
    """Each row has taken one branch, whose changes are yet to be made."""

    worlds: Worlds
    changes: list[tuple[str, Column, Cells]]
    exits: Cells  # numbers in `Fork.exits`


class Fork(Generic[ExitT]):
    """Like a `Lookup`, for an answer that is left to chance."""

    def __init__(
        self, pair: Pair, room: Room, columns: Iterable[Column], fan: Callable[[], Branches[ExitT]]
    ) -> None:
        self.room, self.fan = room, fan
        self.exits = Numbering[ExitT]()
        self._case_of = Lookup(pair, room, columns, self._add_case)
        self._cases = 0
        self._new: list[Branches[ExitT]] = []
        # The branches of all cases, one after another.
        self._starts: Ints = np.zeros(1, np.int64)
        self._chances = np.zeros(0)
        self._running = np.zeros(1)
        self._exits: Ints = np.zeros(0, np.int64)
        self._amounts: dict[_Slot, Ints] = {}

    def take(self, worlds: Worlds, dice: np.random.Generator | None) -> Taken:
        """Every branch for each row, or with `dice` one at random."""
        cases = self._case_of(worlds)
        self._store_new(worlds)
        starts, ends = self._starts[cases], self._starts[cases + 1]
        worlds.spend(4)
        if np.all(ends - starts == 1):
            branches = starts
        elif dice:
            worlds.spend(12)
            draws = self._running[starts] + dice.random(len(worlds))
            branches = np.clip(self._running.searchsorted(draws, "right") - 1, starts, ends - 1)
        else:
            counts = np.broadcast_to(ends - starts, len(worlds))
            worlds.make_room(int(counts.sum()), len(self._amounts))
            rows = np.arange(len(worlds)).repeat(counts)
            branches = np.arange(len(rows)) + (ends - counts.cumsum()).repeat(counts)
            worlds = worlds.take(rows)
            worlds.chances *= self._chances[branches]
        worlds.make_room(len(worlds), len(self._amounts))
        changes = [(*slot[1:], amounts[branches]) for slot, amounts in self._amounts.items()]
        exits = self._exits[branches] if len(self.exits.things) > 1 else 0
        return Taken(worlds, [change for change in changes if change[2].any()], exits)

    def _add_case(self) -> int:
        branches = self.fan()
        self.room.take(sum(8 + 4 * len(changes) for changes, _exit in branches))
        self._new.append(branches)
        self._cases += 1
        return self._cases - 1

    def _store_new(self, worlds: Worlds) -> None:
        if not self._new:
            return
        new = [branch for case in self._new for branch in case.items()]
        old, size = len(self._chances), len(self._chances) + len(new)
        slots = {
            (place, change.verb, change.column)
            for (changes, _exit), _chance in new
            for place, change in enumerate(changes)
        }.union(self._amounts)
        self.room.take(size * len(slots) - old * len(self._amounts))
        worlds.effort.spend(3 * len(new) + (len(slots) + 8) * (CALL_WORK + size * CELL_WORK))
        amounts = {slot: np.zeros(size, np.int64) for slot in sorted(slots)}
        for slot, known in self._amounts.items():
            amounts[slot][:old] = known
        for branch, ((changes, _exit), _chance) in enumerate(new, start=old):
            for place, change in enumerate(changes):
                amounts[place, change.verb, change.column][branch] = change.amount
        exits = [self.exits.number(leads_to) for (_changes, leads_to), _chance in new]
        self._starts = np.append(self._starts, old + np.cumsum([*map(len, self._new)]))
        self._chances = np.append(self._chances, [chance for _branch, chance in new])
        self._running = np.append(0, self._chances.cumsum())
        self._exits, self._amounts, self._new = np.append(self._exits, exits), amounts, []


def _as_read(column: Column, cells: Cells) -> Cells:
    """A formula sees whether a condition is there, and not for how long."""
    if column.kind != "condition":
        return cells
    return min(cells, 1) if type(cells) is int else np.minimum(cells, 1)
