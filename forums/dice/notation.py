"""Dice expressions such as `2d6+1` or `2к6 − 1`: dice and whole numbers, added or subtracted."""

import re
from dataclasses import dataclass
from functools import lru_cache

from forums.errors import Refusal
from forums.limits import MAX_DICE, MAX_NUMBER, MAX_SIDES
from forums.phrases import gettext as _

MAX_LENGTH = 200
_TERM = re.compile(
    r"\s*(?P<sign>(?:[+-]\s*){0,2})"
    r"(?:(?P<count>[0-9]*)\s*[dкд]\s*(?P<sides>[0-9]+|%)|(?P<number>[0-9]+))\s*"
)
_DASHES = str.maketrans("−–—", "---")


@dataclass(frozen=True)
class DiceTerm:
    count: int
    sides: int
    sign: int = 1


@dataclass(frozen=True)
class Expression:
    dice: tuple[DiceTerm, ...] = ()
    constant: int = 0

    @property
    def highest(self) -> int:
        best = (term.count * (term.sides if term.sign > 0 else -1) for term in self.dice)
        return sum(best) + self.constant

    def __str__(self) -> str:
        terms = [f"{term.sign * term.count:+}d{term.sides}" for term in self.dice]
        if self.constant or not terms:
            terms.append(f"{self.constant:+}")
        return "".join(terms).removeprefix("+")


@lru_cache(maxsize=256)
def parse_expression(text: str, *, typed: str = "") -> Expression:
    """A refusal quotes `typed`, if the text has been tidied since."""
    if len(text) > MAX_LENGTH:
        raise Refusal(_("A roll is at most %(limit)s characters long.") % {"limit": MAX_LENGTH})
    source = text.lower().translate(_DASHES)
    dice: list[DiceTerm] = []
    constant = position = 0
    while position < len(source) or not position:
        term = _TERM.match(source, position)
        if term is None or (position and not term["sign"]):
            raise Refusal(
                _("“%(text)s” is not a roll. Write dice and whole numbers, such as 2d6+1.")
                % {"text": typed or " ".join(text.split())}
            )
        sign = -1 if term["sign"].count("-") == 1 else 1
        if term["number"]:
            constant += sign * int(term["number"])
        else:
            sides = 100 if term["sides"] == "%" else int(term["sides"])
            dice.append(DiceTerm(int(term["count"] or 1), sides, sign))
        position = term.end()
    _check_limits(dice, constant)
    return Expression(tuple(dice), constant)


def _check_limits(dice: list[DiceTerm], constant: int) -> None:
    if any(term.count == 0 or term.sides == 0 for term in dice):
        raise Refusal(_("A roll cannot have zero dice or a die with no sides."))
    if sum(term.count for term in dice) > MAX_DICE:
        raise Refusal(_("A roll has at most %(limit)s dice.") % {"limit": MAX_DICE})
    if any(term.sides > MAX_SIDES for term in dice):
        raise Refusal(_("A die has at most %(limit)s sides.") % {"limit": MAX_SIDES})
    if abs(constant) > MAX_NUMBER:
        raise Refusal(_("A roll can add or subtract at most %(limit)s.") % {"limit": MAX_NUMBER})
