"""The solver for any system, held against the worked cases and against `resolve`."""

import json
import math
import random
import re
from collections import Counter
from dataclasses import replace

import pytest

from combat.odds import fight
from combat.odds.cache import odds_of
from combat.odds.dice import SeededDice
from combat.odds.effort import SECOND, Effort, TooMuchWorkError
from combat.odds.first_round import Throw
from combat.odds.positions import file_position
from combat.systems.custom.odds.solver import forecast
from combat.systems.custom.rules.reading import ruleset_of
from combat.systems.custom.rules.sheet import Sheet
from forums.errors import Refusal
from tests.combat.helpers import play, replayed
from tests.combat.systems.custom.files import NAMES, definition, does, system, worked_cases
from tests.combat.systems.custom.files import fight as fight_of
from tests.combat.systems.custom.random_systems import RandomSystem

COIN = {"roll": "coin", "formula": "1d2"}


def unlimited():
    return Effort(math.inf)


def standing(played):
    return odds_of(played.referee), played.state


def exact(played):
    return fight.exact(*standing(played), unlimited())


def on_heads(*steps):
    return [COIN, {"on": "coin", "table": [{"to": 1, "then": list(steps)}]}]


def hurt(amount=1, **more):
    return {"lose": "health", "amount": amount, **more}


def after_every_throw(odds, state, orders, effort):
    waiting, found = [Throw({}, 1.0)], Counter()
    while waiting:
        effort.spend(1)
        throw = waiting.pop()
        outcome = odds.referee.resolve(state, orders, throw)
        if not outcome.needs:
            found[outcome.state] += throw.chance
            continue
        die = outcome.missing[0]
        faces = range(1, die.sides + 1)
        waiting += [Throw({**throw.faces, die: face}, throw.chance / die.sides) for face in faces]
    return found


def by_brute_force(odds, start, effort):
    """For a fight with a limit: the chance of each winner, and the mean number of rounds."""
    ends, rounds, states = Counter(), 0, {start: 1.0}
    while states:
        following = Counter()
        for state, chance in states.items():
            if state.is_over:
                ends[state.winner] += chance
                continue
            rounds += chance
            orders = odds.plan.orders(state, SeededDice(1), first=state is start)
            for after, share in after_every_throw(odds, state, orders, effort).items():
                following[after] += chance * share
        states = following
    return [ends["a"], ends["b"], ends[None], rounds]


def rulings(referee, seed):
    chance = random.Random(seed)
    numbers = [name for name in referee.vocabulary.bonuses if name != "might"]
    effects = [{"kind": "bonus", "to": chance.choice(numbers), "amount": "-1"} for _ in range(3)]
    imposed = [
        {"do": "impose", "fighter": chance.choice("ab"), "effect": effect | {"rounds": rounds}}
        for effect, rounds in zip([*effects, {"kind": "lost_turn"}], (1, 2, 2000, 2), strict=True)
    ]
    return referee.load_orders({"rulings": imposed})


def figures(chances):
    return [chances.wins["a"], chances.wins["b"], chances.draw, chances.rounds]


def small_system(seed):
    """With coins for dice, and a score that any slip in any number would move."""
    rules = RandomSystem(random.Random(seed)).file()
    rules = json.loads(re.sub(r"(?<=[\d)])d[46]", "d2", json.dumps(rules)))
    rules["pools"][0]["max"] = "4"
    rules["actions"][0]["steps"] += on_heads(hurt())
    return rules


@pytest.mark.parametrize(
    "case", [case for case in worked_cases() if "odds" in case], ids=lambda case: case["name"]
)
def test_the_worked_cases(case):
    found = fight.chances(*standing(replayed(case["fight"])), Effort(30 * SECOND))

    assert not found.trials
    assert found.wins == pytest.approx(case["odds"]["wins"], abs=1e-9)
    assert found.draw == pytest.approx(case["odds"]["draw"], abs=1e-9)


@pytest.mark.parametrize("builds", [((3, 1, 1), (2, 2, 1)), ((4, 4, 0), (5, 1, 4))])
def test_the_restated_duel_has_the_built_in_ones_odds(builds):
    a, b = (dict(zip(("strength", "agility", "reaction"), each, strict=True)) for each in builds)

    restated = exact(fight_of(definition("duel"), a={"sheet": a}, b={"sheet": b}))

    assert figures(restated) == pytest.approx(figures(exact(play("duel", a=a, b=b))), abs=1e-9)


def test_random_systems_with_a_limit_equal_every_throw_through_resolve(request):
    compared = 0
    for seed in range(request.config.getoption("runs") or 30):
        score = "mod(health * 7 + mana * 3 + burn + 2 * stun + effort; 5)"
        rules = small_system(seed) | {"limit": {"rounds": 3, "score": score}}
        turns = {"a": does("spell", target=None, effort=1), "b": does("trick", target=None)}
        for name, target in (("spell", "b"), ("trick", "a")):
            aimed = next(each for each in rules["actions"] if each["name"] == name)["target"]
            own = "a" if target == "b" else "b"
            turns[own]["actions"][0]["target"] = {"enemy": target, "ally": own}.get(aimed)
        played = fight_of(rules, b={"sheet": {"clan": "blue", "gifts": ["fang"], "wit": 1}})
        odds, state = standing(played)
        if seed % 2:
            orders = played.referee.load_orders({"turns": turns})
            odds = odds.following(replace(odds.plan.declared, present=orders))
        if seed % 3 == 1:
            state = played.referee.opening(state, rulings(played.referee, seed), SeededDice(1))
        try:
            expected = by_brute_force(odds, state, Effort(500))
        except TooMuchWorkError:
            continue
        except Refusal:
            with pytest.raises(Refusal):
                fight.exact(odds, state, unlimited())
            continue
        assert figures(fight.exact(odds, state, unlimited())) == pytest.approx(expected), seed
        compared += 1
    assert compared > 15


def test_in_random_systems_a_position_is_worth_the_mean_of_those_after_it(request):
    compared = 0
    for seed in range(request.config.getoption("runs") or 25):
        rules = json.loads(json.dumps(small_system(seed)).replace("round)", "mod(round; 2))"))
        rules.pop("limit", None)
        odds, state = standing(fight_of(rules, b={"sheet": {"wit": 1}}))
        effort = Effort(SECOND / 2)
        if seed % 2:
            state = odds.referee.opening(state, rulings(odds.referee, seed), SeededDice(1))
        try:
            while state.rounds < seed % 3 and not state.is_over:
                orders = odds.orders(state, SeededDice(1))
                state = odds.referee.resolve(state, orders, SeededDice(seed)).state
            if state.is_over:
                continue
            ahead = after_every_throw(odds, state, odds.orders(state, SeededDice(1)), Effort(100))
            mean = [0, 0, 0]
            for after, chance in ahead.items():
                ends = figures(fight.exact(odds, after, effort))[:3]
                mean = [total + chance * end for total, end in zip(mean, ends, strict=True)]
            found = fight.exact(odds, state, effort)
        except (TooMuchWorkError, Refusal):
            continue
        assert figures(found)[:3] == pytest.approx(mean, abs=1e-10), seed
        compared += 1
    assert compared > 10


@pytest.mark.parametrize("name", NAMES)
def test_a_sample_system_is_exact_and_agrees_with_both_simulations(name):
    odds, state = standing(fight_of(definition(name)))

    found = fight.exact(odds, state, Effort(1.5 * SECOND))

    sampled = odds.sample(state, Effort(SECOND / 2), seed=1)
    played = fight.simulate(odds, state, unlimited(), max_trials=30)
    for estimate in (sampled, played):
        assert estimate.wins == pytest.approx(found.wins, abs=estimate.error)
        assert found.endless or estimate.rounds == pytest.approx(found.rounds, rel=estimate.error)


def test_a_blow_that_is_rolled_again_on_a_tie_is_solved():
    again = {
        "on": "die",
        "table": [{"to": 4, "then": [{"do": "attack"}]}, {"to": 5, "then": [hurt(10)]}],
    }

    found = exact(fight_of(system({"roll": "die", "formula": "1d6"}, again)))

    assert figures(found) == pytest.approx([2 / 3, 1 / 3, 0, 4 / 3], abs=1e-12)


def test_a_fight_with_healing_has_no_cut_off():
    rules = system(*on_heads(hurt(2)), each_turn=[{"gain": "health", "amount": 1}])
    odds, state = standing(fight_of(rules))

    found = fight.exact(odds, state, unlimited())

    sampled = odds.sample(state, Effort(SECOND), seed=1)
    assert found.wins["a"] + found.wins["b"] == pytest.approx(1, abs=1e-12)
    assert sampled.rounds == pytest.approx(found.rounds, rel=0.05)


def test_a_fight_in_which_healing_outruns_the_blows_is_a_draw():
    steps = {"roll": "blow", "formula": "1d6"}, hurt("blow")
    rules = system(*steps, each_turn=[{"gain": "health", "amount": 5}])
    rules["pools"][0]["max"] = "25"

    found = exact(fight_of(rules))

    assert found.endless == pytest.approx(1, abs=1e-9)


def test_a_fight_that_may_stall_is_partly_a_draw():
    rules = system(*on_heads(hurt(10)))
    rules["actions"][0]["uses"] = 1
    odds, state = standing(fight_of(rules))

    found, sampled = fight.exact(odds, state, unlimited()), odds.sample(state, Effort(SECOND), 1)

    assert [*figures(found), found.endless] == pytest.approx([0.5, 0.25, 0.25, 1, 0.25])
    assert sampled.endless == pytest.approx(0.25, abs=sampled.error)
    assert sampled.error < 0.02


def test_blows_that_grow_with_the_round_are_followed_round_by_round():
    played = fight_of(system(*on_heads(hurt("10 * down(round / 3)"))))

    assert figures(exact(played)) == pytest.approx([2 / 3, 1 / 3, 0, 2 + 4 / 3], abs=1e-12)


def test_the_turn_passes_on_from_a_third_fighter_who_went_last_and_fell():
    rules = system(hurt(10, who="actor"), pace="one_by_one", order="health")
    turn = {"turns": {"b": does(target="a")}}
    sheets = {"a": {"start": {"health": 1}}, "c": {"start": {"health": 5}}}

    assert exact(fight_of(rules, turn, **sheets)).wins == {"a": 1, "b": 0, "c": 0}


def test_a_group_is_simulated():
    odds, state = standing(fight_of(definition("wolves"), c={}))

    found = fight.chances(odds, state, Effort(SECOND / 3))

    assert found.trials
    assert found.wins == pytest.approx(dict.fromkeys("abc", (1 - found.draw) / 3), abs=found.error)


def test_a_pair_too_large_to_solve_is_simulated_to_two_points():
    rules = system({"roll": "blow", "formula": "1d1000"}, hurt("blow"))
    rules["pools"][0]["max"] = "5000"

    found = fight.chances(*standing(fight_of(rules)), Effort(SECOND / 2))

    assert 0 < found.error <= 0.02
    assert 0.55 < found.wins["a"] < 0.62


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([hurt(), hurt("1 / (health - 3)")], "divides by zero"),
        ([COIN, hurt("1 / (coin - 1)")], r"“1 / \(coin - 1\)”"),
        ([{"do": "attack"}], "never ends"),
        ([COIN, {"do": "attack"}, {"do": "attack", "swap": True}], "never ends"),
    ],
)
def test_a_fight_in_which_the_rules_would_refuse_says_so(steps, cause):
    with pytest.raises(Refusal, match=cause):
        fight.chances(*standing(fight_of(system(*steps))), Effort(SECOND))


def test_a_system_of_heavy_rounds_is_charged_for_them():
    rolls = [{"roll": f"roll {number}", "formula": "100d1000"} for number in range(20)]
    odds, state = standing(fight_of(system(*rolls, hurt(0))))
    rounds, resolve = [], odds.play
    odds.play = lambda *facts: rounds.append(facts) or resolve(*facts)

    with pytest.raises(TooMuchWorkError):
        fight.chances(odds, state, Effort(SECOND / 4))

    assert 0 < len(rounds) < 10


def test_a_forecast_takes_a_ruleset_and_two_sheets():
    ruleset = ruleset_of(system(*on_heads(hurt(5))))

    found = forecast(ruleset, Sheet(start={"health": 5}), Sheet(start={"health": 5}), seconds=1)

    assert (found.wins["first"], found.rounds) == pytest.approx((2 / 3, 4 / 3))


class TestFollowingDeclarations:
    RULES = system(
        actions=[
            {"name": "jab", "steps": on_heads(hurt("1 + fury"))},
            {"name": "smash", "uses": 2, "steps": [hurt(4)]},
            {"name": "rest", "target": "self", "steps": [{"gain": "health", "amount": 1}]},
        ],
        inputs=[{"name": "fury", "max": 9}],
    )

    def position(self, *rounds, **parts):
        return file_position(fight_of(self.RULES | parts, *rounds))

    def chances(self, position):
        return fight.exact(position.odds, position.state, unlimited())

    def test_an_attack_is_repeated_while_it_is_possible_and_then_the_first_one(self):
        declared = self.position({"turns": {"a": does("smash"), "b": does("rest", None)}})
        state, plan = declared.state, declared.odds.plan
        assert plan.line(state, state.by_id["a"]) == "a: every round, “smash”."
        assert not plan.is_declared(state)

        orders = plan.orders(state, SeededDice(1))
        later = declared.referee.resolve(state, orders, SeededDice(1)).state

        assert orders.turns["a"].actions[0].do == "smash"
        assert plan.orders(later, SeededDice(1)).turns["a"].actions[0].do == "jab"

    def test_inputs_are_kept(self):
        both = {"a": does("jab", fury=9), "b": does("jab", "a", fury=9)}

        found = self.chances(self.position({"turns": both}))

        assert figures(found) == pytest.approx([2 / 3, 1 / 3, 0, 4 / 3])

    def test_with_one_turn_a_round_inputs_given_out_of_turn_are_kept(self):
        first = {"turns": {"a": does("smash"), "b": {"inputs": {"fury": 3}}}}
        declared = self.position(first, {"turns": {"b": does("smash", "a")}}, pace="one_by_one")

        line = declared.odds.plan.line(declared.state, declared.state.by_id["b"])

        assert line == "b: every round, “smash”, fury: 3."

    def test_with_one_turn_a_round_each_repeats_their_own_turn(self):
        rounds = [
            {"turns": {one: does("jab", other, fury=9)}, "dice": {one: {"coin": [2]}}}
            for one, other in ("ab", "ba")
        ]
        declared = self.position(*rounds, pace="one_by_one")

        assert declared.odds.plan.is_declared(declared.state)
        assert figures(self.chances(declared)) == pytest.approx([2 / 3, 1 / 3, 0, 2])


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("d20-against-defence", "a → b, “strike”: hit — 50%; miss — 40%; "),
        ("opposed-d100", "a → b, “attack”: defended — 5"),
        ("wolves", "a ↔ b, “атака”: рана (hurts: "),
        ("difference", "a ↔ b, “clash”: hit (hurts: "),
        ("elements", "a → b, “attack”: hurts: b — 99.6%; no harm done — 0.4%."),
    ],
)
def test_the_next_check_gives_each_outcomes_chance(name, line):
    first, *_others = fight.next_checks(*standing(fight_of(definition(name))))

    assert first.startswith(line)
