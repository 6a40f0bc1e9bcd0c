"""Formulas, each worked out as the one roll of a round."""

import random
from fractions import Fraction

import pytest
from django.utils import translation

from combat.narration.phrases import plain
from combat.systems.custom.arithmetic import addition
from combat.systems.custom.rules.events import Acted
from combat.systems.custom.rules.parser import parse
from forums.errors import Refusal
from tests.combat.helpers import needs, told
from tests.combat.systems.custom.files import does, fight, system

PARTS = {
    "stats": [{"name": "Лёгкая сила"}, {"name": "max"}],
    "choices": [
        {"name": "ранг", "options": [{"name": "Ученик"}, {"name": "Воин (старший)"}]},
        {"name": "черты", "many": True, "options": [{"name": "яд"}, {"name": "клык"}]},
    ],
}
SHEETS = {
    "a": {"sheet": {"легкая-сила": 3, "max": 7, "ранг": "воин (старший)", "черты": ["клык"]}},
    "b": {"sheet": {"ЛЁГКАЯ СИЛА": 5}, "start": {"health": 4}},
}


def played(formula, *faces):
    rules = system({"roll": "x", "formula": formula}, **PARTS)
    return fight(rules, {"turns": {"a": does()}, "dice": {"a": {"x": faces}}}, **SHEETS)


def roll_of(formula, *faces):
    [acted] = told(played(formula, *faces), Acted)
    return acted.facts[0]


def worked_out(formula, *faces):
    return Fraction(roll_of(formula, *faces).total)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("1 + 2 * 3", 7),
        ("(1 + 2) × 3 − 1", 8),
        ("10 - 2 - 3", 5),
        ("12 / 2 / 3", 2),
        ("0.1 + 0,2 = 0.3", 1),
        ("1 / 3", Fraction(1, 3)),
        ("- -2 * -3", -6),
        ("not 1 = 2", 1),
        ("не 0 и 5", 1),
        ("1 or 0 and 0", 1),
        ("(2 ≥ 2) + (2 ≤ 1) + (2 ≠ 3) + (2 != 2)", 2),
        ("0 and 1 / 0", 0),
        ("1 или 1 / 0", 1),
        ("ЕСЛИ(0; 1 / 0; 4)", 4),
        ("min(3, 2; 5) + макс(1; 4)", 6),
        ("down(-0.5) + up(0.1)", 0),
        ("nearest(2.5) + округлить(-2.5)", 1),
        ("abs(-3) + mod(-1; 3) + остаток(5.5; 2)", Fraction(13, 2)),
        ("max(max; 2)", 7),
        ("легкая_СИЛА * 10 + цель.лёгкая_сила", 35),
        ("other.легкая_сила - атакующий.легкая_сила", 2),
        ("target.health * 100 + full(target.health)", 410),
        ('(ранг = «воин (старший)») + ("ученик" = цель.ранг) + (ранг != цель.ранг)', 3),
        ("(черты = “клык”) + (черты = „яд“) + (черты ≠ «яд»)", 2),
        ('(action = "ATTACK") + (цель.действие = "attack") + раунд', 2),
        ("0d6 + 2d0 + 3d1 + (0.9)d6", 3),
        (7, 7),
    ],
)
def test_a_formula_without_dice(formula, expected):
    assert worked_out(formula) == expected


@pytest.mark.parametrize(
    ("formula", "faces", "expected"),
    [
        ("d6 + 2к6 - 1Д4", (6, 1, 2, 4), 5),
        ("-1d6 * 2", (3,), -6),
        ("(легкая_сила / 2)d(max + 0.9)", (7,), 7),
        ("(1d2)d6", (2, 5, 6), 11),
        ("best(2; 3d6) * 100 + худшие(1; 2d6)", (2, 6, 3, 5, 4), 904),
        ("best(5; 2d6) + best(-1; 1d6)", (2, 3, 4), 5),
        ("successes(4; 3d6)", (3, 4, 6), 2),
    ],
)
def test_dice_are_taken_from_left_to_right(formula, faces, expected):
    assert worked_out(formula, *faces) == expected


def test_natural_sums_the_faces_that_were_kept():
    rules = system(
        {"roll": "x", "formula": "best(1; 2d6) - 1d4 + successes(6; 1d6) + 100"},
        {"lose": "health", "amount": "natural(x)"},
    )
    played = fight(rules, {"turns": {"a": does()}, "dice": {"a": {"x": [1, 4, 2, 3]}}})
    assert played.state.by_id["b"].pools["health"] == (10 - 4 - 2 - 3, 10)


@pytest.mark.parametrize(
    ("formula", "sides"),
    [
        ("1d6 + max(1d8; 2d4)", [6, 8, 4, 4]),
        ("1d6 + if(1d2 = 1; 1d8; 0) + 1d10", [6, 2]),
        ("(1d4)d6 + 1d8", [4]),
    ],
)
def test_a_roll_asks_at_once_for_every_die_whose_place_is_certain(formula, sides):
    assert needs(played(formula)) == [("a", "x", each) for each in sides]


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("", "The formula is empty"),
        ("1 +", "must follow “+”"),
        ("* 2", "cannot start with “*”"),
        ("1 + 2)", "never opened"),
        ("1 < 2 < 3", "two things at a time"),
        ("легкая сила", "write “легкая_сила”"),
        ("2 ^ 3", "the sign “^”"),
        ("ранг = «воин", "quotation mark is not closed"),
        ("min(1d6,2)", "“6,2” could be one number or two"),
        ("min((0,5); 2)", "“0,5” could be one number or two"),
        ("min(1)", "two numbers or more"),
        ("если(1; 2)", "“если” takes 3 things"),
        ("best(1; 5)", "a number and then dice"),
        ("минн(1; 2)", "Did you mean “мин”?"),
        ("целб.ранг", "Did you mean “цель”?"),
        ("цель + 1", "a dot and a name"),
        ("легкаясила", "Did you mean “Лёгкая_сила”?"),
        ("ранг + 1", "“ранг” is not a number"),
        ("ранг > «ученик»", "only with = or ≠"),
        ("ранг = ученик", "ранг = “Ученик”"),
        ("ранг = «учиник»", "Did you mean “Ученик”?"),
        ("черты = цель.черты", "one option at a time"),
        ("«ученик» + 1", "only compared with a choice"),
        ("full(max)", "There is no pool “max”"),
        ("natural(x)", "may not have been made"),
        ("mutual", "all act together"),
        (
            "1 / (легкая_сила - 3)",
            "“1 / (легкая_сила - 3)” cannot be worked out: it divides by zero",
        ),
        ("mod(1; 0)", "divides by zero"),
        ("101d6", "it rolls 101d6"),
        ("1d(max * 1000)", "it rolls 1d7000"),
        ("9" * 10, "is too long"),
        ("(" * 21 + "1" + ")" * 21, "at most 20 deep"),
        ("-" * 500 + "1", "at most 20 deep"),
        ("1+" * 500 + "1", "at most 1000 characters"),
        ("__import__", "the sign “_”"),
    ],
)
def test_a_bad_formula_is_refused_with_its_cause(formula, cause):
    with pytest.raises(Refusal) as refusal:
        played(formula)
    assert cause in str(refusal.value)


def test_a_message_is_in_the_gms_language_and_names_the_place():
    with translation.override("ru"), pytest.raises(Refusal) as refusal:
        played("1к6 + легкая_силла")
    assert refusal.value.cause == (
        "Действие «attack», шаг 1 «x», формула: Названия «легкая_силла» в правилах нет. "
        "Может быть, «Лёгкая_сила»?"
    )


def test_any_text_is_parsed_or_refused():
    chance, parsed = random.Random(1), 0
    pieces = [*'()+-*/=<>;,.«»"dк19 _²٣\0', "if", "not", "или", "цель.", "x", "best(", "0,5", "2d6"]
    for _text in range(20_000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 8)))
        try:
            formula = parse(text)
        except Refusal:
            continue
        parsed += 1
        assert all(0 <= node.start <= node.end <= len(text) for node in formula.tree.walk())
        assert text[formula.tree.start : formula.tree.end] == text.strip()
    assert parsed > 500


def random_arithmetic(chance, depth):
    """A text with only the brackets that it needs, its value, and how tightly it binds."""
    if not depth:
        number = chance.randint(1, 9)
        return str(number), Fraction(number), 3
    sign = chance.choice("+-*/")
    strength = 1 if sign in "+-" else 2
    (left, a, first), (right, b, second) = (
        random_arithmetic(chance, chance.randrange(depth)) for _side in range(2)
    )
    left = f"({left})" if first < strength else left
    right = f"({right})" if second <= strength else right
    if not b:
        return left, a, max(first, strength)
    value = {"+": a + b, "-": a - b, "*": a * b, "/": a / b}[sign]
    return f"{left} {sign} {right}", value, strength


def test_arithmetic_is_exact_and_binds_as_at_school():
    chance = random.Random(2)
    for _formula in range(150):
        text, value, _strength = random_arithmetic(chance, 5)
        assert worked_out(text) == value, text


@pytest.mark.parametrize(
    ("formula", "faces", "expected"),
    [
        ("2d6 - 1d4 + 0", (1, 2, 3), "1 + 2 – 3 = 0"),
        (
            "max / 2 - successes(6; 2d6)",
            (1, 2),
            "7 (max) / 2 – 0 (successes(6; 2d6): 1, 2) = 3.5",
        ),
        ("if(1; цель.легкая_сила; 9) + 1 / 3", (), "5 (b — легкая сила) + 1 / 3 = 16/3"),
    ],
)
def test_a_sum_is_told_by_its_terms(formula, faces, expected):
    assert plain(addition(roll_of(formula, *faces))) == expected
