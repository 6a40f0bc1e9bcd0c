"""A boss's extra attacks, and moves that strike several."""

import pytest

from combat.rules.events import MoveUsed
from combat.systems.shinobi.rules.records import Attacked
from forums.errors import Refusal
from tests.combat.helpers import after, attack, clash, exchange, needs, play, told, turn

BLEEDS = {"kind": "damage", "amount": "1", "on": "target", "when": "on_hit", "rounds": 2}
SWEEP = {"name": "Sweep", "targets": 2, "cost": 1, "effects": [BLEEDS]}
BOSS = {"extra_attacks": 2, "moves": [SWEEP]}
PARTY = {"b": {"side": "party"}, "c": {"side": "party"}}
SWEEPS = {"a": {"name": "Sweep", "also": ["c"]}}


def rolls(purposes, **faces):
    return {who: dict.fromkeys(purposes, own) for who, own in faces.items()}


def lost(fighters):
    return [most - left for left, most in (each.life for each in fighters.values())]


def test_a_duellist_boss_strikes_again_though_it_lost_the_reaction():
    lost_reaction = clash((1, 6), extra_attacks={"a": ["b", "b"]})
    lost_reaction["dice"]["a"]["agility"] = [6, 6, 1]
    lost_reaction["dice"]["b"]["agility"] = [1, 1, 6]
    fighters = after("duel", lost_reaction, a=BOSS | {"strength": 2})
    assert lost(fighters) == [0, 2]
    assert fighters["a"].losses == 1


def test_the_hits_of_one_round_make_a_combo():
    declared = {"actions": {"a": attack("b"), "b": {"no_dodge": True}}}
    declared["extra_attacks"] = {"a": ["b", "b"]}
    assert lost(after("duel", declared, a=BOSS | {"agility": 4})) == [0, 1 + 1 + 2]


def test_a_sweep_is_lost_whole_with_the_reaction():
    assert lost(after("duel", clash((1, 6), moves=SWEEPS), a=BOSS, **PARTY)) == [1, 0, 0]


ROUNDS = {
    "duel": {
        "actions": {"a": attack("b")},
        "dice": rolls(["agility"], a=[6, 6, 6], b=[1, 1], c=[1]),
    },
    "wolves": {
        "exchanges": [{"between": ["a", "b"]}],
        "dice": rolls(["age", "experience", "cunning"], a=[2, 2, 2], b=[1, 1], c=[1]),
    },
    "shinobi": {
        "turns": [turn("a", attack("b", damage="1"))],
        "dice": rolls(["attack"], a=[100, 100, 100]),
    },
}


@pytest.mark.parametrize("system", ROUNDS)
def test_a_move_is_paid_once_and_goes_with_its_own_blows_only(system):
    declared = ROUNDS[system] | {"moves": SWEEPS, "extra_attacks": {"a": ["b"]}}
    played = play(system, declared, a=BOSS, **PARTY)
    fighters = played.state.by_id
    assert lost(fighters)[1:] == [2, 1]
    assert sum(most - left for left, most in fighters["a"].pools.values()) == 1
    assert [len(each.effects) for each in fighters.values()] == [0, 1, 1]
    assert len(told(played, MoveUsed)) == 1


@pytest.mark.parametrize("system", ROUNDS)
def test_the_dice_of_every_blow_can_be_rolled_ahead(system):
    declared = ROUNDS[system] | {"moves": SWEEPS, "extra_attacks": {"a": ["b"]}}
    played = play(system, a=BOSS, **PARTY)
    dice = declared.pop("dice")
    ahead = played.referee.dice_ahead(played.state, played.referee.load_orders(declared))
    assert len(ahead) == sum(len(faces) for own in dice.values() for faces in own.values())
    assert [*dict.fromkeys(die.against for die in ahead if die.fighter == "a")] == ["b", "c"]


@pytest.mark.parametrize("system", ROUNDS)
def test_a_lost_turn_loses_the_extra_attacks(system):
    stun = {"do": "impose", "fighter": "a", "effect": {"kind": "lost_turn"}}
    declared = ROUNDS[system] | {"rulings": [stun], "extra_attacks": {"a": ["c"]}}
    assert lost(after(system, declared, a=BOSS, **PARTY)) == [0, 0, 0]


def test_a_wolf_who_beats_an_extra_attack_deals_no_wound():
    declared = exchange(extra_attacks={"a": ["b"]})
    declared["dice"] = rolls(["age", "experience", "cunning"], a=[1, 1], b=[2, 2])
    assert lost(after("wolves", declared, a=BOSS)) == [1, 0]


def test_a_shinobi_boss_passes_over_the_fallen():
    declared = ROUNDS["shinobi"] | {"extra_attacks": {"a": ["b", "c"]}}
    played = play("shinobi", declared, a=BOSS, b={"side": "party", "health": -7}, c=PARTY["c"])
    assert [each.target for each in told(played, Attacked)] == ["b", "c"]
    assert played.state.by_id["b"].status == "unconscious"


def test_after_a_technique_the_extra_attack_is_the_usual_one():
    boss = {"extra_attacks": 1, "moves": [{"name": "Fire", "attack": {"damage": "1"}}]}
    declared = ROUNDS["shinobi"] | {"moves": {"a": {"name": "Fire"}}, "extra_attacks": {"a": ["b"]}}
    assert needs(play("shinobi", declared, a=boss)) == [("a", "damage", 4)]


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ({"extra_attacks": {"b": ["a"]}}, "extra_attacks.b: b has too many extra attacks"),
        ({"extra_attacks": {"a": ["b"] * 3}}, "The limit is 2"),
        ({"extra_attacks": {"a": ["a"]}}, "same side"),
        ({"extra_attacks": {"a": ["z"]}}, "no fighter “z”"),
        ({"moves": {"a": {"name": "Sweep", "also": ["b", "c"]}}}, "too many targets"),
    ],
)
def test_blows_that_the_sheet_does_not_give_are_refused(declared, cause):
    with pytest.raises(Refusal, match=cause):
        play("duel", ROUNDS["duel"] | declared, a=BOSS, **PARTY)
