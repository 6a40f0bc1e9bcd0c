"""A roll as a person types it into a field. What is stored is read by `notation` alone."""

import re
import unicodedata

from forums.dice.notation import MAX_LENGTH, Expression, parse_expression
from forums.errors import Refusal
from forums.phrases import gettext as _

# Dashes of every length, and "в", which is the key of "d" in the Russian layout.
_LOOKALIKES = str.maketrans("‐‑‒–—―−в", "-------d")
_RANGE = re.compile(
    r"(?:(?:от|from) ?)?(?P<low>[0-9]+) ?(?:-+|\.{2,}|[~÷]|до|to) ?(?P<high>[0-9]+)"
    r"(?P<rest> ?[+-].*)?"
)
_IN_BRACKETS = re.compile(r"\( ?([+-]? ?[0-9]+) ?\)")
_USUAL_SIDES = frozenset({4, 6, 8, 10, 12, 20})


def parse_typed(text: str) -> Expression:
    """`1-4` is 1d4. Any other range is refused with the dice to type, since several would fit."""
    if len(text) > MAX_LENGTH:
        return parse_expression(text)
    shown, source = " ".join(text.split()), _tidied(text)
    found = _RANGE.fullmatch(source)
    if found and (low := int(found["low"])) <= (high := int(found["high"])):
        rest = found["rest"] or ""
        if low != 1:
            rolls = (str(parse_expression(each + rest)) for each in _covering(low, high))
            either = _("or")
            dice = f" {either} ".join(rolls)
            cause = _("“%(text)s” looks like a range. Write it as a roll: %(dice)s.")
            raise Refusal(cause % {"text": shown, "dice": dice})
        source = f"1d{high}{rest}"
    return parse_expression(source, typed=shown)


def check_amount(expression: Expression) -> None:
    """Damage and healing below 0 count as 0, so such an amount would silently do nothing."""
    if expression.highest <= 0 and expression != Expression():
        cause = _(
            "“%(text)s” never comes to more than 0. Write a positive amount, such as 1d4 or 2."
        )
        raise Refusal(cause % {"text": expression})


def _tidied(text: str) -> str:
    # Not NFKC throughout, which would read the 2 of "1d6²" as a digit.
    plain = (
        unicodedata.normalize("NFKC", sign) if sign == "…" or "！" <= sign <= "～" else sign
        for sign in text
        if unicodedata.category(sign) != "Cf"
    )
    return _IN_BRACKETS.sub(r"\1", " ".join("".join(plain).lower().translate(_LOOKALIKES).split()))


def _covering(low: int, high: int) -> list[str]:
    """Rolls that give exactly this range: alike dice if there are such, and one die."""
    if low == high:
        return [str(low)]
    alike = low and high % low == 0 and high // low in _USUAL_SIDES
    return [*([f"{low}d{high // low}"] if alike else []), f"1d{high - low + 1}{low - 1:+}"]
