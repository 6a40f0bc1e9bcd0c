"""From declarations to a plan, and from the plan to figures and words."""

import random
from dataclasses import replace

import pytest

from combat.odds import fight
from combat.odds.assumptions import assumptions
from combat.odds.declared import Declared
from combat.odds.dice import SeededDice
from combat.odds.effort import MILLISECOND, SECOND, Effort
from tests.combat.odds import test_one_round_ahead as ahead
from tests.combat.odds.fights import document, duellist, position, solved, unlimited

PUNCH = {"stat": "strength", "damage": "1d4"}
SHURIKEN = {"stat": "agility", "ranged": True, "damage": "1d4"}
FIREBALL = {"stat": "agility", "ranged": True, "damage": "3d6"}
THROWER = {"shifts": {"strength": -2, "agility": 1, "endurance": 1}}
CASTER = {"moves": [{"name": "Fireball", "cost": 4, "attack": FIREBALL}]}


def following(fight_file, present=None, *past):
    odds, state = position(fight_file)
    load = odds.referee.load_orders
    declared = Declared(present=present and load(present), past=[*map(load, past)])
    return odds.following(declared), state


def wins(odds, state):
    return fight.chances(odds, state, Effort(SECOND / 2)).wins["a"]


def lines(odds, state):
    return assumptions(odds, state).fighters


def actions(a=(), b=()):
    attacks = {"a": {"do": "attack", "target": "b"}, "b": {"do": "attack", "target": "a"}}
    return {"actions": {"a": attacks["a"] | dict(a), "b": attacks["b"] | dict(b)}}


def turns(a=PUNCH, b=PUNCH):
    return {
        "turns": [
            {"fighter": one, "manoeuvre": {"do": "attack", "target": other} | deed}
            for one, other, deed in (("a", "b", a), ("b", "a", b))
        ]
    }


def duel_round(pick):
    def action():
        boost = pick([{}, {"strength": 2}, {"agility": 1, "reaction": 1}, {"reaction": 2}])
        do = pick(["attack", "attack", "defend", "idle"])
        return {"do": do, "boost": boost, "no_dodge": pick([False, False, True])}

    return actions(action(), action())


def wolves_round(pick):
    return {"drop": {one: [pick(["age", "experience", "cunning"])] for one in "ab"}}


def shinobi_round(pick):
    def deed():
        attack = pick([PUNCH, SHURIKEN, {"damage": "1d3-1d2"}])
        return attack | {"do": pick(["attack", "all_out", "all_out", "prepare"])}

    declared = turns(deed(), deed())
    declared["turns"][0]["side_action"] = pick([None, {"do": "posture", "posture": "prone"}])
    return {"turns": declared["turns"][:: pick([1, -1])]}


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(
    ("system", "declare"),
    [(ahead.duel, duel_round), (ahead.wolves, wolves_round), (ahead.shinobi, shinobi_round)],
)
def test_a_declared_round_is_worth_what_every_throw_makes_of_it(system, declare, seed):
    pick = random.Random(seed).choice
    fight_file, worn = system(pick)
    present = declare(pick)
    odds, state = following(fight_file, present, *[present] * pick([0, 2]))
    state = replace(state, fighters=tuple(map(worn, state.fighters)))
    orders = odds.plan.orders(state, SeededDice(seed), first=True)
    later = odds.following(odds.plan.declared)
    later.plan.starts_differently = lambda state: False

    expected = ahead.worth_after(later, state, orders, ahead.Faces())

    assert ahead.worth(odds, state) == pytest.approx(expected, abs=1e-12)


def test_a_shuriken_thrower_is_not_taken_for_a_puncher():
    fight_file = document("shinobi", THROWER, {})
    odds, state = following(fight_file, turns(SHURIKEN))

    assert (
        wins(odds, state) == solved("shinobi", THROWER | {"usual_attack": SHURIKEN}, {}).wins["a"]
    )
    assert wins(odds, state) > 0.9 > 0.05 > wins(*position(fight_file))
    assert next(fight.next_checks(odds, state)) == "a → b: hits 70% of the time."
    assert lines(odds, state) == ["a: every round, shuriken (1d4).", "b: every round, punch (1d4)."]


def test_a_puncher_is_told_what_a_shuriken_would_do():
    odds, state = position(document("shinobi", THROWER, {}))

    assert [*fight.advice(odds, state, unlimited())] == [
        "a: shuriken (1d4) every round would win 93% of fights."
    ]


def test_an_all_out_attack_counts_in_both_next_checks():
    odds, state = following(document("shinobi", {}, {}), turns(PUNCH | {"do": "all_out"}))

    assert [*fight.next_checks(odds, state)] == [
        "a → b: hits 70% of the time.",
        "b → a: hits 70% of the time.",
    ]


def test_a_technique_is_repeated_while_the_chakra_lasts():
    declared = turns(FIREBALL) | {"moves": {"a": {"name": "Fireball"}}}
    odds, state = following(document("shinobi", CASTER, {}), None, declared, turns(SHURIKEN))
    spent = replace(state, fighters=(replace(state.fighters[0], chakra=3), state.fighters[1]))

    assert lines(odds, state)[0] == (
        "a: every round, the technique “Fireball”, for 4 chakra, while it can be paid for; "
        "then shuriken (1d4)."
    )
    assert wins(odds, state) > 0.7
    assert lines(odds, spent)[0] == "a: every round, shuriken (1d4)."
    assert not fight.chances(odds, spent, unlimited()).trials


def test_a_declared_technique_is_used_even_if_it_overspends():
    declared = turns(FIREBALL) | {"moves": {"a": {"name": "Fireball"}}}
    odds, state = following(document("shinobi", CASTER | {"chakra": 1}, {}), declared)

    assert lines(odds, state)[0].startswith("a: this round, the technique “Fireball”")
    assert wins(odds, state) < 0.4  # weakened from then on


def test_one_who_prepares_goes_back_to_their_last_attack():
    fight_file, prepares = document("shinobi", THROWER, {}), turns({"do": "prepare"})
    odds, state = following(fight_file, prepares, turns(SHURIKEN))

    assert lines(odds, state)[0] == "a: this round, no attack. After that, shuriken (1d4)."
    assert assumptions(odds, state).is_declared
    assert not assumptions(*following(fight_file, prepares)).is_declared


def test_floating_points_count_as_the_stat_would():
    odds, state = following(document("duel", {}, {}), actions({"boost": {"agility": 2}}))

    assert wins(odds, state) == solved("duel", {"agility": 2}, {}).wins["a"]
    assert lines(odds, state)[0] == "a: every round, attack, agility +2."


def test_one_defence_prepares_an_attack_and_three_are_a_habit():
    fight_file, defends = document("duel", duellist(1, 1, 1), {}), actions({"do": "defend"})
    once, always = following(fight_file, defends), following(fight_file, *[defends] * 3)

    assert lines(*once)[0] == "a: this round, defence. After that, attack."
    assert 0.5 < wins(*once) < wins(*position(fight_file))
    assert [*fight.next_checks(*once)] == ["b → a: hits 32% of the time."]
    assert (lines(*always)[0], wins(*always)) == ("a: every round, defence.", 0)


def test_targets_are_kept_until_they_fall():
    brawl = document("duel", {}, {}, {})
    declared = actions()
    declared["actions"]["c"] = {"do": "attack", "target": "a"}
    odds, state = following(brawl, declared)

    assert lines(odds, state)[2] == "c: every round, attack, target: a."
    assert wins(odds, state) < 0.05 < 0.25 < wins(*position(brawl))
    assert len([*fight.next_checks(odds, state)]) == 4  # b and c do not meet


def test_a_horror_die_is_used_or_kept_as_declared():
    fight_file = document("wolves", {"undead": True}, {"age": 5})
    used, kept = (
        following(fight_file, {"exchanges": [{"between": ["a", "b"], "horror": horror}]})
        for horror in (["a"], [])
    )

    assert "with the horror die" in lines(*used)[0]
    assert wins(*used) != pytest.approx(wins(*kept), abs=0.001)
    assert max(wins(*used), wins(*kept)) == pytest.approx(wins(*position(fight_file)))
    assert [*fight.next_checks(*used)] != [*fight.next_checks(*kept)]


def test_a_wolf_who_gives_up_the_best_die_does_worse():
    fight_file = document("wolves", {"age": 6}, {"age": 6})

    assert wins(*following(fight_file, {"drop": {"a": ["age"]}})) < 0.4


def test_a_wolf_who_sits_out_is_in_no_exchange():
    sits_out = {"exchanges": [{"between": ["b", "a"]}]}
    odds, state = following(document("wolves", {}, {}, {}), *[sits_out] * 3)

    assert [each.between for each in odds.orders(state, SeededDice(1)).exchanges] == [("b", "a")]
    assert wins(odds, state) < 0.25


def test_a_move_that_piles_up_effects_does_not_stop_a_simulation():
    bonus = {"kind": "bonus", "to": "reaction", "amount": "1", "rounds": 500}
    chanter = {"moves": [{"name": "Chant", "effects": [bonus] * 10}]}
    declared = actions() | {"moves": {"a": {"name": "Chant"}}}

    chances = fight.chances(
        *following(document("duel", chanter, {}), declared), Effort(200 * MILLISECOND)
    )

    assert chances.trials
    assert chances.wins["a"] > 0.5


def test_a_wolf_that_only_defends_cannot_win_this_round_and_fights_on_after_it():
    wolves = {"format": 1, "system": "wolves", "fighters": [{"id": x, "wounds": 1} for x in "ab"]}
    odds, state = following(wolves, {"defending": ["a"]})
    # Of 64 throws of three d2 each, 22 go to b. The other 42 leave an even fight.
    assert wins(odds, state) == pytest.approx(42 / 64 / 2)
    assert lines(odds, state)[0] == "a: this round, only defends. After that, an exchange."
    assert wins(*following(wolves, None, {"defending": ["a"]})) == pytest.approx(0.5)
