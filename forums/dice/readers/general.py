"""Notation and then its result: most rollers, and most dice typed by hand."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from forums.dice.notation import DiceTerm, Expression
from forums.dice.readers.finds import (
    DIE,
    EXPRESSION,
    SPECIAL_RULE,
    Find,
    before,
    expression_of,
    judged,
    only_supposed,
    special_roll,
)
from forums.dice.readers.typed import ENDS_A_RESULT, FELL, fell
from forums.dice.results import RESULT, Result, Verdict, checked, explain, from_total, result_of
from forums.errors import Refusal
from forums.phrases import gettext as _

_NOTATION = re.compile(rf"(?<![\w#])(?P<dice>{EXPRESSION})(?:t[0-9]{{1,4}}(?=\n))?", re.I)
_FIRST_DIE = re.compile(DIE, re.I)
_SPECIAL_BEFORE = re.compile(r"(?:[\w)] ?[+*×]|[0-9] ?[xх/]) ?\(?\Z", re.I)
_REST_OF_ROLL = re.compile(
    r"[^\n\0]{0,200}(?:\n(?:total|result|результат|брос|выпал)[^\n\0]{0,200})?", re.I
)
_PURPOSE = (
    r"(?: (?P<label>(?:на|для|за|for|to)(?: [^\W\d]{1,30}){1,3}|урона|damage"
    r"|\([^\W\d][^()\n\0]{0,60}\)))?"
)
_SIGN = re.compile(
    rf"[)\]]?{_PURPOSE}(?P<sign> ?(?:=>|->|[:=⇒→—])(?:\s{{0,2}}|(?=-))| - |\s{{1,2}}|(?=[(\[]))",
    re.I,
)
_WORD = re.compile(
    rf"(?P<label>(?:[^\n\0]{{0,100}}?\n{{1,2}}){{0,3}}?[^\n\0]{{0,100}}?)\b"
    rf"(?:(?P<fell>{FELL}|(?:results|roll|бросок) ?: ?)"
    r"|(?:результат(?:ы? броска)?|броски|rolls|result|total(?: of)?|итого?|сумма) ?[:=—] ?\n?"
    r"|(?:результат|получилось|вышло|итого|в сумме|total of|result of|и получа(?:ет|ю)) )"
    r"(?=-?[(\[0-9])",
    re.I,
)
_NOT_A_RESULT = re.compile(
    r"[/%]|[.:,][0-9]|\+(?! ?\w)|\.\.[0-9]| ?(?:и|или) (?:выше|больше|более|ниже|меньше|менее)"
    r"| or (?:more|higher|less|lower|above|below)| (?:или|or|до|to|/) [0-9]"
    r"| (?:раза?|раунд\w*|ход\w{0,2}|метр\w*|в среднем|times|rounds?|turns?|feet|on average)\b"
    r"| ?[-—:] [^\n\0,;0-9]{1,60}[,;\n] ?[0-9]{1,3}(?:-[0-9]{1,3})? ?[-—:] [^\W\d]",
    re.I,
)
_RANGE = re.compile(r"[0-9]+-[0-9]+(?:[,;] ?[0-9]+(?:-[0-9]+)?)*")
_LINE_END = re.compile(r"[.!]?(?: ?\([0-9]+-[0-9]+\))? ?(?:\n|\Z|\|)| [^\W\d]{1,30}:")
_MORE_FACES = re.compile(
    r"\n[1-9][0-9]*(?:\n|\Z)|[^.!\n\0:|]*? (?:и|and|потом|then) [0-9]+\b", re.I
)
_REASON = re.compile(r' [-—] "([^"\n\0]{1,200})"|\sreason: ?([^\n\0]{1,200})', re.I)
_COUNT_APART = re.compile(r"(?<![^\s(])[2-9] \Z")
_INVALID = re.compile(r" ?\(?invalid", re.I)


def notation_and_result(text: str) -> Iterator[Find]:
    notations = list(_NOTATION.finditer(text))
    read_to, unread = 0, None
    for index, notation in enumerate(notations, start=1):
        if notation.start() < read_to or only_supposed(text, notation.start()):
            continue
        limit = notations[index].start() if index < len(notations) else len(text)
        find = _special(text, notation, limit) or _read_either_way(text, notation, limit)
        if find is None:
            unread = notation
            continue
        # In "d20 to hit and d6 for damage, rolled 5 and 3" not every face is the last die's.
        between = text[unread.end() : find.start] if unread else "\n"
        if not re.search(r"[\n)\0]", between) and re.search(
            FELL, text[find.start : find.end], re.I
        ):
            find = replace(find, doubt=_("Several dice are named before one result."))
        lead = text[max(read_to, find.start - 3) : find.start]
        is_one_face = [dice.count for dice in find.groups] == [1]
        if is_one_face and text[find.start].isalpha() and _COUNT_APART.search(lead):  # "2 d6: 5"
            find = replace(find, doubt=_("The number may be a total and not a face."))
        read_to, unread = find.end, None
        yield find


def _special(text: str, notation: re.Match[str], limit: int) -> Find | None:
    start, end = notation.span()
    if not (SPECIAL_RULE.match(text, end) or _SPECIAL_BEFORE.search(before(text, start, 5))):
        return None
    rest = _REST_OF_ROLL.match(text, end)
    return special_roll(start, rest.end() if rest else limit)


def _read_either_way(text: str, notation: re.Match[str], limit: int) -> Find | None:
    """The hyphen in `d20 - 2 + 5 = 7` is a minus to a program, and may be a dash to a person."""
    start, end = notation.span()
    as_minus = _read(text, start, notation["dice"], end, limit)
    die = _FIRST_DIE.match(text, start)
    if die is None or not text.startswith(" - ", die.end()) or die.end() == end:
        return as_minus
    as_dash = _read(text, start, die[0], die.end(), limit)
    if as_dash is None or not as_dash.groups:
        return as_minus
    doubt = _("The hyphen may be a minus sign or a dash.")
    if as_minus and as_minus.groups:
        is_plain = as_minus.end > as_dash.end or as_minus.groups == as_dash.groups
        return as_minus if is_plain else replace(as_minus, doubt=doubt)
    return as_dash if as_dash.end > end else replace(as_dash, doubt=doubt)


def _read(text: str, start: int, dice: str, end: int, limit: int) -> Find | None:
    link = _SIGN.match(text, end)
    found = link and RESULT.match(text, link.end())
    if link and found:
        if not _stands_alone(text, start, link, found):
            problem = _("It is not clear that the number is a result.")
            return None if "\n" in link[0] else Find(start, found.end(), problem=problem)
        judge = partial(_after_sign, dice, link, found)
    else:
        link = _WORD.match(text, end, limit)
        found = link and RESULT.match(text, link.end())
        if not (link and found) or only_supposed(text, link.end("label")):
            return None
        if not (found["total"] or ENDS_A_RESULT.match(text, found.end())):
            return None
        judge = partial(_after_word, dice, link, found)
    if not found["total"] and (
        _RANGE.fullmatch(found[0]) or _NOT_A_RESULT.match(text, found.end())
    ):
        return None
    if invalid := _INVALID.match(text, found.end()):
        return Find(start, invalid.end(), problem=_("The forum marks this roll as invalid."))
    label = (link["label"] or "").partition("\n")[0]
    if reason := _REASON.match(text, found.end()):
        return judged(start, reason.end(), judge, label=reason[1] or reason[2])
    return judged(start, found.end(), judge, label=label)


def _stands_alone(text: str, start: int, link: re.Match[str], found: re.Match[str]) -> bool:
    """With no sign before it, a number is a result only where a roller would print one."""
    sign = link["sign"]
    if found["total"]:
        return True
    ends_line = bool(_LINE_END.match(text, found.end()))
    if "\n" in sign:
        starts_line = before(text, start, 1) in {"", "\n"}
        is_rating = found[0] == "0"
        return (
            ends_line and not is_rating and (bool(sign.strip()) or (starts_line and sign == "\n"))
        )
    if not sign.strip():
        return ends_line or found[0][0] in "(["
    return sign.strip() == "⇒" or not text[found.end() : found.end() + 1].isalpha()


def _after_sign(dice: str, link: re.Match[str], found: re.Match[str]) -> Verdict:
    expression, result = expression_of(dice), result_of(found)
    # Giant in the Playground puts the total, not the face, in the brackets of `(1d20+5)[17]`.
    if link[0] == ")" and re.fullmatch(r"\[[0-9]{1,6}\]", found[0]):
        return from_total(expression, result.items[0].value)
    return _explained(dice, expression, result, found)


def _after_word(dice: str, link: re.Match[str], found: re.Match[str]) -> Verdict:
    expression, result = expression_of(dice), result_of(found)
    if link["fell"] and expression.constant:
        return fell(expression, result)
    return _explained(dice, expression, result, found)


def _explained(dice: str, expression: Expression, result: Result, found: re.Match[str]) -> Verdict:
    after = found.string[found.end() : found.end() + 60]
    items = result.items
    is_list = not any(item.sign or item.bracketed for item in items)
    if expression == Expression((DiceTerm(1, 66),)) and is_list and len(items) <= 2:
        return Verdict(
            (checked(DiceTerm(2, 6), [int(digit) for item in items for digit in item.digits[0]]),)
        )
    # "d6: 3, 5" names the die and leaves the count to the list.
    if is_list and len(items) > 1 and re.fullmatch(r"[^\W\d](?:[0-9]+|%)", dice):
        if not ENDS_A_RESULT.match(after):
            raise Refusal(_("The number of faces differs from the number of dice."))
        expression = Expression((replace(expression.dice[0], count=len(items)),))
    verdict = explain(expression, result)
    is_sum = len(items) == 1 and not verdict.groups[0].faces
    if is_sum and _MORE_FACES.match(after):
        raise Refusal(_("The number of faces differs from the number of dice."))
    return verdict
