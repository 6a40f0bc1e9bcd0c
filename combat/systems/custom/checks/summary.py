"""What a check rolls and what may come of it, in brief, for the page that rolls it."""

from collections.abc import Iterator
from typing import NamedTuple

from django.utils.functional import cached_property
from django.utils.text import capfirst

from combat.systems.custom.analysis.samples import Samples
from combat.systems.custom.checks.procedure import Procedure
from combat.systems.custom.describing.context import Context, names_of
from combat.systems.custom.describing.formulas import in_words
from combat.systems.custom.describing.ranges import ranges_of
from combat.systems.custom.describing.sentences import sentence
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules.faults import Path


class Line(NamedTuple):
    term: str
    text: str = ""
    chance: str = ""
    inner: tuple["Line", ...] = ()


class Summary:
    """For a check with no fault. A row's chance is for a sample character who gets that far."""

    def __init__(self, procedure: Procedure) -> None:
        self.action, self.ruleset = procedure.action, procedure.ruleset
        self.samples = Samples(procedure.file)
        self.context = Context.of_action(names_of(self.ruleset), "self")

    @property
    def dice(self) -> str:
        """The first roll."""
        rolls = (step for step in self.action.steps if isinstance(step, d.Roll))
        return next((in_words(roll.formula, self.context) for roll in rolls), "")

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        path = ("actions", self.ruleset.definition.actions.index(self.action), "steps")
        return tuple(self._lines(self.action.steps, path, self.context))

    def _lines(self, steps: d.Steps, path: Path, context: Context) -> Iterator[Line]:
        for place, step in enumerate(steps):
            match step:
                case d.Roll():
                    yield Line(f"{capfirst(step.roll)}:", in_words(step.formula, context))
                case d.Table():
                    yield from self._rows(step, (*path, place), context)
                case d.Gain() | d.Lose():
                    amount, sign = in_words(step.amount, context), "−+"[isinstance(step, d.Gain)]
                    amount = amount if amount.isalnum() else f"({amount})"
                    yield Line("", f"{step.pool} {sign}{amount}")
                case _:
                    yield Line("", sentence(step, context))
            context = context.after(step)

    def _rows(self, table: d.Table, path: Path, context: Context) -> Iterator[Line]:
        chances = self.samples.table_at(path)
        labels = chances.labels if chances else [""] * len(table.table)
        rows = zip(table.table, ranges_of(table, context), labels, strict=True)
        for place, (row, taken, chance) in enumerate(rows):
            inner = self._lines(row.then, (*path, "table", place, "then"), taken.context)
            text = " — ".join(filter(None, (taken.label, row.outcome)))
            yield Line("", text, chance, tuple(inner))
