import pytest

from tests.combat.drafting.crowds import SYSTEMS, bear_hunt
from tests.combat.gm_page import dice

pytestmark = pytest.mark.django_db


def labels(page, fighter):
    fields = page.context["preview"].page_dice
    return {it.name.split("-", 2)[2]: it.label for it in fields if it.die.fighter == fighter}


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_blows_dice_name_the_opponent(system):
    found = labels(bear_hunt(system).page, "f2").values()
    assert any(label.endswith(" (against Bear)") for label in found)


@pytest.mark.parametrize("system", SYSTEMS)
def test_of_two_fighters_no_opponent_is_named(system):
    found = labels(bear_hunt(system, ["Ash"]).page, "f1").values()
    assert found
    assert not any("against" in label for label in found)


def test_a_bears_dice_are_not_numbered():
    found = labels(bear_hunt("wolves").page, "f4")
    assert [found[f"age-{index}"] for index in range(3)] == [
        f"age (against {name})" for name in ("Ash", "Birch", "Cedar")
    ]


def test_a_second_exchange_with_one_opponent_is_a_blow_of_its_own():
    gm_page = bear_hunt("wolves")
    page = gm_page.type({"f4-target": "f1", "f4-target2": "f1"})
    assert "age (against Ash, exchange 2)" in labels(page, "f4").values()


def test_a_tie_gives_the_later_dice_to_other_blows():
    page = bear_hunt("duel").type({"f4-do": "defend"} | dice(f1_agility=3, f4_agility=3))
    assert list(labels(page, "f4").values()) == [
        "agility (against Ash)",
        "agility #2 (against Ash)",
        "agility (against Birch)",
    ]


def test_the_page_that_replaces_a_roll_names_the_opponent():
    gm_page = bear_hunt("wolves")
    gm_page.press("roll:die-f4-age-1")
    assert "Bear, age (against Birch):" in gm_page.get("replace_roll", 1).text
