"""Formulas without dice, worked out for throw after throw of the rolls that they read.

Two rolls of d100 make 10,000 throws. All that reads no roll is worked out once for them all.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.calculation import ARITHMETIC, COMPARE, Calculation, number_of
from combat.systems.custom.rules.limits import MAX_EXACT
from combat.systems.custom.rules.ruleset import names_in
from combat.systems.custom.rules.scene import Result, Scene
from combat.systems.custom.rules.syntax import Formula, Name, Node, Number
from forums.errors import Refusal

Compiled: TypeAlias = Callable[[], Number]

OPERATION_LENGTH = 8  # the characters of a formula that count as one operation
FRACTION_OPERATIONS = 4
_NOT_ROLLS = frozenset({"round", "mutual", "action"})


class Calculator:
    """For one scene, whose rolls may change at any time. Call `forget` when its bodies do."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._compiled: dict[int, Compiled] = {}
        self._fixed: dict[int, Number] = {}
        self.forget = self._fixed.clear

    def number(self, formula: Formula) -> Number:
        tree = formula.tree
        if type(tree) is syntax.Constant:
            return tree.value
        compiled = self._compiled.get(id(tree))
        if compiled is None:
            compiled = self._compiled[id(tree)] = self._compile(tree)
        fractions = formula.text.count("/") * FRACTION_OPERATIONS
        self.scene.work.operations += len(formula.text) // OPERATION_LENGTH // 2 + fractions
        try:
            return compiled()
        except (ArithmeticError, Refusal):
            return number_of(formula, self.scene)  # for the refusal in the rules' own words

    def _compile(self, node: Node) -> Compiled:
        parts = self.scene.actor.ruleset.parts
        self.scene.work.operations += 2 + (node.end - node.start) // OPERATION_LENGTH
        if all(name.key in parts or name.key in _NOT_ROLLS for name in names_in(node)):
            return self._once(node)
        match node:
            case Name():
                total = self._roll(node)
                return lambda: total().total
            case syntax.Call(function="natural", operands=[Name() as name]):
                faces = self._roll(name)
                return lambda: faces().natural
        operands = [self._compile(each) for each in node.children]
        match node, operands:
            case syntax.Sum(signs=(1, -1)), [one, other]:
                return lambda: one() - other()
            case syntax.Sum(signs=signs), _:
                terms = list(zip(signs, operands, strict=True))
                return lambda: sum([sign * term() for sign, term in terms])
            case syntax.Product(divides=divides), _:
                return lambda: _product(divides, operands)
            case syntax.Comparison(sign=sign), [one, other]:
                compare = COMPARE[sign]
                return lambda: 1 if compare(one(), other()) else 0
            case syntax.Call(function="if"), [test, then, otherwise]:
                return lambda: then() if test() else otherwise()
            case syntax.Call(function="and"), [one, other]:
                return lambda: 1 if one() and other() else 0
            case syntax.Call(function="and" | "or" as function), _:
                holds = all if function == "and" else any
                return lambda: int(holds(each() for each in operands))
        assert isinstance(node, syntax.Call)
        work_out = ARITHMETIC[node.function]
        return lambda: work_out(*[each() for each in operands])

    def _once(self, node: Node) -> Compiled:
        fixed, key, scene = self._fixed, id(node), self.scene
        formula = Formula("", node)

        def number() -> Number:
            if key not in fixed:
                fixed[key] = Calculation(scene).formula(formula, scene.actor)
            return fixed[key]

        return number

    def _roll(self, name: Name) -> Callable[[], Result]:
        """The bare name of a roll that only the other made means that roll."""
        scene = self.scene
        own, other = (name.key, scene.body(name.whose, scene.actor)), (name.key, scene.target)
        return lambda: scene.rolls.get(own) or scene.rolls[other]


def _product(divides: tuple[bool, ...], factors: list[Compiled]) -> Number:
    total: Number = 1
    for is_divisor, factor in zip(divides, factors, strict=True):
        total = Fraction(total, factor()) if is_divisor else total * factor()
    if abs(total.numerator) > MAX_EXACT or total.denominator > MAX_EXACT:
        raise OverflowError
    return total
