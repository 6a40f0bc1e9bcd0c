import pytest

from combat.systems.shinobi.rules.records import Attacked, Checked, Manoeuvred, SideActed
from forums.errors import Refusal
from tests.combat.helpers import after, attack, blow, needs, play, told, turn

UZUMAKI = {"shifts": {"agility": -1, "endurance": 1}, "clan_bonus": {"endurance": 2}}
PRONE = {"do": "posture", "posture": "prone"}
AMBUSH = {"do": "wait", "trigger": "he moves", "then": attack("b", damage="4")}
HIT = {"a": {"attack": [100]}}


def turns(*listed, dice=None, **more):
    return {"turns": list(listed), "dice": dice or {}, **more}


@pytest.mark.parametrize(("growth", "pools"), [("formula", (78, 176)), ("example", (273, 336))])
def test_the_authors_example_at_level_100(growth, pools):
    a = after("shinobi", a=UZUMAKI | {"level": 100}, rules={"growth": growth})["a"]
    assert (a.health, a.chakra, a.armour_class) == (*pools, 200)


@pytest.mark.parametrize(
    ("health", "chakra", "status"),
    [
        (0, 0, "fighting"),
        (-1, 20, "weakened"),
        (-11, -15, "weakened"),
        (15, -16, "unconscious"),
        (-15, -20, "unconscious"),
        (15, -21, "dead"),
    ],
)
def test_the_condition_is_the_worse_of_the_two_pools(health, chakra, status):
    assert (
        after("shinobi", a={"level": 10, "health": health, "chakra": chakra})["a"].status == status
    )


@pytest.mark.parametrize(
    ("sheet", "stat", "least"),
    [
        ({"level": 5}, None, 51),
        ({"level": 5, "clan_bonus": {"strength": 1}}, "strength", 21),
        ({"chakra": -1}, None, 91),
    ],
)
def test_an_attack_must_come_above_the_armour_class(sheet, stat, least):
    healths = [
        after("shinobi", blow(face, stat=stat), a=sheet)["b"].health for face in (least - 1, least)
    ]
    assert healths == [10, 7]


@pytest.mark.parametrize(("faces", "health"), [([6, 1, 2], 4), ([1, 4, 1], 10)])
def test_damage_dice_are_used_in_order_and_never_heal(faces, health):
    dice = {"a": {"attack": [100], "damage": faces}}
    assert after("shinobi", blow(damage="d6-1d4+1d8-1", dice=dice))["b"].health == health


def test_the_cost_is_paid_after_the_roll_even_if_it_knocks_the_winner_out():
    last = turns(turn("a", attack("b", damage="30", chakra=18)), dice={"a": {"attack": [51]}})
    state = play("shinobi", last).state
    assert [fighter.status for fighter in state.fighters] == ["unconscious", "dead"]
    assert (state.is_over, state.winner) == (True, None)


def test_the_unconscious_are_hit_with_no_roll_and_the_dead_are_not_attacked():
    finish = turns(turn("a", attack("b", damage="5", chakra=1)), turn("b", attack("a")))
    fighters = after("shinobi", finish, finish, b={"health": -8}, c={})
    assert (fighters["b"].health, fighters["a"].chakra) == (-13, 9)


def test_an_all_out_attack_lowers_armour_until_the_next_turn_begins():
    all_out = turns(turn("a", attack("b", do="all_out", damage="1")), dice={"a": {"attack": [21]}})
    played = play("shinobi", all_out, turns(turn("a")), rules={"all_out": 30})
    assert [each.state.by_id["a"].armour_class for each in played.rounds] == [20, 50]
    assert played.state.by_id["b"].health == 9


@pytest.mark.parametrize(("ranged", "total"), [(False, 90), (True, 45)])
def test_a_low_posture_lowers_armour_and_hinders_ranged_attacks_both_ways(ranged, total):
    lying = turn("b", side_action=PRONE), turn("a", attack("b", ranged=ranged), side_action=PRONE)
    played = play("shinobi", turns(*lying, dice={"a": {"attack": [90]}}), rules={"low_cover": 25})
    assert told(played, Attacked)[0].throw.total == total
    assert played.state.by_id["b"].armour_class == 30


def test_posture_and_weakness_each_halve_the_distance():
    run = {"do": "run"}
    moving = turn("a", run, side_action=PRONE), turn("b", run, side_action={"do": "move"})
    played = play("shinobi", turns(*moving), a={"health": -1})
    assert [event.metres for event in told(played, Manoeuvred | SideActed)] == [0, 4, 8, 16]


def test_chakra_can_be_spent_outside_attacks():
    busy = turn("a", {"do": "prepare", "chakra": 2}, side_action={"do": "quick", "chakra": 3})
    assert after("shinobi", turns(busy))["a"].chakra == 5


@pytest.mark.parametrize(
    ("against", "passed"),
    [({"against": 59}, True), ({"against": 60}, False), ({"opponent": "b"}, False)],
)
def test_a_characteristic_roll_must_beat_a_number_or_an_opponent(against, passed):
    dice = {"a": {"check": [50]}, "b": {"check": [41]}}
    checking = turns(turn("a", check={"stat": "agility", **against}), dice=dice)
    played = play("shinobi", checking, a={"level": 5}, b={"clan_bonus": {"agility": 1}})
    assert [event.passed for event in told(played, Checked)] == [passed]


@pytest.mark.parametrize(("face", "first"), [(50, "a"), (51, "b")])
def test_a_rolled_order_goes_from_the_highest_and_keeps_ties_as_given(face, first):
    dice = {"a": {"order": [50]}, "b": {"order": [face]}}
    both = turns(turn("a", attack("b")), turn("b", attack("a")), dice=dice, roll_order=True)
    assert needs(play("shinobi", both)) == [(first, "attack", 100)]


def test_a_wait_fires_before_the_manoeuvre_that_sets_it_off():
    sprung = turns(turn("a", AMBUSH), turn("b", attack("a"), fires_waits=["a"]), dice=HIT)
    assert play("shinobi", sprung, b={"health": -4}).state.winner == "a"


def test_a_wait_lasts_into_the_next_round_but_not_past_ones_own_turn():
    waiting, trigger = turns(turn("a", AMBUSH)), turn("b", fires_waits=["a"])
    assert after("shinobi", waiting, turns(trigger, turn("a"), dice=HIT))["b"].health == 6
    with pytest.raises(Refusal, match="a is not waiting"):
        play("shinobi", waiting, turns(turn("a"), trigger, dice=HIT))


def test_a_wait_fires_only_once():
    triggers = turn("b", fires_waits=["a"]), turn("c", fires_waits=["a"])
    with pytest.raises(Refusal, match="a is not waiting"):
        play("shinobi", turns(turn("a", AMBUSH), *triggers, dice=HIT), c={})


def test_the_wait_of_someone_struck_down_before_their_turn_is_skipped():
    listed = turn("c", attack("a", damage="30")), turn("a", AMBUSH), turn("b", fires_waits=["a"])
    assert after("shinobi", turns(*listed, dice={"c": {"attack": [100]}}), c={})["b"].health == 10


def test_a_wait_cannot_stretch_the_last_use_of_a_technique():
    once, use = {"moves": [{"name": "Spark", "uses": 1}]}, {"a": {"name": "Spark"}}
    again = turns(turn("b", fires_waits=["a"]), turn("a"), dice=HIT, moves=use)
    with pytest.raises(Refusal, match="a has no uses of “Spark” left"):
        play("shinobi", turns(turn("a", AMBUSH), moves=use), again, a=once)


def test_a_conditional_action_costs_chakra_and_cancels_an_attack_that_is_still_paid_for():
    swap = {"text": "I swap with a tree", "chakra": 3, "cancels_attack": True}
    striking = turn("a", attack("b", damage="5", chakra=2), fires_conditionals=["b"])
    fighters = after("shinobi", turns(striking, turn("b", conditional=swap)))
    assert (fighters["b"].health, fighters["b"].chakra, fighters["a"].chakra) == (10, 7, 8)


def test_a_conditional_action_that_does_not_fire_is_free():
    idle = turn("b", conditional={"text": "I swap with a tree", "chakra": 3})
    assert after("shinobi", turns(idle))["b"].chakra == 10
