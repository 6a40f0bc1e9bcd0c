"""The mybb.ru family: the tag in a post's source, and the text that its page shows."""

import re
from collections.abc import Iterator
from functools import partial

from forums.dice.notation import DiceTerm
from forums.dice.readers.finds import Find, expression_of, judged
from forums.dice.results import RESULT, Result, Verdict, checked, explain, result_of
from forums.errors import Refusal
from forums.limits import MAX_DICE, MAX_SIDES
from forums.phrases import gettext as _

# A tag holds each face multiplied by its forum's key.
USUAL_KEYS = (1936, 1193)

_TAG = re.compile(r"\[dice=((?>(?:[0-9]{1,12}-){1,200}))([^\]\n]{0,400}+)\]", re.I)
_PAGE = re.compile(
    r"(?:игрок (?:кинул|бросил)(?:а|\(а\))? (?P<dice>[0-9]{0,4}d[0-9]{1,4})"
    r"|количество кубиков ?: ?(?P<count>[0-9]{1,4})[,.]?\s{0,2}"
    r"граней в кубике ?: ?(?P<sides>[0-9]{1,4}))"
    r"(?P<between>(?:(?!игрок кинул|количество кубиков|поделиться)[^\0]){0,400}?)"
    r"результат(?P<plural>ы)? броска ?:\s{0,2}",
    re.I,
)
_SUM = re.compile(r"[0-9]{1,6}+(?![0-9]|[-+ 0-9]{0,80}=)")
_BONUS = re.compile(r"(?:бонус\w{0,2}|модификатор\w{0,2}) ?:? ?([-+]?[0-9]{1,6})", re.I)
_REASON_WORDS = re.compile(r"моделируя событие ?:?|причина(?: броска)? ?:", re.I)


def tags(text: str, dice_key: int | None) -> Iterator[Find]:
    keys = (dice_key,) if dice_key else USUAL_KEYS
    for tag in _TAG.finditer(text):
        values = [int(value) for value in tag[1].split("-")[:-1]]
        fields = [field.strip() for field in tag[2].split(":", 3)]
        reason = fields[3] if len(fields) == 4 else ""
        yield judged(*tag.span(), partial(_decoded, values, fields, keys), label=reason)


def _decoded(values: list[int], fields: list[str], keys: tuple[int, ...]) -> Verdict:
    count = str(len(values))
    # With no colon the count and the sides are glued: 36 is three dice of six sides.
    said, sides = fields[:2] if fields[1:] else (fields[0][: len(count)], fields[0][len(count) :])
    if said != count:
        raise Refusal(_("The number of faces differs from the number of dice."))
    if not re.fullmatch(r"[1-9][0-9]{0,3}", sides) or int(sides) > MAX_SIDES:
        raise Refusal(_("The tag does not name a possible die."))
    if len(values) > MAX_DICE:
        raise Refusal(_("A roll has at most %(limit)s dice.") % {"limit": MAX_DICE})
    for key in keys:
        if not any(value % key for value in values):
            faces = [value // key for value in values]
            return Verdict((checked(DiceTerm(len(faces), int(sides)), faces),))
    raise Refusal(_("The tag was changed by hand, or this forum has another dice key."))


def page_text(text: str) -> Iterator[Find]:
    for said in _PAGE.finditer(text):
        # The singular heads one number, and whatever follows that belongs to the post.
        number = None if said["plural"] else _SUM.match(text, said.end())
        result = RESULT.match(text, said.end(), number.end() if number else len(text))
        if result is None:
            yield Find(*said.span(), problem=_("No result is shown."))
            continue
        notation = said["dice"] or f"{said['count']}d{said['sides']}"
        reason = _REASON_WORDS.split(said["between"])[-1]
        judge = partial(_shown, notation, said["between"], result_of(result))
        yield judged(said.start(), result.end(), judge, label=reason)


def _shown(notation: str, between: str, result: Result) -> Verdict:
    bonus = _BONUS.search(between)
    if bonus and int(bonus[1]) and len(result.items) == 1 and result.total is None:
        raise Refusal(_("It is not clear whether the number includes the modifier."))
    return explain(expression_of(notation), result)
