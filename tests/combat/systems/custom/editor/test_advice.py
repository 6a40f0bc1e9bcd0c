import re

import pytest
from django.urls import reverse

from combat.systems.custom.editor.slips import as_dice
from combat.systems.custom.rules.reading import ruleset_of

ATTACK = ("actions", 0)
AMOUNT = (*ATTACK, "steps", 0, "amount")


def rules(amount="сила + ловкость + бонус_ранга", **more):
    return {
        "format": 1,
        "name": "Тени",
        "stats": [{"name": "сила", "min": 1}, {"name": "ловкость"}],
        "values": [{"name": "бонус ранга", "formula": "1"}],
        "pools": [{"name": "здоровье", "max": "10"}],
        "actions": [{"name": "атака", "steps": [{"lose": "здоровье", "amount": amount}]}],
        "out": [{"when": "здоровье <= 0", "as": "без сил"}],
    } | more


def test_a_range_of_damage_is_offered_as_dice():
    typed = ["5-10", "1–4", "0-3", "от 2 до 3", "5-10 + сила", "10-5", "a-5", "2-3 * сила"]
    dice = ["1d6 + 4", "1d4", "1d4 - 1", "1d2 + 1", "1d6 + 4 + сила", "", "", ""]

    assert [*map(as_dice, typed)] == dice


def test_a_range_of_damage_is_one_warning_which_publishing_repeats(editor):
    page = editor(rules())

    page.type(page.at("values", 0, "formula"), "5-10 + сила")
    publishing = page.client.get(reverse("systems:publish", args=[page.forum.public_id]))

    assert "1 warning" in page.text
    assert "is a subtraction" in page.text
    assert "is a subtraction" in publishing.text


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("3 урона", "3"),
        ("2 + Бонус ранга", "2 + Бонус_ранга"),
        ("сила атакующего х 2 - бонус ранга цели", "сила * 2 - цель.бонус_ранга"),
        ("5 - the target's ловкость", "5 - target.ловкость"),
    ],
)
def test_a_formula_in_a_rules_posts_words_is_mended_with_a_tap(editor, typed, meant):
    page = editor(rules(), *ATTACK)

    page.type(page.at(*AMOUNT), typed)
    assert "Add the stat" not in page.text
    page.press(page.offered("respell:"))

    assert page.fields[page.at(*AMOUNT)] == meant
    assert ruleset_of(page.file)


def test_what_may_be_meant_is_said_in_place_and_not_counted(editor):
    page = editor(rules("сила + бонус_ранга"))

    assert page.text.count("No formula uses “ловкость”") == 1
    assert "0 warnings" in page.text


def test_a_place_counts_steps_as_the_page_shows_them(editor):
    page = editor(rules(), *ATTACK)

    page.type(page.at(*AMOUNT), "1d6")
    page.press(page.offered("add:").replace(":roll", ":apply"))
    page.type(page.at(*ATTACK, "steps", 1, "apply"), "яд")

    assert "Action “атака”, step 2 " in page.text


def test_dice_of_damage_are_not_numbered_because_a_column_has_their_name(editor):
    page = editor(rules("damage", values=[{"name": "damage", "formula": "1"}]), *ATTACK)

    page.type(page.at(*AMOUNT), "1d6 + damage")

    assert page.file["actions"][0]["steps"][0]["roll"] == "total damage"


def test_only_a_pool_like_mana_has_its_cost_in_sight(editor):
    shield = {"name": "щит", "max": "8", "spills_into": "здоровье"}
    page = editor(rules(pools=[*rules()["pools"], {"name": "мана", "max": "9"}, shield]), *ATTACK)

    in_sight = page.text.partition("⋯")[0]

    assert re.findall(r"Cost: (\w+)", in_sight) == ["мана"]


@pytest.mark.parametrize(("kind", "pool"), [("lose", "щит"), ("gain", "здоровье")])
def test_a_new_blow_lands_on_the_shield_and_healing_goes_past_it(editor, kind, pool):
    shield = {"name": "щит", "max": "8", "spills_into": "здоровье"}
    page = editor(rules(pools=[*rules()["pools"], shield]), *ATTACK)

    page.press(page.offered("add:").replace(":roll", f":{kind}"))
    page.type(page.at(*ATTACK, "steps", 1, "amount"), "2")

    assert page.file["actions"][0]["steps"][1] == {kind: pool, "amount": "2"}


def test_a_pool_with_no_maximum_becomes_a_store_in_one_press(editor):
    page = editor(rules(pools=[{"name": "здоровье", "max": "10"}, {"name": "добыча", "max": "1"}]))
    page.type(page.at("pools", 1, "max"), "")

    page.press(page.offered("store"))

    prey = ruleset_of(page.file).pools["добыча"]
    assert (prey.max.text, prey.start.text, prey.carries) == ("99", "0", True)
