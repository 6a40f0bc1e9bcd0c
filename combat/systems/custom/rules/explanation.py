"""A calculation that keeps its terms, so that a post can show where each number came from."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeGuard

from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.calculation import (
    ARITHMETIC,
    Calculation,
    NotKnown,
    Roller,
    combined,
    in_bounds,
)
from combat.systems.custom.rules.events import Term, Worked, WorkedKind, exact, number_in
from combat.systems.custom.rules.ruleset import names_in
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

    def reads_hidden_pool(self, node: Node) -> bool:
        hidden = self.ruleset.hidden_pools
        return bool(hidden) and any(name.key in hidden for name in names_in(node))

    @property
    def result(self) -> Result:
        return Result(self.total, self.natural, frozenset({self.own.id, *self.shows}))

    def fact(self, label: str, kind: WorkedKind = "sum") -> Worked:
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
                    holds = self.decisive(test, self.own)
                except NotKnown:
                    self.is_known = False
                else:
                    cause = self.label(formula, test if holds else node)
                    self._add_branch(formula, branches[0 if holds else 1], sign, cause)
            case Name() if node.key in self.ruleset.gifts:
                body = self.scene.body(node.whose, self.own)
                self.add_number(node.key, body, self.label(formula, node), sign)
            case _ if _is_arithmetic(node) and not self.reads_hidden_pool(node):
                self._add_by_operands(formula, node, sign)
            case _:
                label, is_told = self._note(formula, node), self._reads_roll(node)
                self._term(label, sign, lambda: self.node(node, self.own), even_zero=is_told)
        return self.total

    def _add_branch(self, formula: Formula, branch: Node, sign: int, cause: str) -> None:
        """A bare number would not say where it came from."""
        if all(isinstance(each, syntax.Constant | syntax.Sum) for each in branch.walk()):
            self._term(cause, sign, lambda: self.node(branch, self.own))
        else:
            self._add(formula, branch, sign)

    def _add_by_operands(self, formula: Formula, node: Node, sign: int) -> None:
        """Each operand is worked out once, so that its dice are, and then stands in as a number."""
        parts = _operands(node)
        operands = [
            self._worked_out(self._note(formula, part), partial(self.node, part, self.own))
            for part in parts
        ]
        if len(known := tuple(filter(None, operands))) < len(operands):
            return
        amounts = (number_in(each.amount) for each in known)
        self.total += (amount := sign * self._combined(node, amounts))
        if amount or any(each.faces or each.lumps for each in known) or self._reads_roll(node):
            starts = node.start, *(each.end for each in parts)
            ends = *(each.start for each in parts), node.end
            around = tuple(formula.text[start:end] for start, end in zip(starts, ends, strict=True))
            label = self.label(formula, node)
            self.terms.append(
                Term(exact(amount), label, operands=known, around=around, is_taken=sign < 0)
            )

    def _combined(self, node: Node, operands: Iterator[Number]) -> Number:
        self.scene.work.count_operation()
        if isinstance(node, syntax.Constant):
            return in_bounds(node.value)
        if not _is_arithmetic(node):
            return next(operands)
        return in_bounds(combined(node, [self._combined(it, operands) for it in node.operands]))

    def _addend(self, label: str, addend: Formula | int, body: Body, sign: int) -> None:
        self._term(
            label, sign, lambda: addend if isinstance(addend, int) else self.formula(addend, body)
        )

    def _term(
        self, label: str, sign: int, work_out: Callable[[], Number], *, even_zero: bool = False
    ) -> None:
        if term := self._worked_out(label, lambda: sign * work_out()):
            self.total += number_in(term.amount)
            if term.amount or term.faces or term.lumps or even_zero:
                is_minus_zero = sign < 0 and not term.amount
                self.terms.append(replace(term, is_taken=True) if is_minus_zero else term)

    def _worked_out(self, label: str, work_out: Callable[[], Number]) -> Term | None:
        faces, lumps = len(self.faces), len(self.lumps)
        try:
            amount = work_out()
        except NotKnown:
            self.is_known = False
            return None
        return Term(exact(amount), label, tuple(self.faces[faces:]), tuple(self.lumps[lumps:]))

    def _note(self, formula: Formula, node: Node) -> str:
        return "" if isinstance(node, syntax.Constant | syntax.Dice) else self.label(formula, node)

    def _reads_roll(self, node: Node) -> bool:
        if isinstance(node, Name):
            return node.key not in self.ruleset.parts
        return any(map(self._reads_roll, node.children))

    def _rolls(self, node: Node) -> bool:
        return bool(self.ruleset.most_sides(node))


def _operands(node: Node) -> list[Node]:
    """What the arithmetic is done on, in the order of the text, but for bare numbers."""
    if _is_arithmetic(node):
        return [part for each in node.operands for part in _operands(each)]
    return [] if isinstance(node, syntax.Constant) else [node]


def _is_arithmetic(node: Node) -> TypeGuard[syntax.Operation]:
    if isinstance(node, syntax.Call):
        return node.function in ARITHMETIC and node.function != "not"
    return isinstance(node, syntax.Sum | syntax.Product)
