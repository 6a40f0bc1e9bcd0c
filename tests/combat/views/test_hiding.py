"""Hiding belongs to the fighter, through reveals, withdrawals and undos."""

import pytest
from django.test import Client

from characters.models import Character
from tests.combat.gm_page import SURE_HIT, GmPage
from tests.factories.characters import CharacterFactory
from tests.factories.combat import GREY, ONIWA, RYUGA, make_fight_of_characters


@pytest.fixture
def visitor():
    return lambda gm_page: GmPage(Client(), gm_page.encounter)


def join(gm_page, character, side="2"):
    gm_page.submit("join", **{"row1-who": character.public_id, "row1-side": side, "start": ""})


def hidden_npc(gm_page, **details):
    return CharacterFactory(forum=gm_page.encounter.forum, hidden=True, is_npc=True, **details)


def file_status(gm_page):
    return Client().get(gm_page.url("download")).status_code


def test_a_reveal_does_not_cover_one_who_joins_after_it(open_gm_page, visitor):
    gm_page = open_gm_page("duel", ONIWA, RYUGA | {"hidden": True})
    gm_page.submit("details", revealed="on")
    join(gm_page, hidden_npc(gm_page, name="Тень"))
    post = gm_page.press("roll_resolve").posts["result"]
    assert "[b]Рюга[/b] — health" in post
    assert "[b]Тень[/b] — health" not in post
    assert [
        bool(tile.gauges) for tile in visitor(gm_page).get("fight").context["fighter_statuses"]
    ] == [
        True,
        True,
        False,
    ]
    assert file_status(gm_page) == 403


def test_each_fighter_is_revealed_and_hidden_again_by_itself(open_gm_page):
    gm_page = open_gm_page("duel", ONIWA | {"hidden": True}, RYUGA | {"hidden": True})
    gm_page.submit("details", revealed=["f2"])
    assert gm_page.encounter.hidden == {"f1"}
    gm_page.submit("details", revealed=[])
    assert gm_page.encounter.hidden == {"f1", "f2"}


def test_a_withdrawn_hidden_wolf_keeps_its_dice_to_itself_also_after_rejoining(
    open_gm_page, visitor
):
    gm_page = open_gm_page("wolves", GREY, GREY | {"name": "Белый"})
    wolf = hidden_npc(gm_page, name="Тень")
    join(gm_page, wolf)
    gm_page.press("roll_resolve")
    gm_page.undo()
    gm_page.press("withdraw:join-0")
    own = {roll.number for roll in gm_page.encounter.rolls.filter(fighter="f3")}
    assert own
    for _rejoined in range(2):
        for page in (visitor(gm_page).get("rolls"), visitor(gm_page).get("round", 1)):
            shown = {roll.die.sides for roll in page.context["rolls"] if roll.number in own}
            assert shown == {None}
        assert file_status(gm_page) == 403
        assert "fight.json" not in visitor(gm_page).get("fight").text
        join(gm_page, wolf)


def test_a_character_hidden_later_is_hidden_in_its_fight_until_it_is_shown(
    forum, gm_client, visitor
):
    heron, marten = (CharacterFactory(forum=forum, name=name) for name in ("Цапля", "Куница"))
    gm_page = GmPage(gm_client, make_fight_of_characters(forum, heron, marten))
    gm_page.resolve(SURE_HIT)
    assert "Куница: 1" in visitor(gm_page).get("fight").text
    Character.objects.filter(pk=marten.pk).update(hidden=True)
    for page in ("fight", "fight_feed"):
        assert "Куница: 1" not in visitor(gm_page).get(page).text
    assert "stats hidden" in gm_page.reload().text
    assert file_status(gm_page) == 403
    Character.objects.filter(pk=marten.pk).update(hidden=False)
    assert file_status(gm_page) == 200
