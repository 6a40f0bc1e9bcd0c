"""The model-labelled posts of rounds.json, pasted into the first round of real fights."""

import json
from pathlib import Path

import pytest

from combat.drafting.pasting import PasteMatch, reading_of
from combat.drafting.preview import RoundPreview
from combat.services.drafts import draft_of
from tests.factories.combat import make_fight
from tests.factories.forums import ForumFactory

ROUNDS = json.loads(Path(__file__).with_name("rounds.json").read_text(encoding="utf-8"))


def certain_dice(case):
    """By fighter and purpose, once the GM has entered the case's moves."""
    setup = ROUNDS["fights"][case["fight"]]
    sheets = [{key: each[key] for key in each if key != "id"} for each in setup["fighters"]]
    fight = make_fight(ForumFactory(system=setup["system"]), *sheets)
    ids = {f"f{number}": each["id"] for number, each in enumerate(setup["fighters"], start=1)}
    draft = draft_of(fight)
    for fighter, name in ids.items():
        if move := case["must"].get(name, {}).get("move"):
            draft.values[f"{fighter}-move"] = move
    match = PasteMatch(RoundPreview(fight, draft), reading_of(case["posts"], fight.forum))
    dice = {}
    for line in match.proposal.assignments:
        die = match.dice[line.slots[0]]
        dice.setdefault(ids[die.fighter], {}).setdefault(die.purpose, []).append(line.value)
    return dice


@pytest.mark.django_db
@pytest.mark.parametrize("case", ROUNDS["cases"], ids=lambda case: case["name"])
def test_the_certain_dice_are_those_of_the_case(case):
    expected = {name: said["dice"] for name, said in case["must"].items() if "dice" in said}
    assert certain_dice(case) == expected
