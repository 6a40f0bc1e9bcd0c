"""The distributions of dice, counted exactly, and dice for simulations and probes."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import sub
from typing import TypeVar

from combat.rules.dice import Die, Hand

T = TypeVar("T")

BATCH = 4_096


def ways(dice: Sequence[int]) -> list[int]:
    """In how many ways dice with these sides make each sum, from the lowest up."""
    counts = [1] * (dice[0] if dice else 1)
    for sides in dice[1:]:
        # One more die turns each count into the sum of a window of `sides` counts.
        running = list(accumulate(counts + [0] * (sides - 1)))
        counts = list(map(sub, running, [0] * sides + running))
    return counts


def totals(added: Sequence[int], taken: Sequence[int] = (), constant: int = 0) -> dict[int, float]:
    """The chance of each total of the dice with these sides, some added and some taken away."""
    counts = ways([*added, *taken])
    lowest, outcomes = constant + len(added) - sum(taken), sum(counts)
    return {total: count / outcomes for total, count in enumerate(counts, start=lowest)}


def contest(margins: dict[int, float], lead: int = 0) -> tuple[float, float, float]:
    """The chances that a margin, with `lead` added, is above, at and below zero."""
    above = below = 0.0
    for margin, chance in margins.items():
        if margin + lead > 0:
            above += chance
        elif margin + lead < 0:
            below += chance
    return above, margins.get(-lead, 0.0), below


class SeededDice:
    """A source of dice, and of a plan's choices, that repeats itself for the same seed."""

    def __init__(self, seed: int) -> None:
        self._fractions = self._stream(seed)

    @staticmethod
    def _stream(seed: int) -> Iterator[float]:
        # Imported late, so that the server starts without NumPy.
        from numpy.random import default_rng

        generator = default_rng(seed)
        while True:
            yield from generator.random(BATCH).tolist()

    def below(self, limit: int) -> int:
        return int(next(self._fractions) * limit)

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def face(self, die: Die) -> int:
        return self.below(die.sides) + 1

    def lumps(self, hand: Hand) -> tuple[()]:
        return ()


class OneThrow:
    """Just enough dice to make `resolve` tell the bonuses of each fighter's first check."""

    def face(self, die: Die) -> int | None:
        return 1 if die.index == 0 or die.purpose == "effect" else None

    def lumps(self, hand: Hand) -> tuple[()]:
        return ()
