from copy import deepcopy

import pytest
from django.utils import translation

from combat.systems.custom.analysis import lookup
from combat.systems.custom.analysis.suggestions import suggestions
from combat.systems.custom.rules.faults import found_at
from combat.systems.custom.rules.reading import ruleset_of
from tests.combat.systems.custom.files import definition, system


def texts(source, *path):
    return [each.text for each in suggestions(source, path)]


@pytest.mark.parametrize("name", ["d20-against-defence", "dice-pool", "move-list", "wolves"])
def test_all_that_is_offered_together_makes_a_sound_formula(name):
    source = definition(name)
    for path, _text in lookup.formulas(source):
        whole = [text for text in texts(source, *path) if not text.endswith((" )", "()"))]
        for start in range(0, len(whole), 25):
            draft = deepcopy(source)
            found_at(draft, path[:-1])[path[-1]] = " or ".join(whole[start : start + 25])
            assert ruleset_of(draft)


def test_the_latest_roll_comes_first_and_dice_only_in_a_roll():
    source = definition("bands-and-dodge")
    row = ("actions", 0, "steps", 1, "table", 2, "then")
    assert texts(source, *row, 1, "on")[:4] == ["уворот", "натиск", "сила", "ловкость"]
    assert "1d6" not in texts(source, *row, 1, "on")
    assert texts(source, *row, 0, "formula")[0] == "1d6"
    assert "уворот" not in texts(source, "actions", 0, "steps", 2, "amount")


def test_the_other_fighter_is_named_as_that_place_needs_in_the_gms_language():
    source = definition("bands-and-dodge")
    dodge = ("actions", 0, "steps", 1, "table", 2, "then", 0, "formula")
    with translation.override("ru"):
        assert {"цель.сила", "1d20", "если(; ; )"} <= {
            *texts(source, "actions", 0, "steps", 0, "formula")
        }
        assert "атакующий.сила" in texts(source, *dodge)
        assert "противник.сила" in texts(source, "actions", 1, "steps", 0, "formula")
        assert "цель.рывок" in texts(source, "actions", 1, "steps", 1, "on")
        assert "цель.сила" not in texts(source, "order")


def test_a_test_is_offered_options_first():
    assert texts(definition("move-list"), "actions", 0, "requires")[0] == 'rank = "apprentice"'


def test_a_misshapen_draft_gets_what_can_be_found():
    source = system(7, {"roll": None}, stats=[{"name": "might"}, {"name": "1?"}, None], values="x")
    assert texts(source, "actions", 0, "steps", 2, "amount")[:2] == ["might", "health"]
