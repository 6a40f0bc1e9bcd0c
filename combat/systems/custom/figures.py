"""The lines of a sheet in a defined system, each number with its terms."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Literal

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from characters.systems.values import Figure
from combat.systems.custom.describing.context import Context
from combat.systems.custom.describing.formulas import Binding, in_words
from combat.systems.custom.describing.requirements import known_names
from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.build import Build, scene_of
from combat.systems.custom.rules.definition import Choice, Pool, Stat, Value
from combat.systems.custom.rules.explanation import Explanation
from combat.systems.custom.rules.legality import points_of
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.scene import Scene
from combat.systems.custom.rules.spelling import Needs, Spelling, number_text, sum_text
from combat.systems.custom.rules.syntax import Formula
from forums.errors import Refusal

POINTS, FAILURE = "#points", "#failure"  # beside the parts' identities


def figures_of(build: Build, ruleset: Ruleset) -> dict[str, Figure]:
    """By identity, so that two versions' can be compared. It raises nothing."""
    it = ruleset.definition
    try:
        figures = dict(_Numbers(scene_of(build, ruleset)).figures())
    except Refusal as refusal:
        figures = {
            stat.identity: Figure(capfirst(stat.name), number_text(build.number(stat)), "", "stat")
            for stat in it.stats
        }
        figures[FAILURE] = Figure(_("A mistake in the rules"), str(refusal))
    for choice in it.choices:
        if build.options(choice):
            figures[choice.identity] = _choice(choice, build)
    with suppress(Refusal):
        if points := points_of(build, ruleset):
            spent = _("%(spent)s of %(budget)s") % points._asdict()
            figures[POINTS] = Figure(_("Points allocated"), spent.replace("-", "−"))
    return figures


def _choice(choice: Choice, build: Build) -> Figure:
    options = build.options(choice)
    texts = (
        f"{option.name}: {option.text}" if len(options) > 1 else option.text
        for option in options
        if option.text
    )
    names = ", ".join(option.name for option in options)
    return Figure(capfirst(choice.name), names, " ".join(" · ".join(texts).split()))


class _Numbers:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.body, self.ruleset = scene, scene.actor, scene.actor.ruleset
        self.spelling = Spelling(scene)

    def figures(self) -> Iterator[tuple[str, Figure]]:
        it = self.ruleset.definition
        yield from ((stat.identity, self._number(stat, "stat")) for stat in it.stats)
        yield from ((pool.identity, self._pool(pool)) for pool in it.pools if not pool.hidden)
        for value in filter(self._is_of_the_sheet, it.values):
            yield value.identity, self._number(value, "derived")

    def _is_of_the_sheet(self, value: Value) -> bool:
        """Not one that only a move or a condition gives anything to."""
        gifts = self.ruleset.gifts[value.key]
        is_empty = isinstance(tree := value.formula.tree, syntax.Constant) and not tree.value
        return not is_empty or any(isinstance(gift.part, Choice) for gift in gifts)

    def _pool(self, pool: Pool) -> Figure:
        left, maximum = self.body.left[pool.key], self.body.maximum[pool.key]
        value = number_text(maximum)
        if pool.carries or left != maximum:
            value = f"{number_text(left)}/{value}"
        how = _terms(Explanation(self.scene, self.body).add(pool.max)) or self._in_words(pool.max)
        how = "" if isinstance(pool.max.tree, syntax.Constant) else how
        bar = (max(left, 0), maximum) if pool.carries and maximum > 0 else None
        return Figure(capfirst(pool.name), value, how, "derived", bar=bar)

    def _number(self, part: Stat | Value, group: Literal["stat", "derived"]) -> Figure:
        label, needs = capfirst(part.name), self.spelling.needs[part.key]
        if isinstance(part, Value) and (needs.opponent or needs.options or needs.round):
            return Figure(label, _depends_on(needs), self._formulas(part))
        try:
            value, how = str(self.spelling.number(part.key)), self._how(part)
        except Refusal as refusal:
            return Figure(label, _("cannot be worked out"), str(refusal))
        return Figure(label, value, "; ".join(filter(None, [how, _depends_on(needs)])), group)

    def _how(self, part: Stat | Value) -> str:
        if self.ruleset.sides[part.key]:
            return self._formulas(part)
        explanation = Explanation(self.scene, self.body)
        (_own, first), *gifts = self.spelling.addends(part.key)
        if gifts or isinstance(first, int):
            explanation.add_number(part.key, self.body)
        else:
            explanation.add(first)
        return _terms(explanation) or self._formulas(part)

    def _formulas(self, part: Stat | Value) -> str:
        """Nothing for a plain number."""
        addends = self.spelling.addends(part.key)
        binding = Binding.SUM if len(addends) > 1 else Binding.PHRASE
        texts = ((giver, self._in_words(addend, binding)) for giver, addend in addends)
        pieces = [f"{text} ({giver})" if giver else text for giver, text in texts if text != "0"]
        text = " + ".join(pieces).replace("+ −", "− ")
        return "" if text.lstrip("−").isdecimal() else text

    def _in_words(self, addend: Formula | int, binding: Binding = Binding.PHRASE) -> str:
        if isinstance(addend, int):
            return number_text(addend)
        return in_words(addend, Context(known_names(self.ruleset)), binding)


def _terms(explanation: Explanation) -> str:
    """Nothing if there is no sum to show."""
    pieces = []
    for term in explanation.terms:
        amount = Fraction(term.amount)
        label = f" ({term.label.replace('*', '×')})" if term.label else ""
        pieces.append((-1 if amount < 0 else 1, number_text(abs(amount)) + label))
    return sum_text(pieces) if len(pieces) > 1 else ""


def _depends_on(needs: Needs) -> str:
    if needs.opponent:
        return _("depends on the opponent")
    if inputs := sorted(needs.options | needs.numbers):
        return _("depends on what is declared: %(inputs)s") % {"inputs": ", ".join(inputs)}
    return _("depends on the round") if needs.round else ""
