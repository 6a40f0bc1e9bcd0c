import pytest

from tests.combat.helpers import after, attack, clash, needs, play, strike

DEFENCE = {"actions": {"b": {"do": "defend"}}}
QUICK = {"traits": [{"first_strike": True}]}


def test_traits_count_past_five_but_no_stat_falls_below_zero_nor_health_below_one():
    fighters = after(
        "duel",
        a={"strength": 5, "traits": [{"strength": 2, "health": 3}]},
        b={"strength": 1, "traits": [{"strength": -4, "health": -50}]},
    )
    assert (fighters["a"].health, fighters["b"].health) == (27, 1)


@pytest.mark.parametrize(("cap", "health"), [(3, 10), (5, 9)])
def test_the_higher_stat_adds_the_difference_up_to_the_cap(cap, health):
    fighters = after("duel", strike(1, 5), a={"agility": 5}, rules={"bonus_cap": cap})
    assert fighters["b"].health == health


def test_losses_stop_at_three_and_a_defence_adds_poise_that_does_not_stack():
    b = after("duel", *[clash((6, 1))] * 4, DEFENCE, DEFENCE, {})["b"]
    assert (b.losses, b.poised) == (3, True)


def test_a_lost_check_clears_poise_and_even_a_missed_strike_clears_both():
    lost = after("duel", DEFENCE, clash((6, 1)))["b"]
    struck = after("duel", clash((6, 1)), DEFENCE, clash((1, 6)))["b"]
    assert [(each.losses, each.poised) for each in (lost, struck)] == [(1, False), (0, False)]


@pytest.mark.parametrize(("carried_bonus", "loser"), [("stat", "b"), ("roll", "a")])
def test_five_carried_points_are_capped_only_as_a_stat(carried_bonus, loser):
    rounds = clash((6, 1)), clash((6, 1)), DEFENCE, clash((5, 1))
    assert after("duel", *rounds, rules={"carried_bonus": carried_bonus})[loser].losses


def test_first_strike_waits_for_a_reaction_check_wins_it_without_dice_and_is_spent():
    no_dice = clash((1, 1)) | {"dice": {}}
    assert needs(play("duel", strike(), no_dice, a=QUICK))[0] == ("a", "agility", 6)
    assert needs(play("duel", clash((1, 6)), no_dice, a=QUICK))[0] == ("a", "reaction", 6)
    assert needs(play("duel", no_dice, a=QUICK, b=QUICK))[0] == ("a", "reaction", 6)


def test_a_tied_agility_check_waits_for_two_more_dice_and_changes_nothing():
    played = play("duel", strike(3, 3))
    assert needs(played) == [("a", "agility", 6), ("b", "agility", 6)]
    assert played.state == played.start


def test_a_boost_adds_damage_but_gives_no_health_or_block():
    actions = {"a": attack("b", boost={"strength": 2}), "b": {"boost": {"strength": 2}}}
    b = after("duel", strike(actions=actions), a={"strength": 2}, b={"strength": 3})["b"]
    assert (b.health, b.max_health) == (12, 16)


@pytest.mark.parametrize(("combo_break", "health"), [("miss", 2), ("any", 4)])
def test_a_round_without_a_strike_breaks_the_combo_only_by_house_rule(combo_break, health):
    rounds, a = (strike(), strike(), {}, strike()), {"strength": 2, "agility": 4}
    assert after("duel", *rounds, a=a, rules={"combo_break": combo_break})["b"].health == health


@pytest.mark.parametrize(
    ("rules", "damage"), [({}, 1), ({"block_rounding": "up"}, 2), ({"block": "defending"}, 3)]
)
def test_a_block_halves_as_the_house_rules_say(rules, damage):
    b = after("duel", strike(), a={"strength": 3}, b={"strength": 4}, rules=rules)["b"]
    assert b.max_health - b.health == damage


def test_strikes_land_together_so_both_can_fall():
    frail = {"traits": [{"health": -9}]}
    actions = {"a": attack("b", no_dodge=True), "b": attack("a", no_dodge=True)}
    state = play("duel", clash((3, 3), actions=actions), a=frail, b=frail).state
    assert (state.is_over, state.winner) == (True, None)


def test_a_target_dodges_in_the_order_in_which_the_fight_lists_the_attackers():
    actions = {"c": attack("b"), "a": attack("b")}
    dice = {"a": {"agility": [3]}, "b": {"agility": [1, 6]}, "c": {"agility": [3]}}
    fighters = after("duel", {"actions": actions, "dice": dice}, a={"strength": 2}, c={})
    assert fighters["b"].health == 8


def test_faces_left_over_stay_on_record_and_never_carry_into_the_next_round():
    ahead = {"dice": {"a": {"agility": [6]}, "b": {"agility": [1]}}}
    played = play("duel", ahead, strike(dice={}))
    assert played.rounds[0].unused == (("a", "agility", 0), ("b", "agility", 0))
    assert len(played.needs) == 2
