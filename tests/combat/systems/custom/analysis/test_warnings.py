import pytest
from django.utils import translation

from combat.systems.custom.analysis.warnings import warnings_of
from tests.combat.systems.custom.files import NAMES, definition, system

STEP = ("actions", 0, "steps", 0)
HIT = {"lose": "health", "amount": 1}
HEALTH = {"name": "health", "max": 10}
WOUNDS = {
    "pools": [{"name": "wounds", "max": 3, "start": 0}],
    "out": [{"when": "wounds >= 3", "as": "x"}],
}
AGILE = {"stats": [{"name": "agility", "min": 2, "max": 5}]}
BY_AGILITY = {"lose": "health", "amount": "agility"}
RANKS = [
    {"name": "cub"},
    {"name": "warrior", "gives": {"body": 9}},
    {"name": "elder", "gives": {"body": 5}},
]


def dodge(formula, by):
    roll = {"roll": "dodge", "formula": formula, "by": by}
    return system(roll, {"on": "dodge", "table": [{"to": 3, "then": [HIT]}]}, **AGILE)


def also(action):
    return system(actions=[{"name": "attack", "steps": [HIT]}, {"name": "other", **action}])


CASES = [
    (system({"gain": "health", "amount": 1}, HIT), STEP, "restores the enemy's “health”"),
    (
        system({"lose": "wounds", "amount": 1}, {"gain": "wounds", "amount": 2}, **WOUNDS),
        STEP,
        "heals the enemy",
    ),
    (also({"target": "ally", "steps": [HIT]}), ("actions", 1), "only hurts its own side"),
    (dodge("d6 + agility - target.agility", "target"), (*STEP, "formula"), "write “other.agility”"),
    (dodge("d6 + agility - target.agility", "both"), (*STEP, "formula"), "write “other.agility”"),
    (system(HIT, order="agility - target.agility", **AGILE), ("order",), "no second fighter"),
    (
        system(HIT, pools=[HEALTH, {"name": "armour", "max": 3, "spills_into": "health"}]),
        STEP,
        "bypasses “armour”",
    ),
    (
        system({"lose": "mail", "amount": 1}, HIT, pools=[HEALTH, {"name": "mail", "max": 3}]),
        ("pools", 1),
        "runs out",
    ),
    (system(HIT, **AGILE), ("stats", 0), "No formula uses “agility”"),
    (system(HIT, values=[{"name": "edge", "formula": 1}]), ("values", 0), "No formula uses"),
    (system(HIT, order="edge", values=[{"name": "edge"}]), ("values", 0), "always 0"),
    (system(HIT, inputs=[{"name": "boost"}]), ("inputs", 0), "No formula uses"),
    (system(HIT, conditions=[{"name": "dazed"}]), ("conditions", 0), "No step applies"),
    (system({"roll": "blow", "formula": "d6"}, HIT), STEP, "decides nothing"),
    (also({"kind": "part", "steps": [HIT]}), ("actions", 1), "No other action goes on"),
    (also({}), ("actions", 1), "has no steps"),
    (also({"cost": {"health": 11}, "steps": [HIT]}), ("actions", 1, "cost"), "holds only 10"),
    (system({"do": "attack"}, HIT), STEP, "goes on to itself"),
    (system({"lose": "health", "amount": "5-10"}), (*STEP, "amount"), "below 0"),
    (
        system({"apply": "stun"}, HIT, conditions=[{"name": "stun", "skips_turn": True}]),
        STEP,
        "nothing ends it",
    ),
    (system(HIT, out=[{"when": "health < 0", "as": "x"}]), ("out", 0, "when"), "from 0 to 10"),
    (system({"gain": "health", "amount": 1, "who": "actor"}), ("out", 0, "when"), "Nothing takes"),
    (system(actions=[]), ("actions",), "nothing to do"),
    (
        system(HIT, out=[{"when": "health <= 5", "as": "x"}], pools=[HEALTH | {"start": 5}]),
        ("out", 0, "when"),
        "from the start",
    ),
    (
        system(
            {"gain": "wounds", "amount": 1}, **WOUNDS | {"pools": [{"name": "wounds", "max": 3}]}
        ),
        ("pools", 0, "start"),
        "starts full",
    ),
    (system(HIT, pools=[HEALTH | {"max": 0}]), ("pools", 0), "starts empty"),
    (system(HIT, pools=[HEALTH | {"max": "1 / 0"}]), (), "divides by zero"),
    (
        system(HIT, pools=[HEALTH | {"max": "agility - 2"}], **AGILE),
        ("stats",),
        "left at their defaults",
    ),
    (
        system(
            HIT,
            pools=[HEALTH | {"max": "body"}],
            values=[{"name": "body"}],
            choices=[{"name": "rank", "options": RANKS}],
        ),
        ("choices", 0, "options", 0),
        "With “cub”",
    ),
    (
        system(HIT, {"apply": "stun", "turns": 1}, conditions=[{"name": "stun"}]),
        ("conditions", 0),
        "does nothing yet",
    ),
    (system(BY_AGILITY, budget=1, **AGILE), ("budget",), "minimums add up to 2"),
    (system(BY_AGILITY, budget=5, **AGILE), ("budget",), "take them all"),
    (system({"on": "round", "table": [{"to": 1}, {"from": 3}]}, HIT), STEP, "No row takes 2"),
]


@pytest.mark.parametrize(("source", "path", "words"), CASES, ids=[case[2] for case in CASES])
def test_each_slip_gets_one_warning_at_its_place_in_both_languages(source, path, words):
    [doubt] = warnings_of(source)
    assert doubt.path == path
    assert words in doubt.words
    with translation.override("ru"):
        [russian] = warnings_of(source)
    assert russian.words[:20] != doubt.words[:20]


@pytest.mark.parametrize("name", NAMES)
def test_the_sample_systems_give_no_false_alarm(name):
    expected = [(("out",), True)] if name == "wounds-without-health" else []
    assert [(doubt.path, doubt.is_mild) for doubt in warnings_of(definition(name))] == expected


@pytest.mark.parametrize(
    "source",
    [
        dodge("d6 + agility - target.agility", "actor"),
        dodge("d6 + agility - other.agility", "both"),
        system(HIT, {"gain": "health", "amount": 1, "who": "actor"}),
        also({"target": "ally", "steps": [{"gain": "health", "amount": 1}]}),
        system({"roll": "x", "formula": "d6 + agility +"}, HIT | {"amount": "x"}, **AGILE),
    ],
)
def test_what_is_meant_or_merely_unfinished_gets_none(source):
    assert warnings_of(source) == []
