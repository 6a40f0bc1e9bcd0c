"""Some players against a bear, in any system."""

from characters.sheets.fighters import character_fighter
from combat.services.encounters import Entrant, encounter_create
from tests.combat.gm_page import GmPage
from tests.combat.systems.custom.files import everything
from tests.conftest import client_of
from tests.factories.characters import CharacterFactory
from tests.factories.forums import ForumFactory, UserFactory

SYSTEMS = ("duel", "wolves", "shinobi", "in_turn")  # the last is a defined one
PLAYERS = ("Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel")


def bear_hunt(system, players=PLAYERS[:3], npcs=("Bear",), *, gm=None, **forum):
    """The GM's page. The players are f1, f2 and so on, and the NPCs follow."""
    gm = gm or UserFactory()
    rules = {"definition": everything(system)} if system == "in_turn" else {"system": system}
    forum = ForumFactory(owner=gm, **rules | forum)
    cast = [
        CharacterFactory(forum=forum, name=name, is_npc=name in npcs) for name in (*players, *npcs)
    ]
    entrants = [Entrant(character_fighter(it), str(1 + it.is_npc), it) for it in cast]
    return GmPage(client_of(gm), encounter_create(forum=forum, entrants=entrants))
