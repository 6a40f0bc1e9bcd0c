"""A fight's lesser forms, sent from an old tab or while their subject is being deleted."""

import pytest
from django.urls import reverse

from characters.models import Character
from combat.models import Encounter, PlayerLink
from combat.odds import stored_fight
from combat.services import encounters
from combat.services.players import player_link_issue
from combat.views import gm_page as gm_page_view
from combat.views import setup
from tests.combat.gm_page import MISS, GmPage
from tests.factories.characters import CharacterFactory
from tests.tabs import Tab

LINK = "https://forum.example.org/p1"


@pytest.fixture
def lineup(gm_client, forum):
    CharacterFactory.create_batch(2, forum=forum)
    return Tab(gm_client, reverse("combat:new", args=[forum.public_id]))


@pytest.fixture
def fight(gm_client, lineup):
    lineup.send(button="start")
    return GmPage(gm_client, Encounter.objects.get())


def tab(fight, name, *args):
    return Tab(fight.client, fight.url(name, *args))


def test_an_old_details_page_keeps_the_other_gms_notes(fight):
    old, rival = tab(fight, "details"), tab(fight, "details")
    tab(fight, "details").send(notes="An ambush")

    old.send(title="At the ford", thread_url="forum.example.org/p1")

    stored = fight.encounter
    assert (stored.title, stored.notes, stored.thread_url) == ("At the ford", "An ambush", LINK)
    asked = rival.refused(notes="A truce")
    assert ("An ambush" in asked.text, asked.value("notes")) == (True, "A truce")


def test_an_old_deadline_page_changes_only_what_was_typed(fight):
    old = tab(fight, "deadline")
    tab(fight, "deadline").send(deadline="2031-05-01T18:00")
    old.send(round_hours=48)
    assert (fight.encounter.deadline.year, fight.encounter.round_hours) == (2031, 48)


def test_a_deadline_typed_for_a_round_that_is_over_is_held_once(fight):
    old = tab(fight, "deadline")
    fight.resolve(MISS)
    asked = old.refused(deadline="2031-05-01T18:00")
    assert fight.encounter.deadline is None
    asked.send()
    assert fight.encounter.deadline.year == 2031


def test_marking_a_round_from_an_old_page_keeps_its_link(fight):
    fight.resolve(MISS)
    old = tab(fight, "round_post", 1)
    tab(fight, "round_post", 1).send(post_url=LINK)
    old.send()
    assert fight.encounter.log.get().post_url == LINK


def test_a_repeat_is_known_even_after_the_fight_has_moved_on(fight):
    ruling = tab(fight, "ruling", "change")
    first = ruling.send(amount=1, reason="A rockfall")
    fight.reload()
    fight.resolve(MISS)
    version = fight.encounter.version

    assert ruling.send(amount=1, reason="A rockfall").url == first.url
    assert fight.encounter.version == version


@pytest.mark.parametrize("button", ["issue", "revoke"])
def test_an_old_page_does_not_end_a_link_made_since(client, gm_client, forum, button):
    character = CharacterFactory(forum=forum)
    player_link_issue(character=character)
    old = Tab(gm_client, reverse("combat:player_link", args=[character.public_id]))
    sent_out = player_link_issue(character=character)

    assert "still works" in gm_client.get(old.send(button=button).url).text
    assert client.get(sent_out).status_code == 200


def test_a_new_link_from_an_old_page_does_not_switch_links_back_on(fight):
    tab(fight, "players").send(button="on")
    old = tab(fight, "players")
    tab(fight, "players").send(button="off")
    old.send(button="issue")
    assert (fight.encounter.players_act, PlayerLink.objects.count()) == (False, 2)


def deleting_after(monkeypatch, owner, name, doomed):
    """Another request deletes `doomed` just as this function returns."""
    original = getattr(owner, name)

    def overtaken(*args, **options):
        result = original(*args, **options)
        doomed.delete()
        return result

    monkeypatch.setattr(owner, name, overtaken)


def test_a_fight_deleted_twice_at_once_is_simply_gone(fight, monkeypatch):
    deleting_after(monkeypatch, setup, "managed_encounter", Encounter.objects.all())
    assert fight.client.post(fight.url("delete")).status_code == 404


def test_a_fight_deleted_under_its_own_form_is_simply_gone(fight, monkeypatch):
    fight.reload()
    deleting_after(monkeypatch, gm_page_view, "managed_encounter", Encounter.objects.all())
    assert fight.post("roll").status_code == 404


def test_a_fight_deleted_while_its_odds_are_worked_out_is_simply_gone(
    transactional_db, fight, monkeypatch
):
    deleting_after(monkeypatch, stored_fight.OddsTimeline, "__init__", Encounter.objects.all())
    assert fight.client.get(fight.url("odds")).status_code == 404


def test_a_fault_in_a_fight_that_still_exists_is_not_hidden(fight, monkeypatch):
    monkeypatch.setattr(encounters, "encounter_announce", None)
    with pytest.raises(TypeError):
        tab(fight, "details").send(title="New")


def test_a_character_deleted_as_the_fight_begins_is_named(lineup, monkeypatch):
    doomed = Character.objects.first()
    deleting_after(monkeypatch, setup, "NewFightForm", Character.objects.filter(pk=doomed.pk))

    page = lineup.refused(button="start", title="Typed")

    assert f"{doomed.name} has just been deleted" in page.text
    assert (page.value("title"), Encounter.objects.count()) == ("Typed", 0)
