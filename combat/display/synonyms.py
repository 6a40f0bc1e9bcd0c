"""Which lines of a forum's own words name nothing, and so would do nothing."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from django.conf import settings
from django.utils import translation

from characters.sheets.reading import Sheets
from combat.reading.exploring import answers_of, questions_of
from combat.reading.words import plain_words
from combat.rules.state import AnyState
from combat.services.encounters import Entrant, setup_of
from combat.systems.base import FightSystem, referee_of
from forums.dice.synonyms import synonyms_in
from forums.errors import Refusal
from forums.models import Forum

LATEST_FIGHTS = 5  # whose made-up fighters count as the forum's


class Unknown(NamedTuple):
    name: str
    likeliest: str  # the name that may be meant, if any


def unknown_names(forum: Forum) -> list[Unknown]:
    if not (written := synonyms_in(forum.style.synonyms)):
        return []
    names = (*_of_the_rules(forum), *_of_the_forum(forum))
    known = {_key(name): name for name in names if _key(name)}
    return [Unknown(name, _likeliest(name, known)) for name in written if _key(name) not in known]


def _key(name: str) -> str:
    return " ".join(plain_words(name))


def _likeliest(name: str, known: dict[str, str]) -> str:
    longer = (key for key in known if f" {_key(name)} " in f" {key} ")
    return next(
        (known[key] for key in (*longer, *get_close_matches(_key(name), known, 1, 0.7))), ""
    )


def _of_the_forum(forum: Forum) -> Iterator[str]:
    for rows in (forum.character_set, forum.beast_set, forum.entry_set):
        yield from rows.values_list("name", flat=True)
    for encounter in forum.encounters.order_by("-pk")[:LATEST_FIGHTS]:
        for fighter in encounter.current.fighters:
            yield fighter.name
            yield from (move.name for move in fighter.sheet.moves)


def _of_the_rules(forum: Forum) -> Iterator[str]:
    system: FightSystem = forum.game_system.fights
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            labels = [str(label) for label in system.hints.rare_labels]
        yield from labels
    if (state := _blank_fight(forum)) is None:
        return
    for questions in questions_of(system, state, state.by_id).values():
        for control in (control for asked in questions.values() for control in asked.controls):
            yield str(control.label)
            if not any(value in state.by_id for value in control.options):
                yield from answers_of(control).values()


def _blank_fight(forum: Forum) -> AnyState | None:
    """Of three, so that targets are asked. A defined system may allow no blank sheet."""
    sheets = Sheets(forum)
    try:
        entrants = [Entrant(sheets.fighter(sheets.blank(), name=side), side) for side in "abc"]
        return referee_of(setup_of(forum, entrants, {})).start()
    except Refusal:
        return None
