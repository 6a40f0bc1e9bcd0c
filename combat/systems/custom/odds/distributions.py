"""The exact distribution of a formula with dice."""

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from fractions import Fraction
from itertools import product
from typing import TypeAlias

from combat.odds.dice import totals
from combat.odds.effort import Effort, TooMuchWorkError
from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.calculation import (
    ARITHMETIC,
    COMPARE,
    Calculation,
    check_dice,
    in_bounds,
)
from combat.systems.custom.rules.scene import Scene, Work
from combat.systems.custom.rules.syntax import Formula, Node, Number

# The chance of each total together with its natural, the sum of the faces that count.
Distribution: TypeAlias = Mapping[tuple[Number, int], float]

MAX_OUTCOMES = 100_000
OPERATION_WORK = 2.0  # of a `Calculation`
PAIR_WORK = 0.7  # for putting two whole outcomes together
FRACTION_WORK = 4.0
NOTHING: Distribution = {(0, 0): 1.0}


def distribution(
    formula: Formula, scene: Scene, own: Body, effort: Effort, *, with_natural: bool = True
) -> Distribution:
    """A bare name is `own`'s. Without `with_natural` every natural is 0, which is far less work.

    It raises `TooMuchWorkError`, or a `Refusal` if some throw cannot be worked out.
    """
    fresh = Scene(scene.actor, scene.target, scene.round, Work(), scene.mutual, scene.rolls)
    return _Weighing(fresh, effort, with_natural=with_natural).formula(formula, own)


class _Weighing:
    def __init__(self, scene: Scene, effort: Effort, *, with_natural: bool) -> None:
        self.scene, self.effort, self.with_natural = scene, effort, with_natural
        self.calculation = Calculation(scene)
        self._known: dict[tuple[str, Body], Distribution] = {}

    def formula(self, formula: Formula, own: Body) -> Distribution:
        return self.calculation.within(formula, lambda: self.node(formula.tree, own))

    def node(self, node: Node, own: Body) -> Distribution:
        self.effort.spend(3 + (node.end - node.start) / 4)
        if not own.ruleset.most_sides(node):
            before = self.scene.work.operations
            number = self.calculation.node(node, own)
            self.effort.spend((self.scene.work.operations - before) * OPERATION_WORK)
            return _certain(number)
        match node:
            case syntax.Name():
                return self._number(node.key, self.scene.body(node.whose, own))
            case syntax.Dice():
                return self._given(self._shapes(node, own), self._sum_of_dice)
            case syntax.Sum():
                signs = [operator.add if sign > 0 else operator.sub for sign in node.signs]
                return self._fold(NOTHING, signs, node.operands, own)
            case syntax.Product():
                signs = [_divided if divides else operator.mul for divides in node.divides]
                return self._fold({(1, 0): 1.0}, signs, node.operands, own)
            case syntax.Comparison(operands=[left, right]):
                compare = COMPARE[node.sign]
                both = self.node(left, own), self.node(right, own)
                return self._joined(*both, lambda one, other: int(compare(one, other)))
        assert isinstance(node, syntax.Call)
        return self._call(node.function, node.operands, own)

    def _call(self, function: str, operands: Sequence[Node], own: Body) -> Distribution:
        first, rest = self.node(operands[0], own), operands[1:]
        if work_out := ARITHMETIC.get(function):
            if rest:
                return self._fold(first, [work_out] * len(rest), rest, own)
            return self._joined(first, NOTHING, lambda number, _nothing: work_out(number))
        if function == "if":
            return self._given(
                self._truths([first]), lambda holds: self.node(rest[0 if holds else 1], own)
            )
        if function in {"and", "or"}:
            return self._logic(first, rest, own, decides=int(function == "or"))
        [dice] = rest
        assert isinstance(dice, syntax.Dice)
        on_dice = self._successes if function == "successes" else self._kept
        return self._given(
            self._cases([first, self.node(dice.count, own), self.node(dice.sides, own)]),
            lambda number, *shape: on_dice(function, number, *_shape(*shape)),
        )

    def _logic(
        self, first: Distribution, rest: Sequence[Node], own: Body, *, decides: int
    ) -> Distribution:
        """An operand is worked out only if some throw leaves the answer open until then."""
        so_far = self._joined(first, NOTHING, lambda number, _nothing: int(bool(number)))
        for operand in rest:
            if all(truth == decides for truth, _natural in so_far):
                break
            so_far = self._joined(
                so_far, self.node(operand, own), lambda _open, new: int(bool(new)), unless=decides
            )
        return so_far

    def _number(self, key: str, body: Body) -> Distribution:
        if (key, body) not in self._known:
            total = NOTHING
            self.effort.spend(len(body.ruleset.gifts[key]))
            for _giver, addend in self.calculation.addends(key, body):
                part = _certain(addend) if isinstance(addend, int) else self.formula(addend, body)
                total = self._joined(total, part, operator.add)
            self._known[key, body] = total
        return self._known[key, body]

    def _fold(
        self,
        total: Distribution,
        operations: Iterable[Callable[..., Number]],
        operands: Iterable[Node],
        own: Body,
    ) -> Distribution:
        for operation, operand in zip(operations, operands, strict=True):
            total = self._joined(total, self.node(operand, own), operation)
        return total

    def _joined(
        self,
        left: Distribution,
        right: Distribution,
        operation: Callable[..., Number],
        *,
        unless: int | None = None,
    ) -> Distribution:
        """Where the left total is `unless`, it stands, and the right dice are not rolled."""
        is_whole = all(type(total) is int for side in (left, right) for total, _natural in side)
        each = PAIR_WORK if is_whole and operation is not _divided else FRACTION_WORK
        self.effort.require(len(left) * len(right) * each)
        found: dict[tuple[Number, int], float] = defaultdict(float)
        for (one, natural), chance in left.items():
            self.effort.spend(1 + len(right) * each)
            for (other, more), share in (NOTHING if one == unless else right).items():
                total = one if one == unless else in_bounds(operation(one, other))
                found[total, natural + more] += chance * share
            _check_size(found)
        return found

    def _cases(self, parts: Sequence[Distribution]) -> Iterator["_Case"]:
        self.effort.spend(math.prod(map(len, parts)) * FRACTION_WORK)
        for case in product(*(part.items() for part in parts)):
            numbers = tuple(total for (total, _natural), _chance in case)
            natural = sum(natural for (_total, natural), _chance in case)
            yield numbers, natural, math.prod(chance for _outcome, chance in case)

    def _shapes(self, dice: syntax.Dice, own: Body) -> Iterator["_Case"]:
        return self._cases([self.node(dice.count, own), self.node(dice.sides, own)])

    def _truths(self, tests: Sequence[Distribution]) -> Iterator["_Case"]:
        for numbers, natural, chance in self._cases(tests):
            yield tuple(int(bool(number)) for number in numbers), natural, chance

    def _given(self, cases: Iterable["_Case"], then: Callable[..., Distribution]) -> Distribution:
        """What follows from numbers that are themselves rolled."""
        by_numbers = defaultdict(list)
        for numbers, natural, chance in cases:
            by_numbers[numbers].append((natural, chance))
            _check_size(by_numbers)
        found: dict[tuple[Number, int], float] = defaultdict(float)
        for numbers, ways in by_numbers.items():
            following = then(*numbers)
            for natural, chance in ways:
                self.effort.spend(len(following) * PAIR_WORK)
                for (total, more), share in following.items():
                    found[total, natural + more] += chance * share
                _check_size(found)
        return found

    def _sum_of_dice(self, *shape: Number) -> Distribution:
        count, sides = _shape(*shape)
        self.effort.spend(5 + count * count * sides / 8 + count * sides / 2)
        sums = totals([sides] * count)
        return {(total, total * self.with_natural): chance for total, chance in sums.items()}

    def _successes(self, _function: str, least: Number, count: int, sides: int) -> Distribution:
        die: dict[tuple[Number, int], float] = defaultdict(float)
        self.effort.spend(sides)
        for face in range(1, sides + 1):
            die[int(face >= least), face * self.with_natural] += 1 / sides
        total = NOTHING
        for _die in range(count):
            total = self._joined(total, die, operator.add)
        return total

    def _kept(self, function: str, number: Number, count: int, sides: int) -> Distribution:
        """Face by face, from the best for `best`: how many of the dice that are left show it."""
        keep = min(max(math.floor(number), 0), count)
        faces = range(sides, 0, -1) if function == "best" else range(1, sides + 1)
        found: dict[tuple[Number, int], float] = defaultdict(float)
        partial = {(0, 0): 1.0}  # by the dice placed so far, and their sum
        for passed, face in enumerate(faces if keep else ()):
            self.effort.spend(len(partial) * (count + 2) * 2 * PAIR_WORK)
            shows, following = 1 / (sides - passed), defaultdict[tuple[int, int], float](float)
            for (placed, total), chance in partial.items():
                left = count - placed
                for more in range(left + 1):
                    share = math.comb(left, more) * shows**more * (1 - shows) ** (left - more)
                    kept = total + face * min(more, keep - placed)
                    if share and placed + more >= keep:
                        found[kept, kept * self.with_natural] += chance * share
                    elif share:
                        following[placed + more, kept] += chance * share
            partial = following
            _check_size(partial)
        return found or NOTHING


_Case: TypeAlias = tuple[tuple[Number, ...], int, float]  # some numbers, their natural, its chance


def _certain(number: Number) -> Distribution:
    return {(number, 0): 1.0}


def _shape(count: Number, sides: Number) -> tuple[int, int]:
    if count < 1 or sides < 1:
        return 0, 0
    check_dice(math.floor(count), math.floor(sides))
    return math.floor(count), math.floor(sides)


def _divided(one: Number, other: Number) -> Number:
    share = Fraction(one, other)
    return share.numerator if share.denominator == 1 else share


def _check_size(outcomes: Sized) -> None:
    if len(outcomes) > MAX_OUTCOMES:
        raise TooMuchWorkError
