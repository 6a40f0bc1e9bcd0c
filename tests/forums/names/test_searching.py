import pytest

from characters.models import Character
from forums.names.phrases import declined
from forums.names.searching import sought
from forums.text import search_key
from tests.factories.characters import CharacterFactory

NAMES = [
    *((name, "f") for name in ("Тихая Ива", "Метель", "Капля Дождя", "Синяя Звезда", "Мария")),
    *((name, "m") for name in ("Серый Клык", "Уголёк", "Ветер", "Ледокоготь", "Рыжий Журавль")),
]


def finds(query, text):
    return all(word.is_in(search_key(text)) for word in sought(query))


@pytest.mark.parametrize(("name", "gender"), NAMES)
def test_a_name_and_its_cases_find_each_other(name, gender):
    for form in declined(name, gender):
        assert finds(form, name), form
        assert finds(name, f"Засада: {form}"), form


@pytest.mark.parametrize(("query", "text"), [("иву", "Красивая"), ("ashe", "Ash"), ("ия", "Искра")])
def test_a_stem_does_not_find_just_anything(query, text):
    assert not finds(query, text)


def test_the_database_finds_the_same(forum):
    for name in ("Тихая Ива", "Красивая", "Уголёк"):
        CharacterFactory(forum=forum, name=name)

    def found(query):
        return [each.name for each in Character.objects.matching(query)]

    assert found("иву") == found("Тихой Ивы") == ["Тихая Ива"]
    assert found("Угольку") == ["Уголёк"]
