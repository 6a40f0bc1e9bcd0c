import pytest
from django.urls import reverse

from characters.sheets.fighters import character_fighter
from tests.combat.gm_page import GmPage, dice, text_of
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight_of_characters
from tests.factories.forums import ForumFactory


@pytest.fixture
def pair(gm, gm_client):
    def pair(system, first=None):
        forum = ForumFactory(owner=gm, system=system)
        ash = CharacterFactory(forum=forum, name="Ash", build=first or {})
        birch = CharacterFactory(forum=forum, name="Birch")
        return GmPage(gm_client, make_fight_of_characters(forum, ash, birch)), ash, birch

    return pair


def sheet(character):
    return character_fighter(type(character).objects.get(pk=character.pk))


@pytest.fixture
def won(pair):
    """Ash has beaten Birch, and spent 4 chakra on it."""
    gm_page, ash, _birch = pair("shinobi")
    gm_page.resolve({"f1-chakra": "4", "f2-do": "nothing"} | dice(f1_attack=90, f1_damage=2))
    gm_page.submit("end", winner="1")
    return gm_page, ash


def test_the_outcome_is_previewed_then_applied_once_and_reopening_takes_it_back(won):
    gm_page, ash = won
    before, preview = sheet(ash), gm_page.get("aftermath")
    assert all(form.changes() for form in preview.context["forms"])
    assert sheet(ash) == before
    for _tap in range(2):
        gm_page.client.post(gm_page.url("aftermath"), preview.fields | {"apply": ""})
    assert (sheet(ash)["level"], sheet(ash)["chakra"]) == (1, 6)
    gm_page.undo()
    assert sheet(ash) == before
    assert gm_page.encounter.aftermath is None


def test_a_correction_takes_the_outcome_back_too(won):
    gm_page, ash = won
    before = sheet(ash)
    gm_page.submit("aftermath", apply="")
    assert "will be taken back" in gm_page.review(1, {"f1-chakra": "1"}).text
    gm_page.submit("review", 1, reason="A slip")
    assert sheet(ash) == before


def test_a_wolf_killed_by_an_undead_is_dead_and_due_to_rise(pair):
    gm_page, _ash, birch = pair("wolves", {"undead": True})
    gm_page.submit("ruling", "change", fighter="f2", amount="4", reason="Old wounds")
    gm_page.type(dice(f1_age=2, f1_experience=2, f1_cunning=2, f2_cunning=1))
    gm_page.resolve_deadly(dice(f2_rise=4))
    gm_page.submit("aftermath", apply="", **{"f2-rises_on": "2999-01-01"})
    birch.refresh_from_db()
    assert {"dead": True, "rises_on": "2999-01-01"}.items() <= birch.build.items()
    gm_page.undo()
    birch.refresh_from_db()
    assert not birch.build.get("dead")


def test_the_wins_table_and_a_characters_record_follow_the_results(won, client):
    gm_page, ash = won

    def table():
        page = client.get(reverse("combat:standings", args=[ash.forum.public_id]))
        return [(row["name"], row["won"], row["lost"]) for row in page.context["page_obj"]]

    assert table() == [("Ash", 1, 0), ("Birch", 0, 1)]
    record = text_of(client.get(ash.get_absolute_url()))
    assert gm_page.url("fight") in record
    assert "Wins:\N{NO-BREAK SPACE}<strong>1</strong>" in record
    gm_page.undo()
    assert table() == []


def test_sheets_that_stay_as_they_are_share_one_line(pair):
    gm_page, _ash, _birch = pair("wolves")
    gm_page.submit("end", winner="1")
    assert "Nothing changes for: Ash and Birch." in gm_page.get("aftermath").text
