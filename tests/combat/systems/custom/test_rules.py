"""Turns, conditions, going out and the end of a fight."""

import json
from pathlib import Path

import pytest

from combat.narration.phrases import plain
from combat.systems.custom.narrator import Narrator
from combat.systems.custom.rules.events import Acted, Dropped
from forums.errors import Refusal
from tests.combat.helpers import needs, told
from tests.combat.systems.custom.files import does, fight, system

HIT = {"lose": "health", "amount": "4"}
BOTH = {"turns": {"a": does(), "b": does(target="a")}}
ONLY_A = {"turns": {"a": does()}}
POISON = {"name": "poison", "each_turn": [{"lose": "health", "amount": "1"}]}


def left(played, pool="health"):
    return [fighter.pools[pool][0] for fighter in played.state.fighters]


def ruling(do, fighter="b", **details):
    return {"rulings": [{"do": do, "fighter": fighter, "reason": "Mud", **details}]}


@pytest.mark.parametrize(("pace", "winner"), [("in_turn", "a"), ("together", None)])
def test_only_in_the_together_pace_does_someone_struck_down_still_strike(pace, winner):
    played = fight(system(HIT, pace=pace), BOTH, BOTH, BOTH)
    assert (played.state.is_over, played.state.winner) == (True, winner)


def test_one_by_one_goes_round_the_first_order_and_takes_in_a_newcomer():
    rules = system(pace="one_by_one", order="1d6", actions=[{"name": "wait", "target": "self"}])
    waits = {"turns": dict.fromkeys("abc", does("wait", None))}
    first = {"turns": dict.fromkeys("ab", does("wait", None))}
    first["dice"] = {"a": {"order": [1]}, "b": {"order": [6]}}
    joins = {"joins": [{"id": "c"}], "dice": {"c": {"order": [3]}}}
    played = fight(rules, first, waits | joins, waits, waits)
    assert [each.fighter for each in told(played, Acted)] == ["b", "c", "a", "b"]


def test_everyones_order_dice_are_asked_for_at_once():
    played = fight(system(order="1d6"), BOTH)
    assert needs(played) == [("a", "order", 6), ("b", "order", 6)]


def test_a_poison_for_two_turns_bites_twice():
    rules = system({"apply": "poison", "turns": "2"}, conditions=[POISON])
    assert left(fight(rules, ONLY_A, {}, {}, {})) == [10, 8]


def test_the_longer_of_two_conditions_stays():
    steps = [{"apply": "mark", "turns": turns} for turns in ("5", "2", "0")]
    played = fight(system(*steps, conditions=[{"name": "mark"}]), ONLY_A)
    assert played.state.by_id["b"].conditions == (("mark", 4),)


def test_a_guard_on_oneself_lasts_to_the_end_of_the_next_turn():
    rules = system({"apply": "guard", "turns": "1", "who": "actor"}, conditions=[{"name": "guard"}])
    assert fight(rules, ONLY_A).state.by_id["a"].conditions == (("guard", 1),)
    assert fight(rules, ONLY_A, {}).state.by_id["a"].conditions == ()


def test_a_loss_spills_through_every_pool():
    pools = [
        {"name": "health", "max": "10"},
        {"name": "mail", "max": "2", "min": "1", "spills_into": "health"},
        {"name": "shield", "max": "1", "spills_into": "mail"},
    ]
    played = fight(system({"lose": "shield", "amount": "5.9"}, pools=pools), ONLY_A)
    assert played.summary()["fighters"]["b"]["pools"] == {"health": 7, "mail": 1, "shield": 0}


def test_a_rule_that_reads_the_round_puts_out_those_whom_no_step_touched():
    rules = system(HIT, out=[{"when": "round >= 2 and health = 10", "as": "asleep"}])
    played = fight(rules, ONLY_A, ONLY_A, c={})
    assert [each.out_as for each in played.state.fighters] == ["asleep", None, "asleep"]


def test_an_answer_that_cannot_be_paid_for_is_no_exchange():
    attack = {"name": "attack", "mutual": True, "cost": {"health": "5"}}
    attack["steps"] = [{"lose": "health", "amount": "1 + mutual"}]
    rules = system(pace="together", actions=[attack])
    assert left(fight(rules, BOTH)) == [5, 3]
    played = fight(rules, BOTH, b={"start": {"health": 4}})
    assert left(played) == [5, 3]
    assert [each.obstacle.why for each in told(played, Dropped)] == ["cost"]


@pytest.mark.parametrize(("last", "winner"), [(ONLY_A, "a"), (BOTH, None)])
def test_at_the_limit_the_score_decides(last, winner):
    rules = system(HIT, limit={"rounds": 2, "score": "health"})
    assert not fight(rules, BOTH).state.is_over
    summary = fight(rules, BOTH, last).summary()
    assert (summary["status"], summary["winner"]) == ("finished", winner)
    with pytest.raises(Refusal, match="already over"):
        fight(rules, BOTH, last, {})


def test_a_ruling_adds_to_a_stat_a_value_and_a_roll_for_its_rounds():
    rules = system(
        {"roll": "blow", "formula": "might + edge"},
        {"lose": "health", "amount": "blow"},
        stats=[{"name": "might"}],
        values=[{"name": "edge"}],
    )
    rulings = [
        ruling("impose", "a", effect={"kind": "bonus", "to": to, "amount": amount})["rulings"][0]
        for to, amount in {"might": 1, "edge": 2, "blow": 4}.items()
    ]
    assert left(fight(rules, ONLY_A | {"rulings": rulings}, ONLY_A)) == [10, 3]


def test_a_ruling_gives_and_lifts_a_condition():
    rules = system(conditions=[POISON])
    given = ruling("condition", name="poison")
    assert left(fight(rules, given, {}, ruling("lift", name="poison"), {})) == [10, 8]
    assert left(fight(rules, ruling("condition", name="poison", turns=1), {})) == [10, 9]


def test_a_ruling_puts_a_fighter_out_at_once_and_only_an_adjustment_brings_them_back():
    rules, blow = system(pace="together"), ruling("change", pool="health", amount=-99)
    healed = fight(rules, blow, ruling("change", pool="health", amount=3), c={})
    assert healed.state.by_id["b"].status_name == "down"
    adjusted = fight(rules, blow, ruling("change", pool="health", amount=3, corrects=1), c={})
    assert adjusted.state.by_id["b"].able


RICH = system(
    stats=[{"name": "might"}],
    inputs=[
        {"name": "effort", "max": 2},
        {"name": "grip", "options": [{"name": "loose"}, {"name": "tight", "requires": "might"}]},
    ],
    actions=[{"name": "attack"}, {"name": "heal", "target": "ally"}, {"name": "p", "kind": "part"}],
)


@pytest.mark.parametrize(
    ("record", "sheet", "cause"),
    [
        ({"turns": {"z": does()}}, {}, "There is no fighter “z”"),
        ({"turns": {"a": does(target="z")}}, {}, "There is no fighter “z”"),
        ({"turns": {"a": does(target=None)}}, {}, "needs a target"),
        ({"turns": {"a": does(target="a")}}, {}, "on the same side"),
        ({"turns": {"a": does("heal")}}, {}, "on different sides"),
        ({"turns": {"a": does("p")}}, {}, "cannot be declared"),
        ({"turns": {"a": does("atack")}}, {}, "Did you mean “attack”?"),
        ({"turns": {"a": does(effort=3)}}, {}, "from 0 to 2"),
        ({"turns": {"a": does(grip="tight")}}, {}, "“tight” requires: might"),
        ({"turns": {"a": does(might=1)}}, {}, "Nothing is called “might”"),
        ({"turns": {"a": does()}}, {"start": {"health": 0}}, "b is already out"),
        ({"turns": {"b": does(target="a")}}, {"start": {"health": 0}}, "b is already out"),
        ({"dice": {"a": {"luck": [1]}}}, {}, "“luck” is not one of"),
        (ruling("condition", name="luck"), {}, "There is no condition “luck”"),
        (ruling("impose", effect={"kind": "sure_hit"}), {}, "no sure hits"),
        ({}, {"sheet": {"might": "5"}}, "“might” is a whole number"),
        ({}, {"sheet": {"effort": 1}}, "sheet: Nothing is called “effort”"),
        ({}, {"start": {"helth": 1}}, "start: There is no pool “helth”"),
        ({}, {"moves": [{"name": "Kick"}]}, "one of its actions"),
    ],
)
def test_a_bad_round_or_sheet_is_refused(record, sheet, cause):
    with pytest.raises(Refusal) as refusal:
        fight(RICH, record, b=sheet, c={})
    assert cause in str(refusal.value)


def test_the_manuals_example_reads_as_the_manual_says():
    page = (Path(__file__).parents[4] / "docs" / "system-file.md").read_text("utf-8")
    rules = json.loads(page.split("```json")[1].split("```")[0])
    dice = {"a": {"lunge": [9], "damage": [4]}, "b": {"dodge": [4]}}
    rusty = {"name": "Rusty", "sheet": {"bite": 3, "rank": "hunter"}}
    played = fight(
        rules, ONLY_A | {"dice": dice}, a=rusty, b={"name": "Soot", "sheet": {"speed": 2}}
    )
    [acted] = told(played, Acted)
    assert plain(Narrator(played.state, veiled=False).sums(acted)) in " ".join(page.split())


@pytest.mark.parametrize(
    "dice", [{"Жёсткий удар": [1, 2]}, {"жесткий удар": [1], "ЖЕСТКИЙ-УДАР": [2]}]
)
def test_a_rolls_spelling_does_not_matter(dice):
    rolls = [{"roll": name, "formula": "1d6"} for name in ("Жёсткий удар", "жесткий удар")]
    rules = system(*rolls, {"lose": "HEALTH", "amount": "жесткий_удар"})
    assert left(fight(rules, ONLY_A | {"dice": {"a": dice}})) == [10, 8]
