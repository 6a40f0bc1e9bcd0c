"""The numbers that follow a roll's notation, and which of them are faces.

Every reader ends here, so that one set of checks decides: the count of faces, their range, and
the arithmetic.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from math import comb, prod

from forums.dice.notation import DiceTerm, Expression
from forums.dice.reading import Dice
from forums.errors import Refusal
from forums.limits import MAX_SIDES
from forums.phrases import gettext as _

NUMBER = r"[0-9]{1,6}+(?![0-9]|[dкдвlr][0-9%])"
BRACKET = r"[(\[] ?[0-9]{1,300}+(?>(?:(?: ?[,+;] ?| и | and | )[0-9]{1,6}+){0,200}) ?[)\]]"
_ITEM = rf"(?:{BRACKET}|{NUMBER})"
_JOINT = (
    r"(?:, an? |,? (?:и|and|et|потом|затем|then) (?:an? )?| ?[-+,;] ?| плюс | plus | "
    r"|(?<=[)\]])(?=[(\[]))"
)
_TOTAL_WORD = r"(?:итого?|всего|сумма|в сумме|total(?: of)?|result|результат)"
_TOTAL = (
    rf"(?: ?(?:=>|⇒|→|->|=) ?|[,.;]?\s?\(?{_TOTAL_WORD} ?[:=—]? ?)(?P<total>-?{NUMBER})"
    r"(?:\)(?![0-9]))?"
)
RESULT = re.compile(rf"(?P<body>-?{_ITEM}(?>(?:{_JOINT}{_ITEM}){{0,200}}))(?:{_TOTAL})?", re.I)
_PIECE = re.compile(r"(?P<sign>[-+]|плюс|plus)? ?(?:[(\[](?P<group>[^)\]]*)[)\]]|(?P<n>[0-9]+))")
_MOST_READINGS = 40


@dataclass(frozen=True)
class Item:
    """A number, or a bracket of them. Digits stay text, because `00` and `416` mean more."""

    sign: str
    digits: tuple[str, ...]
    bracketed: bool = False

    @property
    def value(self) -> int:
        return sum(map(int, self.digits)) * (-1 if self.sign == "-" else 1)


@dataclass(frozen=True)
class Result:
    items: tuple[Item, ...]
    total: int | None = None


@dataclass(frozen=True)
class Verdict:
    groups: tuple[Dice, ...]
    doubt: str = ""


def items_of(body: str) -> tuple[Item, ...]:
    return tuple(
        Item(
            sign="-" if piece["sign"] == "-" else "+" if piece["sign"] else "",
            digits=tuple(re.findall(r"[0-9]+", piece["n"] or piece["group"])),
            bracketed=not piece["n"],
        )
        for piece in _PIECE.finditer(body.lower())
    )


def result_of(match: re.Match[str]) -> Result:
    return Result(items_of(match["body"]), int(match["total"]) if match["total"] else None)


def explain(expression: Expression, result: Result) -> Verdict:
    """Tell the faces from the modifiers, or refuse. Dice with 0 sides are of an unknown size."""
    items = result.items
    if not any(item.bracketed for item in items):
        return _from_list(expression, result)
    first, *details = items
    if (
        not first.bracketed
        and result.total is None
        and details[0].bracketed
        and not details[0].sign
    ):
        return _from_details(expression, first.value, details)
    return _from_brackets(expression, result)


def from_total(expression: Expression, total: int) -> Verdict:
    terms = expression.dice
    if any(term.sign < 0 for term in terms):
        raise Refusal(_("Only a total is shown, and the faces cannot be told from it."))
    total -= expression.constant
    count = sum(term.count for term in terms)
    if count == 1:
        return Verdict((checked(terms[0], [total]),))
    if not count <= total <= sum(term.count * (term.sides or MAX_SIDES) for term in terms):
        raise Refusal(_("These dice cannot give that total."))
    if len({term.sides for term in terms}) == 1:
        return Verdict((Dice(terms[0].sides or None, total=total, count=count),))
    each = tuple(term.sides for term in terms for _die in range(term.count))
    mixed = Dice(None, total=total, count=count, mixed=each)
    return Verdict((mixed,), _("Only the total of several different dice is shown."))


def checked(term: DiceTerm, faces: Sequence[int]) -> Dice:
    if len(faces) != term.count:
        raise Refusal(_("The number of faces differs from the number of dice."))
    if not all(1 <= face <= (term.sides or MAX_SIDES) for face in faces):
        raise Refusal(_("This die has no such face."))
    return Dice(term.sides or None, tuple(faces), count=term.count)


def face_of(digits: str, sides: int) -> int:
    return 100 if digits == "00" and sides in {0, 100} else int(digits)


def _from_details(expression: Expression, total: int, details: list[Item]) -> Verdict:
    """`9 (5, 3)` or `9 (5+3+1)`: the total comes first."""
    numbers = [digits for item in details if item.bracketed for digits in item.digits]
    count = sum(term.count for term in expression.dice)
    listed = [Item("+" * (n >= count), (digits,)) for n, digits in enumerate(numbers)]
    return _from_list(expression, Result(tuple(listed), total))


def _from_list(expression: Expression, result: Result) -> Verdict:
    items, total, constant = result.items, result.total, expression.constant
    count = sum(term.count for term in expression.dice)
    first = face_of(items[0].digits[0], expression.dice[0].sides) if not items[0].sign else None
    if len(items) == 1 and total is None:
        return from_total(expression, items[0].value if first is None else first)
    added = sum(item.value for item in items[1:])
    only_modified = all(item.sign for item in items[1:]) and added == constant
    could_be_sum = count > 1 and len(items) <= count and only_modified
    if could_be_sum and total == items[0].value + constant:
        return from_total(expression, total)
    if any(not item.sign for item in items[count:]):
        raise Refusal(_("The number of faces differs from the number of dice."))
    groups, rolled = [], 0
    rest = iter(items)
    for term in expression.dice:
        taken = list(islice(rest, term.count))
        if term.sign > 0 and any(item.sign == "-" for item in taken):
            raise Refusal(_("This die has no such face."))
        groups.append(checked(term, [face_of(item.digits[0], term.sides) for item in taken]))
        rolled += term.sign * sum(groups[-1].faces)
    shown = [item.value for item in rest]
    if shown and constant and sum(shown) != constant:
        raise Refusal(_("The numbers do not add up."))
    if total is not None and total != rolled + (sum(shown) if shown else constant):
        raise Refusal(_("The numbers do not add up."))
    if could_be_sum and total is None:
        return Verdict(tuple(groups), _("The last number may be a face or the modifier."))
    return Verdict(tuple(groups))


def _from_brackets(expression: Expression, result: Result) -> Verdict:
    terms = expression.dice
    brackets = [item for item in result.items if item.bracketed]
    shown = [item.value for item in result.items if not item.bracketed]
    modifier = sum(shown) if shown else expression.constant
    if len(brackets) != len(terms):
        # One bracket for all the dice, or one for each die.
        numbers = [Item("", (digits,)) for item in brackets for digits in item.digits]
        if len(numbers) != sum(term.count for term in terms):
            raise Refusal(_("The number of faces differs from the number of dice."))
        return _from_list(replace(expression, constant=modifier), Result((*numbers,), result.total))
    choices = [_readings(term, item) for term, item in zip(terms, brackets, strict=True)]
    too_many = any(not choice for choice in choices) or prod(map(len, choices)) > _MOST_READINGS
    fitting = [
        groups
        for groups in (() if too_many else product(*choices))
        if result.total in {None, modifier + sum(map(_signed_sum, terms, groups))}
    ]
    if not fitting and not too_many:
        raise Refusal(_("The numbers do not add up."))
    if len(fitting) != 1:
        if result.total is None:
            raise Refusal(_("The faces run together and can be read in several ways."))
        return from_total(replace(expression, constant=modifier), result.total)
    lone = all(len(item.digits) == 1 for item in brackets)
    if lone and modifier and not shown and result.total is None:
        return Verdict(fitting[0], _("It is not clear whether the number includes the modifier."))
    return Verdict(fitting[0])


def _signed_sum(term: DiceTerm, dice: Dice) -> int:
    return term.sign * (dice.total or sum(dice.faces))


def _readings(term: DiceTerm, bracket: Item) -> list[Dice]:
    """A lone number for several dice is their sum, or their faces with the commas lost.

    Gives nothing when there are too many ways to try.
    """
    if len(bracket.digits) > 1 or term.count == 1:
        return [checked(term, [face_of(digits, term.sides) for digits in bracket.digits])]
    digits = bracket.digits[0]
    extra = len(digits) - term.count
    if extra > 0 and _ways(term, extra) > _MOST_READINGS:
        return []
    readings = [checked(term, faces) for faces in _splits(digits, term.count, term.sides)]
    if term.count <= int(digits) <= term.count * term.sides:
        readings.append(Dice(term.sides, total=int(digits), count=term.count))
    if not readings:
        raise Refusal(_("These dice cannot give that total."))
    return readings


def _ways(term: DiceTerm, extra: int) -> int:
    """At most how many ways there are to share the extra digits among the faces."""
    return comb(term.count, extra) if term.sides < 100 else comb(term.count + extra - 1, extra)


def _splits(digits: str, count: int, sides: int) -> Iterator[tuple[int, ...]]:
    if len(digits) == count:
        if all(1 <= int(digit) <= sides for digit in digits):
            yield tuple(map(int, digits))
    elif count < len(digits) <= count * len(str(sides)):
        for width in range(1, min(len(digits), len(str(sides))) + 1):
            if digits[0] != "0" and int(digits[:width]) <= sides:
                for rest in _splits(digits[width:], count - 1, sides):
                    yield (int(digits[:width]), *rest)
