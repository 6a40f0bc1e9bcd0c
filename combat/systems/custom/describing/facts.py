"""What there is to say of each part of a system, a sentence for each fact.

The rules page lays these out, and two versions are compared by them.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.utils.functional import cached_property
from django.utils.text import capfirst

from combat.systems.custom.describing.context import Context, Names
from combat.systems.custom.describing.formulas import Binding, as_clause, figure, in_words
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules.names import name_key
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.syntax import Constant, Formula
from forums.phrases import Phrase, gettext_lazy, ngettext
from forums.phrases import gettext as _

_TARGETS: dict[str, Phrase] = {
    "enemy": gettext_lazy("The target is one enemy."),
    "ally": gettext_lazy("The target is one ally, or the fighter themselves."),
    "self": gettext_lazy("It needs no target."),
    "enemies": gettext_lazy("It is played on each enemy who is still fighting."),
    "allies": gettext_lazy("It is played on the fighter and each ally who is still fighting."),
}
_PACES: dict[str, Phrase] = {
    "in_turn": gettext_lazy("In each round, the fighters take their turns one after another."),
    "together": gettext_lazy(
        "In each round, all act at the same time: someone who is struck down still strikes."
    ),
    "one_by_one": gettext_lazy("A round is one fighter's turn, and the fighters take turns."),
}


@dataclass(frozen=True)
class Facts:
    ruleset: Ruleset
    names: Names

    @property
    def alone(self) -> Context:
        return Context.of_action(self.names, "self")

    def of(self, part: d.Titled) -> list[str]:
        """Without its text, its options and its steps."""
        match part:
            case d.Ranged():
                return [*self._ranged(part)]
            case d.Pick():
                return [*self._pick(part)]
            case d.Option():
                return [*self._option(part)]
            case d.Value():
                return [*self._value(part)]
            case d.Pool():
                return [*self._pool(part)]
            case d.Condition():
                return [*self._condition(part)]
        assert isinstance(part, d.Action)
        return [*self._action(part)]

    def steps_of(self, part: d.Titled) -> tuple[d.Steps, Context]:
        if isinstance(part, d.Action):
            return part.steps, Context.of_action(self.names, part.target)
        return part.each_turn if isinstance(part, d.Condition) else (), self.alone

    def name(self, written: str) -> str:
        return self.names.parts[name_key(written)]

    def gift(self, formula: Formula, *, is_signed: bool = True) -> str:
        context = Context(self.names)
        if not is_signed or (isinstance(formula.tree, Constant) and formula.tree.value < 0):
            return in_words(formula, context)
        return "+" + in_words(formula, context, Binding.PRODUCT)

    def gifts(self, giver: d.Option | d.Condition) -> str:
        return ", ".join(
            f"{self.name(key)} {self.gift(it)}" for key, it in self._sorted(giver.gives)
        )

    def budget(self) -> Iterator[str]:
        it = self.ruleset.definition
        if not (it.budget and any(not stat.gm_only for stat in it.stats)):
            return
        if any(stat.gm_only for stat in it.stats):
            template = _("The stats that a player sets add up to at most %(points)s.")
        else:
            template = _("The stats add up to at most %(points)s.")
        yield template % {"points": in_words(it.budget, self.alone)}

    def rounds(self) -> Iterator[str]:
        it = self.ruleset.definition
        yield str(_PACES[it.pace])
        if it.order:
            yield _("Whoever has the highest result goes first: %(formula)s.") % {
                "formula": in_words(it.order, self.alone)
            }
            once = _("The order is settled once for the whole fight.")
            yield once if it.keeps_order else _("The order is settled anew in each round.")
            yield _("Equals go in the order in which they are listed.")
        else:
            yield _("They go in the order in which they are listed.")
        if not is_constant(it.actions_per_turn, 1):
            count = in_words(it.actions_per_turn, self.alone)
            yield _("The most actions in one turn: %(count)s.") % {"count": count}

    def ending(self) -> Iterator[str]:
        it = self.ruleset.definition
        for rule in it.out:
            details = {"test": as_clause(rule.when, self.alone), "word": rule.word}
            yield _("If %(test)s, the fighter goes out of the fight: “%(word)s”.") % details
        if it.limit:
            yield ngettext(
                "The fight lasts at most %(count)s round.",
                "The fight lasts at most %(count)s rounds.",
                it.limit.rounds,
            ) % {"count": it.limit.rounds}
            yield _(
                "Then each side adds up this score for those still fighting: %(score)s. "
                "The highest sum wins, and equal sums are a draw."
            ) % {"score": in_words(it.limit.score, self.alone)}

    def _ranged(self, part: d.Ranged) -> Iterator[str]:
        assert isinstance(part, d.Stat | d.NumberInput)
        yield _("From %(min)s to %(max)s.") % {"min": figure(part.min), "max": figure(part.max)}
        if part.usual != part.min:
            yield _("By default, %(number)s.") % {"number": figure(part.usual)}
        if isinstance(part, d.Stat) and part.gm_only:
            yield _("The GM sets it.")

    def _pick(self, part: d.Pick) -> Iterator[str]:
        if isinstance(part, d.Choice) and part.many:
            yield _("Any number of options.")
        else:
            first = self.names.option(part.key, part.options[0].name)
            yield _("One option, by default “%(name)s”.") % {"name": first}
        if isinstance(part, d.Choice) and part.gm_only:
            yield _("The GM sets it.")

    def _option(self, option: d.Option) -> Iterator[str]:
        for key, formula in self._sorted(option.gives):
            yield f"{capfirst(self.name(key))} {self.gift(formula)}."
        if option.requires:
            yield _("Only if %(test)s.") % {"test": as_clause(option.requires, self.alone)}

    def _value(self, value: d.Value) -> Iterator[str]:
        formula = {"formula": in_words(value.formula, Context(self.names))}
        if isinstance(value.formula.tree, Constant):
            yield _("The base is %(formula)s.") % formula
        else:
            yield _("Worked out as: %(formula)s.") % formula

    def _pool(self, pool: d.Pool) -> Iterator[str]:
        yield _("The maximum is %(number)s.") % {"number": in_words(pool.max, self.alone)}
        if not is_constant(pool.min, 0):
            yield _("The minimum is %(number)s.") % {"number": in_words(pool.min, self.alone)}
        if pool.start:
            yield _("It starts at %(number)s.") % {"number": in_words(pool.start, self.alone)}
        else:
            yield _("It starts full.")
        if pool.spills_into:
            template = _("When it runs out, the rest of a loss comes off “%(pool)s”.")
            yield template % {"pool": self.name(pool.spills_into)}
        if pool.carries:
            yield _("It carries over from fight to fight.")
        if pool.hidden:
            yield _("Posts do not show it.")

    def _condition(self, condition: d.Condition) -> Iterator[str]:
        if condition.gives:
            yield _("While it lasts: %(gifts)s.") % {"gifts": self.gifts(condition)}
        if condition.skips_turn:
            yield _("The fighter skips their turns.")
        if condition.each_turn:
            yield _("At the end of each of the fighter's turns:")

    def _action(self, action: d.Action) -> Iterator[str]:
        if action.kind == "part":
            yield _("It is never declared: other steps lead to it.")
            return
        if action.kind == "check":
            yield _("It is rolled outside fights.")
        if action.kind == "turn" or action.target != "self":
            yield str(_TARGETS[action.target])
        context = self.alone if action.is_area else self.steps_of(action)[1]
        if action.requires:
            yield _("Only if %(test)s.") % {"test": as_clause(action.requires, context)}
        for key, cost in self._sorted(action.cost):
            details = {"pool": self.name(key), "amount": in_words(cost, context, Binding.SUM)}
            yield _("It costs %(amount)s from “%(pool)s”.") % details
        if action.uses is not None:
            yield ngettext(
                "It can be used once in a fight.",
                "It can be used %(count)s times in a fight.",
                action.uses,
            ) % {"count": action.uses}
        if action.mutual:
            yield _(
                "If two fighters aim it at each other, that is an exchange of blows: "
                "it is played once, for both."
            )

    @cached_property
    def _places(self) -> dict[str, int]:
        return {key: place for place, key in enumerate(self.ruleset.parts)}

    def _sorted(self, formulas: d.Formulas) -> list[tuple[str, Formula]]:
        """In the order of the system's parts: stored JSON does not keep that of its keys."""
        return sorted(formulas.items(), key=lambda pair: self._places[name_key(pair[0])])


def is_constant(formula: Formula, number: int) -> bool:
    return isinstance(formula.tree, Constant) and formula.tree.value == number


def quoted(names: Iterable[str]) -> str:
    return ", ".join(_("“%(name)s”") % {"name": name} for name in names)
