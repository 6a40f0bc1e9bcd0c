import pytest
from django.urls import reverse

from characters.picker import SHOWN_AT_FIRST
from characters.sheets.fighters import beast_fighter, character_fighter
from combat.models import Encounter
from combat.services.encounters import Entrant, encounter_create
from tests.combat.gm_page import GmPage
from tests.factories.characters import BeastFactory, CharacterFactory
from tests.factories.combat import make_fight, make_fight_of_characters
from tests.factories.forums import ForumFactory
from tests.tabs import Tab


def new_fight(client, forum, like=None):
    query = f"?like={like.public_id}" if like else ""
    return Tab(client, reverse("combat:new", args=[forum.public_id]) + query)


def newest():
    return [(each.name, each.side) for each in Encounter.objects.latest("pk").current.fighters]


@pytest.fixture
def ids(forum):
    return [CharacterFactory(forum=forum, name=name).public_id for name in "ABC"]


def test_with_no_script_the_ticked_are_added_side_by_side(gm_client, forum, ids):
    page = new_fight(gm_client, forum).refused(pick=ids[:2])
    page.send(button="start", pick=ids, onto="2")
    assert newest() == [("A", "1"), ("B", "1"), ("C", "2")]


def test_two_who_are_tapped_onto_one_side_fight_each_other(gm_client, forum, ids):
    new_fight(gm_client, forum).send(button="start", pick=ids[:2])
    assert newest() == [("A", "1"), ("B", "2")]


def test_with_no_script_a_row_is_removed_and_one_is_made_up(gm_client, forum, ids):
    page = new_fight(gm_client, forum).refused(pick=ids[:2]).refused(remove="1").refused(add="3")
    page.send(button="start", **{"row3-sheet-name": "Stray"})
    assert newest() == [("B", "1"), ("Stray", "3")]


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({}, "at least two sides"),
        ({"pick": "gone", "onto": "x", "like": "\0"}, "has been deleted"),
        ({"add": "99"}, "99 is not one of"),
    ],
)
def test_a_lineup_that_makes_no_sense_is_explained(gm_client, forum, ids, sent, cause):
    assert cause in new_fight(gm_client, forum).refused(button="start", **sent).text


def test_a_long_roster_begins_with_those_who_fought_lately(gm_client, forum):
    CharacterFactory.create_batch(SHOWN_AT_FIRST, forum=forum)
    pair = [CharacterFactory(forum=forum, name=name) for name in ("Яр", "Ясень")]
    make_fight_of_characters(forum, *pair)
    text = new_fight(gm_client, forum).text
    assert all(text.index(each.public_id) < text.index("is-away") for each in pair)


@pytest.mark.parametrize("system", ["duel", "wolves", "shinobi"])
def test_a_rematch_has_the_same_characters_beasts_and_made_up_fighters(gm_client, gm, system):
    forum = ForumFactory(owner=gm, system=system)
    ash, wolf = CharacterFactory(forum=forum, name="Ash"), BeastFactory(forum=forum, name="Wolf")
    entrants = [
        Entrant(character_fighter(ash), "we", ash),
        *[Entrant(beast_fighter(wolf), "x")] * 2,
    ]
    entrants.append(Entrant({"name": "Stray", "hidden": True}, "x"))
    first = encounter_create(forum=forum, entrants=entrants)
    assert f"?like={first.public_id}" in new_fight(gm_client, forum).text

    page = new_fight(gm_client, forum, like=first)
    page.send(button="start")

    second = Encounter.objects.exclude(pk=first.pk).get()
    assert page.value("row2-count") == "2"
    assert newest() == [("Ash", "1"), ("Wolf 1", "2"), ("Wolf 2", "2"), ("Stray", "2")]
    assert (second.characters, second.hidden) == ({"f1": ash}, {"f4"})
    assert second.setup["fighters"][3]["salt"] != first.setup["fighters"][3]["salt"]


def test_a_rematch_names_whoever_cannot_fight_now(gm_client, forum):
    ash, birch = (CharacterFactory(forum=forum, name=name) for name in ("Ash", "Birch"))
    fight = make_fight_of_characters(forum, ash, birch)
    forum.character_set.filter(pk=ash.pk).update(archived=True)
    page = new_fight(gm_client, forum, like=fight)
    assert "cannot fight now: Ash." in page.text
    assert page.form().fields["pick"] == [birch.public_id]


def test_another_forums_fight_is_not_recalled(gm_client, forum):
    assert "Онива" not in new_fight(gm_client, forum, like=make_fight()).text


@pytest.mark.parametrize(("typed", "lethal"), [({}, False), ({"lethal": "on"}, True)])
def test_wolves_fight_to_the_death_only_if_the_gm_says_so(gm_client, gm, typed, lethal):
    forum = ForumFactory(owner=gm, system="wolves")
    CharacterFactory.create_batch(2, forum=forum)
    new_fight(gm_client, forum).send(button="start", **typed)
    assert Encounter.objects.get().referee.setup.lethal is lethal


@pytest.mark.parametrize(("answer", "titles"), [("instead", ["B"]), ("another", ["A", "B"])])
def test_a_form_changed_after_back_asks_about_its_first_fight(gm_client, forum, answer, titles):
    CharacterFactory.create_batch(2, forum=forum)
    page = new_fight(gm_client, forum)
    page.send(button="start", title="A")
    asked = page.refused(button="start", title="B")
    assert "already started a fight" in asked.text
    for _tap in range(2):
        asked.send(start=answer)
    assert sorted(Encounter.objects.values_list("title", flat=True)) == titles


def test_a_fight_with_a_round_is_not_replaced(gm_client, forum):
    CharacterFactory.create_batch(2, forum=forum)
    page = new_fight(gm_client, forum)
    page.send(button="start", title="A")
    GmPage(gm_client, Encounter.objects.get()).press("roll_resolve")
    assert "cannot be deleted" in page.refused(start="instead", title="B").text
    assert Encounter.objects.get().title == "A"
