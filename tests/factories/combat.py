"""Fights are made through the services, because their rows only make sense together."""

from characters.sheets.aftermath import DIES, FATE
from characters.sheets.fighters import character_fighter
from combat.services.aftermath import aftermath_enact, aftermath_forms
from combat.services.correction_plan import correction_plan
from combat.services.corrections import correction_apply, correction_rows
from combat.services.encounters import Entrant, encounter_create
from tests.factories.characters import CharacterFactory
from tests.factories.forums import ForumFactory

ONIWA = {"name": "Онива", "strength": 4, "agility": 4, "reaction": 4}
RYUGA = {"name": "Рюга", "strength": 2, "agility": 2, "reaction": 3}
GREY = {"name": "Серый", "age": 4, "experience": "warrior", "cunning": "trickster"}
BLIGHT = {"name": "Мор", "age": 5, "experience": "patrol", "undead": True}
REED = {"name": "Камыш", "level": 2, "shifts": {"strength": 1, "agility": -1}}
BANDIT = {"name": "Разбойник"}
PAIRS = {"duel": (ONIWA, RYUGA), "wolves": (GREY, BLIGHT), "shinobi": (REED, BANDIT)}
DEFAULT_PAIR = ({"name": "Ольха"}, {"name": "Кремень"})


def make_fight(forum=None, *sheets, **details):
    """A fight of made-up sheets, f1, f2 and so on. Each is on its own side unless it names one."""
    forum = forum or ForumFactory()
    entrants = [
        Entrant(sheet, sheet.get("side", str(number)))
        for number, sheet in enumerate(sheets or PAIRS.get(forum.system, DEFAULT_PAIR), start=1)
    ]
    return encounter_create(forum=forum, entrants=entrants, **details)


def make_fight_of_characters(forum, *characters, **details):
    characters = characters or CharacterFactory.create_batch(2, forum=forum)
    entrants = [
        Entrant(character_fighter(character), str(number), character)
        for number, character in enumerate(characters, start=1)
    ]
    return encounter_create(forum=forum, entrants=entrants, **details)


def correct(sheet, *, reason, user):
    plan = correction_plan(sheet)
    rows = correction_rows(plan)
    correction_apply(encounter=sheet.encounter, plan=plan, rows=rows, reason=reason, user=user)


def accept_outcome(fight, user):
    """As it is proposed, with every fate confirmed."""
    forms = aftermath_forms(fight, None)
    for form in forms.values():
        if FATE in form.fields:
            form.fields[FATE].initial = DIES
    aftermath_enact(encounter=fight, forms=forms, user=user)
