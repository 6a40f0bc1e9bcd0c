"""Many positions of one fight side by side, so that NumPy can play them all at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from combat.odds.arrays import Floats
from combat.odds.effort import MAX_CELLS, Effort, TooMuchWorkError

Ints: TypeAlias = NDArray[np.int64]
Cells: TypeAlias = Any  # a whole number or a truth for each row, or one for them all

CALL_WORK = 2.0  # of asking NumPy for anything
CELL_WORK = 0.003
SORT_WORK = 0.09  # for each row
MOST_CELLS = MAX_CELLS // 6  # a round holds several copies


class Column(NamedTuple):
    kind: str
    fighter: int = 0
    key: str = ""


class CrowdedError(TooMuchWorkError):
    """Fewer positions at a time may do."""


@dataclass(slots=True)
class Worlds:
    """A row is a position with its chance. A column that is the same in all rows is one number."""

    cells: dict[Column, Cells]
    chances: Floats
    effort: Effort

    def __len__(self) -> int:
        return len(self.chances)

    def __getitem__(self, column: Column) -> Cells:
        return self.cells[column]

    def __setitem__(self, column: Column, cells: Cells) -> None:
        if isinstance(cells, np.ndarray) and cells.ndim:
            self.spend(3)
            self.cells[column] = cells.astype(np.int64, copy=False)
        else:
            self.effort.spend(1)
            self.cells[column] = int(cells)

    def spend(self, passes: float) -> None:
        self.effort.spend(passes * (CALL_WORK + len(self.chances) * CELL_WORK))

    def check_room(self, rows: int, more_columns: int = 0) -> int:
        """It returns the number of arrays that so many such rows would take."""
        columns = sum(type(cells) is not int for cells in self.cells.values()) + more_columns + 2
        if rows * columns > MOST_CELLS:
            raise CrowdedError
        return columns

    def make_room(self, rows: int, more_columns: int = 0) -> None:
        columns = self.check_room(rows, more_columns)
        self.effort.spend(len(self.cells) / 5 + columns * (CALL_WORK + rows * CELL_WORK))

    def take(self, rows: Ints) -> "Worlds":
        self.make_room(len(rows))
        cells = {key: each if type(each) is int else each[rows] for key, each in self.cells.items()}
        return Worlds(cells, self.chances[rows], self.effort)

    def divide(self, holds: Cells) -> tuple["Worlds", "Worlds"]:
        """The rows in which it holds, and the rest. These may be used up."""
        count = np.count_nonzero(holds) if np.ndim(holds) else len(self) * bool(holds)
        self.spend(2)
        if 0 < count < len(self):
            return self.take(np.flatnonzero(holds)), self.take(np.flatnonzero(holds == 0))
        none = Worlds(dict.fromkeys(self.cells, 0), self.chances[:0], self.effort)
        return (self, none) if count else (none, self)

    def split(self, column: Column) -> Iterator[tuple[int, "Worlds"]]:
        """By the numbers in a column."""
        rest = self
        while rest:
            cells = rest[column]
            number = cells if type(cells) is int else int(cells[0])
            part, rest = rest.divide(cells == number)
            part[column] = number
            yield number, part

    def groups(self, columns: Sequence[Cells]) -> tuple[Ints, Ints]:
        """A row for each set of rows that are equal in these, and the set that each row is in."""
        key, span = np.zeros(len(self), np.int64), 1
        for cells in columns:
            if type(cells) is int:
                continue
            self.spend(4)
            low = int(cells.min())
            digits, base = cells - low, int(cells.max()) - low + 1
            if span * base > 2**62:
                key, digits = self._sorted(key)[1], self._sorted(digits)[1]
                span = base = len(self)
            key, span = key * base + digits, span * base
        if span > 4 * len(self) + 1_000:
            return self._sorted(key)
        self.spend(6)
        rows = np.full(span, -1)
        rows[key] = np.arange(len(self))
        is_there = rows >= 0
        return rows[is_there], (is_there.cumsum() - 1)[key]

    def merged(self) -> "Worlds":
        """With one row for each position."""
        if len(self) < 2:
            return self
        rows, group = self.groups(list(self.cells.values()))
        merged = self.take(rows)
        merged.chances = np.bincount(group, self.chances).astype(np.float64, copy=False)
        return merged

    def matrix(self, columns: Sequence[Column]) -> Ints:
        self.effort.spend(len(columns) * (1 + len(self) * CELL_WORK))
        matrix = np.empty((len(self), len(columns)), np.int64)
        for place, column in enumerate(columns):
            matrix[:, place] = self.cells[column]
        return matrix

    def _sorted(self, key: Ints) -> tuple[Ints, Ints]:
        self.effort.spend(10 * CALL_WORK + len(key) * SORT_WORK)
        _keys, rows, group = np.unique(key, return_index=True, return_inverse=True)
        return rows, group


def joined(parts: Sequence[Worlds]) -> Worlds:
    """Of one part or more, which may be empty."""
    full = [part for part in parts if part]
    if len(full) < 2:
        return full[0] if full else parts[0]
    first, cells = full[0], dict[Column, Cells]()
    whole = Worlds(first.cells, np.concatenate([part.chances for part in full]), first.effort)
    whole.make_room(len(whole))
    first.effort.spend(len(full) * len(first.cells) / 4)
    for column, own in first.cells.items():
        if type(own) is int and all(_is_just(own, part.cells[column]) for part in full):
            cells[column] = own
            continue
        whole.spend(1 + len(full) / 4)
        cells[column], start = np.empty(len(whole), np.int64), 0
        for part in full:
            cells[column][start : start + len(part)] = part.cells[column]
            start += len(part)
    whole.cells = cells
    return whole


def _is_just(number: int, cells: Cells) -> bool:
    return type(cells) is int and cells == number
