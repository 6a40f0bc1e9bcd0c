"""Lists of steps, with their tables: nested for the rules page, and flat to be compared."""

from collections.abc import Iterator

from django.utils.text import Truncator, capfirst

from combat.systems.custom.describing.context import Context
from combat.systems.custom.describing.ranges import RowRange, ranges_of
from combat.systems.custom.describing.sentences import sentence
from combat.systems.custom.rules import definition as d
from forums.limits import MAX_NAME
from forums.phrases import gettext as _
from forums.systems import Rule, RuleTable
from forums.text import uncapitalised


def step_rules(steps: d.Steps, context: Context, *, is_inner: bool = False) -> tuple[Rule, ...]:
    rules: list[Rule] = []
    for step in steps:
        if isinstance(step, d.Table):
            rules += _table(step, context, is_inner=is_inner)
        else:
            rules.append(Rule(sentence(step, context)))
        context = context.after(step)
    return tuple(rules)


def step_lines(steps: d.Steps, context: Context, within: str = "") -> Iterator[str]:
    """Each line starts with the rows that it lies in, so it can be read alone."""
    for step in steps:
        if not isinstance(step, d.Table) or step.on:
            yield within + sentence(step, context)
        if isinstance(step, d.Table):
            for row, taken in zip(step.table, ranges_of(step, context), strict=True):
                yield within + _closed(_heading(row, taken))
                inside = (
                    f"{within}{capfirst(Truncator(row.outcome or taken.label).chars(MAX_NAME))} → "
                )
                yield from step_lines(row.then, taken.context, inside)
        context = context.after(step)


def _table(table: d.Table, context: Context, *, is_inner: bool) -> list[Rule]:
    ranges = ranges_of(table, context)
    rows = [*zip(table.table, ranges, strict=True)]
    if not (table.on and rows):
        return [_row(*each) for each in rows]
    notes = [sentence(table, context)]
    if not context.names.is_whole(table.on.tree):
        notes.append(_("It is rounded down."))
    if not all(each.is_plain for each in ranges[:-1]) and (
        len(rows) > 2 or _has_tests(rows[-1][0])
    ):
        notes.append(_("The first row that fits is taken."))
    # No forum can put a table inside a table, and no phone has the room.
    if is_inner or any(isinstance(step, d.Table) for row in table.table for step in row.then):
        return [Rule(" ".join(notes), inner=tuple(_row(*each) for each in rows))]
    cells = tuple((taken.label, _cell(row, taken)) for row, taken in rows)
    return [Rule(" ".join(notes), table=RuleTable((), cells))]


def _has_tests(row: d.Row) -> bool:
    return bool(row.low or row.high or row.when)


def _row(row: d.Row, taken: RowRange) -> Rule:
    term = _closed(_heading(row, taken)) if row.outcome else f"{_heading(row, taken)}:"
    inner = step_rules(row.then, taken.context, is_inner=True)
    if len(inner) > 2 or any(rule.term or rule.inner for rule in inner):
        return Rule("", term=term, inner=inner)
    told = " ".join(str(rule.text) for rule in inner)
    if row.outcome:
        return Rule(told, term=term)
    told = told or _("Nothing happens.")
    return Rule(uncapitalised(told), term=term)


def _cell(row: d.Row, taken: RowRange) -> str:
    outcome = [_closed(str(capfirst(row.outcome)))] if row.outcome else []
    return " ".join([*outcome, *step_lines(row.then, taken.context)]) or _("Nothing happens.")


def _heading(row: d.Row, taken: RowRange) -> str:
    return str(capfirst(f"{taken.label}: {row.outcome}" if row.outcome else taken.label))


def _closed(text: str) -> str:
    return text if text.endswith((".", "!", "?", "…")) else f"{text}."
