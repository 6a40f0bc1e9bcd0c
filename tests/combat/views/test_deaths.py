"""A player's character never dies unless the GM has said so."""

import re

import pytest
from django.test import Client

from characters.models import Character
from characters.sheets.aftermath import DIES, SPARED
from characters.sheets.fighters import available_characters
from combat.models import Encounter
from combat.services.aftermath import aftermath_enact, aftermath_forms
from combat.services.players import player_link_issue
from combat.systems.custom.starting.adapted import adapted_system
from forums.errors import Refusal
from forums.models import Forum
from tests.combat.gm_page import GmPage, Page, Tab, dice
from tests.combat.helpers import replayed
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight_of_characters
from tests.factories.forums import ForumFactory

WOLF_LOSES = dice(f1_age=1, f1_experience=1, f1_cunning=1, f2_age=2, f2_experience=2, f2_cunning=2)
# Ash's build, and a round that kills Ash.
DEADLY = {
    "wolves": ({"wounds": 1}, WOLF_LOSES),
    "shinobi": (
        {},
        {"f1-do": "nothing", "f2-damage": "30", **dice(f2_attack=100)},
    ),
}
both = pytest.mark.parametrize("system", DEADLY)


@pytest.fixture
def peril(gm, gm_client, server_faces):
    def peril(system, build=None, is_npc=False, **forum):
        forum = ForumFactory(owner=gm, **forum or {"system": system})
        build = DEADLY[system][0] if build is None else build
        ash = CharacterFactory(forum=forum, name="Ash", build=build, is_npc=is_npc)
        bear = CharacterFactory(forum=forum, name="Bear", is_npc=True)
        gm_page = GmPage(gm_client, make_fight_of_characters(forum, ash, bear))
        gm_page.ash = ash
        if system == "shinobi":
            gm_page.type({"f2-weapon": "custom"})
        return gm_page

    return peril


def status(gm_page):
    return gm_page.encounter.current.by_id["f1"].status


def is_dead(gm_page):
    gm_page.ash.refresh_from_db()
    return gm_page.ash.build.get("dead", False)


@both
@pytest.mark.parametrize("button", ["resolve", "roll_resolve", "roll_out"])
def test_the_round_waits_until_the_death_is_confirmed(peril, system, button):
    gm_page = peril(system)
    page = gm_page.press(button, DEADLY[system][1])
    assert "dies in this round: Ash" in page.text
    assert gm_page.encounter.round_count == 0
    gm_page.press("dies:f1")
    gm_page.resolve({})
    assert status(gm_page) == "dead"
    assert not is_dead(gm_page)
    gm_page.submit("aftermath", apply="")
    assert is_dead(gm_page)


@both
def test_one_who_is_spared_lies_unconscious_in_the_post_the_file_and_the_sheet(peril, system):
    gm_page = peril(system)
    gm_page.type(DEADLY[system][1])
    gm_page.press("spared:f1")
    gm_page.resolve({})
    assert status(gm_page) == "unconscious"
    assert re.search(r"the GM(’s ruling| rules that) \[b\]Ash", gm_page.last_post())
    file = replayed(gm_page.client.get(gm_page.url("download")).getvalue())
    assert file.state == gm_page.encounter.current
    gm_page.submit("aftermath", apply="")
    assert not is_dead(gm_page)


@pytest.mark.parametrize("word", [DIES, SPARED])
def test_an_undo_gives_the_word_back_and_it_can_be_withdrawn(peril, word):
    gm_page = peril("wolves")
    gm_page.type(WOLF_LOSES)
    gm_page.press(f"{word}:f1")
    gm_page.resolve({})
    [given] = gm_page.undo().context["pending"]
    assert gm_page.page.context["doomed"] == []
    page = gm_page.press(f"withdraw:{given.kind}-{given.key}")
    assert page.context["doomed"] == [("f1", "Ash")]


def test_an_npc_dies_unasked(peril):
    gm_page = peril("wolves", is_npc=True)
    gm_page.resolve(WOLF_LOSES)
    gm_page.submit("aftermath", apply="")
    assert is_dead(gm_page)


def test_rolling_out_stops_at_the_deadly_round_and_keeps_its_dice(peril, server_faces):
    gm_page = peril("wolves", {"wounds": 2, "lose_dice_at": [2, 2]})
    server_faces.extend([1, 1, 1, 2, 2, 2] * 2)
    tab = Tab(gm_page)
    assert tab.send(tab.step({}, "roll_out")).context["doomed"] == [("f1", "Ash")]
    for _again in range(2):
        assert (gm_page.encounter.round_count, gm_page.encounter.roll_count) == (1, 12)
        tab.send(tab.step({}, "roll_resolve"))


def test_a_death_cannot_be_agreed_ahead_or_by_a_field(peril):
    gm_page = peril("wolves")
    gm_page.press("dies:f1")
    gm_page.press("resolve", WOLF_LOSES | {"death-f1": "dies"})
    assert gm_page.encounter.round_count == 0


def test_neither_a_link_nor_a_deadline_kills(peril):
    gm_page = peril("wolves")
    Encounter.objects.update(players_act=True, deadline="2001-01-01T00:00Z")
    gm_page.type(WOLF_LOSES)
    link = f"{player_link_issue(character=gm_page.ash)}{gm_page.public_id}/"
    fields = Page(Client().get(link)).fields | {"action": "declare", "death-f1": "dies"}
    assert Client().post(link, fields).status_code in {200, 302}
    gm_page.reload()
    gm_page.press("default")
    gm_page.press("roll_resolve")
    assert gm_page.encounter.round_count == 0


def test_a_deadly_ruling_does_not_slip_in_with_an_agreed_end(peril):
    gm_page = peril("wolves")
    gm_page.submit("ruling", "change", fighter="f1", change="-wounds", amount=1, reason="A fall")
    gm_page.submit("end", winner="2")
    assert not gm_page.encounter.finished
    assert gm_page.reload().context["doomed"] == [("f1", "Ash")]


def test_a_correction_asks_and_stops_short_of_a_later_death(peril):
    tie = dict.fromkeys(WOLF_LOSES, "1")
    gm_page = peril("wolves", {"wounds": 2, "lose_dice_at": [2, 2]})
    gm_page.resolve(tie, WOLF_LOSES, tie)
    assert gm_page.review(3, WOLF_LOSES).context["doomed"] == [("f1", "Ash")]
    gm_page.press("discard")
    assert "Ash would now die in it" in gm_page.review(1, WOLF_LOSES).text
    gm_page.submit("review", 1, reason="A slip")
    assert (gm_page.encounter.round_count, status(gm_page)) == (1, "fighting")
    assert gm_page.reload().context["doomed"] == [("f1", "Ash")]


@both
@pytest.mark.parametrize("fate", ["dies", "spared"])
def test_the_outcome_asks_about_a_death_that_no_round_did(peril, gm, system, fate):
    gm_page = peril(system, is_npc=True)
    gm_page.resolve(DEADLY[system][1])
    gm_page.ash.is_npc = False
    gm_page.ash.save()
    assert "Choose one" in gm_page.submit("aftermath", apply="").text
    fight = gm_page.encounter
    with pytest.raises(Refusal, match="Confirm their fate"):
        aftermath_enact(encounter=fight, forms=aftermath_forms(fight, None), user=gm)
    gm_page.submit("aftermath", apply="", **{"f1-fate": fate})
    assert gm_page.encounter.aftermath is not None
    assert is_dead(gm_page) == (fate == "dies")
    gm_page.undo()
    assert not is_dead(gm_page)
    assert gm_page.ash.build == DEADLY[system][0]


@pytest.mark.parametrize("fate", ["dies", "spared"])
def test_a_defined_system_asks_before_its_word_for_out_reaches_the_sheet(peril, fate):
    gm_page = peril("", {}, definition=adapted_system("shinobi", "en"))
    gm_page.submit("ruling", "change", fighter="f1", change="-health", amount=30, reason="A fall")
    gm_page.resolve({})
    assert "Confirm: slain" in gm_page.submit("aftermath", apply="").text
    assert gm_page.ash in available_characters(gm_page.ash.forum)
    gm_page.submit("aftermath", apply="", **{"f1-fate": fate})
    gm_page.ash.refresh_from_db()
    assert gm_page.ash.build["pools"] == {"health": -20 if fate == "dies" else -7}


@pytest.mark.parametrize(("gender", "word"), [("f", "погибла"), ("m", "погиб"), ("", "смерть")])
def test_a_death_agrees_with_the_gender_known_when_it_was_posted(peril, gender, word):
    gm_page = peril("wolves")
    Forum.objects.update(language="ru")
    Character.objects.update(gender=gender)
    gm_page.resolve_deadly(WOLF_LOSES)
    assert f"1 рана из 1, {word}\n" in gm_page.last_post()
    Character.objects.update(gender="n")
    assert f"1 рана из 1, {word}\n" in gm_page.last_post()
