import random

import pytest

from forums.names import CASES
from forums.names.phrases import declined, likely_gender
from forums.names.things import in_a_sentence
from tests.forums.names.accuracy import labelled, missed
from tests.markup_checks import awkward_name

CASES_BY_RULE = """\
f Искра: Искры, Искре, Искру, Искрой, Искре
f Мария: Марии, Марии, Марию, Марией, Марии
f Заря: Зари, Заре, Зарю, Зарёй, Заре
m Тень: Тени, Тени, Тень, Тенью, Тени
f Ветер: Ветра, Ветру, Ветра, Ветром, Ветре
f Пламя: Пламени, Пламени, Пламя, Пламенем, Пламени
m Ледокоготь: Ледокогтя, Ледокогтю, Ледокогтя, Ледокогтем, Ледокогте
m Огнелев: Огнельва, Огнельву, Огнельва, Огнельвом, Огнельве
m Уголёк: Уголька, Угольку, Уголька, Угольком, Угольке
m Боец: Бойца, Бойцу, Бойца, Бойцом, Бойце
m Заяц: Зайца, Зайцу, Зайца, Зайцем, Зайце
m Кузнец: Кузнеца, Кузнецу, Кузнеца, Кузнецом, Кузнеце
m Ёж: Ежа, Ежу, Ежа, Ежом, Еже
m Воробей: Воробья, Воробью, Воробья, Воробьём, Воробье
m Василий: Василия, Василию, Василия, Василием, Василии
f Рыжая: Рыжей, Рыжей, Рыжую, Рыжей, Рыжей
m Лисья Тень: Лисьей Тени, Лисьей Тени, Лисью Тень, Лисьей Тенью, Лисьей Тени
m Осенний Лист: Осеннего Листа, Осеннему Листу, Осеннего Листа, Осенним Листом, Осеннем Листе
m Крыло Ворона: Крыла Ворона, Крылу Ворона, Крыло Ворона, Крылом Ворона, Крыле Ворона
f Ива-на-Ветру: Ивы-на-Ветру, Иве-на-Ветру, Иву-на-Ветру, Ивой-на-Ветру, Иве-на-Ветру
m Царь Демонов: Царя Демонов, Царю Демонов, Царя Демонов, Царём Демонов, Царе Демонов
f Анна Белова: Анны Беловой, Анне Беловой, Анну Белову, Анной Беловой, Анне Беловой
m Жан-Поль: Жан-Поля, Жан-Полю, Жан-Поля, Жан-Полем, Жан-Поле
m Волк 2: Волка 2, Волку 2, Волка 2, Волком 2, Волке 2
m ГРОМ: ГРОМА, ГРОМУ, ГРОМА, ГРОМОМ, ГРОМЕ
m МакЛауд: МакЛауда, МакЛауду, МакЛауда, МакЛаудом, МакЛауде"""


@pytest.mark.parametrize("line", CASES_BY_RULE.splitlines())
def test_each_kind_of_name_is_declined(line):
    name, forms = line[2:].split(": ")
    assert ", ".join(declined(name, line[0])) == forms


@pytest.mark.parametrize(
    ("name", "gender"), [("Кэтрин", "f"), ("Николь", "f"), ("Саске", "m"), ("Ash", "m"), ("", "m")]
)
def test_some_names_never_change(name, gender):
    assert set(declined(name, gender)) == {name}


def test_the_names_that_the_rules_were_mended_for_are_right():
    assert missed(labelled("tuned.txt")) == []


def test_any_text_is_declined_without_touching_what_is_not_a_russian_letter():
    def signs(text):
        return [sign for sign in text if not "а" <= sign.lower() <= "я" and sign not in "ёЁ"]

    rng = random.Random(1)
    for _try in range(2_000):
        letters = "".join(rng.choices("аеёиоыяьйкцчнлвА -'.(İ", k=rng.randint(1, 9)))
        name = letters + awkward_name(rng) * (rng.random() < 0.2)
        forms = declined(name, rng.choice("mfn"))
        assert [signs(form) for form in forms] == [signs(name)] * len(CASES)
        assert likely_gender(name) in {"", "m", "f"}


@pytest.mark.parametrize(
    ("name", "gender"),
    [
        ("Тихая Ива", "f"),
        ("Валун", "m"),
        ("Рысь", "f"),
        ("Саске", ""),
        ("Учиха Рэн", ""),
        ("X", ""),
    ],
)
def test_a_gender_is_guessed_only_from_what_shows_one(name, gender):
    assert likely_gender(name) == gender


@pytest.mark.parametrize(
    ("title", "said"),
    [
        ("Реакция", "реакцию"),
        ("Грубая сила", "грубую силу"),
        ("Сила духа", "силу духа"),
        ("бросок страха", "бросок страха"),
        ("Пламя", "пламя"),
        ("ЛОВ", "ЛОВ"),
    ],
)
def test_a_thing_is_put_in_the_accusative(title, said):
    assert in_a_sentence(title, accusative=True) == said
