import random
import re

import pytest

from forums.dice.matching import Fighter, Slot, match_rolls
from forums.dice.notation import DiceTerm, Expression, parse_expression
from forums.dice.paste import read_paste
from forums.errors import Refusal
from tests.forums.dice.cases import VARIATIONS, WORKED
from tests.forums.dice.posts import POSTS

TEXTS = [case["text"] for case in WORKED] + [text for text, _rolls in VARIATIONS]
TEXTS += [text for _fighters, _purposes, text, _lines in POSTS]
TOKENS = sorted({token for text in TEXTS for token in re.findall(r"\w+|\W", text)})
ODD = ["\0", "\ud800", "٣", "²", "İ", "ı", "ſ", "\u212a", "ᲁ", "9" * 5000, "0", "00", "-", "\n"]

# Each prints the faces; {plus} is the modifier with its sign, or nothing.
FORMATS = [
    "[dice={coded}-{count}{sides}]",
    "[dice={coded}-{count}:{sides}:{bonus}:Удар 2]",
    "Игрок кинул {count} куба с {sides} гранями, моделируя событие:\nУдар\n\n"
    "Результаты броска : ({added}){plus}={total}",
    "Hook: {dice} ⇒ ({listed}) {plus} = {total}",
    "Swing: {dice}: [{listed}]{plus} = {total}",
    "{dice} => {listed} => {total}",
    "{dice}\n{added} {plus} = {total}",
    "{dice}: {total} [{count}d{sides}={listed}]",
    "Dice Roll: {dice}\nd{sides} Results: {listed} (Total = {total})",
    "Rolled {dice} : {listed} {plus}, total {total}",
    "14:05, Today: Thornwick rolled {total} using {dice} with rolls of {listed}.  Bite.",
    'Результат броска {dice}: {added} {plus} = {total} - "урон"',
    "{count}d{sides} ({listed}) {plus} = `{total}`",
    "Thornwick Request: [{dice}] Roll: [{listed}] Result: {total} Reason: x",
    "'bite',  {total}  ⟵ [{listed}] {dice}",
    "/{dice}\nБроски: {added} {plus} = {total}",
    "{dice}, выпало {listed}, итого {total}",
    "Flail - ({dice})\n({glued}) {plus} = {total}",
]


@pytest.mark.parametrize("form", FORMATS, ids=range(len(FORMATS)))
def test_any_roll_in_any_format_reads_back(form):
    rng = random.Random(form)
    for _ in range(60):
        sides, bonus = rng.choice([2, 4, 6, 10, 12, 20, 100]), rng.randint(-4, 6)
        faces = tuple(rng.randint(1, sides) for _ in range(rng.randint(1, 4)))
        plus = f"{bonus:+}" if bonus else ""
        text = form.format(
            count=len(faces),
            sides=sides,
            bonus=bonus,
            plus=plus,
            dice=f"{len(faces)}d{sides}{plus}",
            total=sum(faces) + bonus,
            coded="-".join(str(face * 1936) for face in faces),
            listed=", ".join(map(str, faces)),
            added=" + ".join(map(str, faces)),
            glued="".join(map(str, faces)),
        )
        (roll,) = read_paste(f"Раунд 3, 12/18 ХП.\n{text}\n\n0").rolls
        only_sum = "{glued}" in form and (roll.faces, roll.total) == ((), sum(faces))
        assert roll.sides == sides, text
        assert roll.faces == faces or only_sum, text


def mangled(rng):
    tokens = re.findall(r"\w+|\W", "\n".join(rng.choices(TEXTS, k=rng.randint(1, 3))))
    for _ in range(rng.randint(1, 6)):
        place = rng.randint(0, len(tokens))
        tokens[place : place + rng.randint(0, 2)] = rng.choices(
            rng.choice([TOKENS, ODD]), k=rng.randint(0, 2)
        )
    return "".join(tokens)


def test_a_mangled_paste_gives_only_possible_faces_and_fills_no_slot_twice():
    rng = random.Random(1)
    fighters = [Fighter("m", "Мшанка"), Fighter("t", "Thornwick", "Алый Журавль")]
    slots = [
        Slot(f"{fighter.id}{number}", fighter.id, sides, ("атака",) * (number % 2), sum_group="all")
        for fighter in fighters
        for number, sides in enumerate([6, 6, 20, 4])
    ]
    by_key = {slot.key: slot for slot in slots}
    for _ in range(1200):
        reading = read_paste(mangled(rng))
        assert reading.rolls or reading.warnings
        for roll in (*reading.rolls, *reading.doubtful):
            assert bool(roll.faces) != bool(roll.total)
            assert all(1 <= face <= (roll.sides or 1000) for face in roll.faces)
        proposal = match_rolls(reading, fighters=fighters, slots=slots)
        assignments = proposal.assignments
        lines = [*assignments, *proposal.questions, *proposal.left_over]
        assert len({line.key for line in lines}) == len(lines)
        assert all(re.fullmatch(r"[a-z0-9-]{1,24}", line.key) for line in lines)
        assert all(line.alternatives for line in lines)
        assert all(each.alternatives[0] == each.slots for each in assignments)
        keys = [key for assignment in assignments for key in assignment.slots]
        assert len(keys) == len(set(keys))
        for assignment in assignments:
            assert not assignment.roll.doubt
            assert assignment.value <= sum(by_key[key].sides for key in assignment.slots)


def test_any_notation_is_parsed_or_refused():
    rng = random.Random(2)
    parsed = 0
    for _ in range(4000):
        text = "".join(rng.choices([*"0126dDкД%+-− k(", "100", *ODD], k=rng.randint(0, 6)))
        try:
            expression = parse_expression(text)
        except Refusal:
            continue
        parsed += 1
        assert parse_expression(str(expression)) == expression
    assert parsed > 100


@pytest.mark.parametrize(
    ("text", "dice", "constant"),
    [
        ("2к6 − 1", [(2, 6, 1)], -1),
        ("Д%", [(1, 100, 1)], 0),
        ("3 + 1D8 - d4 + 2", [(1, 8, 1), (1, 4, -1)], 5),
        ("7", [], 7),
    ],
)
def test_notation(text, dice, constant):
    assert parse_expression(text) == Expression(tuple(DiceTerm(*term) for term in dice), constant)


@pytest.mark.parametrize(
    "text", ["", "2d", "0d6", "1d0", "101d6", "1d1001", "5k2", "1d6+", "1d6 2"]
)
def test_bad_notation_is_refused(text):
    with pytest.raises(Refusal):
        parse_expression(text)
