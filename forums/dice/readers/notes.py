"""Faces jotted down with no word of dice. Stats and spent points look the same, so be wary."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

from forums.dice.cleaning import stems_of
from forums.dice.notation import DiceTerm, Expression
from forums.dice.readers.finds import TAKEN, Find, before, judged, only_supposed
from forums.dice.results import Result, Verdict, explain, items_of
from forums.dice.vocabulary import OUT_OF_CHARACTER, ROLLING, SHEET, USUAL_PURPOSES
from forums.phrases import gettext as _
from forums.text import search_key

_FACE = r"[0-9]{1,3}+(?![\w%/+]|[-.,:—][0-9]| ?\(?[-+*=] ?[0-9]| ?\([0-9])"
_JOINT = r"(?:[,;.]?\n{1,2}|,? (?:и|а|and) | ?[/|] ?|[,;.]? )"
_ENDS_A_LIST = re.compile(r"(?![^\w\n]{0,3}\0|:? ?\n\0)(?: ?[.,;!()\]\n]|\Z)")
_OTHER_BEFORE = re.compile(r"([^\W\d]{2,30})[ :=—-]{1,3}[-+]?[0-9/]{1,7}\W{1,3}\Z")
_OTHER_AFTER = re.compile(r"\W{1,3}([^\W\d]{2,30})[ :=—-]{1,3}[-+]?[0-9]")
_NO_STATS = USUAL_PURPOSES | ROLLING | {*stems_of("раунд ход round turn")}
_IN_PROFILES = frozenset(stems_of("возраст опыт age experience exp"))
_MOST_POINTS = 2
_NAMED_FACES = re.compile(
    r"(?P<name>[^\W\d][^\n\0:,.0-9]{0,79}?)(?::| —| -) "
    r"(?P<faces>[0-9]{1,3}(?:(?:, | и | and | )[0-9]{1,3}){0,20})\.?(?:\n+|\Z)",
    re.I,
)
_READ_LINE = re.compile(r"[^\n\0:]{1,80}: [\0, ]{1,200}+\.?(?:\n+|\Z)")
_MOST_OWN_NAMES = 100


class Notes:
    """The readers that look for a die's purpose: a usual one, or one of a forum's `own_names`."""

    def __init__(self, own_names: frozenset[str]) -> None:
        plain = (search_key(name) for name in sorted(own_names)[:_MOST_OWN_NAMES])
        own = {name for name in plain if name.replace(" ", "").isalpha()}
        own = {name for name in own if not SHEET.issuperset(stems_of(name))}
        words = sorted(USUAL_PURPOSES | own | {" ".join(stems_of(name)) for name in own})
        initials = "".join(sorted({word[0] for word in words}))
        purpose = f"(?=[{initials}])(?:{'|'.join(words).replace('е', '[её]')})"
        purpose += r"(?:[аеиуыяюь]|ью|ию|ия|ии|ие|s)?\b"
        name_first = (
            rf"(?:на |for )?(?P<purpose>{purpose})(?: ?[:=—] ?| - | )"
            rf"(?P<faces>{_FACE}(?:(?:, | и | and ){_FACE}(?! \w)){{0,9}})"
        )
        face_first = rf"(?P<faces>{_FACE}) (?:на |for )?(?P<purpose>{purpose})"
        self._notes = [re.compile(note, re.I) for note in (name_first, face_first)]
        self._lists = [
            re.compile(rf"(?<![-+\w]){note}(?:{_JOINT}{note}){{0,30}}", re.I)
            for note in (re.sub(r"\?P<\w+>", "?:", each.pattern) for each in self._notes)
        ]
        self._worked_sum = re.compile(
            rf"\b(?P<purpose>{purpose})(?: ?[:—] ?| )(?P<face>[0-9]{{1,3}})"
            r"(?: ?[-+] ?[0-9]{1,3}){1,4} ?= ?[0-9]{1,4}\b",
            re.I,
        )
        self._no_stats = _NO_STATS.union(*map(stems_of, own))

    def worked_sums(self, text: str) -> Iterator[Find]:
        """`Реакция: 5 + 1 = 6`. The stat may as well come first."""
        for said in self._worked_sum.finditer(text) if "=" in text else ():
            find = judged(*said.span(), partial(_faces, said["face"]), label=said["purpose"])
            yield replace(find, doubt=_("Is the first number of the sum the face?"))

    def purposes_and_faces(self, text: str) -> Iterator[Find]:
        """`реакция 5, ловкость 3`, or `5 на реакцию, 3 на ловкость`."""
        if not re.search(r"[^\W\d][ :=—-]{1,3}[0-9]|[0-9] [^\W\d]", text):
            return
        lists = [
            (said, note)
            for pattern, note in zip(self._lists, self._notes, strict=True)
            for said in pattern.finditer(text)
            if _ENDS_A_LIST.match(text, said.end())
        ]
        has_dice, read_to = TAKEN in text, 0
        are_small = all(_is_small(said) for said, _note in lists)
        for said, note in sorted(lists, key=lambda each: each[0].start()):
            if said.start() >= read_to:
                read_to, notes = said.end(), list(note.finditer(text, *said.span()))
                yield from _listed(said, notes, self._no_stats, has_dice, are_small)


notes_with = lru_cache(maxsize=64)(Notes)


def names_and_faces(text: str) -> Iterator[Find]:
    """A paste that is only lines such as `Журавль: 5, 3`."""
    lines, position = [], 0
    while line := _NAMED_FACES.match(text, position) or _READ_LINE.match(text, position):
        lines += [line] if line.re is _NAMED_FACES else []
        position = line.end()
    for line in lines if position == len(text) else ():
        if SHEET.isdisjoint(stems := stems_of(line["name"])) and _NO_STATS.isdisjoint(stems):
            judge = partial(_faces, line["faces"])
            find = judged(*line.span("faces"), judge, author=line["name"])
            yield replace(find, doubt=_maybe_stats()) if line["faces"].isdigit() else find


def _listed(
    said: re.Match[str],
    notes: list[re.Match[str]],
    no_stats: frozenset[str],
    has_dice: bool,
    are_small: bool,
) -> Iterator[Find]:
    text, (start, end) = said.string, said.span()
    lead = before(text, start)
    above, _newline, line = lead.rpartition("\n")
    clause = re.split(r"[.!?…(\0]", line)[-1].strip()
    heading = above.rpartition("\n")[2] if above.endswith(":") and not clause else ""
    stems = set(stems_of(f"{heading} {clause}"))
    is_rolled = not ROLLING.isdisjoint(stems)
    others = filter(None, (_OTHER_BEFORE.search(lead[-45:]), _OTHER_AFTER.match(text, end)))
    is_among_stats = any(
        no_stats.isdisjoint(stems_of(other[1])) and not (clause and "\n" in other[0])
        for other in others
    )
    if only_supposed(text, start) or (not is_rolled and (is_among_stats or stems & SHEET)):
        return
    is_headed = clause.endswith((":", "—", "-")) or not line.strip(" (")
    if not is_rolled and len(notes) == 1:
        is_count = re.fullmatch(r"[0-9]+ \w+", said[0])  # «3 урона»
        if is_count or not is_headed:
            return
    if not stems and all(stems_of(note["purpose"])[0] in _IN_PROFILES for note in notes):
        return
    doubt = ""
    if not is_rolled and _is_small(said):
        if has_dice or not is_headed or stems & OUT_OF_CHARACTER:
            return
        doubt = _maybe_stats() if are_small or not clause else ""
    for note in notes:
        find = judged(*note.span(), partial(_faces, note["faces"]), label=note["purpose"])
        yield replace(find, doubt=doubt) if doubt else find


def _is_small(said: re.Match[str]) -> bool:
    """Whether the numbers could be a round's points."""
    return sum(map(int, re.findall(r"[0-9]+", said[0]))) <= _MOST_POINTS


def _faces(listed: str) -> Verdict:
    items = items_of(listed)
    return explain(Expression((DiceTerm(len(items), 0),)), Result(items))


def _maybe_stats() -> str:
    return _("These numbers may be points or stats, and not dice.")
