"""Rollers that show the die with no notation: by its range, or by a picture of its face."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from forums.dice.cleaning import PIPS
from forums.dice.notation import DiceTerm
from forums.dice.readers.finds import Find, before, judged, only_supposed
from forums.dice.results import Verdict, checked
from forums.errors import Refusal
from forums.limits import MAX_SIDES
from forums.phrases import gettext as _

_VERB = (
    r"(?:roll(?:s|ed)?|выбрасывает|выбросил|выкидывает|выкинул|бросает|бросил|кидает|кинул|выпал"
    r"|бросок|ролл)(?:[аои]|\(а\))?"
)
_RANGE = r"(?:от |from |between )?(?P<low>[0-9]{1,4})(?: ?[-—] ?|\.\.| до | to | and | и )"
_RANGE += r"(?P<high>[0-9]{1,4})"
_VALUE = r"(?P<value>[0-9]{1,4})(?![-+\w/%]|[.,:][0-9])"
_RANGED = [
    re.compile(rf"\b{_VERB}:? (?:an? |число )?{_VALUE} ?[(\[]{_RANGE}[)\]]", re.I),
    re.compile(
        rf"\b(?:{_VERB}|случайное число|random number|рандом):? [(\[]?{_RANGE}[)\]]?"
        rf"(?: ?[:=—] ?|[,:]? (?:и |and )?(?:выпало|получает|got|gets):? ){_VALUE}",
        re.I,
    ),
]
_HAS_RANGE = re.compile(r"[0-9](?: ?[-—] ?|\.\.| \w{1,3} )[0-9]")
_PICTURE = rf"[{PIPS}](?: ?\(?[0-9]{{1,2}}\b\)?)?"
_PICTURES = re.compile(
    rf"(?P<faces>{_PICTURE}(?>(?: ?[+,]? ?{_PICTURE}){{0,99}}))"
    r"(?P<modifier> ?[-+] ?[0-9]{1,4})?(?: ?= ?(?P<total>-?[0-9]{1,4}))?"
)
_ANNOUNCED = re.compile(r"(?::|\b(?:roll|dice|выпал|брос|куб|кида|кинул)\w{0,5}\W{0,4}) ?\Z", re.I)


def value_and_range(text: str) -> Iterator[Find]:
    """`Heron rolls 34 (1-100)`, or `Случайное число от 1 до 100: 34`."""
    patterns = _RANGED if _HAS_RANGE.search(text) else []
    found = (said for pattern in patterns for said in pattern.finditer(text))
    for said in sorted(found, key=lambda said: said.start()):
        if not only_supposed(text, said.start()):
            yield judged(*said.span(), partial(_in_range, said))


def _in_range(said: re.Match[str]) -> Verdict:
    if int(said["low"]) != 1 or not 1 < int(said["high"]) <= MAX_SIDES:
        raise Refusal(_("No single die has this range."))
    return Verdict((checked(DiceTerm(1, int(said["high"])), [int(said["value"])]),))


def pictures(text: str) -> Iterator[Find]:
    """`⚂ 3 + ⚂ 3 = 6`."""
    for said in _PICTURES.finditer(text):
        find = judged(*said.span(), partial(_pictured, said))
        if re.search(r"[0-9]", said[0]) or _ANNOUNCED.search(before(text, said.start(), 20)):
            yield find
        else:
            yield replace(find, doubt=_("These dice may be only an ornament."))


def _pictured(said: re.Match[str]) -> Verdict:
    shown = re.findall(rf"([{PIPS}])[ (]*([0-9]*)", said["faces"])
    faces = [PIPS.index(picture) + 1 for picture, _digits in shown]
    total = sum(faces) + int((said["modifier"] or "0").replace(" ", ""))
    agree = all(
        int(digits or face) == face for face, (_p, digits) in zip(faces, shown, strict=True)
    )
    if not agree or int(said["total"] or total) != total:
        raise Refusal(_("The numbers do not add up."))
    return Verdict((checked(DiceTerm(len(faces), len(PIPS)), faces),))
