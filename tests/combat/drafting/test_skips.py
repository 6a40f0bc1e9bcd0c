"""Skipped turns, undone rounds and waiting, in fights with and without players' links."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from combat.models import Encounter
from combat.services.players import readiness_of
from tests.combat.gm_page import GmPage, dice
from tests.combat.views.test_player_links import Player
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight, make_fight_of_characters
from tests.factories.forums import ForumFactory


def miss_the_deadline(gm_page):
    Encounter.objects.filter(pk=gm_page.pk).update(deadline=timezone.now() - timedelta(hours=1))
    return gm_page.reload()


@pytest.fixture
def with_links(gm, gm_client, server_faces):
    def with_links(system="duel", *characters):
        forum = characters[0].forum if characters else ForumFactory(owner=gm, system=system)
        characters = characters or CharacterFactory.create_batch(2, forum=forum)
        fight = make_fight_of_characters(forum, *characters)
        Encounter.objects.update(players_act=True)
        players = [Player(fight, each, f"f{n}") for n, each in enumerate(characters, start=1)]
        return GmPage(gm_client, fight), *players

    return with_links


def test_a_duellist_who_only_owes_dice_skips_too(with_links):
    gm_page, punctual, late = with_links()
    punctual.declare(roll_for_me=True)
    late.declare()
    miss_the_deadline(gm_page)
    gm_page.press("default")
    gm_page.resolve({})
    assert gm_page.encounter.log.get().record["actions"]["f2"] == {"do": "idle"}


@pytest.mark.parametrize("undone", [False, True])
def test_a_skip_is_not_the_next_rounds_declaration(gm_page, undone):
    gm_page.type(dice(f1_reaction=5) | {"f2-strength": "2"})
    miss_the_deadline(gm_page)
    assert gm_page.press("default").fields["f2-skips"] == "on"
    page = gm_page.press("roll_resolve")
    if undone:
        assert gm_page.undo().fields["f2-skips"] == "on"
        page = gm_page.resolve({})
    for text in (page.posts["result"], gm_page.get("fight").text):
        assert "Рюга skips the turn: the deadline has passed." in text
    assert (page.fields["f2-do"], page.fields["f2-strength"]) == ("attack", "2")


def test_a_skip_can_be_taken_off(gm_page):
    gm_page.type(dice(f1_reaction=5))
    miss_the_deadline(gm_page)
    gm_page.press("default")
    assert gm_page.type({"f2-skips": ""}).fields["f2-do"] == "attack"


def test_a_skipped_shinobi_pays_nothing_for_a_returned_declaration(with_links):
    gm_page, punctual, late = with_links("shinobi")
    late.declare(chakra="5", side="quick", side_chakra="2", **{"if": "if hit", "if_chakra": "1"})
    gm_page.submit("return", "f2", comment="Too much")
    punctual.declare(roll_for_me=True)
    miss_the_deadline(gm_page)
    gm_page.press("default")
    gm_page.resolve({})
    left, maximum = gm_page.encounter.current.by_id["f2"].pools["chakra"]
    assert left == maximum


def test_one_who_is_rolled_for_is_not_late_when_the_gm_sets_off_their_wait(with_links):
    gm_page, waiter, other = with_links("shinobi")
    waiter.declare(roll_for_me=True, do="wait", trigger="a step", then="attack")
    other.declare(roll_for_me=True, do="run")
    gm_page.reload()
    gm_page.type({"f2-wait_f1": "on"})
    miss_the_deadline(gm_page)
    readiness = readiness_of(gm_page.encounter)
    assert (readiness.late, readiness.wait.for_gm, readiness.wait.text[:8]) == (
        [],
        True,
        "Roll for",
    )
    assert waiter.look().context["state"].can_roll


def test_an_undo_gives_back_the_declarations_and_the_links_to_the_posts(with_links):
    gm_page, first, second = with_links()
    first.declare(roll_for_me=True, extra={"post_url": "https://forum.example/p1"})
    second.declare(roll_for_me=True)
    gm_page.reload()
    gm_page.resolve({})
    assert "https://forum.example/p1" in gm_page.undo().text
    assert readiness_of(gm_page.encounter).wait.for_gm
    assert first.look().context["state"].declared
    gm_page.submit("return", "f1", comment="Once more")
    assert "form" in first.look().context


def test_a_player_lands_in_the_fight_that_waits_for_them(forum, with_links):
    pair = CharacterFactory.create_batch(2, forum=forum)
    older, *_players = with_links("duel", *pair)
    newer, player, _other = with_links("duel", *pair)
    player.client.post(f"{player.link}{older.public_id}/", {"action": "declare", "round": 1})
    Encounter.objects.filter(pk=older.pk).update(moved_at=timezone.now() - timedelta(days=1))
    assert newer.public_id in player.look().context["url"]


def test_an_overdue_fight_heads_my_fights(open_gm_page):
    waiting, overdue = open_gm_page(), open_gm_page()
    waiting.press("roll")
    miss_the_deadline(overdue)
    listed = overdue.client.get(reverse("combat:inbox")).context["for_me"]
    assert [each.encounter.pk for each in listed] == [overdue.pk, waiting.pk]


def test_my_fights_makes_as_many_queries_for_many_fights_as_for_few(forum, gm_client, with_links):
    def queries_after_adding(count):
        for _fight in range(count):
            make_fight(forum)
            _desk, player, _other = with_links(
                "duel", *CharacterFactory.create_batch(2, forum=forum)
            )
            player.declare()
        with CaptureQueriesContext(connection) as queries:
            gm_client.get(reverse("combat:inbox"))
        return len(queries)

    assert queries_after_adding(1) == queries_after_adding(5)


def test_a_skipped_player_is_told_in_words_what_they_had_not_sent(with_links):
    gm_page, punctual, late = with_links()
    punctual.declare(roll_for_me=True)
    miss_the_deadline(gm_page)
    gm_page.press("default")
    [line] = late.declare(do="defend").context["typed"]
    assert line.endswith(", action: Defend")
