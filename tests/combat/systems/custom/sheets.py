"""One system with every part that a sheet can have, and a few words for using it."""

from copy import deepcopy

from django.urls import reverse

from characters.sheets.reading import Sheets
from combat.services import preamble
from combat.services.drafts import draft_of
from combat.services.rounds import fight_end
from combat.systems.custom.publishing.services import system_publish
from tests.combat.systems.custom.files import system
from tests.factories.characters import CharacterFactory
from tests.factories.combat import accept_outcome, make_fight_of_characters
from tests.tabs import Tab

_CLAWS = system(
    {"roll": "harm", "formula": "blow"},
    {"lose": "health", "amount": "harm"},
    name="Claws",
    stats=[
        {"name": "strength", "max": 5, "text": "How hard you hit."},
        {"name": "agility", "max": 5},
        {"name": "level", "gm_only": True},
    ],
    budget="6 + level",
    choices=[
        {
            "name": "rank",
            "gm_only": True,
            "options": [
                {"name": "pupil", "gives": {"blow": "1d4"}},
                {"name": "warrior", "gives": {"blow": "1d6", "strength": "1"}},
            ],
        },
        {
            "name": "traits",
            "many": True,
            "options": [
                {"name": "quick", "requires": "agility >= 3", "text": "Strikes first."},
                {"name": "tough"},
            ],
        },
    ],
    values=[{"name": "blow", "formula": "strength"}],
    pools=[{"name": "health", "max": "10 + 2 * strength", "carries": True}],
)


def claws(**parts):
    return deepcopy(_CLAWS) | parts


def with_life_renamed():
    """`claws`, with its pool called otherwise."""
    rules = claws(out=[{"when": "life <= 0", "as": "down"}])
    rules["pools"][0] |= {"name": "life", "id": "health"}
    rules["actions"][0]["steps"][1]["lose"] = "life"
    return rules


def page(client, name, *things):
    ids = [getattr(thing, "public_id", thing) for thing in things]
    return Tab(client, reverse(name, args=ids))


def summary(holder):
    holder = type(holder).objects.get(pk=holder.pk)
    sheets = Sheets(holder.forum)
    return sheets.summary(sheets.read(holder))


def shown(holder):
    return {figure.label: figure.value for figure in summary(holder).figures}


def publish(forum, definition, user):
    system_publish(forum=forum, definition=definition, user=user, after=forum.system_version)


def fresh(fight):
    return type(fight).objects.get(pk=fight.pk)


def wounding_fight(character, loss, pool="health"):
    """It is over, and its outcome is not yet on the sheets."""
    character = type(character).objects.get(pk=character.pk)
    forum = character.forum
    fight = make_fight_of_characters(forum, character, CharacterFactory(forum=forum))
    ruling = {"do": "change", "fighter": "f1", "pool": pool, "amount": -loss}
    preamble.ruling_add(encounter=fight, draft=draft_of(fight), ruling=ruling)
    fight_end(encounter=fresh(fight), winner=None, reason="")
    return fresh(fight)


def apply_outcome(fight, user):
    accept_outcome(fresh(fight), user)
