"""Rolls told in words, with the die named afterwards or not at all."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from forums.dice.cleaning import number_of
from forums.dice.notation import DiceTerm, Expression
from forums.dice.readers.finds import (
    EXPRESSION,
    SPECIAL_RULE,
    Find,
    before,
    expression_of,
    judged,
    only_supposed,
    special_roll,
)
from forums.dice.results import NUMBER, RESULT, Result, Verdict, explain, items_of, result_of
from forums.errors import Refusal
from forums.limits import MAX_DICE
from forums.phrases import gettext as _

FELL = (
    r"(?:выпал[аои]?|выбр(?:осила?|асывает)|выки(?:нула?|дывает)|roll(?:ed|s(?! ?:))|i got"
    r"|and (?:got|gets|achieved)|came up)(?: ?[:—]| -)? ?"
    r"(?:an? )?(?:nat(?:ural)? )?"
)
# What may follow the number. Anything else makes it a count: "выпало 5 сантиметров".
ENDS_A_RESULT = re.compile(
    r"(?![.:,/][0-9]|[-—][0-9])(?: ?(?:[-—.,;:!?…()\[\]\"|\n\0]|\Z|[\U0001f300-\U0001faff])"
    r"| (?:на|за|для|и|а|но|против|значит|очк(?:о|а|ов)|соответственно"
    r"|on|for|and|but|so|vs|against|to (?:hit|dodge|attack)|respectively|reason)\b"
    r"(?! (?:выше|больше|ниже|меньше)))",
    re.I,
)
_SAID = re.compile(
    rf"\b(?:{FELL}|(?:кинула?|кубики|кубы|дайсы)(?: [-—])? "
    r"|(?:бросок|кубики?|кубы|дайсы?|roll|dice)(?: (?P<purpose>на [^\W\d]{1,30}))? ?: ?)(?=[0-9])",
    re.I,
)
_DIE_AFTER = re.compile(
    rf"(?: (?:на|on|with|using)(?: кубик\w{{1,2}}| an?| the| my)? |,? \()(?P<dice>{EXPRESSION})"
    r"\)?| (?:из|out of) (?P<sides>[0-9]{1,4})\b",
    re.I,
)
_ODD_DIE_AFTER = re.compile(r"[^.\n\0]{0,30}?\b[0-9]{0,3}[dкдk][0-9]{1,4}(?![0-9]| ?[:=—⇒])", re.I)
_PURPOSE = r"(?:на|for) [^\W\d]{1,30}"
_PURPOSE_AFTER = re.compile(rf" ({_PURPOSE})", re.I)
_ANOTHER = re.compile(
    rf"(?:,|,? и|, а|,? and) (?:(?:an? )?(?P<first>{NUMBER}) (?P<then>{_PURPOSE})"
    rf"|(?P<label>{_PURPOSE})(?: ?[-—:])? (?P<last>{NUMBER}))",
    re.I,
)
_COUNTED = re.compile(
    r"\b(\w{1,10}) (?:кубика|кубиков|куба|кубов|дайса|кости|dice)\b[^\0]*\Z", re.I
)
_SUMMED = re.compile(
    r"\b(?:сумм\w+|всего|итоге|бонус\w*|total|[0-9]+[dкдk][0-9]+)\b[^.\n\0]*\Z", re.I
)
_SUMMED_AFTER = re.compile(
    r",? \(?(?:в сумме|с бонус|с уч[её]том|in total|total|на двух|на тр[её]х)", re.I
)
_ONLY_NUMBERS = re.compile(
    rf"[0-9]{{1,4}}(?:(?:[,;]\s{{0,2}}|\s{{1,2}}| и | and )[0-9]{{1,4}}){{0,{MAX_DICE - 1}}}\.?",
    re.I,
)


def die_named_after(text: str) -> Iterator[Find]:
    """`I rolled a 4 and a 2 on 2d6`."""
    for said, found in _told(text):
        if die := _DIE_AFTER.match(text, found.end()):
            if die["sides"] and not ENDS_A_RESULT.match(text, die.end()):
                continue
            if die["dice"] and (rule := SPECIAL_RULE.match(text, die.end("dice"))):
                yield special_roll(said.start(), rule.end())
                continue
            notation = die["dice"] or f"d{die['sides']}"
            yield judged(said.start(), die.end(), partial(_on_die, notation, result_of(found)))


def die_not_named(text: str) -> Iterator[Find]:
    """`Выпало 5 на реакцию и 3 на ловкость`."""
    for said, found in _told(text):
        end = found.end()
        if not ENDS_A_RESULT.match(text, end) or re.fullmatch(r"[0-9]+-[0-9]+", found[0]):
            continue
        lead = before(text, said.start())
        purpose = None if said["purpose"] else _PURPOSE_AFTER.match(text, end)
        find = judged(
            said.start(),
            purpose.end() if purpose else end,
            partial(_on_unknown_die, result_of(found), lead),
            label=said["purpose"] or (purpose[1] if purpose else ""),
        )
        if (
            _SUMMED.search(lead)
            or _SUMMED_AFTER.match(text, end)
            or _ODD_DIE_AFTER.match(text, end)
        ):
            find = replace(find, doubt=_("The number may be a total and not a face."))
        yield find
        while (more := _ANOTHER.match(text, find.end)) and ENDS_A_RESULT.match(text, more.end()):
            result = Result(items_of(more["first"] or more["last"]))
            judge = partial(_on_unknown_die, result, "")
            find = judged(*more.span(), judge, label=more["then"] or more["label"])
            yield find


def only_numbers(text: str) -> Iterator[Find]:
    if _ONLY_NUMBERS.fullmatch(text):
        yield judged(0, len(text), partial(_on_unknown_die, Result(items_of(text)), ""))


def fell(expression: Expression, result: Result) -> Verdict:
    """People say "rolled 15" of the face and of the total alike."""
    if len(result.items) > 1 or result.total is not None or not expression.constant:
        return explain(expression, result)
    doubt = _("It is not clear whether the number includes the modifier.")
    try:
        return replace(explain(replace(expression, constant=0), result), doubt=doubt)
    except Refusal:
        return explain(expression, result)


def _told(text: str) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    for said in _SAID.finditer(text):
        found = RESULT.match(text, said.end())
        if found and not only_supposed(text, said.start()):
            yield said, found


def _on_die(notation: str, result: Result) -> Verdict:
    expression = expression_of(notation)
    if notation[0].isalpha() and len(expression.dice) == 1:
        count = sum(not item.sign for item in result.items)
        expression = replace(expression, dice=(replace(expression.dice[0], count=count),))
    return fell(expression, result)


def _on_unknown_die(result: Result, lead: str) -> Verdict:
    if any(item.bracketed for item in result.items):
        raise Refusal(_("The die is not named, so faces cannot be told from modifiers."))
    counted = _COUNTED.search(lead)
    count = number_of(counted[1]) if counted else None
    if count is None or not 0 < count <= MAX_DICE:
        if any(item.sign for item in result.items):
            raise Refusal(_("The die is not named, so faces cannot be told from modifiers."))
        count = len(result.items)
    return explain(Expression((DiceTerm(count, 0),)), result)
