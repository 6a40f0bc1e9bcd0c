"""Faces jotted down after a forum's own names for its rolls."""

import pytest

from forums.dice.paste import read_paste


def faces(text, *purposes):
    return [roll.faces[0] for roll in read_paste(text, purposes=purposes).rolls]


@pytest.mark.parametrize(
    "text",
    [
        "удар 19, уворот 4, рывок 5",
        "Удар: 19\nуворот: 4\nРывок: 5",
        "19 на удар, 4 на уворот, 5 на рывок",
    ],
)
def test_own_names_are_read_beside_the_usual_ones(text):
    assert faces(f"Ветрогон прыгнул.\n{text}", "удар", "рывок") == [19, 4, 5]
    assert faces(f"Ветрогон прыгнул.\n{text}") != [19, 4, 5]


@pytest.mark.parametrize(
    "text", ["Он нанёс 3 удара.", "Это был удар 3 года назад.", "сила 4, здоровье 20", "удар +2"]
)
def test_stories_stats_and_bonuses_are_still_no_faces(text):
    assert faces(text, "удар", "сила") == []


@pytest.mark.parametrize("name", ["", " ", "(", "a|.*", "]", "урон 2", "ая", "ß", "İ", "а я"])
def test_no_name_breaks_the_reader(name):
    assert faces("реакция 5, ловкость 3", name) == [5, 3]
