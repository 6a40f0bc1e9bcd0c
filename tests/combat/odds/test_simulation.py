"""Groups and effects, and what is said of the next check."""

import pytest

from combat.odds import fight
from combat.odds.effort import MILLISECOND, Effort
from combat.odds.wording import percent, percents
from tests.combat.odds.fights import document, duellist, imposed, position, unlimited

SYSTEMS = ["duel", "wolves", "shinobi"]


def estimated(fight_file, *, seed=1):
    return fight.chances(*position(fight_file), Effort(80 * MILLISECOND), seed=seed)


@pytest.mark.parametrize("system", SYSTEMS)
def test_two_against_one_is_simulated_and_favours_the_two(system):
    chances = estimated(document(system, {"side": "pack"}, {"side": "pack"}, {}))

    assert chances.trials > 1
    assert 0 < chances.error < 1
    assert chances.wins["pack"] > 0.6
    assert sum(chances.wins.values()) + chances.draw == pytest.approx(1)


def test_the_seed_alone_decides_a_simulation():
    brawl = document("wolves", {"undead": True}, {"age": 4}, {"undead": True})

    assert estimated(brawl) == estimated(brawl) != estimated(brawl, seed=2)


def test_an_effect_counts():
    poison = imposed("b", kind="damage", amount="5", rounds=5)

    chances = estimated(document("duel", {}, {}, rounds=[{"rulings": [poison]}]))

    assert chances.trials
    assert (chances.wins["a"], chances.rounds) == (1, 1)


def test_a_group_that_cannot_hurt_anybody_draws_without_being_played_to_the_limit():
    harmless = {"usual_attack": {"damage": "1d4-4"}}

    chances = estimated(document("shinobi", harmless, harmless, harmless))

    assert (chances.draw, chances.endless) == (1, 1)
    assert chances.rounds == fight.STALL_CHECK_ROUNDS


def checks(fight_file):
    return list(fight.next_checks(*position(fight_file)))


def test_the_next_checks_of_a_duel():
    assert checks(document("duel", duellist(4, 4, 4), duellist(2, 2, 3))) == [
        "Reaction: a 58%, b 28%, both 14%.",  # 21, 10 and 5 of 36
        "a → b: hits 81% of the time.",  # 26 of the 32 that are no tie
        "b → a: hits 19% of the time.",
    ]


def test_first_strike_and_effects_count_in_the_next_check():
    sure = {"rulings": [imposed("b", kind="sure_hit", rounds=2)]}

    lines = checks(document("duel", duellist(0, 0, 0, first_strike=True), {}, rounds=[sure]))

    assert lines[0] == "a strikes first, with no roll."
    assert lines[2] == "b → a: hits 100% of the time."


def test_only_whoever_goes_before_an_all_out_attacker_finds_them_open():
    turns = [
        {"fighter": fighter, "manoeuvre": {"do": "all_out", "target": target}}
        for fighter, target in ("ab", "ba")
    ]
    lunges = {"turns": turns, "dice": {fighter: {"attack": [1]} for fighter in "ab"}}

    assert checks(document("shinobi", {}, {}, rounds=[lunges])) == [
        "a → b: hits 70% of the time.",
        "b → a: hits 50% of the time.",
    ]


def test_wolves_are_told_the_next_exchange_and_the_die_to_lose():
    assert checks(document("wolves", {}, {})) == ["Higher sum: a 34%, b 34%, a tie 31%."]

    odds, state = position(document("wolves", {"age": 6, "experience": "warrior"}, {}))
    [line] = fight.advice(odds, state, unlimited())
    assert "a: the best die to lose is cunning (d2)" in line


def test_a_horror_die_is_used_at_once_by_one_who_is_about_to_fall():
    odds, state = position(document("wolves", {"undead": True, "wounds": 1}, {}))

    assert "use the horror die now" in next(fight.advice(odds, state, unlimited()))


@pytest.mark.parametrize(
    ("chance", "written"),
    [(0, "0%"), (1e-6, "<0.1%"), (0.004, "0.4%"), (0.724, "72%"), (0.9999, ">99.9%"), (1, "100%")],
)
def test_only_a_certainty_is_written_as_one(chance, written):
    assert percent(chance) == written


@pytest.mark.parametrize(
    ("chances", "written"),
    [
        ([0.35, 0.375, 0.275], "35% 37% 28%"),
        ([0.125, 0.425, 0.45], "13% 42% 45%"),
        ([1 / 6, 1 / 6, 2 / 3], "17% 17% 66%"),
        ([1 / 3] * 3, "33.3% 33.3% 33.3%"),
        ([0.5, 0.375, 0.125, 0], "50% 38% 12% 0%"),
        ([0.9975, 0.0025], "99.8% 0.2%"),
        ([0.25], "25%"),
    ],
)
def test_the_chances_of_a_tables_rows_add_up_and_equal_ones_read_the_same(chances, written):
    assert percents(chances) == written.split()
