import random
import re

import pytest
from django.utils import translation

from combat.systems.custom.describing.context import Context, names_of
from combat.systems.custom.describing.drafts import DraftWords
from combat.systems.custom.describing.formulas import in_words
from combat.systems.custom.describing.ranges import ranges_of
from combat.systems.custom.rules.build import Build, scene_of
from combat.systems.custom.rules.calculation import number_of
from combat.systems.custom.rules.parser import parse
from combat.systems.custom.rules.reading import ruleset_of
from combat.systems.custom.rules.sites import steps_of
from tests.combat.systems.custom.files import NAMES, definition, does, fight, system

PARTS = {
    "stats": [{"name": "сила"}, {"name": "ловкость"}],
    "choices": [
        {"name": "ранг", "options": [{"name": "воин"}]},
        {"name": "черты", "many": True, "options": [{"name": "хитрый"}]},
    ],
    "conditions": [{"name": "яд"}],
}
KNOWN = names_of(ruleset_of(system(**PARTS)))
STEPS = ("actions", 0, "steps")


def last(*steps, **parts):
    return DraftWords(system(*steps, **PARTS | parts)).sentence((*STEPS, len(steps) - 1))


def ranges(roll, *rows):
    rules = system({"roll": "x", "formula": roll}, {"on": "x", "table": list(rows)}, **PARTS)
    return [taken.label for taken in rolled_ranges(*first_action(rules))]


def first_action(rules):
    ruleset = ruleset_of(rules)
    return ruleset.definition.actions[0].steps, Context.of_action(names_of(ruleset), "enemy")


def rolled_ranges(steps, context):
    """Of steps that begin with a roll and its table."""
    return ranges_of(steps[1], context.after(steps[0]))


def worded(formula):
    return in_words(parse(formula), Context(KNOWN))


@pytest.mark.parametrize(
    ("step", "told"),
    [
        (
            {"roll": "удар", "formula": "d20+сила"},
            "Атакующий делает бросок «удар»: 1d20 + сила атакующего.",
        ),
        (
            {"roll": "уворот", "by": "target", "formula": "1d6 + ловкость - противник.сила"},
            "Цель делает бросок «уворот»: 1d6 + ловкость цели − сила атакующего.",
        ),
        (
            {"roll": "спор", "by": "both", "formula": "1d6 + сила - other.сила"},
            "Оба делают бросок «спор»: 1d6 + сила бросающего − сила противника.",
        ),
        ({"lose": "health", "amount": 2}, "Цель получает −2 к шкале «health»."),
        (
            {"apply": "яд", "turns": 2, "who": "actor"},
            "Атакующий получает состояние «яд» на 2 своих хода, считая со следующего.",
        ),
        ({"apply": "яд"}, "Цель получает состояние «яд» до конца боя."),
    ],
)
def test_a_step_says_whose_number_it_uses_and_whom_it_hits(step, told):
    with translation.override("ru"):
        assert last(step) == told


def test_a_roll_has_an_owner_only_when_both_made_it():
    hurt = {"lose": "health", "amount": "x"}
    assert last({"roll": "x", "formula": "1d6", "by": "target"}, hurt).endswith("equal to x.")
    assert last({"roll": "x", "formula": "1d6", "by": "both"}, hurt).endswith("the actor's x.")


def test_a_fighter_alone_is_neither_actor_nor_target():
    draft = system(each_turn=[{"gain": "health", "amount": "target.сила"}], **PARTS)
    told = DraftWords(draft).sentence(("each_turn", 0))
    assert told == "The fighter gains health equal to сила."


@pytest.mark.parametrize(
    ("formula", "told"),
    [
        ("1 - (2 - сила)", "1 − (2 − сила)"),
        ("((сила)) * (2 + 0,5) / (2 * 3)", "сила × (2 + 0.5) / (2 × 3)"),
        ("-(сила + 1) * -2", "(−(сила + 1)) × (−2)"),
        ("2 * down(сила / 3)", "2 × (сила / 3, rounded down)"),
        ("1d6 + max(0; min(3; сила))", "1d6 + (сила, but from 0 to 3)"),
        ("max(5; min(3; сила))", "(сила, but at most 3), but at least 5"),
        ("mod(сила + 1; 2 * 3)", "the remainder of ((сила + 1) / (2 × 3))"),
        ("best(1; 2d(сила)) + 1", "(the best die of 2d(сила)) + 1"),
        ("3 * яд", "3 × (1 if the fighter has the condition “яд”, else 0)"),
        (
            'if(not (сила > 1 and ранг = "воин"); 1; 2)',
            "1 if сила ≤ 1 or ранг is not “воин”, else 2",
        ),
        ('if("хитрый" = черты; 1; 0)', "1 if the fighter has “хитрый” (черты), else 0"),
        ('if(ранг = "воин" or ранг = "маг"; 1; 0)', "1 if ранг is “воин” or “маг”, else 0"),
        ("сила - цель.сила", "the fighter's сила − the target's сила"),
    ],
)
def test_a_formula_keeps_its_meaning_in_words(formula, told):
    assert worded(formula) == told


@pytest.mark.parametrize(
    ("roll", "rows", "told"),
    [
        ("1d6", [{"to": 1}, {"to": 3}, {"to": 5}, {}], ["1", "2–3", "4–5", "6"]),
        ("1d6 + сила", [{"to": -2}, {"to": 10}, {}], ["−2 or less", "−1 to 10", "11+"]),
        ("1d9", [{"when": "x = 2 or X=5 or 8 = x"}, {}], ["2, 5, 8", "otherwise"]),
        ("1d9", [{"when": "x > 1 and x < 4"}, {"to": 5}], ["2–3", "1, 4–5"]),
        ("1d6", [{"from": 3}, {"from": 5}], ["3–6", "never"]),
        ("1d6", [{"from": "сила"}, {}], ["at least the actor's сила", "otherwise"]),
        ("1d6", [{"to": 2, "when": "сила"}, {"to": 3}], ["1–2, if the actor's сила ≠ 0", "1–3"]),
        ("1d6 / 2", [{"when": "x = 2"}, {"to": "2.5"}], ["if x = 2", "2 or less"]),
    ],
)
def test_a_row_takes_what_earlier_rows_left(roll, rows, told):
    assert ranges(roll, *rows) == told


def test_arithmetic_in_words_works_out_as_it_was_written():
    chance = random.Random(0)

    def arithmetic(depth):
        if not depth:
            return chance.choice(["2", "7", "-3", "0.5"])
        left, right = (arithmetic(chance.randrange(depth)) for _side in "lr")
        shape = chance.choice(["{} + {}", "{} - {}", "{} * {}", "{} * 3 / 7 * {}", "-({} - {})"])
        return chance.choice(["{}", "({})", "5 / (3 * 11) / -({} + 0.001)"]).format(
            shape.format(left, right)
        )

    scene = scene_of(Build(), ruleset_of(system()))
    for _formula in range(200):
        written = arithmetic(2)
        assert number_of(parse(worded(written)), scene) == number_of(parse(written), scene)


def test_every_face_is_listed_in_the_row_that_a_fight_takes():
    chance = random.Random(0)

    def row(place):
        a, b = chance.randint(0, 9), chance.randint(0, 9)
        sign = chance.choice(["=", "!=", "<", ">", "<=", ">="])
        when = f"x {sign} {a} {chance.choice(['and', 'or'])} {b} {sign} x"
        tests = chance.choice([{"to": a}, {"from": a, "to": b}, {"from": b}, {"when": when}])
        return tests | {"then": [{"set": "health", "amount": place + 1}]}

    for _table in range(20):
        rows = [*map(row, range(4))]
        listed = {}
        for place, label in enumerate(ranges("1d8", *rows)):
            for low, high in re.findall(r"(\d)(?:–(\d))?", label):
                for face in range(int(low), int(high or low) + 1):
                    assert listed.setdefault(face, place + 1) == place + 1
        for face in range(1, 9):
            rules = system({"roll": "x", "formula": face}, {"on": "x", "table": rows})
            struck = fight(rules, {"turns": {"a": does()}}).state.by_id["b"]
            assert struck.pools["health"][0] == listed.get(face, 10)


def test_an_inner_table_knows_the_row_that_it_is_in():
    steps, context = first_action(definition("accuracy-and-power"))
    inner = rolled_ranges(steps[1].table[1].then, rolled_ranges(steps, context)[1].context)
    assert [taken.label for taken in inner] == ["4", "5", "6"]


def test_a_draft_may_be_unsound_elsewhere():
    broken = {"roll": "x", "formula": "1 +"}
    assert last(broken, {"out": "fled"}, values=[7, {"name": 1}], pools="?", inputs=None) == (
        "The target goes out of the fight: “fled”."
    )
    assert last(broken) == last({}) == last("?") == ""
    rows = [{"to": 2, "then": [broken]}, {"to": "("}, {"then": [{"out": "fled"}]}]
    words = DraftWords(system({"roll": "x", "formula": "1d6"}, {"on": "x", "table": rows}))
    assert words.sentence((*STEPS, 1, "table", 2, "then", 0)) == last({"out": "fled"})


@pytest.mark.parametrize("name", NAMES)
def test_every_step_of_the_samples_is_a_sentence(name):
    words = DraftWords(definition(name))
    for site in steps_of(ruleset_of(definition(name)).definition):
        assert words.sentence(site.path).endswith(".")
