"""The exact solvers against the worked cases, icepool, and `resolve` itself."""

import json
import math
from dataclasses import replace
from pathlib import Path

import icepool
import pytest

from bench import reference
from combat.odds import fight
from combat.odds.dice import totals
from combat.odds.effort import SECOND, Effort, TooMuchWorkError
from tests.combat.odds.fights import document, duellist, position, solved, unlimited

CASES = [
    case
    for path in sorted((Path(__file__).parents[1] / "cases").glob("*.jsonl"))
    for case in map(json.loads, path.read_text(encoding="utf-8").splitlines())
    # A forum's own system has no solver of its own.
    if case.get("odds") and case["fight"]["system"] != "custom"
]


def ends(chances):
    return chances.wins["a"], chances.wins["b"], chances.draw


def test_every_system_has_worked_cases():
    assert {case["fight"]["system"] for case in CASES} == {"duel", "wolves", "shinobi"}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_worked_case_is_matched(case):
    chances = fight.chances(*position(case["fight"]), Effort(SECOND))

    assert not chances.trials
    assert chances.wins == pytest.approx(case["odds"]["wins"], abs=1e-12)
    assert chances.draw == pytest.approx(case["odds"]["draw"], abs=1e-12)


def test_dice_totals_agree_with_icepool():
    expected = 2 @ icepool.d6 + icepool.d4 - icepool.d8 + 3

    assert totals([6, 6, 4], [8], 3) == {
        total: float(expected.probability(total)) for total in expected
    }


def test_a_duel_lies_within_what_icepool_leaves_open():
    cut_off = reference.duel((3, 3, 1), (3, 0, 2), rounds=30)
    still_running = 1 - sum(cut_off)

    assert still_running < 1e-4
    found = ends(solved("duel", duellist(3, 3, 1), duellist(3, 0, 2)))
    for ours, theirs in zip(found, cut_off, strict=True):
        assert theirs <= ours <= theirs + still_running


def test_wolves_agree_with_icepool():
    chances = solved(
        "wolves", {"age": 6, "cunning": "trickster"}, {"age": 4, "experience": "warrior"}
    )

    assert ends(chances) == pytest.approx(reference.wolves((6, 2, 3), (4, 4, 2)), abs=1e-13)


def test_shinobi_agree_with_icepool():
    attack = {"usual_attack": {"damage": "2d4-1d3"}}
    chances = solved("shinobi", {"health": 1, **attack}, {"health": -2, **attack})

    expected = reference.shinobi(1, -2, 2 @ icepool.d4 - icepool.d3)
    assert ends(chances) == pytest.approx(expected, abs=1e-13)


LOW = {"fighter": "a", "side_action": {"do": "posture", "posture": "prone"}}
ALL_OUT = {"fighter": "b", "manoeuvre": {"do": "all_out", "target": "a"}}
THROWER = {"usual_attack": {"stat": "agility", "ranged": True, "damage": "3d6-4"}, "level": 6}
HEAVY = {"usual_attack": {"stat": "strength", "damage": "2d10"}, "level": 6}
FIGHTS = {
    "combos and blocks": document(
        "duel",
        duellist(5, 4, 0, health=-8),
        duellist(4, 4, 2, first_strike=True, health=-6),
        block_rounding="up",
        combo_break="any",
    ),
    "poise outside the cap": document(
        "duel",
        duellist(3, 1, 0, health=-10),
        duellist(3, 2, 4, health=-10),
        rounds=[{"actions": {"a": {"do": "defend"}}}],
        carried_bonus="roll",
        bonus_cap=1,
    ),
    "two horror dice": document(
        "wolves", {"undead": True, "age": 5}, {"undead": True, "wounds": 2}, tie="both"
    ),
    "a bear": document(
        "wolves",
        {"age": 6, "experience": "warrior"},
        {"age": 3, "wounds": 10, "lose_dice_at": [7, 7]},
        tie="both",
    ),
    "prone against exposed": document(
        "shinobi",
        THROWER,
        HEAVY,
        rounds=[{"turns": [LOW, ALL_OUT], "dice": {"b": {"attack": [1]}}}],
        all_out=50,
    ),
}


@pytest.mark.parametrize("name", FIGHTS)
def test_the_solver_agrees_with_fights_played_through_resolve(name):
    odds, state = position(FIGHTS[name])

    exact = fight.exact(odds, state, unlimited())
    played = fight.simulate(odds, state, unlimited(), max_trials=400, solve_endings=False)

    for chance, share in zip(ends(exact), ends(played), strict=True):
        assert share == pytest.approx(
            chance, abs=3.5 * math.sqrt(chance * (1 - chance) / 400) + 1e-9
        )
    assert played.rounds == pytest.approx(exact.rounds, rel=0.12)


def test_a_duellist_who_always_strikes_and_never_hits_fights_for_ever():
    chances = solved("duel", {"traits": [{"reaction": 14}]}, duellist(0, 5, 0), bonus_cap=20)

    assert (chances.draw, chances.endless) == (1, 1)


def test_shinobi_who_cannot_hit_fight_for_ever():
    nimble = {"clan_bonus": {"agility": 3}, "level": 20, "usual_attack": {"damage": "1d4"}}

    assert ends(solved("shinobi", nimble, nimble)) == (0, 0, 1)


def test_an_all_out_attack_can_leave_the_only_opening_there_will_be():
    nimble = {"clan_bonus": {"agility": 3}, "level": 10, "usual_attack": {"damage": "100"}}
    lunge = {"turns": [ALL_OUT], "dice": {"b": {"attack": [1]}}}

    # AC 112 falls to 92 for one turn.
    assert ends(solved("shinobi", nimble, nimble, rounds=[lunge])) == pytest.approx((0.08, 0, 0.92))


def test_the_least_chance_of_damage_wins_in_the_end():
    feeble, harmless = ({"usual_attack": {"damage": dice}} for dice in ("30d10-299", "0"))

    assert ends(solved("shinobi", feeble, harmless)) == pytest.approx((1, 0, 0), abs=1e-12)


def test_a_kept_horror_die_is_worth_more_than_one_used_at_once():
    odds, state = position(
        document("wolves", {"undead": True}, {"age": 6, "experience": "champion"})
    )

    best = fight.exact(odds, state, unlimited())
    at_once = fight.simulate(odds, state, unlimited(), max_trials=400, solve_endings=False)

    assert "keep the horror die" in next(fight.advice(odds, state, unlimited()))
    assert best.wins["a"] > at_once.wins["a"] - at_once.error


@pytest.mark.parametrize(
    ("system", "sheet"),
    [("duel", duellist(1, 4, 0, health=200)), ("wolves", {"wounds": 300, "undead": True})],
)
def test_a_long_fight_of_twins_is_even(system, sheet):
    first, second, draw = ends(solved(system, sheet, sheet))

    assert first == pytest.approx(second, abs=1e-12)
    assert first + second + draw == pytest.approx(1, abs=1e-11)


def test_the_last_two_of_a_group_are_solved_exactly():
    odds, state = position(document("wolves", {}, {"age": 4}, {"age": 6}))
    fighters = (*state.fighters[:2], replace(state.fighters[2], left="fled"))

    chances = fight.chances(odds, replace(state, fighters=fighters), Effort(SECOND))

    assert not chances.trials
    assert chances.wins == solved("wolves", {}, {"age": 4}).wins | {"c": 0}


def test_work_past_the_limit_is_refused():
    giant = duellist(1, 4, 0, health=100_000)

    with pytest.raises(TooMuchWorkError):
        fight.exact(*position(document("duel", giant, giant)), Effort(SECOND))
