"""The ways in which an action's rolls can have gone, each with its weight."""

import operator
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, compress
from random import Random
from typing import TypeAlias

from combat.odds.effort import Effort, TooMuchWorkError
from combat.rules.dice import Cast
from combat.systems.custom.odds.distributions import distribution
from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.calculation import ARITHMETIC, COMPARE, Calculation
from combat.systems.custom.rules.ruleset import names_in
from combat.systems.custom.rules.scene import Result, Scene, Work
from combat.systems.custom.rules.syntax import Formula, Name, Node, Number
from forums.errors import Refusal

Slot: TypeAlias = tuple[str, Body]  # a roll's key and its roller
Throw: TypeAlias = tuple[Number, int]  # a total and its natural

MOST_WAYS = 12_000
# In the microseconds of `Effort`.
CELL_WORK, CALCULATION_WORK, OPERATION_WORK, DIE_WORK = 0.06, 6.0, 1.5, 0.7


class Throws:
    """A column for each roll. With `trials` they are drawn from a fixed seed, and not listed."""

    def __init__(self, scene: Scene, effort: Effort, trials: int = 0) -> None:
        self.scene, self.effort, self.trials = scene, effort, trials
        self.weights: list[float] = [1.0] * (trials or 1)
        self.columns: dict[Slot, list[Throw]] = {}
        self._random = Random(0)

    def roll(self, key: str, formula: Formula, roller: Body, *, with_natural: bool) -> None:
        if self.trials:
            self.columns[key, roller] = self._drawn(formula, roller)
            return
        slots = self._slots(formula.tree)
        inputs = self._inputs(slots)
        known = {
            given: distribution(
                formula, self._scene(slots, given), roller, self.effort, with_natural=with_natural
            )
            for given in dict.fromkeys(inputs)
        }
        if sum(len(known[given]) for given in inputs) > MOST_WAYS:
            raise TooMuchWorkError
        self._take([place for place, given in enumerate(inputs) for _throw in known[given]])
        self.columns[key, roller] = [throw for given in inputs for throw in known[given]]
        chances = (chance for given in inputs for chance in known[given].values())
        self.weights = list(map(operator.mul, self.weights, chances))

    def keep(self, wanted: Iterable[bool]) -> None:
        places = list(compress(range(len(self.weights)), wanted))
        # Trials are made up to their number again, or a rare row would be judged by a few.
        self._take(places * (self.trials // len(places) or 1))

    def forget_all_but(self, keys: Collection[str]) -> None:
        slots = [slot for slot in self.columns if slot[0] in keys]
        if self.trials or len(slots) == len(self.columns):
            return
        merged: dict[tuple[Throw, ...], float] = defaultdict(float)
        for given, weight in zip(self._inputs(slots), self.weights, strict=True):
            merged[given] += weight
        self.weights = list(merged.values())
        self.columns = {slot: [each[at] for each in merged] for at, slot in enumerate(slots)}

    def numbers(self, formula: Formula, where: Sequence[bool] | None = None) -> list[Number]:
        """Of a formula without dice. It is not refused for the ways that `where` leaves out."""
        with suppress(Refusal, ZeroDivisionError):
            return self._column(formula, formula.tree)
        return self._one_by_one(formula, formula.tree, where)

    def _column(self, formula: Formula, node: Node) -> list[Number]:
        """Sums and comparisons are made of whole columns, which is what keeps d100s exact."""
        if not self._slots(node):
            return [self._number(formula, node, self.scene)] * len(self.weights)
        self.effort.spend(len(self.weights) * (1 + len(node.children)) * CELL_WORK)
        if isinstance(node, Name):
            slot = node.key, self.scene.body(node.whose, self.scene.actor)
            column = self.columns.get(slot) or self.columns[node.key, self.scene.target]
            return [total for total, _natural in column]
        function = node.function if isinstance(node, syntax.Call) else ""
        if not (isinstance(node, syntax.Sum | syntax.Comparison) or function in _BY_COLUMNS):
            return self._one_by_one(formula, node)
        columns = [self._column(formula, each) for each in node.children]
        if isinstance(node, syntax.Sum):
            total: list[Number] = [0] * len(self.weights)
            for sign, term in zip(node.signs, columns, strict=True):
                total = list(map(operator.add if sign > 0 else operator.sub, total, term))
            return total
        if isinstance(node, syntax.Comparison):
            return list(map(int, map(COMPARE[node.sign], *columns)))
        return list(map(_BY_COLUMNS[function], *columns))

    def _one_by_one(
        self, formula: Formula, node: Node, where: Sequence[bool] | None = None
    ) -> list[Number]:
        inputs = self._inputs(slots := self._slots(node))
        wanted = dict.fromkeys(inputs if where is None else compress(inputs, where))
        self.effort.require(len(wanted) * CALCULATION_WORK)
        known = {each: self._number(formula, node, self._scene(slots, each)) for each in wanted}
        return [known.get(given, 0) for given in inputs]

    def _number(self, formula: Formula, node: Node, scene: Scene) -> Number:
        scene.work = Work()
        calculation = Calculation(scene)
        number = calculation.within(formula, lambda: calculation.node(node, scene.actor))
        self.effort.spend(CALCULATION_WORK + scene.work.operations * OPERATION_WORK)
        return number

    def _drawn(self, formula: Formula, roller: Body) -> list[Throw]:
        slots, column = self._slots(formula.tree), []
        if not slots and (spread := self._evenly_drawn(formula, roller)):
            return spread
        for given in self._inputs(slots):
            calculation = Calculation(scene := self._scene(slots, given), self._cast)
            column.append((calculation.formula(formula, roller), calculation.natural))
            self.effort.spend(CALCULATION_WORK + scene.work.operations * OPERATION_WORK)
        return column

    def _evenly_drawn(self, formula: Formula, roller: Body) -> list[Throw]:
        """Each total as often as its chance says, in a random order. Empty if that is costly."""
        effort, count = Effort(self.effort.limit / 5), len(self.weights)
        try:
            chances = distribution(formula, self.scene, roller, effort)
        except TooMuchWorkError:
            return []
        finally:
            self.effort.spend(effort.spent + count * DIE_WORK)
        throws, bounds = list(chances), list(accumulate(chances.values()))
        column = [throws[bisect(bounds, (place + 0.5) / count)] for place in range(count)]
        self._random.shuffle(column)
        return column

    def _cast(self, count: int, sides: int, _as_sum: bool) -> Cast:
        self.effort.spend(count * DIE_WORK)
        return Cast(tuple(self._random.choices(range(1, sides + 1), k=count)))

    def _slots(self, node: Node) -> list[Slot]:
        keys = {name.key for name in names_in(node)}
        return [slot for slot in self.columns if slot[0] in keys]

    def _inputs(self, slots: Sequence[Slot]) -> list[tuple[Throw, ...]]:
        self.effort.spend(len(self.weights) * len(slots) * CELL_WORK)
        columns = (self.columns[slot] for slot in slots)
        return list(zip(*columns, strict=True)) if slots else [()] * len(self.weights)

    def _scene(self, slots: Sequence[Slot], given: Sequence[Throw]) -> Scene:
        rolls = {slot: Result(*throw) for slot, throw in zip(slots, given, strict=True)}
        return replace(self.scene, work=Work(), rolls=rolls)

    def _take(self, places: Sequence[int]) -> None:
        self.effort.spend(len(places) * (len(self.columns) + 1) * CELL_WORK)
        self.weights = [self.weights[place] for place in places]
        for slot, column in self.columns.items():
            self.columns[slot] = [column[place] for place in places]


_BY_COLUMNS = ARITHMETIC | {
    "and": lambda *numbers: int(all(numbers)),
    "or": lambda *numbers: int(any(numbers)),
}
