"""The placeholders of an outcome as keys to tap, each showing what it would turn into."""

from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from combat.wordings.outcomes import CAST, ForumOutcome
from forums.names import Case
from forums.wordings.placeholders import PEOPLE, RUSSIAN, Placeholder

# Only Russian names have cases, and people know each case by its question.
QUESTIONS: dict[Case, str] = {
    "nom": "кто",
    "gen": "от кого",
    "dat": "кому",
    "acc": "кого",
    "ins": "кем",
    "pre": "о ком",
}
PRONOUNS = {"en": ("he", "she", "it"), "ru": ("он", "она", "оно")}


class Key(NamedTuple):
    text: str  # what a tap types
    label: str
    example: str


def key_rows(entry: ForumOutcome) -> list[list[Key]]:
    language, outcome = entry.language, entry.outcome
    places = [place for place in RUSSIAN if place in outcome.places]
    people = [place for place in places if place in PEOPLE]
    others = [
        Key(Placeholder(place).written(language), _label(place), outcome.sample[place])
        for place in places
        if outcome.sample.get(place)
    ]
    others += (_pronoun(place, language) for place in people)
    if language == "ru":
        return [*(_cases(place) for place in people), others]
    names = (
        Key(Placeholder(place).written(language), _label(place), CAST[language][place].full)
        for place in people
    )
    return [[*names, *others]]


def _cases(place: str) -> list[Key]:
    questions: dict[Case, str] = {**QUESTIONS, "nom": RUSSIAN[place]}
    return [
        Key(Placeholder(place, case).written("ru"), question, CAST["ru"][place].form(case))
        for case, question in questions.items()
    ]


def _pronoun(place: str, language: str) -> Key:
    name, words = CAST[language][place], PRONOUNS[language]
    text = Placeholder(place, agreeing=words).written(language)
    return Key(text, name.full, name.pick(*words) or "")


def _label(place: str) -> str:
    labels = {
        "actor": pgettext("placeholder", "who"),
        "target": pgettext("placeholder", "target"),
        "with": pgettext("placeholder", "with what"),
        "move": pgettext("placeholder", "move"),
        "action": pgettext("placeholder", "action"),
        "outcome": pgettext("placeholder", "outcome"),
        "result": pgettext("placeholder", "result"),
        "effect": pgettext("placeholder", "effect"),
    }
    return labels.get(place) or _("details")
