import io

import pytest

from characters.sheets.aftermath import SPARED
from combat.drafting.preview import RoundPreview
from combat.rules.fight_file import replay
from combat.services.aftermath import aftermath_take_back
from combat.services.drafts import draft_of
from combat.services.rolling_out import fight_roll_out
from combat.services.transfer import encounter_import
from combat.systems.base import referees
from combat.systems.custom.publishing.moving import Move, forum_move
from forumfight.archive.importing import forum_import
from forums.errors import Stale
from forums.models import Forum
from tests.combat.helpers import fight_document
from tests.combat.systems.custom.sheets import (
    apply_outcome,
    fresh,
    page,
    shown,
    summary,
    wounding_fight,
)
from tests.factories.characters import CharacterFactory, EntryFactory
from tests.factories.combat import make_fight
from tests.factories.forums import ForumFactory
from tests.operations.archives import exported, open_every_page
from tests.operations.sagas import make_saga


@pytest.mark.parametrize("system", ["duel", "wolves", "shinobi"])
def test_a_forum_in_which_everything_has_happened_moves_whole(gm, gm_client, system):
    forum = Forum.objects.get(pk=make_saga(system, gm).pk)
    running = make_fight(forum)
    files = [fight_document(fight) for fight in forum.encounters.order_by("pk")]
    assert Move(forum).losses().general

    forum_move(forum=forum, user=gm)

    assert [fight_document(fight) for fight in forum.encounters.order_by("pk")] == files
    assert (
        page(gm_client, "combat:join", running)
        .send(button="start", **{"row1-sheet-name": "Late"})
        .url
    )
    running = fresh(running)
    fight_roll_out(preview=RoundPreview(running, draft_of(running)), on_death=SPARED)
    assert fresh(running).finished
    encounter_import(forum=forum, replay=replay(files[0], referees()))
    for fight in forum.encounters.filter(finished=True):
        (apply_outcome if fight.aftermath is None else _take_back)(fight, gm)
    open_every_page(gm_client, forum)
    forum_import(file=io.BytesIO(exported(forum)), owner=gm, as_copy=True)
    with pytest.raises(Stale):
        forum_move(forum=forum, user=gm)


def _take_back(fight, user):
    aftermath_take_back(encounter=fresh(fight), user=user)


def test_a_duellist_keeps_every_number_and_what_the_catalogue_gave(forum, gm):
    axe = EntryFactory(forum=forum, kind="weapon", name="Axe", numbers={"strength": 1, "health": 3})
    feint = EntryFactory(forum=forum, name="Feint", description="A false step.")
    alder = CharacterFactory(forum=forum, build={"budget": 5, "strength": 4}, entries=[axe, feint])
    before = shown(alder)
    [loss] = Move(forum).losses().general
    assert "Feint" in loss

    forum_move(forum=forum, user=gm)

    kept = ("Strength", "Agility", "Health", "Points allocated")
    assert [shown(alder)[label] for label in kept] == [before[label] for label in kept]
    assert any("A false step." in figure.how for figure in summary(alder).figures)


def test_a_dead_wolf_does_not_come_back_to_fight(pack, gm):
    build = {"dead": True, "age_months": 50, "experience": "skilled_fighter"}
    grey = CharacterFactory(forum=pack, name="Grey", build=build)
    [(name, [loss])] = Move(pack).losses().sheets
    forum_move(forum=pack, user=gm)
    grey.refresh_from_db()
    assert (name, grey.archived, grey.history.get().lines[1:]) == ("Grey", True, [loss])
    assert (shown(grey)["Age"], shown(grey)["Combat experience"]) == ("4", "skilled fighter")


def test_a_shinobis_wounds_come_and_go_across_the_move(gm):
    forum = ForumFactory(owner=gm, system="shinobi", language="ru")
    reed = CharacterFactory(forum=forum)
    earlier, later = wounding_fight(reed, 3), wounding_fight(reed, 4)
    apply_outcome(earlier, gm)
    forum_move(forum=forum, user=gm)
    assert shown(reed)["Здоровье"] == "7/10"
    apply_outcome(later, gm)
    _take_back(earlier, gm)
    assert shown(reed)["Здоровье"] == "6/10"
