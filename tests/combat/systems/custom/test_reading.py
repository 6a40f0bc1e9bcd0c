"""What is refused when a system file is read, and the limits on a stranger's system."""

import pytest

from combat.systems.custom.rules.faults import Faults
from combat.systems.custom.rules.reading import ruleset_of
from forums.errors import Refusal
from tests.combat.systems.custom.files import does, fight, system

ROLL = {"roll": "x", "formula": "1d6"}


def pools(*more, **health):
    return {"pools": [{"name": "health", "max": "10", **health}, *more]}


def values(**formulas):
    return {"values": [{"name": name, "formula": text} for name, text in formulas.items()]}


def nested(depth):
    return {"table": [{"then": [nested(depth - 1)]}]} if depth else ROLL


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ([], "This is not a system file"),
        (system(format=2), "format 2, from a newer Forumfight"),
        (system(format=True), "expected a whole number"),
        (system(poolz=[]), "The key “poolz” has no meaning here. Did you mean “pools”?"),
        (system({"lose": "health", "amont": "1"}), "step 1: The key “amont”"),
        (system({"lose": "health"}), "step 1, amount: a required field is missing"),
        (system({"hurt": 1}), "step 1: A step needs one of these keys"),
        (system({"lose": "health", "amount": 1.5}), "a text or a whole number"),
        (system({"lose": "helth", "amount": 1}), "Did you mean “health”?"),
        (system({"apply": "health"}), "There is no condition “health”"),
        (system({"do": "atack"}), "Did you mean “attack”?"),
        (system({"table": [{"to": "3"}]}), "nothing to look at"),
        (system({"roll": "Health", "formula": "1"}), "“Health” is taken"),
        (system(ROLL, {"lose": "health", "amount": "target.x"}), "The target has not made it"),
        (system(ROLL, **values(y="x")), "Value “y”, formula: The roll “x” may not"),
        (system(stats=[{"name": "HEALTH"}]), "Two things are called “health”"),
        (system(stats=[{"name": "2nd"}]), "“2nd” cannot be a name"),
        (system(stats=[{"name": "К20"}]), "reads as a die"),
        (system(stats=[{"name": "Цель"}]), "a meaning of its own"),
        (system(stats=[{"name": "a", "default": 101}]), "Stat “a”: The default, 101, is not"),
        (system(inputs=[{"name": "a", "min": 3, "max": 2}]), "The least, 3, is above"),
        (system(choices=[{"name": "a", "options": []}]), "at least one option"),
        (
            system(choices=[{"name": "a", "options": [{"name": "ёж"}, {"name": "Еж"}]}]),
            "Choice “a”, option “Еж”: Two things",
        ),
        (system(conditions=[{"name": "a", "gives": {"health": "1"}}]), "no stat or value"),
        (
            system(conditions=[{"name": "c", "gives": {"a": "target.b"}}], **values(a="1", b="a")),
            "depends on itself",
        ),
        (system(**values(a="1d6", b="a"), **pools(max="b")), "maximum: Dice cannot be used here"),
        (system(**values(a="full(health)"), **pools(max="a")), "worked out before “health”"),
        (system(**pools({"name": "b", "max": "5", "start": "health"})), "worked out before"),
        (system(**pools(spills_into="health")), "in a circle"),
        (system(actions=[{"name": "a", "mutual": True}]), "all act together"),
        (system(limit={"rounds": 3}), "score: a required field is missing"),
        (system(nested(11)), "at most 10 deep"),
        (system(*[ROLL] * 201), "more entries than the limit of 200"),
        (system(stats=[{"name": f"a{n}", "text": "я" * 9_000} for n in range(12)]), "200 KB"),
        (system(**values(a0="1", **{f"a{n + 1}": f"a{n} + 1" for n in range(190)})), "120 deep"),
    ],
)
def test_a_fault_is_refused_with_its_place(source, message):
    with pytest.raises(Faults) as refusal:
        ruleset_of(source)
    assert message in str(refusal.value)


def test_every_fault_of_a_kind_is_listed_with_its_path():
    with pytest.raises(Faults) as refusal:
        ruleset_of(system({"lose": "a", "amount": "b"}, order="c"))
    assert [fault.path for fault in refusal.value.faults] == [
        ("actions", 0, "steps", 0),
        ("actions", 0, "steps", 0, "amount"),
        ("order",),
    ]


def doubling(first, sign):
    chain = values(a0=first, **{f"a{n + 1}": f"a{n} {sign} a{n}" for n in range(30)})
    return system({"roll": "x", "formula": "a30"}, {"lose": "health", "amount": "x"}, **chain)


def one_attack(rules):
    return fight(rules, {"turns": {"a": does()}})


def test_values_that_double_thirty_times_are_worked_out_once_each():
    assert one_attack(doubling("1", "+")).state.winner == "a"


def test_the_deepest_that_is_allowed_plays():
    last = {
        "table": [{"when": "n < 100", "then": [{"gain": "n", "amount": "a57"}, {"do": "attack"}]}]
    }
    for _depth in range(9):
        last = {"table": [{"then": [last]}]}
    chain = values(a0="1", **{f"a{n + 1}": f"abs(a{n})" for n in range(57)})
    rules = system(last, **chain, **pools({"name": "n", "max": "100", "start": "0"}))
    rules["actions"][0]["target"] = "self"
    assert one_attack(rules).state.by_id["a"].pools["n"] == (100, 100)


@pytest.mark.parametrize(
    ("rules", "limit"),
    [
        (doubling("2", "*"), "more than 18 digits"),
        (doubling("1 / 3", "*"), "more than 18 digits"),
        (doubling("1d6", "+"), "at most 5000 dice"),
        (doubling("0d6", "+"), "at most 200000 operations"),
        (system({"do": "attack"}, {"do": "attack"}), "never ends"),
        (system(*[{"table": []}] * 199, {"do": "attack"}), "at most 10000 steps"),
        (system(**pools(max="1000000 * 1000000")), "would hold more than 1000000000"),
    ],
)
def test_a_round_is_refused_past_a_limit(rules, limit):
    with pytest.raises(Refusal) as refusal:
        one_attack(rules)
    assert limit in str(refusal.value)
