import pytest

from characters.models import Entry
from characters.systems.effects import EffectForm
from combat.forms.rulings import ImposeForm
from combat.systems.shinobi.kinds import TechniqueKind
from combat.systems.shinobi.rules.sheet import Sheet
from forums.dice.typed_rolls import parse_typed
from forums.errors import Refusal
from tests.combat.gm_page import dice
from tests.combat.helpers import after, blow, play
from tests.factories.forums import ForumFactory

NEVER_POSITIVE = "never comes to more than 0"
D4 = ["1-4", "1–4", "1 — 4", "1‑4", "1--4", "От 1 до 4", "1 to 4", "1..4", "1…4", "1в4", "１ｄ４"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((typed, "1d4") for typed in D4),
        ("\N{ZERO WIDTH SPACE}1-4\N{NO-BREAK SPACE}", "1d4"),
        ("1-6 + 2", "1d6+2"),
        ("1d6 + -1", "1d6-1"),
        ("1d6 + (−1)", "1d6-1"),
        ("1d6 - -1", "1d6+1"),
        ("5-1d4", "-1d4+5"),
        ("5-2", "3"),
        ("-20", "-20"),
    ],
)
def test_a_roll_is_read_as_it_was_meant(typed, meant):
    assert str(parse_typed(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("2-12", "as a roll: 2d6 or 1d11+1."),
        ("от 3 до 5", "as a roll: 1d3+2."),
        ("0–3", "as a roll: 1d4-1."),
        ("2-8+1", "as a roll: 2d4+1 or 1d7+2."),
        ("3-3", "as a roll: 3."),
        ("1-5000", "at most 1000 sides"),
        ("От 4 до 1", "“От 4 до 1” is not a roll"),
        ("1d6²", "is not a roll"),
        ("1-" + "9" * 5000, "at most 200 characters"),
    ],
)
def test_what_is_unclear_is_refused_with_what_to_type(typed, cause):
    with pytest.raises(Refusal) as refusal:
        parse_typed(typed)
    assert cause in str(refusal.value)


def ruling_form(kind, amount):
    data = {"fighter": "a", "kind": kind, "amount": amount, "rounds": 1, "reason": "Poison"}
    return ImposeForm(data, state=play("shinobi").state)


def effect_form(kind, amount):
    return EffectForm({"what": kind, "amount": amount}, vocabulary=Sheet.vocabulary)


@pytest.mark.parametrize("form_of", [ruling_form, effect_form])
@pytest.mark.parametrize("kind", ["damage:health", "healing:chakra"])
def test_an_effect_takes_a_range_but_nothing_that_can_only_be_negative(form_of, kind):
    for amount in ("-2", "-1d4", "1d4-4"):
        assert NEVER_POSITIVE in form_of(kind, amount).errors["amount"][0]
    assert form_of(kind, "1d4-3").is_valid()
    assert form_of("bonus:attack", "-2").is_valid()
    form = form_of(kind, "1-4")
    assert (form.is_valid(), form.cleaned_data["amount"]) == (True, "1d4")


def test_a_stored_technique_with_negative_damage_opens_and_is_mended_on_saving(db):
    numbers = {"attack": {"damage": "-3"}}
    entry = Entry(forum=ForumFactory(system="shinobi"), kind="move", name="Jab", numbers=numbers)
    kind = TechniqueKind(Sheet)
    assert "damage -3" in kind.describe(entry)[0]
    data = {"name": "Jab", "reach": "melee", "effects-TOTAL_FORMS": 0, "effects-INITIAL_FORMS": 0}
    form = kind.form(data | {"damage": "-3"}, kind=kind, entry=entry)
    assert NEVER_POSITIVE in form.errors["damage"][0]
    form = kind.form(data | {"damage": "1-4"}, kind=kind, entry=entry)
    assert (form.is_valid(), form.numbers()["attack"]["damage"]) == (True, "1d4")


def test_the_rounds_form_takes_a_range_and_refuses_negative_damage(open_gm_page):
    gm_page = open_gm_page("shinobi")
    gm_page.type({"f1-weapon": "custom", "f2-do": "nothing"})
    assert NEVER_POSITIVE in gm_page.type({"f1-damage": "-2"}).text
    gm_page.type({"f1-damage": "1-4"})
    gm_page.resolve(dice(f1_attack=99, f1_damage=4))
    assert gm_page.left() == 6


@pytest.mark.parametrize("damage", ["1-4", "-3"])
def test_in_a_stored_fight_a_minus_still_subtracts(damage):
    assert after("shinobi", blow(damage=damage))["b"].health == 10
