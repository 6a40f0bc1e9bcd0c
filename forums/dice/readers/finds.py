"""What the readers share: the shape of a find, and dice notation inside running text."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from forums.dice.notation import Expression, parse_expression
from forums.dice.reading import Dice, Form
from forums.dice.results import Verdict
from forums.errors import Refusal
from forums.phrases import gettext as _

TAKEN = "\0"  # stands in for text that an earlier reader has read

# в, l and r are d and к on the wrong keyboard layout. Alone, "R3" is more likely a round.
DIE = (
    r"(?:[0-9]{0,4}[dкд](?:[0-9]{1,5}+|%)|[0-9]{1,3}[вlr][0-9]{1,4}+"
    r"|[вlr](?:100|20|12|10|8|6|4))(?![0-9])"
)
_MINUS_AS_DASH = r"—(?= ?[0-9]{1,6} ?(?:=>|[=⇒:]) ?[(\[]?[0-9])"
EXPRESSION = (
    rf"(?:[0-9]{{1,6}}(?: ?\+ ?|-)){{0,5}}{DIE}"
    rf"(?>(?: ?(?:[-+]|{_MINUS_AS_DASH}) ?(?:{DIE}|[0-9]{{1,6}}+(?![0-9]))){{0,20}})"
)
# Keeping, exploding, multiplying or a named modifier: the total no longer tells the faces.
SPECIAL_RULE = re.compile(
    r"[a-zк]{1,3}[<>]?[0-9]|(?:k[hl]?|d[hl]|e|x)\b|!+(?= ?[-+:=(\[0-9>p])"
    r"| ?[*×/xх] ?[0-9]| ?\+ ?[^\W\d]| (?:k[hl]?|e|ie|r|t|adv|dis)[0-9]*\b(?!')"
    r"|,? (?:dropping|keeping|rerolling|with (?:dis)?advantage|с преимуществом|с помехой)",
    re.I,
)
_WRONG_LAYOUT = str.maketrans("вlr", "ddd")
_SUPPOSED = re.compile(
    r"\b(?:если|бы|например|допустим|нужно|надо|if|unless|example|e\.g\.|need)\b[^.!?,;:)\n\0]*\Z"
    r"|\b(?:например[,:]|пример:|example:|не|not|never) \Z",
    re.I,
)


@dataclass(slots=True)
class Find:
    start: int
    end: int
    groups: tuple[Dice, ...] = ()
    label: str = ""
    author: str = ""
    doubt: str = ""
    problem: str = ""  # why nothing was taken from it
    form: Form = Form.NOTATION


def judged(
    start: int, end: int, judge: Callable[[], Verdict], *, label: str = "", author: str = ""
) -> Find:
    try:
        verdict = judge()
    except Refusal as refusal:
        return Find(start, end, problem=str(refusal))
    return Find(start, end, verdict.groups, label, author, verdict.doubt)


def special_roll(start: int, end: int) -> Find:
    problem = _("This roll has a special rule or a named modifier. Type its faces by hand.")
    return Find(start, end, problem=problem)


def expression_of(text: str) -> Expression:
    return parse_expression(text.lower().translate(_WRONG_LAYOUT))


def before(text: str, position: int, length: int = 80) -> str:
    return text[max(0, position - length) : position]


def only_supposed(text: str, position: int) -> bool:
    """True after "if", "for example" and the like: a rule or a wish, not a roll."""
    return bool(_SUPPOSED.search(before(text, position, 40)))
