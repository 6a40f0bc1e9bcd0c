import pytest

from tests.combat.gm_page import PLAIN, dice
from tests.factories.combat import BANDIT, BLIGHT, GREY, ONIWA, REED, RYUGA

GREY_LOSES = dice(f1_age=1, f1_experience=1, f1_cunning=1, f2_age=5, f2_experience=3, f2_cunning=2)
FIREBALL = {"name": "Fireball", "cost": 4, "uses": 1, "attack": {"ranged": True, "damage": "2d6"}}
IDLE_BANDIT = {"f2-do": "nothing"}


def test_a_wolf_chooses_the_die_to_lose(open_gm_page):
    gm_page = open_gm_page("wolves", post_style=PLAIN)
    page = gm_page.resolve(GREY_LOSES, GREY_LOSES | {"f1-drop1": "age"})
    assert "Серый loses a die: age d4." in gm_page.last_post()
    assert "die-f1-age-0" not in page.fields


@pytest.mark.parametrize("pack", [1, 2])
def test_a_wolfs_defence_comes_back_after_an_undo_and_is_not_carried_on(open_gm_page, pack):
    gm_page = open_gm_page("wolves", *[BLIGHT | {"side": "pack"}] * pack, GREY, post_style=PLAIN)
    gm_page.press("roll_resolve", {"f1-defends": "on"})
    assert "only defends." in gm_page.last_post()
    fingerprint = gm_page.encounter.fingerprint
    assert gm_page.undo().fields["f1-defends"] == "on"
    assert not gm_page.resolve({}).fields.get("f1-defends")
    assert gm_page.encounter.fingerprint == fingerprint
    assert gm_page.page.fields.get("f1-target") != "-"


def test_the_horror_die_is_offered_to_the_undead_once(open_gm_page):
    gm_page = open_gm_page("wolves")
    assert 'name="f1-horror"' not in gm_page.page.text
    gm_page.type({"f2-horror": "on"})
    fails = dice(f1_age=4, f1_experience=4, f2_age=1, f2_horror=1)
    assert 'name="f2-horror"' not in gm_page.resolve(GREY_LOSES | fails).text
    assert gm_page.left() == 3


@pytest.mark.parametrize(("lethal", "told"), [(True, "will rise"), (False, "falls unconscious")])
def test_the_d4_for_rising_is_asked_only_in_a_fight_to_the_death(open_gm_page, lethal, told):
    gm_page = open_gm_page("wolves", GREY | {"wounds": 1}, BLIGHT, terms={"lethal": lethal})
    assert ("die-f1-rise-0" in gm_page.type(GREY_LOSES).fields) is lethal
    assert told in gm_page.resolve(dice(f1_rise=3)).posts["result"]


def test_a_technique_brings_its_dice_and_cost_and_is_not_offered_once_used_up(open_gm_page):
    gm_page = open_gm_page("shinobi", REED | {"moves": [FIREBALL]}, BANDIT)
    gm_page.type({"f1-move": "Fireball"} | IDLE_BANDIT)
    page = gm_page.resolve(dice(f1_attack="00", f1_damage=(6, 2)))
    assert (gm_page.left(), gm_page.encounter.current.by_id["f1"].chakra) == (2, 8)
    assert "f1-move" not in page.fields


def test_the_gm_can_write_in_an_attack_and_is_told_of_a_bad_expression(open_gm_page):
    gm_page = open_gm_page("shinobi")
    gm_page.type({"f1-weapon": "custom"} | IDLE_BANDIT)
    assert 'id="f1-damage-error">“2к” is not a roll' in gm_page.type({"f1-damage": "2к"}).text
    gm_page.type({"f1-damage": "1к8 + 1", "f1-chakra": "3"})
    gm_page.resolve(dice(f1_attack=51, f1_damage=8))
    assert (gm_page.left(), gm_page.encounter.current.by_id["f1"].chakra) == (1, 9)


def test_the_page_says_how_far_a_fighter_can_go_now(open_gm_page):
    gm_page = open_gm_page("shinobi")
    gm_page.type({"f1-do": "nothing", "f1-side": "posture"} | IDLE_BANDIT)
    assert "Can move 4 m, or run 8 m." in gm_page.resolve({"f1-side_posture": "prone"}).text


def order_of(page):
    return [card.fighter for card in page.context["cards"]]


def test_the_order_of_turns_that_the_gm_sets_is_kept(open_gm_page):
    gm_page = open_gm_page("shinobi", post_style=PLAIN)
    gm_page.press("earlier:f2")
    page = gm_page.resolve(dice(f1_attack=1, f2_attack=1))
    assert "Разбойник misses. Камыш misses." in page.posts["result"]
    assert order_of(page) == ["f2", "f1"]


def test_a_rolled_order_is_rolled_once_and_then_kept(open_gm_page):
    gm_page = open_gm_page("shinobi")
    gm_page.type({"round-roll_order": "on"})
    page = gm_page.resolve(dice(f1_order=1, f2_order=90, f1_attack=1, f2_attack=1))
    assert order_of(page) == ["f2", "f1"]
    assert "die-f1-order-0" not in page.fields


def test_the_gm_is_reminded_of_a_wait_on_the_turn_that_could_set_it_off(open_gm_page):
    gm_page = open_gm_page("shinobi")
    gm_page.type({"f1-do": "wait"} | IDLE_BANDIT)
    page = gm_page.type({"f1-trigger": "he blinks", "f1-then": "attack"})
    assert [len(card.reminders) for card in page.context["cards"]] == [0, 1]
    assert "Камыш: he blinks" in page.text
    gm_page.type({"f2-wait_f1": "on"})
    gm_page.resolve(dice(f1_attack=90, f1_damage=3))
    assert gm_page.left() == 7


def test_the_gm_is_reminded_of_a_conditional_action_when_its_owner_is_attacked(open_gm_page):
    gm_page = open_gm_page("shinobi", post_style=PLAIN)
    page = gm_page.type({"f2-if": "I swap with a tree"} | IDLE_BANDIT)
    assert [len(card.reminders) for card in page.context["cards"]] == [1, 0]
    page = gm_page.resolve({"f2-if_cancels": "on", "f2-if_chakra": "2", "f1-if_f2": "on"})
    assert "Камыш attacks in vain." in page.posts["result"]
    assert gm_page.encounter.current.by_id["f2"].chakra == 8


def test_a_characteristic_roll_is_made_against_an_opponent(open_gm_page):
    gm_page = open_gm_page("shinobi", post_style=PLAIN)
    gm_page.type({"f1-do": "other", "f1-check": "strength"} | IDLE_BANDIT)
    gm_page.type({"f1-check_opponent": "f2"})
    assert (
        "Камыш passes the check." in gm_page.resolve(dice(f1_check=30, f2_check=50)).posts["result"]
    )


def test_one_order_can_be_given_to_a_whole_side(open_gm_page):
    gm_page = open_gm_page("duel", ONIWA, ONIWA | {"side": "1"}, *[RYUGA | {"side": "2"}] * 3)
    page = gm_page.press("share:f3", {"f3-target": "f2", "f3-agility": "2"})
    assert [page.fields[f"f{number}-target"] for number in (3, 4, 5)] == ["f2"] * 3
    assert [page.fields[f"f{number}-agility"] for number in range(1, 6)] == ["", "", "2", "2", "2"]


def test_wolves_who_go_for_each_other_have_one_exchange(open_gm_page):
    gm_page = open_gm_page("wolves", GREY, *[BLIGHT | {"side": "2"}] * 2)
    gm_page.press("roll_resolve")
    exchanges = gm_page.encounter.log.get().record["exchanges"]
    assert [each["between"] for each in exchanges] == [["f1", "f2"], ["f3", "f1"]]
