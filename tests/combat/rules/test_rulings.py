import pytest

from combat.rules.events import RolledFreely
from forums.errors import Refusal
from tests.combat.helpers import after, attack, exchange, needs, play, strike, told, turn


def ruled(do, fighter="b", **details):
    return {"rulings": [{"do": do, "fighter": fighter, "reason": "Because", **details}]}


def test_a_ruling_comes_before_the_declarations_and_can_end_the_fight_without_dice():
    played = play("duel", strike(dice={}) | ruled("change", pool="health", amount=-99))
    assert (played.state.winner, played.state.by_id["b"].health) == ("a", 0)


def test_wounds_from_the_gm_cost_dice_and_healing_does_not_give_them_back():
    rounds = (ruled("change", pool="wounds", amount=n) | {"exchanges": []} for n in (-4, 4))
    b = after("wolves", *rounds)["b"]
    assert (b.wounds, list(b.dice)) == (0, ["cunning"])


def test_the_gm_can_bring_a_fallen_fighter_back():
    down, up = (ruled("change", pool="health", amount=amount) for amount in (-10, 3))
    assert after("duel", down, strike() | up, c={})["b"].health == 2


def test_a_modifier_lasts_one_round_unless_told_otherwise():
    bonus = ruled("impose", "a", effect={"kind": "bonus", "to": "exchange", "amount": 1})
    assert after("wolves", exchange(1, 1) | bonus, exchange(1, 1))["b"].wounds == 1


def test_a_lifted_effect_stops_at_once():
    poison = ruled("impose", effect={"kind": "damage", "amount": 1, "rounds": 5})
    assert after("duel", poison, {}, ruled("lift", name="Because"), {})["b"].health == 8


def test_a_free_roll_asks_for_its_dice_and_changes_nobody():
    roll = ruled("roll", dice="2к6+1")
    assert needs(play("duel", roll)) == [("b", "free", 6)] * 2
    played = play("duel", roll | {"dice": {"b": {"free": [3, 4]}}})
    assert told(played, RolledFreely)[0].throw.total == 8
    assert played.state.fighters == played.start.fighters


def test_a_side_fights_on_until_its_last_fighter_leaves():
    pack = {"side": "pack"}
    rounds = ruled("leave", how="fled"), ruled("leave", "c", how="surrendered")
    played = play("duel", *rounds, b=pack, c=pack)
    assert [each.state.winner for each in played.rounds] == [None, "a"]
    assert [fighter.status for fighter in played.state.fighters[1:]] == ["fled", "surrendered"]


def test_a_newcomer_acts_in_the_round_of_joining_but_is_absent_while_it_waits():
    joining = {"joins": [{"id": "c"}], "turns": [turn("c", attack("b", damage="2"))]}
    assert list(play("shinobi", joining).summary()["fighters"]) == ["a", "b"]
    assert after("shinobi", joining | {"dice": {"c": {"attack": [99]}}})["b"].health == 8


@pytest.mark.parametrize("winner", ["b", None])
def test_a_fight_can_end_by_agreement(winner):
    summary = play("wolves", {"ending": {"winner": winner}}).summary()
    assert (summary["status"], summary["winner"]) == ("finished", winner)


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (ruled("change", pool="chakra", amount=1), "no “chakra” to change"),
        (ruled("change", "z", pool="health", amount=1), "no fighter “z”"),
        (ruled("lift", name="Poison"), "under no effect “Poison”"),
        (ruled("smite"), "is not one of"),
        (ruled("leave", how="fled") | strike(), "b is already out"),
        ({"joins": [{"id": "a"}]}, "Two fighters have the id"),
        ({"ending": {"winner": "z"}}, "no side “z”"),
    ],
)
def test_a_ruling_that_makes_no_sense_is_refused(record, cause):
    with pytest.raises(Refusal, match=cause):
        play("duel", record, c={})
