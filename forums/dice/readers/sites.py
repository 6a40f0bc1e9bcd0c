"""Rollers whose result does not simply follow its notation."""

import re
from collections.abc import Iterator
from functools import partial

from forums.dice.notation import DiceTerm, Expression
from forums.dice.readers.finds import DIE, EXPRESSION, Find, before, expression_of, judged
from forums.dice.reading import Dice
from forums.dice.results import (
    BRACKET,
    NUMBER,
    Item,
    Result,
    Verdict,
    checked,
    explain,
    from_total,
    items_of,
)
from forums.errors import Refusal
from forums.phrases import gettext as _

_REQUEST = re.compile(
    r"\[(dice|roll|wrap)(?:[= ][^\[\]\n]{0,200})?\][^\[\]\n]{0,200}\[/\1\]"
    rf"|\[roll[0-9]{{1,3}}\]|\[roll {DIE}[^\[\]\n]{{0,50}}\]",
    re.I,
)
_STRUCK = re.compile(r"^[^\n~]*+(?>(?:~(?!~)[^\n~]*+)*)~~.*", re.M)
_LIST = rf"{NUMBER}(?>(?:, ?{NUMBER}){{0,200}})"

_TERM = rf"(?:{DIE} ?{BRACKET}|{BRACKET} ?{DIE}|{NUMBER})(?: ?\[[^\W\d][\w ]{{0,30}}\])?"
_AVRAE = re.compile(
    rf"(?<![\w(])(?=(?:[0-9]{{1,6}} [-+] )?{DIE} \()"
    rf"(?P<terms>{_TERM}(?>(?: ?[-+] ?{_TERM}){{0,20}}))(?! ?[-+*/] ?[0-9d(])"
    rf"(?:(?: ?= ?|\stotal: ?)(?P<total>-?{NUMBER}))?",
    re.I,
)
_ROLLEM = re.compile(
    rf"(?:'(?P<label>[^'\n]{{0,100}})', ?)?(?<![\w.])(?P<total>-?{NUMBER}) ?[⟵←] ?"
    rf"(?P<terms>{_TERM}(?>(?: ?[-+] ?{_TERM}){{0,20}}))",
    re.I,
)
_DETAILS = rf"(?: ?\[{DIE}={_LIST}\])"
_OROKOS = re.compile(
    rf"(?<!\w)(?:(?P<times>[0-9]{{1,2}})#)?(?P<dice>{EXPRESSION}):? (?:[0-9]{{1,2}} ?# ?)?"
    rf"(?P<results>(?(times)(?:,?\s?-?{NUMBER}{_DETAILS}{{0,20}}){{1,99}}"
    rf"|-?{NUMBER}{_DETAILS}{{1,20}}))",
    re.I,
)
_OROKOS_RESULT = re.compile(rf"(-?[0-9]+)({_DETAILS}*)", re.I)
_RPOL = re.compile(
    rf"\brolled (?P<total>-?{NUMBER}) using (?P<dice>{EXPRESSION})"
    rf"(?:,? with rolls of (?P<faces>{_LIST})| \(\((?P<listed>{_LIST})\)\))?"
    r"(?:\.(?![0-9]) ?(?P<label>(?:(?! rolled )[^\n\0]){0,200}$)?|$)",
    re.I | re.M,
)
_XENFORO = re.compile(
    r"\bthrew (?:(?P<count>[0-9]{1,3}) |an? )?(?P<sides>[0-9]{1,4})-faced (?:dice|die)\.?"
    r"(?:\s{0,2}(?:for|reason):(?P<label>[^\n\0]{0,200}?))?\s{0,2}total: ?(?P<total>[0-9]{1,6})"
    r"(?P<faces>(?>(?:\s{1,2}[0-9]{1,8}(?>(?: [0-9]{1,8}){0,200})$){0,200}))",
    re.I | re.M,
)
_FORUMOTION = re.compile(
    r"^(?:le membre|the member|участник|пользователь) ['\"](?P<author>[^\n]{1,80}?)['\"] "
    r"(?:a effectué|has done|выполнил|осуществил|совершил)[^\n'#]{0,200}"
    r"|(?:^|(?=#))(?P<nth>#[0-9]{1,3} )?['\"](?P<name>[^\n]{1,80}?)['\"] ?:"
    r"(?:\s{0,2}(?:#1 )?(?:r[eé]sultat|result|результат)\w? ?:)?"
    rf" ?(?P<faces>(?:\n(?!0))?{_LIST}(?= ?(?:$|#|--)))?",
    re.I | re.M,
)


def requests(text: str) -> Iterator[Find]:
    """Tags that ask a forum for a roll. The result is never in the source."""
    problem = _("The source of this post holds no result. Copy the text of the page instead.")
    for tag in _REQUEST.finditer(text):
        if tag[1] is None or re.search(DIE, tag[0], re.I):
            yield Find(*tag.span(), problem=problem)


def struck_out(text: str) -> Iterator[Find]:
    for line in _STRUCK.finditer(text):
        if re.search(r"~~[^~]*[0-9]", line[0]):
            yield Find(*line.span(), problem=_("Some dice are struck out. Type those that count."))


def faces_beside_dice(text: str) -> Iterator[Find]:
    """Avrae's `2d6 (5, 3) + 1 = 9`."""
    for said in _AVRAE.finditer(text):
        if not re.search(r"[-+*] ?\Z", before(text, said.start(), 2)) or not said["total"]:
            yield judged(*said.span(), partial(_interleaved, said))


def total_first(text: str) -> Iterator[Find]:
    """Rollem's `10 ⟵ [5, 4] 2d6 + 1`."""
    for said in _ROLLEM.finditer(text):
        yield judged(*said.span(), partial(_interleaved, said), label=said["label"] or "")


def _interleaved(said: re.Match[str]) -> Verdict:
    expression = expression_of(re.sub(r"[(\[][^)\]]*[)\]]", "", said["terms"]))
    brackets = items_of(" ".join(re.findall(BRACKET, said["terms"])))
    if not brackets:
        raise Refusal(_("No result is shown."))
    items = (
        *brackets,
        Item("-" if expression.constant < 0 else "+", (f"{abs(expression.constant)}",)),
    )
    return explain(expression, Result(items, int(said["total"]) if said["total"] else None))


def orokos(text: str) -> Iterator[Find]:
    if "#" in text or "[" in text:
        for said in _OROKOS.finditer(text):
            yield judged(*said.span(), partial(_repeated, said))


def _repeated(said: re.Match[str]) -> Verdict:
    expression = expression_of(said["dice"])
    results = _OROKOS_RESULT.findall(said["results"])
    if len(results) != int(said["times"] or 1):
        raise Refusal(_("The number of faces differs from the number of dice."))
    verdicts = [
        explain(expression, Result(items_of(re.sub(r"\w+%?=", "", details)), int(total)))
        if details
        else from_total(expression, int(total))
        for total, details in results
    ]
    return Verdict(tuple(dice for each in verdicts for dice in each.groups), verdicts[0].doubt)


def rpol(text: str) -> Iterator[Find]:
    for said in _RPOL.finditer(text):
        yield judged(*said.span(), partial(_logged, said), label=said["label"] or "")


def _logged(said: re.Match[str]) -> Verdict:
    expression, total = expression_of(said["dice"]), int(said["total"])
    faces = said["faces"] or said["listed"]
    return (
        explain(expression, Result(items_of(faces), total))
        if faces
        else from_total(expression, total)
    )


def xenforo(text: str) -> Iterator[Find]:
    for said in _XENFORO.finditer(text):
        yield judged(*said.span(), partial(_thrown, said), label=said["label"] or "")


def _thrown(said: re.Match[str]) -> Verdict:
    """A face can be copied twice, as its picture's text and as its own; the total tells."""
    total, shown = int(said["total"]), said["faces"].split()
    expression = expression_of(f"{said['count'] or 1}d{said['sides']}")
    sides = expression.dice[0].sides
    if not shown and not said["count"] and total:
        return Verdict((Dice(sides, total=total),))
    if not shown:
        return from_total(expression, total)
    for numbers in (shown, shown[:-1]):  # a count of likes may follow
        halves = [number[: len(number) // 2] for number in numbers]
        for faces, as_copied in (
            (numbers, numbers),
            (numbers[::2], [number for number in numbers[::2] for _copy in range(2)]),
            (halves, [half * 2 for half in halves]),
        ):
            count = int(said["count"] or len(faces))
            if as_copied == numbers and 0 < count == len(faces) and sum(map(int, faces)) == total:
                return Verdict((checked(DiceTerm(count, sides), list(map(int, faces))),))
    raise Refusal(_("The numbers do not add up."))


def forumotion(text: str) -> Iterator[Find]:
    """The result is posted by the forum's own account, so the player is named in a sentence."""
    author = ""
    for said in _FORUMOTION.finditer(text):
        if said["author"]:
            author = said["author"]
            yield Find(*said.span())
            continue
        die = re.search(rf"(?<!\w){EXPRESSION}(?!\w)", said["name"], re.I)
        if not (author or said["nth"] or die):
            continue
        if said["faces"]:
            judge = partial(_named_die, die[0] if die else "", said["faces"])
            yield judged(*said.span(), judge, label=said["name"], author=author)
        elif author:
            yield Find(*said.span(), problem=_("The face is a picture. Type it by hand."))


def _named_die(notation: str, shown: str) -> Verdict:
    items = items_of(shown)
    expression = expression_of(notation) if notation else Expression((DiceTerm(1, 0),))
    term = expression.dice[0]
    if expression.constant or len(expression.dice) > 1:
        raise Refusal(_("It is not clear whether the number includes the modifier."))
    if term.count > 1:
        return explain(expression, Result(items))
    return Verdict((checked(DiceTerm(len(items), term.sides), [item.value for item in items]),))
