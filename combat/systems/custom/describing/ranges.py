"""When each row of a table is taken, as GMs write it: 1–5, 6, 11+, otherwise."""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from combat.systems.custom.describing.context import Context
from combat.systems.custom.describing.formulas import Binding, as_clause, figure, in_words
from combat.systems.custom.describing.spans import ANY, Span, common, outside, united
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.syntax import Constant, Formula, Node
from forums.phrases import pgettext

# A row that would cut the numbers into more stretches is not left out of later ones.
MAX_SPANS = 20
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class RowRange(NamedTuple):
    label: str
    context: Context  # of the row's steps
    is_plain: bool  # whether the rows after it leave its numbers out


def ranges_of(table: d.Table, context: Context) -> list[RowRange]:
    return [*(_by_number(table, table.on, context) if table.on else _by_test(table, context))]


def numbers_named(row: d.Row, on: Formula) -> list[Span] | None:
    """The numbers that a row asks for, or None if it asks anything else."""
    spans = [ANY]
    for sign, bound in ((">=", row.low), ("<=", row.high)):
        if bound and not isinstance(bound.tree, Constant):
            return None
        if bound and isinstance(bound.tree, Constant):
            spans = common(spans, _compared(sign, bound.tree.value))
    if not row.when:
        return spans
    for seen in (on.tree, syntax.Call(0, 0, (on.tree,), "down")):
        if (listed := _listed(row.when.tree, _shape(seen))) is not None:
            return common(spans, listed)
    return None


def _by_test(table: d.Table, context: Context) -> Iterator[RowRange]:
    is_closed = False
    for place, row in enumerate(table.table):
        if is_closed:
            label = pgettext("table row", "never")
        elif row.when:
            first = pgettext("table row", "if %(test)s")
            later = pgettext("table row", "otherwise, if %(test)s")
            label = (later if place else first) % {"test": as_clause(row.when, context)}
        else:
            label = pgettext("table row", "otherwise") if place else pgettext("table row", "always")
        is_closed = is_closed or not row.when
        yield RowRange(label, context, is_plain=not row.when)


def _by_number(table: d.Table, on: Formula, context: Context) -> Iterator[RowRange]:
    left, is_exact = [context.span(on.tree)], True  # the numbers that no row has surely taken
    for row in table.table:
        spans, tests = _demands(row, on, context)
        taken = common(left, spans)
        if not taken:
            yield RowRange(pgettext("table row", "never"), context, is_plain=True)
            continue
        is_rest = spans == [ANY]
        if tests:
            label = ", ".join(tests if is_rest else (spans_in_words(taken), *tests))
        elif is_rest and (len(taken) > 1 or not is_exact):
            label = pgettext("table row", "otherwise")
        else:
            label = spans_in_words(taken)
        inside = context.knowing(on.tree, Span(taken[0].low, taken[-1].high))
        rest = common(left, outside(taken))
        is_plain = not tests and len(rest) <= MAX_SPANS
        yield RowRange(label, inside, is_plain)
        left, is_exact = (rest, is_exact) if is_plain else (left, False)


def _demands(row: d.Row, on: Formula, context: Context) -> tuple[list[Span], list[str]]:
    """The numbers that the row asks for, and in words whatever else it asks."""
    spans, tests = [ANY], []
    for sign, bound, template in (
        (">=", row.low, pgettext("table row", "at least %(number)s")),
        ("<=", row.high, pgettext("table row", "at most %(number)s")),
    ):
        if bound and isinstance(bound.tree, Constant):
            spans = common(spans, _compared(sign, bound.tree.value))
        elif bound:
            tests.append(template % {"number": in_words(bound, context, Binding.SUM)})
    if row.when:
        # `when` sees the number before it is rounded down.
        is_whole = context.names.is_whole(on.tree)
        if is_whole and (listed := _listed(row.when.tree, _shape(on.tree))) is not None:
            spans = common(spans, listed)
        else:
            tests.append(
                pgettext("table row", "if %(test)s") % {"test": as_clause(row.when, context)}
            )
    return spans, tests


def _listed(test: Node, on: object) -> list[Span] | None:
    """The numbers that pass, if the test only compares the table's number with constants."""
    match test:
        case syntax.Comparison(operands=[side, Constant(value=value)]) if _shape(side) == on:
            return _compared(test.sign, value)
        case syntax.Comparison(operands=[Constant(value=value), side]) if _shape(side) == on:
            return _compared(_MIRRORED.get(test.sign, test.sign), value)
        case syntax.Call(function="and" | "or"):
            each = [spans for part in test.operands if (spans := _listed(part, on)) is not None]
            if len(each) < len(test.operands):
                return None
            if test.function == "and":
                return reduce(common, each)
            return united([span for spans in each for span in spans])
    return None


def _compared(sign: str, value: syntax.Number) -> list[Span]:
    at_least, at_most = [Span(math.ceil(value), math.inf)], [Span(-math.inf, math.floor(value))]
    equal = common(at_least, at_most)
    passing = {">=": at_least, "<=": at_most, "=": equal}
    failing = {"<": at_least, ">": at_most, "!=": equal}
    return passing[sign] if sign in passing else outside(failing[sign])


def _shape(node: Node) -> object:
    """Equal for two formulas that differ only in spelling, spaces and brackets."""
    marks = ("value", "key", "whose", "signs", "divides", "sign", "function")
    own = [getattr(node, mark, None) for mark in marks]
    return type(node), own, [_shape(child) for child in node.children]


def spans_in_words(spans: Sequence[Span]) -> str:
    return ", ".join(map(_span, spans))


def _span(span: Span) -> str:
    ends = {end: figure(int(n)) for end, n in span._asdict().items() if math.isfinite(n)}
    if not ends:
        return pgettext("table row", "always")
    if span.low == span.high:
        return ends["low"]
    if "low" not in ends:
        return pgettext("table row", "%(high)s or less") % ends
    if "high" not in ends:
        return (pgettext("table row", "%(low)s or more") if span.low < 0 else "%(low)s+") % ends
    return (
        pgettext("table row", "%(low)s to %(high)s") if span.low < 0 else "%(low)s–%(high)s"
    ) % ends
