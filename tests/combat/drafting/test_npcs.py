"""Targets and dice that are left to the server."""

import pytest
from django.test import Client
from django.urls import reverse

from combat.drafting.preview import RoundPreview
from combat.models import Encounter
from combat.services.drafts import draft_of
from combat.services.encounters import Entrant, encounter_create
from combat.services.players import player_link_issue
from combat.services.rounds import round_roll_and_resolve
from tests.combat.drafting.crowds import PLAYERS, SYSTEMS, bear_hunt
from tests.combat.gm_page import Page, Tab, dice
from tests.combat.helpers import replayed
from tests.combat.systems.custom.files import everything
from tests.factories.characters import BeastFactory

pytestmark = pytest.mark.django_db

UNSEEN = {"f4-npc_unseen": "on"}
DEFENDING = {"f1-do": "defend", "f2-do": "defend", "f3-do": "defend"}


def hurt(gm_page, fighter, amount=1):
    gm_page.submit("ruling", "change", fighter=fighter, amount=str(amount), reason="Mud")


def players_dice(page, face="1"):
    return {name: face for name in page.fields if name.startswith("die-") and "f4" not in name}


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_random_target_is_the_same_whatever_is_done(system):
    gm_page = bear_hunt(system, PLAYERS)
    picked = gm_page.type({"f7-npc_aim": "random"}).fields["f7-target"]
    assert gm_page.other_tab().page.fields["f7-target"] == picked
    gm_page.type({"f7-npc_aim": "weakest"})
    assert gm_page.type({"f7-npc_aim": "random", "words": "Again"}).fields["f7-target"] == picked

    gm_page.press("roll_resolve")
    resolved = gm_page.encounter.fingerprint
    correction = gm_page.get("correct", 1).fields
    assert (correction["f7-npc_aim"], correction["f7-target"]) == ("random", picked)
    undone = gm_page.undo().fields
    assert (undone["f7-npc_aim"], undone["f7-target"]) == ("random", picked)
    gm_page.press("resolve")
    assert gm_page.encounter.fingerprint == resolved


def test_random_targets_vary_by_round_and_an_override_lasts_for_one():
    gm_page = bear_hunt("duel")
    npcs = gm_page.type({"f4-npc_aim": "random"}).context["preview"].npcs
    picks = []
    for npcs.draft.number in range(1, 100):
        picks.append(
            npcs.aim(
                npcs.state.by_id["f4"], "target", npcs.state.enemies_of(npcs.state.by_id["f4"])
            )
        )
    assert set(picks) == {"f1", "f2", "f3"}

    other = next(each for each in ("f1", "f2", "f3") if each not in picks[:2])
    assert "this round only" in gm_page.type({"f4-target": other} | DEFENDING).text
    gm_page.resolve(dice(f4_agility=1, **{f"{other}_agility": 6}))
    assert gm_page.encounter.log.get().record["actions"]["f4"]["target"] == other
    assert gm_page.page.fields["f4-target"] == picks[1]


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_weakest_is_picked_unless_their_numbers_are_hidden(system):
    gm_page = bear_hunt(system)
    hurt(gm_page, "f2", 1)
    hurt(gm_page, "f3", 3)
    assert gm_page.type({"f4-npc_aim": "weakest"}).fields["f4-target"] == "f3"
    gm_page.encounter.participants.filter(fighter="f3").update(entered_hidden=True)
    assert gm_page.reload().fields["f4-target"] == "f2"


def test_a_hidden_pool_does_not_show_through_the_weakest():
    rules = everything("in_turn")
    rules["pools"][0]["hidden"] = True
    gm_page = bear_hunt("in_turn", definition=rules)
    picked = gm_page.type({"f4-npc_aim": "weakest"}).fields["f4-target"]
    hurt(gm_page, "f1" if picked != "f1" else "f2", 3)
    assert gm_page.page.fields["f4-target"] == picked


def test_whoever_hit_it_last_follows_a_correction():
    gm_page = bear_hunt("duel")
    only_birch = dice(f1_agility=1, f2_agility=6, f3_agility=1, f4_agility=(3, 3, 3))
    gm_page.type({"f4-npc_aim": "revenge", "f4-do": "defend"})
    gm_page.resolve(only_birch)
    assert gm_page.type({"f4-do": "attack"}).fields["f4-target"] == "f2"
    gm_page.correct(1, dice(f3_agility=6))
    assert gm_page.page.fields["f4-target"] == "f3"


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_fight_of_rules_is_rolled_out_and_its_file_replays(system):
    gm_page = bear_hunt(system, PLAYERS[:2], ("Bear", "Lynx"))
    gm_page.press("roll_out", {"f3-npc_aim": "revenge", "f4-npc_aim": "weakest"})
    while not gm_page.encounter.finished:
        [(dying, _name), *_others] = gm_page.get("gm_page").context["doomed"]
        gm_page.press(f"dies:{dying}")
        gm_page.press("roll_out")
    fight = gm_page.encounter
    file = gm_page.client.get(gm_page.url("download")).getvalue()
    assert fight.finished
    assert replayed(file).state == fight.current
    assert b"npc_aim" not in file
    assert fight.log.last().unrecorded["f3-npc_aim"] == "revenge"
    hits = [
        hit for each in fight.log for it in each.played.events for hit in fight.referee.hits(it)
    ]
    harmed = {each.id for each in fight.current.fighters if each.life[0] < each.life[1]}
    assert harmed <= {hit for _by, hit in hits}


def test_the_target_on_the_screen_outranks_a_rule_that_it_has_not_caught_up_with():
    gm_page = bear_hunt("duel")
    hurt(gm_page, "f3")
    tab = Tab(gm_page)
    tab.send(tab.step({"f4-npc_aim": "weakest"}, "roll_resolve"))
    assert gm_page.encounter.log.get().record["actions"]["f4"]["target"] == "f1"


def test_a_pack_shares_the_rule_and_not_the_target():
    gm_page = bear_hunt("duel", npcs=("Bear", "Lynx"))
    gm_page.type({"f4-npc_aim": "random"} | UNSEEN)
    preview = gm_page.press("share:f4").context["preview"]
    assert (preview.npcs.rules, preview.npcs.unseen) == (
        {"f4": "random", "f5": "random"},
        {"f4", "f5"},
    )
    assert "f5-target" not in preview.draft.values


def test_only_the_npcs_of_a_group_fight_are_asked():
    assert [name for name in bear_hunt("duel").page.fields if "npc" in name] == ["f4-npc_aim"]
    assert "npc_" not in bear_hunt("duel", ["Ash"]).page.text


def test_players_on_links_see_the_pick_and_not_the_rule():
    gm_page = bear_hunt("duel", hide_declarations=False)
    Encounter.objects.update(players_act=True)
    links = [player_link_issue(character=gm_page.encounter.characters[f"f{n}"]) for n in (1, 2, 3)]
    hurt(gm_page, "f2")
    gm_page.type({"f4-npc_aim": "weakest"} | UNSEEN)
    gm_page.press("resolve")
    assert gm_page.encounter.roll_count == 0
    gm_page.press("declare")
    for link in (f"{each}{gm_page.public_id}/" for each in links):
        page = Page(Client().get(link))
        assert "target — Birch" in page.text
        assert "weakest" not in page.text
        Client().post(link, page.fields | {"action": "declare"})
    gm_page.reload()
    gm_page.resolve({})
    assert gm_page.encounter.log.get().record["actions"]["f4"]["target"] == "f2"


@pytest.mark.parametrize("system", SYSTEMS)
def test_unseen_dice_have_no_fields_and_no_preview_rolls_them(system):
    gm_page = bear_hunt(system)
    page = gm_page.type(UNSEEN)
    assert "die-f4" not in "".join(page.fields)
    gm_page.press("resolve")
    gm_page.type(players_dice(page))
    assert gm_page.encounter.roll_count == 0


def test_resolve_rolls_the_unseen_dice_and_only_those():
    gm_page = bear_hunt("wolves")
    page = gm_page.type(players_dice(gm_page.page) | UNSEEN)
    assert "Roll and resolve" not in page.text
    assert "die-f4" not in "".join(gm_page.resolve({}).fields)
    assert [roll.fighter for roll in gm_page.encounter.rolls.all()] == ["f4"] * 9
    assert len(gm_page.encounter.log.get().record["rolls"]) == 9
    assert gm_page.undo().fields["f4-npc_unseen"] == "on"


def test_a_tie_with_an_unseen_die_waits_for_the_player(monkeypatch):
    monkeypatch.setattr("combat.services.rolls.random_face", lambda sides: 3)
    gm_page = bear_hunt("duel")
    gm_page.type(UNSEEN | {"f4-do": "defend"})
    page = gm_page.press("resolve", dice(f1_agility=3, f2_agility=1, f3_agility=1))
    assert "Some dice are still missing" in page.text
    assert page.fields["die-f1-agility-1"] == ""
    gm_page.resolve(dice(f1_agility=(3, 1)))
    assert [roll.number for roll in gm_page.encounter.rolls.all()] == [1, 2, 3, 4]


def test_a_face_that_was_typed_stays_in_view_and_counts():
    gm_page = bear_hunt("wolves")
    assert gm_page.type(dice(f4_age=2) | UNSEEN).fields["die-f4-age-0"] == "2"


def test_a_correction_rolls_the_unseen_dice_that_it_lacks():
    gm_page = bear_hunt("wolves")
    gm_page.type(players_dice(gm_page.page) | UNSEEN | {"f3-target": "-"})
    gm_page.resolve({})
    gm_page.correct(1, {"f3-target": "f4"})
    assert len(gm_page.encounter.log.get().record["dice"]["f4"]["age"]) == 3
    assert gm_page.encounter.roll_count == 9


def test_a_beast_brings_its_rule_from_the_bestiary():
    gm_page = bear_hunt("duel")
    beast = BeastFactory(forum=gm_page.encounter.forum, name="Lynx")
    address = reverse("characters:beast", args=[beast.public_id])
    gm_page.client.post(address, Page(gm_page.client.get(address)).fields | {"aim": "weakest"})
    row = {"row1-who": beast.public_id, "row1-side": "2", "start": ""}
    assert gm_page.submit("join", **row).fields["f5-npc_aim"] == "weakest"


def test_a_rule_that_a_fight_began_with_outlasts_an_undo_while_it_has_one_enemy():
    forum = bear_hunt("duel").encounter.forum
    pair = [Entrant({"name": "Ash"}, "1"), Entrant({"name": "Lynx"}, "2", aim="random")]
    fight = encounter_create(forum=forum, entrants=pair)
    round_roll_and_resolve(preview=RoundPreview(fight, draft_of(fight)))
    assert draft_of(fight).values["f2-npc_aim"] == "random"
    assert draft_of(fight, 1).values["f2-npc_aim"] == "random"
