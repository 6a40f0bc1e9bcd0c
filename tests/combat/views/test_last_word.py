import re

import pytest

from tests.combat.gm_page import HIT, dice

NEWCOMER = {"row1-who": "new", "row1-sheet-name": "Ash", "row1-side": "2", "start": ""}


@pytest.mark.parametrize(
    ("kind", "form", "health", "told"),
    [
        ("change", {"change": "-health", "amount": "3"}, 7, "Рюга: health -3."),
        ("effect", {"kind": "damage:health", "amount": "2"}, 8, "Рюга: health -2 (Mud)."),
        ("effect", {"fighter": "f1", "kind": "bonus:damage", "amount": "+1"}, 9, "4 + 1 (Mud) = 5"),
        ("roll", {"dice": "2к6+1"}, 10, "Рюга rolls 2d6+1: 3 + 4 + 1 = 8 (Mud)."),
        ("leave", {"how": "surrendered"}, 14, "Рюга surrenders (Mud)."),
    ],
)
def test_a_ruling_shows_with_its_reason_in_the_log_and_the_post(gm_page, kind, form, health, told):
    gm_page.submit("ruling", kind, **{"fighter": "f2", "reason": "Mud"} | form)
    post = gm_page.resolve(HIT | dice(f2_free=(3, 4))).posts["result"]
    assert gm_page.left() == health
    for text in (post, gm_page.get("fight").text):
        assert told in re.sub(r"\N{WORD JOINER}|\[/?b\]", "", text)
        assert "Mud" in text


def test_a_ruling_needs_a_reason_and_a_readable_roll(gm_page):
    page = gm_page.submit("ruling", "roll", dice="2к")
    assert set(page.context["form"].errors) == {"dice", "reason"}
    assert page.fields["dice"] == "2к"


def test_a_ruling_sent_twice_is_added_once_and_can_be_withdrawn(gm_page):
    data = gm_page.get("ruling", "change").fields | {"amount": "3", "reason": "Mud"}
    for _tap in range(2):
        gm_page.client.post(gm_page.url("ruling", "change"), data)
    assert len(gm_page.page.context["pending"]) == 1
    assert gm_page.press("withdraw:ruling-0").context["pending"] == []


def test_an_effect_ends_at_the_same_moment_after_an_undo_and_can_be_lifted(gm_page):
    idle = {"f1-do": "idle", "f2-do": "idle"}
    poison = {"kind": "damage:health", "amount": "1", "rounds": "2", "reason": "Venom"}
    gm_page.submit("ruling", "effect", fighter="f2", **poison)
    gm_page.resolve(idle, {})
    assert "to the end of round 2" in gm_page.undo().text
    gm_page.resolve({}, {})
    assert gm_page.left() == 12

    gm_page.submit("ruling", "effect", fighter="f2", **poison)
    gm_page.resolve({})
    gm_page.submit("ruling", "lift", reason="An antidote")
    gm_page.resolve({})
    assert "An antidote" in gm_page.last_post()
    assert gm_page.left() == 11


def test_a_newcomer_fights_from_the_round_of_joining(gm_page):
    gm_page.resolve(HIT)
    gm_page.submit("join", **NEWCOMER)
    assert "die-f3-agility-0" in gm_page.page.fields
    gm_page.press("roll_resolve")
    assert re.search(r"Ash\[/b\] (joins the fight|steps into the fray)", gm_page.last_post())
    assert gm_page.encounter.current.by_id["f3"].side == "2"


def test_a_withdrawn_newcomer_leaves_their_rolls_to_nobody(gm_page):
    gm_page.submit("join", **NEWCOMER)
    gm_page.press("roll:die-f3-agility-0")
    gm_page.press("withdraw:join-0")
    gm_page.submit("join", **NEWCOMER)
    assert gm_page.page.fields["die-f4-agility-0"] == ""


def test_a_fight_ended_by_agreement_reopens_with_its_draft(gm_page):
    gm_page.type(dice(f1_reaction=5) | {"f2-agility": "2"})
    page = gm_page.submit("end", winner="2", reason="A truce")
    assert "A truce" in page.posts["result"]
    assert "Рюга wins" in page.posts["result"]
    page = gm_page.undo()
    assert not gm_page.encounter.finished
    assert (page.fields["die-f1-reaction-0"], page.fields["f2-agility"]) == ("5", "2")


def test_a_finished_fight_takes_no_more_rulings_or_newcomers(gm_page):
    gm_page.submit("end")
    assert "already over" in gm_page.submit("ruling", "change", amount="1", reason="Late").text
    assert "already over" in gm_page.submit("join", **NEWCOMER).text


def test_the_roll_of_a_withdrawn_newcomer_does_not_lock_the_public_file(gm_page, client):
    gm_page.submit("join", **NEWCOMER)
    gm_page.press("roll:die-f3-agility-0")
    gm_page.press("withdraw:join-0")
    assert client.get(gm_page.url("download")).status_code == 200
