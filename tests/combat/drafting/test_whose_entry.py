"""What is entered belongs to a fighter or a ruling, and no default aims at one who is out."""

import pytest

from combat.rules.fight_file import replay
from combat.services.transfer import encounter_import
from combat.systems.base import referees
from tests.combat.gm_page import HIT, Tab, dice
from tests.combat.helpers import fight_document
from tests.combat.views.test_last_word import NEWCOMER
from tests.factories.combat import BANDIT, ONIWA, REED, RYUGA

IDLE = {"f1-do": "idle", "f2-do": "idle"}


def withdraw(gm_page, place):
    item = gm_page.page.context["pending"][place]
    return gm_page.press(f"withdraw:{item.kind}-{item.key}")


def free_rolls(gm_page):
    for reason in ("Luck", "Fate"):
        gm_page.submit("ruling", "roll", fighter="f1", dice="1d6", reason=reason)


def test_a_free_roll_keeps_its_face_when_the_one_before_it_is_withdrawn(gm_page):
    free_rolls(gm_page)
    gm_page.type(dice(f1_free=(6, 2)))
    assert "die-f1-free-0" not in withdraw(gm_page, 0).fields
    assert "1d6: 2 (\u2060Fate)" in gm_page.resolve(HIT).posts["result"]
    assert gm_page.undo().fields["die-f1-free-1"] == "2"


def test_a_withdrawn_rulings_server_roll_goes_to_no_other_and_stays_public(gm_page, server_faces):
    server_faces += [6, 2]
    free_rolls(gm_page)
    gm_page.press("roll:die-f1-free-0")
    withdraw(gm_page, 0)
    assert "1d6: 2 (\u2060Fate)" in gm_page.press("roll_resolve", HIT).posts["result"]
    fight = gm_page.encounter
    copy = encounter_import(forum=fight.forum, replay=replay(fight_document(fight), referees()))
    assert copy.fingerprint == fight.fingerprint
    assert [roll.face for roll in copy.rolls.all()] == [6, 2]


def test_an_effect_keeps_its_face_when_the_one_before_it_is_withdrawn(gm_page):
    for reason in ("Venom", "Fire"):
        harm = {"kind": "damage:health", "amount": "1d4", "reason": reason}
        gm_page.submit("ruling", "effect", fighter="f2", **harm)
    gm_page.type(IDLE)
    gm_page.type(dice(f2_effect=4))
    gm_page.type(dice(f2_effect=(4, 1)))
    withdraw(gm_page, 0)
    gm_page.resolve({})
    assert gm_page.left() == 13


def test_two_quick_withdrawals_take_out_the_two_that_were_tapped(gm_page):
    for reason in ("One", "Two", "Three"):
        gm_page.submit("ruling", "change", amount="1", reason=reason)
    tab = Tab(gm_page)
    steps = [
        tab.step({}, f"withdraw:ruling-{item.key}") for item in gm_page.page.context["pending"]
    ]
    for step in steps[:2]:
        tab.send(step)
    assert [ruling["reason"] for ruling in gm_page.encounter.drafts.get().rulings] == ["Three"]


@pytest.mark.parametrize("typed", [{}, dice(f3_agility=4) | {"f3-strength": "2"}])
def test_a_newcomer_inherits_nothing_from_a_withdrawn_one(gm_page, typed):
    gm_page.submit("join", **NEWCOMER)
    gm_page.type(typed)
    withdraw(gm_page, 0)
    gm_page.submit("join", **NEWCOMER)
    assert (gm_page.page.fields["die-f4-agility-0"], gm_page.page.fields["f4-strength"]) == ("", "")


def test_an_effect_is_lifted_by_its_name_even_from_an_old_form(gm_page):
    for reason in ("Venom", "Fire"):
        gm_page.submit(
            "ruling", "effect", fighter="f2", kind="sure_hit:", rounds="5", reason=reason
        )
    form = gm_page.get("ruling", "lift").fields | {"reason": "Cured"}
    withdraw(gm_page, 0)
    gm_page.client.post(
        gm_page.url("ruling", "lift"), form | {"version": gm_page.encounter.version}
    )
    assert [ruling["do"] for ruling in gm_page.encounter.drafts.get().rulings] == ["impose"]


@pytest.fixture
def ambush(open_gm_page):
    gm_page = open_gm_page(
        "shinobi", REED, BANDIT | {"side": "2"}, {"name": "Главарь", "side": "2"}
    )
    gm_page.resolve({"f1-target": "f3", "f2-do": "nothing", "f3-do": "nothing"} | dice(f1_attack=1))
    return gm_page


def test_last_rounds_target_is_the_default(ambush):
    assert ambush.resolve({"f1-do": "run"}).fields.get("f1-target") is None
    assert ambush.type({"f1-do": "attack"}).fields["f1-target"] == "f3"


def test_the_default_leaves_a_target_who_falls_to_a_blow(ambush):
    ambush.type({"f1-weapon": "custom"})
    page = ambush.resolve({"f1-damage": "19"} | dice(f1_attack=99))
    assert ambush.encounter.current.by_id["f3"].status == "unconscious"
    assert page.fields["f1-target"] == "f2"


def test_the_default_leaves_a_target_who_falls_to_a_ruling_and_choosing_them_is_marked(ambush):
    ambush.submit("ruling", "change", fighter="f3", amount="19", reason="A rockfall")
    assert ambush.page.fields["f1-target"] == "f2"
    page = ambush.type({"f1-target": "f3"})
    assert "Главарь (unconscious)" in page.text
    assert "Главарь is already out of the fight." in page.text


def test_a_ruling_is_not_aimed_by_default_at_one_who_is_down(open_gm_page):
    gm_page = open_gm_page("duel", ONIWA, RYUGA, {"name": "Третий"})
    gm_page.submit("ruling", "change", fighter="f1", amount="99", reason="A rockfall")
    assert gm_page.get("ruling", "change").fields["fighter"] == "f2"
