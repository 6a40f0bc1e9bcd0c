import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from combat.services.encounters import encounter_describe
from tests.combat.gm_page import GmPage
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight, make_fight_of_characters

NEWCOMER = {"row1-who": "new", "row1-sheet-name": "Засада", "row1-side": "2", "start": ""}


@pytest.fixture
def listed(client, forum):
    def listed(**query):
        return client.get(reverse("combat:list", args=[forum.public_id]), query)

    return listed


def titles(response):
    return [fight.title for fight in response.context["fights"]]


@pytest.fixture
def fights(forum, gm_client):
    make_fight(None, {"name": "Ёж"}, {"name": "Уж"}, title="Another forum's")
    over = make_fight(forum, {"name": "Ёж"}, {"name": "Уж"}, title="У реки")
    GmPage(gm_client, over).submit("end", winner="2")
    return over, make_fight(forum, {"name": "Ёж"}, {"name": "Лис"}, title="В лесу")


def test_the_list_shows_the_fighters_and_the_winner(listed, fights):
    text = " ".join(strip_tags(listed().text).split())
    assert "Ёж — Уж Victory: Уж" in text
    assert "Ёж — Лис Round 1" in text


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"q": "ЕЖ"}, ["В лесу", "У реки"]),
        ({"q": "еж лис"}, ["В лесу"]),
        ({"q": "РЕК уж"}, ["У реки"]),
        ({"q": "еж", "state": "finished"}, ["У реки"]),
        ({"state": "running"}, ["В лесу"]),
        ({"q": "%"}, []),
        ({"q": "\0", "state": "odd"}, ["В лесу", "У реки"]),
    ],
)
def test_fights_are_searched_and_filtered(listed, fights, query, found):
    assert titles(listed(**query)) == found


def test_a_new_title_is_found_and_the_gms_notes_are_not(listed, fights):
    encounter_describe(encounter=fights[0], details={"title": "Брод", "notes": "тайна"})
    assert [titles(listed(q=word)) for word in ("брод", "реки", "тайна")] == [["Брод"], [], []]


def test_a_hidden_character_is_found_only_by_the_name_that_its_fight_shows(listed, forum):
    mask = CharacterFactory(forum=forum, name="Маска", player_name="Игрок", hidden=True)
    make_fight_of_characters(forum, mask, CharacterFactory(forum=forum), title="Ночь")
    mask.name = "Король"
    mask.save()
    assert [titles(listed(q=word)) for word in ("маска", "король", "игрок")] == [["Ночь"], [], []]
    assert mask.public_id not in listed().text


def test_a_newcomer_is_listed_only_while_in_the_log(listed, forum, gm_client):
    def is_known():
        return "Засада" in listed().text, bool(titles(listed(q="засада")))

    gm_page = GmPage(gm_client, make_fight(forum))
    gm_page.submit("join", **NEWCOMER)
    assert is_known() == (False, False)
    gm_page.press("roll_resolve")
    assert is_known() == (True, True)
    gm_page.undo()
    assert is_known() == (False, False)
