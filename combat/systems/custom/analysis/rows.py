"""What is amiss with a table's rows, whoever is fighting."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from combat.systems.custom.describing.ranges import numbers_named, spans_in_words
from combat.systems.custom.describing.spans import ANY, Span, common, outside, united
from combat.systems.custom.rules import definition as d
from forums.phrases import gettext as _

MOST_SPANS = 6  # that one sentence lists


class RowNote(NamedTuple):
    row: int | None  # None for the table as a whole
    words: str
    is_mild: bool = False  # it may well be meant


def clashes(table: d.Table) -> Iterator[RowNote]:
    """Rows that earlier ones hide, wholly or in part."""
    earlier: list[tuple[int, list[Span]]] = []
    left = [ANY]
    for place, row in enumerate(table.table):
        spans = _named(row, table)
        if not left:
            words = _("This row is never taken: the rows above take everything. Move it higher.")
            yield RowNote(place, words)
        elif spans == []:
            yield RowNote(place, _("No number fits this row. Check its bounds."))
        elif spans and not common(spans, left):
            words = _(
                "This row is never taken: the rows above take all its numbers. "
                "Change them, or move it higher."
            )
            yield RowNote(place, words)
        elif spans:
            yield from _overlap(place, spans, earlier)
        if spans:
            earlier.append((place, spans))
            left = common(left, outside(spans))


def holes(table: d.Table) -> list[Span]:
    """The numbers between rows. There are none for sure if some row asks more than numbers."""
    named = [_named(row, table) for row in table.table]
    if None in named:
        return []
    return [
        gap
        for gap in outside(united([each for spans in named for each in spans or ()]))
        if _is_closed(gap)
    ]


def gap(spans: list[Span], *, is_mild: bool) -> RowNote:
    words = _("No row takes %(numbers)s, so nothing happens then.")
    words += "" if is_mild else " " + _("Widen a row, or add one.")
    return RowNote(None, words % {"numbers": listed(spans)}, is_mild)


def spans_of(numbers: Iterable[int]) -> list[Span]:
    return united([Span(number, number) for number in set(numbers)])


def listed(spans: list[Span]) -> str:
    return spans_in_words(spans[:MOST_SPANS]) + "…" * (len(spans) > MOST_SPANS)


def _named(row: d.Row, table: d.Table) -> list[Span] | None:
    if table.on:
        return numbers_named(row, table.on)
    return None if row.when else [ANY]


def _overlap(
    place: int, spans: list[Span], earlier: list[tuple[int, list[Span]]]
) -> Iterator[RowNote]:
    """A ladder such as "up to 3, up to 5" is none: there, no end that is written is taken."""
    written = [Span(end, end) for span in spans for end in span if math.isfinite(end)]
    claimed = united([*written, *filter(_is_closed, spans)])
    for other, taken in earlier:
        if common(claimed, taken):
            words = _("Row %(row)s has %(numbers)s too. It stands higher, so it is the one taken.")
            details = {"row": other + 1, "numbers": listed(common(spans, taken))}
            yield RowNote(place, words % details, is_mild=not common(written, taken))
            return


def _is_closed(span: Span) -> bool:
    return math.isfinite(span.low) and math.isfinite(span.high)
