"""A calculation that keeps its terms, so that a post can show where each number came from."""

from collections.abc import Callable
from typing import Literal

from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.calculation import Calculation, NotKnown, Roller
from combat.systems.custom.rules.events import Term, Worked, exact
from combat.systems.custom.rules.scene import Result, Scene
from combat.systems.custom.rules.syntax import Formula, Name, Node, Number


class Explanation(Calculation):
    def __init__(self, scene: Scene, own: Body, roller: Roller | None = None) -> None:
        super().__init__(scene, roller)
        self.own = own
        self.terms: list[Term] = []
        self.total: Number = 0
        self.is_known = True

    def add(self, formula: Formula, node: Node | None = None) -> "Explanation":
        """A whole formula, or one node of it."""
        self.within(formula, lambda: self._add(formula, node or formula.tree, 1))
        return self

    def add_number(self, key: str, body: Body, label: str = "", sign: int = 1) -> "Explanation":
        """A stat or a value: its own share under `label`, and each gift under its giver's name."""
        for giver, addend in self.addends(key, body):
            self._addend(giver or label, addend, body, sign)
        return self

    def add_bonuses(self, key: str) -> "Explanation":
        """What the GM's rulings add to the roll with that key."""
        for reason, amount in self.own.bonuses.get(key, ()):
            self._addend(reason, amount, self.own, 1)
        return self

    def label(self, formula: Formula, node: Node) -> str:
        """As it is written, but with the fighter's name in place of `target.`"""
        if not isinstance(node, Name):
            return formula.label(node)
        owner, written = self.scene.body(node.whose, self.own), node.written.replace("_", " ")
        return written if owner is self.own else f"{owner.name} — {written}"

    @property
    def result(self) -> Result:
        return Result(self.total, self.natural, frozenset({self.own.id, *self.shows}))

    def fact(self, label: str, kind: Literal["roll", "sum"] = "sum") -> Worked:
        return Worked(
            kind=kind,
            fighter=self.own.id,
            label=label,
            terms=tuple(self.terms),
            total=exact(self.total),
            shows=tuple(sorted(self.shows - {self.own.id})),
        )

    def _add(self, formula: Formula, node: Node, sign: int) -> Number:
        match node:
            case syntax.Sum():
                for factor, operand in zip(node.signs, node.operands, strict=True):
                    self._add(formula, operand, sign * factor)
            case syntax.Call(function="if", operands=[test, *branches]) if not self._rolls(test):
                try:
                    branch = branches[0 if self.decisive(test, self.own) else 1]
                except NotKnown:
                    self.is_known = False
                else:
                    self._add(formula, branch, sign)
            case Name() if node.key in self.ruleset.gifts:
                body = self.scene.body(node.whose, self.own)
                self.add_number(node.key, body, self.label(formula, node), sign)
            case _:
                is_bare = isinstance(node, syntax.Constant | syntax.Dice)
                label = "" if is_bare else self.label(formula, node)
                is_roll = isinstance(node, Name) and node.key not in self.ruleset.parts
                self._term(label, sign, lambda: self.node(node, self.own), even_zero=is_roll)
        return self.total

    def _addend(self, label: str, addend: Formula | int, body: Body, sign: int) -> None:
        self._term(
            label, sign, lambda: addend if isinstance(addend, int) else self.formula(addend, body)
        )

    def _term(
        self, label: str, sign: int, work_out: Callable[[], Number], *, even_zero: bool = False
    ) -> None:
        faces, lumps = len(self.faces), len(self.lumps)
        try:
            amount = sign * work_out()
        except NotKnown:
            self.is_known = False
            return
        self.total += amount
        dice = tuple(self.faces[faces:]), tuple(self.lumps[lumps:])
        term = Term(exact(amount), label, *dice, is_minus_zero=sign < 0 and not amount)
        if amount or term.faces or term.lumps or even_zero:
            self.terms.append(term)

    def _rolls(self, node: Node) -> bool:
        return bool(self.ruleset.most_sides(node))
