"""What may stand in braces. Each placeholder can be written in English or in Russian."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from forums.errors import Refusal
from forums.limits import MAX_NAME
from forums.names import Case
from forums.phrases import gettext as _

MAX_WORDING = 300

RUSSIAN = {
    "actor": "кто",
    "target": "цель",
    "with": "чем",
    "move": "приём",
    "action": "действие",
    "outcome": "исход",
    "result": "итог",
    "effect": "эффект",
    "detail": "подробности",
    "roll": "бросок",
}
PEOPLE = frozenset({"actor", "target"})  # these have cases, and words can agree with them
RUSSIAN_CASES: dict[Case, str] = {
    "gen": "род",
    "dat": "дат",
    "acc": "вин",
    "ins": "твор",
    "pre": "предл",
}

_PLACES = {it.replace("ё", "е"): place for place, ru in RUSSIAN.items() for it in (place, ru)}
_CASES = {it: case for case, ru in RUSSIAN_CASES.items() for it in (case, ru)}
_BRACED = re.compile(r"(\{[^{}]*\})")


@dataclass(frozen=True)
class Placeholder:
    place: str
    case: Case = "nom"
    agreeing: tuple[str, ...] = ()  # a word for him, for her, and perhaps for it

    def written(self, language: str | None) -> str:
        in_russian = language == "ru"
        case = RUSSIAN_CASES.get(self.case, "") if in_russian else self.case.replace("nom", "")
        parts = RUSSIAN[self.place] if in_russian else self.place, "|".join(self.agreeing) or case
        return "{" + ":".join(filter(None, parts)) + "}"


@lru_cache(maxsize=2048)
def parsed(wording: str) -> tuple[str | Placeholder, ...]:
    """Its text and placeholders in order. Braces that are no placeholder stay as text."""
    pieces = enumerate(_BRACED.split(wording))
    return tuple((position % 2 and _placeholder(it)) or it for position, it in pieces if it)


def places_in(wording: str) -> set[str]:
    return {piece.place for piece in parsed(wording) if isinstance(piece, Placeholder)}


def check_wording(wording: str, places: Collection[str], language: str) -> None:
    """`places` are those that will have a value, and `language` the one to list them in."""
    if len(wording) > MAX_WORDING:
        cause = _("A wording is at most %(limit)s characters long.")
        raise Refusal(cause % {"limit": MAX_WORDING})
    for braced in _BRACED.findall(wording):
        placeholder = _placeholder(braced)
        if placeholder is None or placeholder.place not in places:
            known = (Placeholder(each).written(language) for each in RUSSIAN if each in places)
            cause = _("There is no placeholder %(found)s. You can use %(known)s.")
            raise Refusal(cause % {"found": braced[:MAX_NAME], "known": ", ".join(known)})
    if {"{", "}"}.intersection(_BRACED.sub("", wording)):
        raise Refusal(_("A curly bracket lacks its pair in “%(line)s”.") % {"line": wording})


def _placeholder(braced: str) -> Placeholder | None:
    name, colon, form = (part.strip() for part in braced[1:-1].partition(":"))
    place = _PLACES.get(name.lower().replace("ё", "е"))
    if place is None or not colon:
        return Placeholder(place) if place else None
    if place not in PEOPLE:
        return None
    if 1 <= form.count("|") <= 2:
        return Placeholder(place, agreeing=tuple(word.strip() for word in form.split("|")))
    case = _CASES.get(form.lower().rstrip("."))
    return Placeholder(place, case) if case else None
