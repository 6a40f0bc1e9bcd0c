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
