"""Working out a formula, in exact arithmetic."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias, TypeVar

from combat.rules.dice import Cast
from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.definition import Value
from combat.systems.custom.rules.limits import MAX_EXACT
from combat.systems.custom.rules.scene import Result, Scene
from combat.systems.custom.rules.syntax import Formula, Name, Node, Number
from forums.errors import Refusal
from forums.limits import MAX_DICE, MAX_SIDES
from forums.phrases import gettext as _

T = TypeVar("T")

# Given a count, sides and whether a sum will do: what they show, or None if that is not known.
Roller: TypeAlias = Callable[[int, int, bool], Cast | None]

COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
ARITHMETIC: dict[str, Callable[..., Number]] = {
    "min": min,
    "max": max,
    "down": math.floor,
    "up": math.ceil,
    "nearest": lambda number: math.floor(number + Fraction(1, 2)),
    "abs": abs,
    "mod": operator.mod,
    "not": lambda number: int(not number),
}


class NotKnown(Exception):  # noqa: N818 - a formula that waits for its dice is no error
    pass


class _Impossible(Exception):  # noqa: N818
    """It becomes a `Refusal` that names the innermost formula."""


def in_bounds(number: Number) -> Number:
    if abs(number.numerator) > MAX_EXACT or number.denominator > MAX_EXACT:
        raise _Impossible(_("a number in it has more than 18 digits"))
    return number


def combined(node: syntax.Operation, numbers: Sequence[Number]) -> Number:
    """A sum, a product or an arithmetic function, of operands that have been worked out."""
    total: Number = 1
    if isinstance(node, syntax.Sum):
        total = sum(map(operator.mul, node.signs, numbers))
    elif isinstance(node, syntax.Product):
        for divides, factor in zip(node.divides, numbers, strict=True):
            total = Fraction(total, factor) if divides else total * factor
        total = total.numerator if total.denominator == 1 else total
    else:
        assert isinstance(node, syntax.Call)
        total = ARITHMETIC[node.function](*numbers)
    return total


def check_dice(count: int, sides: int) -> None:
    if count > MAX_DICE or sides > MAX_SIDES:
        cause = _("it rolls %(count)sd%(sides)s, and the most is %(dice)s dice of %(most)s sides")
        limits = {"dice": MAX_DICE, "most": MAX_SIDES}
        raise _Impossible(cause % {"count": count, "sides": sides, **limits})


class Calculation:
    """One formula's. A value without dice is worked out once, however often it is named."""

    def __init__(self, scene: Scene, roller: Roller | None = None) -> None:
        self.scene = scene
        self.ruleset = scene.actor.ruleset
        self.roller = roller
        self.faces: list[int] = []
        self.lumps: list[int] = []
        self.natural = 0
        self.shows: set[str] = set()  # the fighters whose numbers were read
        self._known: dict[tuple[str, Body], Number] = {}

    def formula(self, formula: Formula, own: Body) -> Number:
        return self.within(formula, partial(self.node, formula.tree, own))

    def within(self, formula: Formula, work_out: Callable[[], T]) -> T:
        try:
            return work_out()
        except ZeroDivisionError:
            cause = _("it divides by zero")
        except _Impossible as impossible:
            cause = str(impossible)
        details = {"formula": " ".join(formula.text.split()), "cause": cause}
        raise Refusal(_("The formula “%(formula)s” cannot be worked out: %(cause)s.") % details)

    def node(self, node: Node, own: Body) -> Number:
        self.scene.work.count_operation()
        number = _BY_KIND[type(node)](self, node, own)
        return number if type(number) is int and abs(number) <= MAX_EXACT else in_bounds(number)

    def decisive(self, node: Node, own: Body) -> Number:
        """A number on which it depends what is rolled next."""
        try:
            return self.node(node, own)
        except NotKnown:
            self.roller = None
            raise

    def each(self, nodes: Sequence[Node], own: Body) -> list[Number]:
        """It goes on past missing dice, so that all can be asked for at once."""
        numbers = []
        for node in nodes:
            try:  # noqa: SIM105 - `suppress` would cost more than the sum
                numbers.append(self.node(node, own))
            except NotKnown:
                pass
        if len(numbers) < len(nodes):
            raise NotKnown
        return numbers

    def addends(self, key: str, body: Body) -> Iterator[tuple[str, Formula | int]]:
        """What a stat or a value is made of, each with the name of its giver, if it has one."""
        self.shows.add(body.id)
        part = self.ruleset.parts[key]
        yield "", part.formula if isinstance(part, Value) else body.numbers[key]
        for source, giver, formula in self.ruleset.gifts[key]:
            self.scene.work.count_operation()
            if giver.key in (body.conditions if giver is source else body.picks[source.key]):
                yield giver.name, formula
        yield from body.bonuses.get(key, ())

    def number(self, key: str, body: Body) -> Number:
        """A stat or a value, with all that is given to it."""
        if key in body.numbers and not (self.ruleset.gifts[key] or body.bonuses):
            self.shows.add(body.id)
            return body.numbers[key]
        if (key, body) in self._known:
            return self._known[key, body]
        total: Number = 0
        is_known = True
        for _giver, addend in self.addends(key, body):
            try:
                total += addend if isinstance(addend, int) else self.formula(addend, body)
            except NotKnown:
                is_known = False
        if not is_known:
            raise NotKnown
        if not self.ruleset.sides[key]:
            self._known[key, body] = total
        return total

    def _constant(self, node: syntax.Constant, own: Body) -> Number:
        return node.value

    def _name(self, name: Name, own: Body) -> Number:
        key, body = name.key, self.scene.body(name.whose, own)
        if key in self.ruleset.gifts:
            return self.number(key, body)
        if key in self.ruleset.conditions:
            return int(key in body.conditions)
        if key in self.ruleset.pools:
            self.shows.add(body.id)
            return body.left[key]
        if key in body.numbers:
            self.shows.add(body.id)
            return body.numbers[key]
        if key in {"round", "mutual"}:
            return self.scene.round if key == "round" else int(self.scene.mutual)
        return self._roll(name, own).total

    def _roll(self, name: Name, own: Body) -> Result:
        scene = self.scene
        result = scene.rolls.get((name.key, scene.body(name.whose, own)))
        if result is None and name.whose == "own":
            result = scene.rolls.get((name.key, scene.body("other", own)))
        if result is None:
            raise NotKnown  # only when looking ahead
        self.shows |= result.shows
        return result

    def _arithmetic(self, node: syntax.Operation, own: Body) -> Number:
        return combined(node, self.each(node.operands, own))

    def _comparison(self, node: syntax.Comparison, own: Body) -> Number:
        left, right = node.operands
        if isinstance(left, syntax.Quoted):
            left, right = right, left
        if not (isinstance(left, Name) and left.key in own.picks):
            return int(COMPARE[node.sign](*self.each(node.operands, own)))
        picks = self._picks(left, own)
        if isinstance(right, Name):
            return int((picks == self._picks(right, own)) == (node.sign == "="))
        assert isinstance(right, syntax.Quoted)
        return int((right.key in picks) == (node.sign == "="))

    def _picks(self, name: Name, own: Body) -> frozenset[str]:
        body = self.scene.body(name.whose, own)
        self.shows.add(body.id)
        return body.picks[name.key]

    def _call(self, node: syntax.Call, own: Body) -> Number:
        function, operands = node.function, node.operands
        if function in ARITHMETIC:
            return self._arithmetic(node, own)
        match function, operands:
            case "if", [test, then, otherwise]:
                return self.node(then if self.decisive(test, own) else otherwise, own)
            case "and", _:
                return int(all(self.decisive(each, own) for each in operands))
            case "or", _:
                return int(any(self.decisive(each, own) for each in operands))
            case "full", [Name() as pool]:
                body = self.scene.body(pool.whose, own)
                self.shows.add(body.id)
                return body.maximum[pool.key]
            case "natural", [Name() as roll]:
                return self._roll(roll, own).natural
            case _, [number, syntax.Dice() as dice]:
                return self._on_dice(function, self.decisive(number, own), dice, own)
        raise AssertionError(function)

    def _on_dice(self, function: str, number: Number, dice: syntax.Dice, own: Body) -> Number:
        faces = self._cast(dice, own, as_sum=False).faces
        if function == "successes":
            self.natural += sum(faces)
            return sum(face >= number for face in faces)
        kept = sum(sorted(faces, reverse=function == "best")[: max(math.floor(number), 0)])
        self.natural += kept
        return kept

    def _dice(self, dice: syntax.Dice, own: Body) -> Number:
        total = self._cast(dice, own, as_sum=True).total
        self.natural += total
        return total

    def _cast(self, dice: syntax.Dice, own: Body, *, as_sum: bool) -> Cast:
        count = math.floor(self.decisive(dice.count, own))
        sides = math.floor(self.decisive(dice.sides, own))
        if count < 1 or sides < 1:
            return Cast()
        check_dice(count, sides)
        self.scene.work.count_dice(count)
        cast = (
            Cast((1,) * count) if sides == 1 else self.roller and self.roller(count, sides, as_sum)
        )
        if not cast:
            raise NotKnown
        self.faces += cast.faces
        self.lumps += cast.lumps
        return cast


_BY_KIND: dict[type[Node], Callable[[Calculation, Any, Body], Number]] = {
    syntax.Constant: Calculation._constant,
    syntax.Name: Calculation._name,
    syntax.Sum: Calculation._arithmetic,
    syntax.Product: Calculation._arithmetic,
    syntax.Comparison: Calculation._comparison,
    syntax.Call: Calculation._call,
    syntax.Dice: Calculation._dice,
}


def number_of(formula: Formula, scene: Scene) -> Number:
    """A formula without dice, in which a bare name is the actor's."""
    if isinstance(formula.tree, syntax.Constant):
        return formula.tree.value
    return Calculation(scene).formula(formula, scene.actor)


def whole_of(formula: Formula, scene: Scene) -> int:
    return math.floor(number_of(formula, scene))
