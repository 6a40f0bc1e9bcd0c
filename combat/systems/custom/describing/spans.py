"""Stretches of whole numbers: what a roll can show, and what a table's row takes."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.syntax import Name, Node


class Span(NamedTuple):
    low: float  # a whole number, or infinite
    high: float


ANY = Span(-math.inf, math.inf)


def common(these: Sequence[Span], those: Sequence[Span]) -> list[Span]:
    """Here and below, the spans of a list are in order, and apart."""
    found, here, there = [], 0, 0
    while here < len(these) and there < len(those):
        this, that = these[here], those[there]
        if (low := max(this.low, that.low)) <= (high := min(this.high, that.high)):
            found.append(Span(low, high))
        here, there = (here + 1, there) if this.high < that.high else (here, there + 1)
    return found


def united(spans: Sequence[Span]) -> list[Span]:
    """These may come in any order, and overlap."""
    found: list[Span] = []
    for span in sorted(spans):
        if found and span.low <= found[-1].high + 1:
            found[-1] = Span(found[-1].low, max(found[-1].high, span.high))
        else:
            found.append(span)
    return found


def outside(spans: Sequence[Span]) -> list[Span]:
    lows = (-math.inf, *(span.high + 1 for span in spans))
    highs = (*(span.low - 1 for span in spans), math.inf)
    gaps = map(Span, lows, highs)
    return [gap for gap in gaps if gap.low != math.inf and gap.high != -math.inf]


def span_of(node: Node, of_name: Callable[[Name], Span]) -> Span:
    match node:
        case syntax.Constant(value=int(value)):
            return Span(value, value)
        case syntax.Dice(
            count=syntax.Constant(value=int(count)), sides=syntax.Constant(value=int(sides))
        ) if count > 0 and sides > 0:
            return Span(count, count * sides)
        case Name():
            return of_name(node)
        case syntax.Sum():
            terms = [span_of(each, of_name) for each in node.operands]
            signed = [
                term if sign > 0 else Span(-term.high, -term.low)
                for sign, term in zip(node.signs, terms, strict=True)
            ]
            return Span(sum(each.low for each in signed), sum(each.high for each in signed))
    return ANY
