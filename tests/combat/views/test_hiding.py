"""Hiding belongs to the fighter, through reveals, withdrawals and undos."""

import pytest
from django.test import Client

from characters.models import Character
from tests.combat.gm_page import SURE_HIT, Desk
from tests.factories.characters import CharacterFactory
from tests.factories.combat import GREY, ONIWA, RYUGA, make_fight_of_characters


@pytest.fixture
def visitor():
    return lambda desk: Desk(Client(), desk.encounter)


def join(desk, character, side="2"):
    desk.submit("join", **{"row1-who": character.public_id, "row1-side": side, "start": ""})


def hidden_npc(desk, **details):
    return CharacterFactory(forum=desk.encounter.forum, hidden=True, is_npc=True, **details)


def file_status(desk):
    return Client().get(desk.url("download")).status_code


def test_a_reveal_does_not_cover_one_who_joins_after_it(open_desk, visitor):
    desk = open_desk("duel", ONIWA, RYUGA | {"hidden": True})
    desk.submit("details", revealed="on")
    join(desk, hidden_npc(desk, name="Тень"))
    post = desk.press("roll_resolve").posts["result"]
    assert "[b]Рюга[/b] — health" in post
    assert "[b]Тень[/b] — health" not in post
    assert [bool(tile.gauges) for tile in visitor(desk).get("fight").context["tiles"]] == [
        True,
        True,
        False,
    ]
    assert file_status(desk) == 403


def test_each_fighter_is_revealed_and_hidden_again_by_itself(open_desk):
    desk = open_desk("duel", ONIWA | {"hidden": True}, RYUGA | {"hidden": True})
    desk.submit("details", revealed=["f2"])
    assert desk.encounter.hidden == {"f1"}
    desk.submit("details", revealed=[])
    assert desk.encounter.hidden == {"f1", "f2"}


def test_a_withdrawn_hidden_wolf_keeps_its_dice_to_itself_also_after_rejoining(open_desk, visitor):
    desk = open_desk("wolves", GREY, GREY | {"name": "Белый"})
    wolf = hidden_npc(desk, name="Тень")
    join(desk, wolf)
    desk.press("roll_resolve")
    desk.undo()
    desk.press("withdraw:join-0")
    own = {roll.number for roll in desk.encounter.rolls.filter(fighter="f3")}
    assert own
    for _rejoined in range(2):
        for page in (visitor(desk).get("rolls"), visitor(desk).get("round", 1)):
            shown = {roll.die.sides for roll in page.context["rolls"] if roll.number in own}
            assert shown == {None}
        assert file_status(desk) == 403
        assert "fight.json" not in visitor(desk).get("fight").text
        join(desk, wolf)


def test_a_character_hidden_later_is_hidden_in_its_fight_until_it_is_shown(
    forum, gm_client, visitor
):
    heron, marten = (CharacterFactory(forum=forum, name=name) for name in ("Цапля", "Куница"))
    desk = Desk(gm_client, make_fight_of_characters(forum, heron, marten))
    desk.resolve(SURE_HIT)
    assert "Куница: 1" in visitor(desk).get("fight").text
    Character.objects.filter(pk=marten.pk).update(hidden=True)
    for page in ("fight", "fight_feed"):
        assert "Куница: 1" not in visitor(desk).get(page).text
    assert "stats hidden" in desk.reload().text
    assert file_status(desk) == 403
    Character.objects.filter(pk=marten.pk).update(hidden=False)
    assert file_status(desk) == 200
