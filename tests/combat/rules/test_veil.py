"""A veiled fighter need not have `hidden` on its sheet."""

import re

import pytest

from combat.narration.phrases import plain
from tests.combat.helpers import attack, clash, exchange, play, turn
from tests.combat.rules.posts import builder_of, post_of

VEIL = frozenset({"b"})
WARD = {
    "name": "Ward",
    "cost": 1,
    "effects": [
        {"kind": "bonus", "to": "damage", "amount": 7, "rounds": 9},
        {"kind": "healing", "amount": 5},
    ],
}
SECRETS = {
    "moves": {"b": {"name": "Ward"}},
    "rulings": [{"do": "roll", "fighter": "b", "dice": "1d20+60"}],
}
BRAWL = {
    "turns": [
        turn("a", attack("b", damage="1d4"), check={"stat": "agility", "opponent": "b"}),
        turn("b", attack("a", stat="strength", damage="2d6")),
    ],
    "roll_order": True,
    "dice": {
        "a": {"order": [9], "check": [9], "attack": [99], "damage": [3]},
        "b": {"order": [8], "check": [8], "attack": [99], "damage": [1, 1]},
    },
}


@pytest.mark.parametrize(
    ("system", "record", "sheet"),
    [
        ("duel", clash((3, 3)), {"strength": 4}),
        ("wolves", exchange(), {"wounds": 3, "age": 5}),
        ("shinobi", BRAWL, {"level": 3}),
    ],
)
def test_no_number_is_told_of_a_veiled_fighter(system, record, sheet):
    dice = {"a": record["dice"]["a"], "b": record["dice"]["b"] | {"free": [17]}}
    if system == "duel":
        dice = {name: faces | {"agility": faces["agility"] * 2} for name, faces in dice.items()}
    played = play(system, record | SECRETS | {"dice": dice}, b=sheet | {"moves": [WARD]})
    about_b = re.compile(r"(?<!\[)\bb\b(?:\[/b\] —|:| [a-z])[^.\n]*\d")
    assert about_b.search(post_of(played))
    assert not about_b.findall(post_of(played, veiled=VEIL))


def test_a_blow_between_two_veiled_shinobi_has_no_number():
    post = post_of(play("shinobi", BRAWL), veiled=frozenset("ab"))
    assert set(re.findall(r"\d+", post.partition("Verification code")[0])) == {"1"}
    assert "a takes damage." in post


@pytest.mark.parametrize(
    ("chakra", "standing"), [(3, "ни царапины\n"), (11, "ни царапины, слабость\n")]
)
def test_a_veiled_shinobi_who_spends_chakra_is_not_said_to_fare_worse(chakra, standing):
    spends = {"turns": [turn("b", {"do": "prepare", "chakra": chakra})]}
    post = post_of(play("shinobi", spends), language="ru", veiled=VEIL)
    assert "b: чакра убывает." in post
    assert f"[b]b[/b] — {standing}" in post


def test_a_veiled_fighters_own_line_names_neither_its_attack_nor_its_dice():
    played = play("wolves")
    builder = builder_of(played.referee, veiled=VEIL)
    [line] = builder.declaration(played.state, "b", "loses age d5", ["age d5 4"])
    assert "5" not in plain(line.content)
