"""The sample systems, and fights in any system in a few words."""

import json
from pathlib import Path

from tests.combat.helpers import cases, play

FOLDER = Path(__file__).parents[2] / "cases" / "systems"
NAMES = sorted(path.stem for path in FOLDER.glob("*.json"))


def definition(name):
    return json.loads((FOLDER / f"{name}.json").read_text("utf-8"))


def worked_cases():
    """Each with its system inside its fight."""
    return [
        case | {"fight": case["fight"] | {"definition": definition(case["system"])}}
        for case in cases("custom")
    ]


def system(*steps, **parts):
    """One pool and one action, unless `parts` has others."""
    return {
        "format": 1,
        "name": "Trial",
        "pools": [{"name": "health", "max": "10"}],
        "out": [{"when": "health <= 0", "as": "down"}],
        "actions": [{"name": "attack", "steps": list(steps)}],
        **parts,
    }


def does(action="attack", target="b", **inputs):
    return {"actions": [{"do": action, "target": target}], "inputs": inputs}


def fight(rules, *rounds, **setup):
    return play("custom", *rounds, definition=rules, **setup)


def everything(pace):
    """A system with a little of each part, in which fights are short."""
    blow = [
        {"roll": "hard blow", "formula": "1d6 + might + effort"},
        {"roll": "dodge", "formula": "1d4 + guard", "by": "target"},
        {
            "on": "hard_blow - dodge",
            "table": [
                {"to": "0", "outcome": "miss"},
                {"to": "3", "outcome": "hit", "then": [{"lose": "mail", "amount": "hard_blow"}]},
                {"outcome": "stun", "then": [{"apply": "stunned", "turns": "1"}]},
            ],
        },
    ]
    stances = [{"name": "open"}, {"name": "wary", "gives": {"guard": "1"}}]
    return system(
        stats=[{"name": "might", "max": 3, "default": 1}],
        values=[{"name": "guard"}],
        pools=[
            {"name": "health", "max": "8 + might", "carries": True},
            {"name": "mail", "max": "2", "spills_into": "health"},
            {"name": "breath", "max": "2", "hidden": True},
        ],
        conditions=[
            {"name": "stunned", "skips_turn": True},
            {"name": "burning", "each_turn": [{"lose": "health", "amount": "1"}]},
        ],
        inputs=[{"name": "effort", "max": 2}, {"name": "stance", "options": stances}],
        actions=[
            {"name": "attack", "mutual": pace == "together", "steps": blow},
            {"name": "fire", "target": "enemies", "uses": 1, "cost": {"breath": "2"}}
            | {"steps": [{"apply": "burning", "turns": "2"}]},
            {"name": "mend", "target": "ally", "cost": {"breath": "1"}}
            | {"steps": [{"gain": "health", "amount": "2"}]},
        ],
        pace=pace,
        order="1d20" if pace == "in_turn" else "might",
        limit={"rounds": 12, "score": "health"},
    )
