"""A stat or a value as far as a sheet alone settles it: a number, or dice such as 2d6 + 3."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.calculation import Calculation
from combat.systems.custom.rules.definition import NumberInput, OptionInput
from combat.systems.custom.rules.ruleset import names_in
from combat.systems.custom.rules.scene import Scene
from combat.systems.custom.rules.syntax import Formula, Node, Number

LONGEST = 60  # Values that double each other would otherwise double their text too.


@dataclass(frozen=True)
class Needs:
    """What a number depends on that is known only in a fight."""

    opponent: bool = False
    options: frozenset[str] = frozenset()  # the names of the inputs that it means nothing without
    numbers: frozenset[str] = frozenset()  # and of those that only adjust it
    round: bool = False

    def __or__(self, other: "Needs") -> "Needs":
        return Needs(
            self.opponent or other.opponent,
            self.options | other.options,
            self.numbers | other.numbers,
            self.round or other.round,
        )


@dataclass(frozen=True)
class Spelt:
    """Signed pieces that hold dice, and the sum of all the rest."""

    dice: tuple[tuple[int, str], ...] = ()
    rest: Number = 0

    def plus(self, other: "Spelt", sign: int = 1) -> "Spelt":
        dice = tuple((sign * factor, text) for factor, text in other.dice)
        return Spelt(self.dice + dice, self.rest + sign * other.rest)

    def __str__(self) -> str:
        rest = [(-1 if self.rest < 0 else 1, number_text(self.rest).lstrip("−"))]
        return sum_text([*self.dice, *(rest if self.rest or not self.dice else ())])


def number_text(number: Number) -> str:
    rounded = round(Decimal(number.numerator) / number.denominator, 2).normalize()
    return f"{rounded:f}".replace("-", "−")


def sum_text(pieces: list[tuple[int, str]]) -> str:
    text = " ".join(f"{'−' if sign < 0 else '+'} {piece}" for sign, piece in pieces)
    return text[2:] if text.startswith("+") else text.replace(" ", "", 1)


class Spelling:
    """For one fighter alone. Its methods raise a `Refusal` if a formula fails."""

    def __init__(self, scene: Scene) -> None:
        self.calculation = Calculation(scene)
        self.body, self.ruleset = scene.actor, scene.actor.ruleset
        self.needs: dict[str, Needs] = {}
        self._spelt: dict[str, Spelt] = {}
        for key in self.ruleset.numbers:
            self.needs[key] = Needs()
            for each in self._needs_of(key):
                self.needs[key] |= each

    def addends(self, key: str) -> list[tuple[str, Formula | int]]:
        return list(self.calculation.addends(key, self.body))

    def number(self, key: str) -> Spelt:
        if not self.ruleset.sides[key]:
            return Spelt(rest=self.calculation.number(key, self.body))
        if key not in self._spelt:
            spelt = Spelt()
            for _giver, addend in self.addends(key):
                spelt = spelt.plus(self.addend(addend))
            if len(str(spelt)) > LONGEST:
                spelt = Spelt(((1, "…"),))
            self._spelt[key] = spelt
        return self._spelt[key]

    def addend(self, addend: Formula | int) -> Spelt:
        return Spelt(rest=addend) if isinstance(addend, int) else self._node(addend, addend.tree)

    def _node(self, formula: Formula, node: Node) -> Spelt:
        if not self.ruleset.most_sides(node):
            calculation = self.calculation
            return Spelt(
                rest=calculation.within(formula, lambda: calculation.node(node, self.body))
            )
        match node:
            case syntax.Name():
                return self.number(node.key)
            case syntax.Sum():
                spelt = Spelt()
                for sign, operand in zip(node.signs, node.operands, strict=True):
                    spelt = spelt.plus(self._node(formula, operand), sign)
                return spelt
            case syntax.Dice():
                count, sides = (self._node(formula, each) for each in node.children)
                if count.dice or sides.dice:
                    return Spelt(((1, f"({count})d({sides})"),))
                many, faces = math.floor(count.rest), math.floor(sides.rest)
                return Spelt(((1, f"{many}d{faces}"),)) if min(many, faces) > 0 else Spelt()
            case syntax.Call(function="if", operands=[test, then, otherwise]):
                if not (holds := self._node(formula, test)).dice:
                    return self._node(formula, then if holds.rest else otherwise)
        return Spelt(((1, self._with_numbers(formula, node)),))

    def _with_numbers(self, formula: Formula, node: Node) -> str:
        """The node as it is written, with each operand spelt out."""
        text, at = "", node.start
        for child in node.children:
            spelt = self._node(formula, child)
            is_sum = len(spelt.dice) + bool(spelt.rest) > 1
            needs_brackets = is_sum and isinstance(node, syntax.Product)
            text += formula.text[at : child.start] + (
                f"({spelt})" if needs_brackets else str(spelt)
            )
            at = child.end
        return (text + formula.text[at : node.end]).replace("*", "×")

    def _needs_of(self, key: str) -> Iterator[Needs]:
        for gift in self.ruleset.gifts[key]:
            if isinstance(gift.part, OptionInput):
                names, is_usual = frozenset({gift.part.name}), gift.giver is gift.part.options[0]
                yield Needs(options=names) if is_usual else Needs(numbers=names)
        formulas = (addend for _giver, addend in self.addends(key) if isinstance(addend, Formula))
        for name in (name for formula in formulas for name in names_in(formula.tree)):
            part = self.ruleset.parts.get(name.key)
            yield self.needs.get(name.key, Needs())
            yield Needs(
                opponent=name.whose != "own",
                options=frozenset({part.name} if isinstance(part, OptionInput) else ()),
                numbers=frozenset({part.name} if isinstance(part, NumberInput) else ()),
                round=part is None,
            )
