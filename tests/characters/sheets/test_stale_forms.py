"""Two people on one sheet, and one person who goes Back."""

import pytest
from django.test import Client
from django.urls import reverse

from characters.models import Application, Character
from tests.factories.characters import (
    ApplicationFactory,
    BeastFactory,
    CharacterFactory,
    EntryFactory,
)
from tests.tabs import Tab

AMEND = "/k/application/secret/amend/"
ME = {"name": "Cricket", "player_name": "Player", "description": "A small and cheerful fellow."}


def edit(character):
    return reverse("characters:edit", args=[character.public_id])


def test_an_old_edit_form_does_not_take_a_level_back(gm_client, village):
    character = CharacterFactory(forum=village, build={"level": 3})
    old = Tab(gm_client, edit(character))
    Tab(gm_client, edit(character)).send(level=4)

    old.send(description="Typed")

    character.refresh_from_db()
    assert (character.build["level"], character.description) == (4, "Typed")


@pytest.mark.parametrize("system", ["duel", "wolves", "shinobi"])
def test_an_untouched_form_differs_in_nothing_from_what_is_stored(gm_client, forum, system):
    forum.system = system
    forum.save()
    character = CharacterFactory(forum=forum, description="Two\nlines", notes=" spaced ")
    effects = [{"kind": "lost_turn", "on": "target"}]
    move = EntryFactory(forum=forum, numbers={"effects": effects})
    for path in (edit(character), reverse("characters:entry", args=[move.public_id])):
        assert Tab(gm_client, path).send(preview="1").context["merge"].is_as_stored


def test_ticks_in_one_list_are_merged_one_by_one(gm_client, forum):
    kept, dropped, mine, theirs = EntryFactory.create_batch(4, forum=forum)
    character = CharacterFactory(forum=forum, entries=[kept, dropped])
    old = Tab(gm_client, edit(character))
    Tab(gm_client, edit(character)).send(move=[e.public_id for e in (kept, dropped, theirs)])

    old.send(move=[kept.public_id, mine.public_id])

    assert set(character.entries.all()) == {kept, mine, theirs}


def test_two_changes_that_are_illegal_together_are_refused_with_both_on_show(gm_client, forum):
    character = CharacterFactory(forum=forum)
    old = Tab(gm_client, edit(character))
    Tab(gm_client, edit(character)).send(strength=3)

    page = old.refused(agility=3)

    assert (page.value("strength"), page.value("agility")) == ("3", "3")
    assert "Changed meanwhile" in page.text
    assert Character.objects.get().build == {"strength": 3}


def test_a_portrait_that_its_remover_has_not_seen_stays(gm_client, forum, picture):
    character = CharacterFactory(forum=forum)
    Tab(gm_client, edit(character)).send(portrait=picture())
    old = Tab(gm_client, edit(character))
    Tab(gm_client, edit(character)).send(portrait=picture())

    assert "portrait has been changed" in old.refused(remove_portrait="on").text
    assert Character.objects.get().portrait


def test_an_old_beast_form_keeps_the_other_change(gm_client, forum):
    beast = BeastFactory(forum=forum)
    path = reverse("characters:beast", args=[beast.public_id])
    old = Tab(gm_client, path)
    Tab(gm_client, path).send(hidden="on")
    old.send(strength=2)
    beast.refresh_from_db()
    assert (beast.hidden, beast.build) == (True, {"strength": 2})


def test_a_moves_effects_are_merged_as_a_whole(gm_client, forum):
    move = EntryFactory(forum=forum)
    path = reverse("characters:entry", args=[move.public_id])
    renaming, rival = Tab(gm_client, path), Tab(gm_client, path)
    Tab(gm_client, path).send(**{"effects-0-what": "lost_turn:"})

    renaming.send(name="Trip")
    asked = rival.refused(**{"effects-0-what": "sure_hit:"})

    move.refresh_from_db()
    assert (move.name, [each["kind"] for each in move.numbers["effects"]]) == (
        "Trip",
        ["lost_turn"],
    )
    [conflict] = asked.response.context["merge"].conflicts
    assert ("A lost turn" in conflict.saved, "A sure hit" in conflict.typed) == (True, True)
    asked.send()
    move.refresh_from_db()
    assert (move.name, [each["kind"] for each in move.numbers["effects"]]) == ("Trip", ["sure_hit"])


def test_what_was_typed_for_a_deleted_character_is_not_lost(gm_client, forum):
    character = CharacterFactory(forum=forum)
    form = Tab(gm_client, edit(character)).filled(description="An hour's work")
    character.delete()
    response = gm_client.post(*form, headers={"Origin": "http://testserver"})
    assert (response.status_code, "An hour&#x27;s work" in response.text) == (404, True)


@pytest.fixture
def application(forum):
    return ApplicationFactory(forum=forum, token="secret")


@pytest.mark.parametrize("amendment", [{"strength": 3}, {"wishes": "A pet crow"}])
def test_an_amendment_is_shown_before_a_verdict_and_survives_it(
    client, gm_client, application, amendment
):
    review = Tab(gm_client, application.get_absolute_url())
    Tab(client, AMEND).send(**amendment)

    for _tap in range(2):
        held = review.refused(verdict="approved", description="Edited")
    [news] = held.response.context["merge"].news
    assert ({news.name: news.saved}, Character.objects.count()) == (
        {name: str(value) for name, value in amendment.items()},
        0,
    )

    held.send(verdict="approved")
    character = Character.objects.get()
    assert character.description == "Edited"
    assert character.build.get("strength") == amendment.get("strength")


def test_a_players_old_form_keeps_the_gms_edit(client, gm_client, application):
    old = Tab(client, AMEND)
    Tab(gm_client, application.get_absolute_url()).send(name="Corrected", agility=1)

    old.send(strength=2)

    application.refresh_from_db()
    assert (application.name, application.build) == ("Corrected", {"strength": 2, "agility": 1})


def test_a_comment_typed_for_an_application_approved_meanwhile_is_kept(gm_client, application):
    old = Tab(gm_client, application.get_absolute_url())
    Tab(gm_client, application.get_absolute_url()).send(verdict="approved")
    page = old.refused(verdict="returned", comment="Typed")
    assert ("already been decided" in page.text, page.value("comment")) == (True, "Typed")


def test_adding_to_the_catalogue_from_a_review_keeps_the_gms_edits(gm_client, application):
    review = Tab(gm_client, application.get_absolute_url())
    new_entry = review.send(add="move", comment="Typed", agility=2).url

    back = Tab(gm_client, Tab(gm_client, new_entry).send(name="Hop").url)

    assert (back.value("comment"), back.value("agility")) == ("Typed", "2")
    assert application.entries.get().name == "Hop"
    status = AMEND.removesuffix("amend/")
    assert "Typed" not in Client().get(status).text
    back.send(verdict="returned")
    assert "Typed" in Client().get(status).text


@pytest.fixture
def blank(client, forum):
    return Tab(client, reverse("characters:apply", args=[forum.public_id]))


def test_back_correct_and_send_amends_the_application(blank, gm_client, picture):
    link = blank.send(**ME, strength=1, portrait=picture()).url
    Tab(gm_client, Application.objects.get().get_absolute_url()).send(agility=1)

    assert blank.send(**ME | {"name": "Locust"}, portrait=picture()).url == link

    application = Application.objects.get()
    assert (application.name, application.build) == ("Locust", {"agility": 1})


def test_a_correction_with_only_the_nonce_amends_too(client, blank):
    for name in ("Crickte", "Cricket"):
        client.post(blank.path, ME | {"name": name, "nonce": "same", "version": 0})
    assert Application.objects.get().name == "Cricket"


@pytest.mark.parametrize(
    ("button", "names"), [("another", ["Cricket", "Boulder"]), ("instead", ["Boulder"])]
)
def test_another_character_sent_after_back_replaces_nobody_unasked(blank, button, names):
    blank.send(**ME)
    asked = blank.refused(**ME | {"name": "Boulder", "description": "Huge, grim, mute."})
    assert Application.objects.get().name == "Cricket"

    for _tap in range(2):
        asked.send(button=button)

    assert [each.name for each in Application.objects.all()] == names


@pytest.mark.parametrize("verdict", ["approved", "declined"])
@pytest.mark.parametrize(
    ("note", "last_word", "read"),
    [({}, {}, ""), ({}, {"comment": "Welcome"}, "Welcome"), ({"comment": "A note"}, {}, "A note")],
)
def test_a_request_for_changes_is_gone_once_the_application_is_decided(
    client, gm_client, application, verdict, note, last_word, read
):
    review = application.get_absolute_url()
    Tab(gm_client, review).send(verdict="returned", comment="Fix this")
    Tab(client, AMEND).send(strength=1)
    Tab(gm_client, review).send(**note)

    Tab(gm_client, review).send(verdict=verdict, **last_word)

    application.refresh_from_db()
    assert (application.status, application.comment) == (verdict, read)


def test_a_house_rule_that_changes_sheets_is_shown_first_and_saved_once(gm_client, gm, village):
    character = CharacterFactory(forum=village, build={"level": 10, "health": 5})
    tab = Tab(gm_client, reverse("forums:settings", args=[village.public_id]))
    choices = tab.response.context["rules_form"].fields["growth"].choices
    other = next(value for value, _label in choices if value != village.rules.growth)

    asked = tab.refused(**{"rule-growth": other}, description="Typed")
    village.refresh_from_db()
    assert (character.name in asked.text, village.house_rules) == (True, {})

    for _tap in range(2):
        asked.send(button="confirm")
    village.refresh_from_db()
    assert (village.description, village.house_rules) == ("Typed", {"growth": other})
    assert character.history.get().author == gm.username
