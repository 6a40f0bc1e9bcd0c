"""The round's form as the page's script sends it: numbered steps, any of which may come twice."""

import pytest

from tests.combat.gm_page import HIT, Tab, dice
from tests.factories.combat import BANDIT, ONIWA, REED, RYUGA


@pytest.fixture
def tab(gm_page):
    return Tab(gm_page)


def draft(gm_page):
    return gm_page.encounter.drafts.get(number=gm_page.encounter.round_count + 1).values


def test_an_edit_back_to_what_the_page_was_drawn_with_is_stored(gm_page):
    gm_page.type(HIT)
    tab = Tab(gm_page)
    for face in (1, 5):
        tab.send(tab.step(dice(f1_reaction=face)))
    assert draft(gm_page)["die-f1-reaction-0"] == "5"


def test_a_step_that_comes_again_is_answered_alike_and_not_taken_again(gm_page, tab):
    step = tab.step({}, "roll_resolve")
    first, again = tab.send(step), tab.send(step)
    assert first.context["reply"] == again.context["reply"]
    assert (again.context["resolved"], gm_page.encounter.round_count) == (True, 1)


def test_a_step_that_a_later_one_has_overtaken_changes_nothing(gm_page, tab):
    old, new = tab.step(dice(f1_reaction=1)), tab.step(dice(f1_reaction=5))
    for step in (old, new, old):
        tab.send(step)
    assert draft(gm_page)["die-f1-reaction-0"] == "5"


def test_a_refused_press_keeps_its_edits_and_says_why_also_when_sent_again(gm_page, tab):
    step = tab.step(dice(f1_reaction=5), "resolve")
    for _time in range(2):
        assert "dice are still missing" in tab.send(step).context["reply"].refusal
    assert draft(gm_page) == dice(f1_reaction=5)


def test_an_edit_outlives_a_ruling_from_another_device_but_a_press_does_not(gm_page, tab):
    gm_page.submit("ruling", "change", amount="3", reason="Mud")
    answer = tab.send(tab.step(HIT, "resolve"))
    assert "Look it over" in answer.context["reply"].refusal
    assert "Mud" in answer.text
    assert draft(gm_page) == HIT
    assert tab.send(tab.step({}, "resolve")).context["reply"].done


@pytest.mark.parametrize(
    ("action", "typed"),
    [
        ("", dice(f2_reaction=6)),
        ("", {"f2-do": "defend"}),
        ("", {"words": "Another's words"}),
        ("", dice(f1_agility=(2, 6), f2_agility=(4, 1))),
        ("roll:die-f1-reaction-0", dice(f1_reaction="")),
    ],
)
def test_nothing_unseen_is_resolved(gm_page, server_faces, action, typed):
    server_faces += [1]
    gm_page.type(HIT)
    tab = Tab(gm_page)
    gm_page.press(action, typed)
    assert "Look it over" in tab.send(tab.step({}, "roll_resolve")).context["reply"].refusal
    assert gm_page.encounter.round_count == 0


def test_an_unseen_order_of_turns_is_not_resolved(open_gm_page):
    gm_page = open_gm_page("shinobi")
    tab = Tab(gm_page)
    gm_page.press("earlier:f2")
    assert "Look it over" in tab.send(tab.step({}, "roll_resolve")).context["reply"].refusal


def test_a_target_that_had_not_reached_the_screen_is_not_guessed(open_gm_page):
    gm_page = open_gm_page("duel", ONIWA, RYUGA, {"name": "Третий"})
    gm_page.type({"f1-do": "defend"})
    tab = Tab(gm_page)
    assert not tab.send(tab.step({"f1-do": "attack"}, "roll_resolve")).context["reply"].done
    assert tab.send(tab.step({}, "roll_resolve")).context["reply"].done


def test_a_default_that_an_edit_moves_stays_as_the_screen_showed_it(open_gm_page):
    gm_page = open_gm_page("shinobi", REED, BANDIT)
    gm_page.type({"f1-check": "strength"})
    gm_page.type({"f1-check_opponent": "f2"})
    tab = Tab(gm_page)
    tab.send(tab.step({"f1-check": "agility"}, "roll_resolve"))
    check = gm_page.encounter.log.get().record["turns"][0]["check"]
    assert (check["stat"], check["opponent_stat"]) == ("agility", "strength")


def test_edits_for_a_resolved_round_are_listed_and_enter_no_other(gm_page, tab):
    gm_page.resolve(HIT)
    answer = tab.send(tab.step(dice(f1_reaction=5, f2_reaction=3) | {"words": "Late"}, "resolve"))
    reply = answer.context["reply"]
    assert reply.unsaved == ("Рюга, reaction: 3", "Late")
    assert "Round 1 has already been resolved" in reply.refusal
    assert (answer.fields["round"], answer.fields["words"]) == ("2", "")
    assert gm_page.encounter.round_count == 1


def test_edits_for_a_round_that_an_undo_has_put_off_are_listed(gm_page):
    gm_page.resolve(HIT)
    tab = Tab(gm_page)
    gm_page.undo()
    assert tab.send(tab.step({"words": "Next"})).context["reply"].unsaved == ("Next",)
    assert draft(gm_page)["words"] == ""


def test_an_edit_that_replaces_another_devices_shows_what_it_replaced(gm_page, tab):
    gm_page.type({"words": "From the laptop"})
    reply = tab.send(tab.step({"words": "From the phone"})).context["reply"]
    assert (reply.unsaved, draft(gm_page)["words"]) == (("From the laptop",), "From the phone")


def test_a_face_typed_for_a_die_that_was_rolled_meanwhile_is_listed(gm_page, tab, server_faces):
    server_faces += [6]
    gm_page.press("roll:die-f1-reaction-0")
    reply = tab.send(tab.step(dice(f1_reaction=2))).context["reply"]
    assert reply.unsaved == ("Онива, reaction: 2",)


def test_a_die_button_says_why_it_did_not_roll(gm_page, tab):
    typed = tab.send(tab.step(dice(f1_reaction=3), "roll:die-f1-reaction-0"))
    gone = tab.send(tab.step({"f2-do": "defend"}, "roll:die-f2-reaction-0"))
    assert "already has a face" in typed.context["reply"].refusal
    assert "no longer has that die" in gone.context["reply"].refusal
    assert gm_page.encounter.roll_count == 0


def test_no_face_takes_a_field_off_the_page(open_gm_page):
    gm_page = open_gm_page("shinobi")
    page = gm_page.type({"f2-do": "nothing"} | dice(f1_attack=7, f2_attack=55))
    assert dice(f1_attack=7, f1_damage="", f2_attack=55).items() <= page.fields.items()
    assert page.context["preview"].is_ready


def test_a_correction_leads_on_to_its_review_however_often_the_step_comes(gm_page):
    gm_page.resolve(HIT)
    gm_page.path = gm_page.url("correct", 1)
    tab = Tab(gm_page)
    step = tab.step(dice(f1_agility=6), "review")
    assert {tab.post(step)["HX-Redirect"] for _time in range(2)} == {gm_page.url("review", 1)}
