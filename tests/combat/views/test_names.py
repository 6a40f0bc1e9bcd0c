"""Genders, short names and cases, as a fight's posts and its reader use them."""

import pytest

from characters.models import Character
from combat.models import Encounter
from tests.combat.drafting.test_paste import post_by
from tests.combat.gm_page import MISS, GmPage
from tests.combat.reading.test_page import actions
from tests.combat.views.test_lineup import new_fight
from tests.factories.characters import BeastFactory, CharacterFactory
from tests.factories.combat import make_fight, make_fight_of_characters
from tests.factories.forums import ForumFactory

GENDERS = {"f1-gender": "f", "f2-gender": "m"}


@pytest.fixture
def forum(gm):
    return ForumFactory(owner=gm, language="ru")


def of_characters(client, forum, *names):
    characters = [
        CharacterFactory(forum=forum, name=name, gender=gender, short_name=short)
        for name, gender, short in names
    ]
    return GmPage(client, make_fight_of_characters(forum, *characters))


def test_posts_are_neutral_until_the_gm_names_the_made_up(gm_client, forum):
    page = GmPage(gm_client, make_fight(forum))
    page.resolve(MISS)
    before = page.last_post()
    assert "Онивой" not in before
    page.submit("names", **GENDERS, **{"f2-name_forms": "Рюги, Рюге, Рюгу, Рюгою, Рюге"})
    assert page.last_post() == before
    page.resolve(MISS)
    assert "Ход за Онивой и Рюгою." in page.last_post()


def test_a_sheets_correction_reaches_a_fight_that_has_begun(gm_client, forum):
    page = of_characters(gm_client, forum, ("Тихая Ива", "f", "Ива"), ("Валун", "m", ""))
    page.resolve(MISS)
    Character.objects.filter(gender="f").update(name_cases={"Ива": {"ins": "Ивою"}})
    assert "Ход за Ивой и Валуном." in page.last_post()
    page.resolve(MISS)
    assert "Ход за Ивою и Валуном." in page.last_post()


def test_a_short_name_that_two_fighters_share_is_not_used(gm_client, forum):
    page = of_characters(gm_client, forum, ("Тихая Ива", "f", "Ива"), ("Злая Ива", "f", "Ива"))
    page.resolve(MISS)
    assert "Ход за Тихой Ивой и Злой Ивой." in page.last_post()


def test_a_beasts_copies_are_named_together_and_a_rematch_remembers(gm_client, forum):
    hero = CharacterFactory(forum=forum, name="Ива")
    wolf = BeastFactory(forum=forum, name="Волк", gender="m")
    lineup = new_fight(gm_client, forum).refused(pick=hero.public_id)
    lineup.refused(pick=wolf.public_id, onto="2").send(button="start", **{"row2-count": "2"})
    page = GmPage(gm_client, Encounter.objects.get())
    assert page.encounter.names.of("f3", "").form("dat") == "Волку 2"
    page.submit("names", **{"f2-short_name": "Серый"})
    assert page.encounter.names.of("f3", "").form("dat", short=True) == "Серому 2"

    made_up = GmPage(gm_client, make_fight(forum))
    made_up.submit("names", **GENDERS)
    new_fight(gm_client, forum, like=made_up.encounter).send(button="start")
    assert Encounter.objects.latest("pk").names.of("f1", "").form("gen") == "Онивы"


def test_a_post_may_name_its_author_and_its_target_by_their_short_names(gm_client, forum):
    names = ("Александра", "f", "Шура"), ("Валун", "m", ""), ("Георгий", "m", "Жора")
    page = of_characters(gm_client, forum, *names)
    page.type({"paste": post_by("Шура", "офф: атакую Жору", 1)})
    page.press("take_paste")
    page.press("roll_resolve")
    assert actions(page)["f1"]["target"] == "f3"
