import pytest

from combat.rules.events import EffectEnded, TurnLost
from forums.errors import Refusal
from tests.combat.helpers import (
    SYSTEMS,
    after,
    blow,
    clash,
    exchange,
    needs,
    play,
    strike,
    told,
)

USE = {"a": {"name": "Move", "target": "b"}}
# For each system: a round in which `a` hits `b` for 1, and one in which nobody is hurt.
HIT = {"duel": strike(), "wolves": exchange(), "shinobi": blow(damage="1")}
MISS = {"duel": strike(1, 6), "wolves": exchange(1, 1), "shinobi": blow(1, "1")}
every_system = pytest.mark.parametrize("system", SYSTEMS)


def knowing(*effects, **move):
    return {"moves": [{"name": "Move", "effects": effects, **move}]}


def using(played_round):
    return played_round | {"moves": USE}


def losses(played, fighter="b"):
    """How much of the first pool is gone after each round."""
    pools = (next(iter(each.state.by_id[fighter].pools.values())) for each in played.rounds)
    return [maximum - left for left, maximum in pools]


@every_system
def test_a_bonus_that_comes_at_once_counts_this_round_and_ends_with_its_last(system):
    a = knowing({"kind": "bonus", "to": "damage", "amount": 1, "rounds": 2})
    a |= {"strength": 1} if system == "duel" else {}
    played = play(system, using(HIT[system]), HIT[system], HIT[system], a=a)
    assert losses(played) == [2, 4, 5]
    assert [len(each.state.by_id["a"].effects) for each in played.rounds] == [1, 0, 0]
    assert EffectEnded(fighter="a", name="Move") in played.rounds[1].events


@every_system
def test_poison_on_a_hit_works_at_the_end_of_each_of_the_next_rounds(system):
    a = knowing({"kind": "damage", "on": "target", "when": "on_hit", "amount": 1, "rounds": 2})
    b = {"wounds": 10} if system == "wolves" else {}
    assert losses(play(system, using(HIT[system]), *[MISS[system]] * 3, a=a, b=b)) == [1, 2, 3, 3]


@every_system
def test_an_effect_that_needs_a_hit_does_nothing_on_a_miss_or_a_later_hit(system):
    a = knowing({"kind": "damage", "on": "target", "when": "on_hit", "amount": 3})
    assert losses(play(system, using(MISS[system]), HIT[system], a=a)) == [0, 1]


@every_system
def test_healing_stops_at_the_maximum(system):
    a = knowing({"kind": "healing", "on": "target", "amount": 3})
    assert losses(play(system, HIT[system], using(MISS[system]), a=a)) == [1, 0]


@every_system
def test_a_sure_hit_needs_no_dice(system):
    played = play(system, using(MISS[system]) | {"dice": {}}, a=knowing({"kind": "sure_hit"}))
    assert losses(played) == [1]


@every_system
def test_a_harmless_attack_deals_nothing_but_leaves_its_effect(system):
    a = knowing({"kind": "lost_turn", "on": "target", "when": "on_hit"}, harmless=True)
    played = play(system, using(HIT[system]), MISS[system], MISS[system], a=a)
    lost = [TurnLost(fighter="b", name="Move") in each.events for each in played.rounds]
    assert (losses(played), lost) == ([0, 0, 0], [False, True, False])


@every_system
def test_one_who_has_lost_the_turn_neither_hurts_nor_uses_a_move(system):
    stun = {"do": "impose", "fighter": "a", "effect": {"kind": "lost_turn"}}
    played = play(system, using(HIT[system]) | {"rulings": [stun]}, a=knowing(uses=1))
    assert (losses(played), played.state.by_id["a"].moves_used) == ([0], ())


@every_system
def test_uses_run_out(system):
    with pytest.raises(Refusal, match=r"round 3: moves\.a: a has no uses of “Move” left"):
        play(system, *[using(MISS[system])] * 3, a=knowing(uses=2))


@pytest.mark.parametrize(
    ("system", "pool", "left"),
    [("duel", "health", 9), ("wolves", "wounds", 4), ("shinobi", "chakra", 9)],
)
def test_a_cost_is_paid_hit_or_miss(system, pool, left):
    assert after(system, using(MISS[system]), a=knowing(cost=1))["a"].pools[pool][0] == left


@pytest.mark.parametrize(
    ("system", "to", "amount"),
    [
        ("duel", "agility_check", 6),
        ("wolves", "exchange", 1),
        ("shinobi", "attack", 50),
    ],
)
def test_a_bonus_to_a_check_turns_a_miss_into_a_hit(system, to, amount):
    a = knowing({"kind": "bonus", "to": to, "amount": amount})
    assert losses(play(system, using(MISS[system]), MISS[system], a=a)) == [1, 1]


@pytest.mark.parametrize(("to", "loser"), [("reaction", "a"), ("reaction_check", "b")])
def test_a_bonus_to_a_stat_is_capped_and_one_to_a_check_is_not(to, loser):
    a = knowing({"kind": "bonus", "to": to, "amount": 9})
    assert after("duel", using(clash((1, 6))), a=a)[loser].losses == 1


def test_a_bonus_to_armour_class_shows_and_counts_while_it_lasts():
    a = knowing({"kind": "bonus", "on": "target", "to": "armour_class", "amount": -9, "rounds": 2})
    played = play("shinobi", using(blow(42)), blow(42), blow(42), a=a)
    assert losses(played) == [3, 6, 6]
    assert [each.state.by_id["b"].armour_class for each in played.rounds] == [41, 50, 50]


def test_the_dice_of_an_effect_are_its_users():
    a = knowing({"kind": "damage", "on": "target", "amount": "1d8+1"})
    assert needs(play("duel", using({}), a=a)) == [("a", "effect", 8)]
    assert losses(play("duel", using({"dice": {"a": {"effect": [7]}}}), a=a)) == [8]


def test_a_technique_that_kills_by_itself_leaves_nothing_to_roll_for():
    a = knowing({"kind": "damage", "on": "target", "amount": 30})
    assert play("shinobi", using(blow(dice={})), a=a).state.winner == "a"


def test_poison_can_end_the_fight():
    a = knowing({"kind": "damage", "on": "target", "amount": 5, "rounds": 9})
    played = play("duel", using({}), {}, a=a)
    assert (played.state.winner, told(played, EffectEnded)) == ("a", [])


@pytest.mark.parametrize(
    ("a", "use", "cause"),
    [
        ({}, USE, "a has no move “Move”"),
        (knowing({"kind": "lost_turn", "on": "target"}), {"a": {"name": "Move"}}, "name a target"),
        (knowing({"kind": "bonus", "to": "armour_class"}), {}, "cannot change “armour_class”"),
        (knowing({"kind": "bonus", "to": "damage", "amount": "1d4"}), {}, "without dice"),
    ],
)
def test_a_move_that_makes_no_sense_is_refused(a, use, cause):
    with pytest.raises(Refusal, match=cause):
        play("duel", {"moves": use}, a=a)
