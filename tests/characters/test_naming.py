"""A name's gender, short form and cases, wherever they are entered."""

import io

import pytest
from django.urls import reverse

from characters.models import Application
from forumfight.archive.importing import forum_import
from tests.characters.ledger.pages import fresh
from tests.characters.tables.pages import bring_in, download
from tests.factories.characters import BeastFactory, CharacterFactory, extra_field
from tests.factories.forums import ForumFactory
from tests.operations.archives import exported
from tests.tabs import Tab

CORRECTED = "Ивы, Иве, Иву, Ивою, Иве"
STORED = {"Ива": {"ins": "Ивою"}}


@pytest.fixture
def forum(gm):
    return ForumFactory(owner=gm, language="ru")


@pytest.fixture
def willow(forum):
    return CharacterFactory(
        forum=forum, name="Тихая Ива", gender="f", short_name="Ива", name_cases=STORED
    )


def editing(client, character):
    return Tab(client, reverse("characters:edit", args=[character.public_id]))


def genders(client, forum, query=""):
    return Tab(client, reverse("characters:genders", args=[forum.public_id]) + query)


def test_only_the_forms_that_differ_from_the_proposal_are_stored(gm_client, forum):
    character = CharacterFactory(forum=forum, name="Тихая Ива")
    editing(gm_client, character).send(gender="f", short_name="Ива", short_name_forms=CORRECTED)
    assert fresh(character).name_cases == STORED
    assert "Gender in posts: not given → she" in character.history.get().lines
    assert editing(gm_client, character).value("short_name_forms") == CORRECTED


def test_cases_are_proposed_as_the_name_is_typed(gm_client, willow):
    page = editing(gm_client, willow)
    typed = page.filled(name="Валун", gender="m", preview="1")
    answer = gm_client.post(*typed, headers={"HX-Request": "true"})
    assert "Валуна, Валуну, Валуна, Валуном, Валуне" in answer.text


def test_a_correction_outlasts_other_edits_but_not_its_spelling(gm_client, willow):
    editing(gm_client, willow).send(name="Плакучая Ива")
    assert fresh(willow).name_cases == STORED
    editing(gm_client, willow).send(short_name="Плакса")
    assert fresh(willow).naming.form("ins", short=True) == "Плаксой"


def test_emptying_a_correction_brings_the_proposal_back(gm_client, willow):
    editing(gm_client, willow).send(short_name_forms="")
    assert fresh(willow).name_cases == {}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"name_forms": "Ивы, Иве"}, "There are 2 here"),
        ({"gender": "", "name_forms": CORRECTED}, "Choose a gender too"),
        ({"short_name": "", "short_name_forms": "а, б, в, г, д"}, "no short name"),
    ],
)
def test_cases_that_cannot_be_used_are_refused_and_kept(gm_client, willow, typed, cause):
    page = editing(gm_client, willow).refused(**typed)
    assert cause in page.text
    assert {name: page.value(name) for name in typed} == typed


def test_cases_typed_for_a_name_that_has_changed_meanwhile_are_held(gm_client, willow):
    old_tab = editing(gm_client, willow)
    editing(gm_client, willow).send(name="Ольха")
    assert "Check these cases" in old_tab.refused(name_forms=CORRECTED).text


def test_an_english_forum_is_not_asked_for_cases(gm_client, gm):
    page = editing(gm_client, CharacterFactory(forum=ForumFactory(owner=gm)))
    assert {"gender", "short_name", "name_forms"} & {*page.form().fields} == {
        "gender",
        "short_name",
    }


def test_an_applicants_naming_reaches_the_character(client, gm_client, forum):
    Tab(client, reverse("characters:apply", args=[forum.public_id])).send(
        name="Тихая Ива", player_name="Игрок", gender="f", short_name="Ива",
        short_name_forms=CORRECTED,
    )  # fmt: skip
    Tab(gm_client, Application.objects.get().get_absolute_url()).send(verdict="approved")
    assert forum.character_set.get().naming.form("ins", short=True) == "Ивою"


def test_guesses_are_only_offered_and_never_replace_a_choice(gm_client, forum):
    spark, unclear = (CharacterFactory(forum=forum, name=name) for name in ("Искра", "Саске"))
    shadow = CharacterFactory(forum=forum, name="Тень", gender="m")
    wolf = BeastFactory(forum=forum, name="Волк")
    page = genders(gm_client, forum, "?guess")
    assert fresh(spark).gender == ""
    page.send()
    assert [fresh(each).gender for each in (spark, unclear, shadow, wolf)] == ["f", "", "m", "m"]


def test_an_old_list_of_genders_leaves_what_was_set_meanwhile(gm_client, forum):
    first, second = CharacterFactory.create_batch(2, forum=forum)
    old_tab = genders(gm_client, forum)
    editing(gm_client, first).send(gender="f")
    old_tab.send(**{second.public_id: "m"})
    assert (fresh(first).gender, fresh(second).gender) == ("f", "m")


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_a_table_carries_the_naming(gm_client, gm, willow, extension):
    other = ForumFactory(owner=gm, language="ru")
    bring_in(gm_client, other, download(gm_client, willow.forum, extension))
    assert other.character_set.get().naming == willow.naming


def test_a_rosters_own_words_for_gender_are_read_and_an_odd_one_loses_no_row(gm_client, forum):
    bring_in(gm_client, forum, "Имя;Пол\nА;кот\nБ;Ж\nВ;кто знает")
    assert [each.gender for each in forum.character_set.all()] == ["m", "f", ""]


def test_a_forums_own_field_keeps_its_column(gm_client, forum):
    field = extra_field(forum, "Пол", "text")
    bring_in(gm_client, forum, "Имя;Пол\nА;кот")
    assert field.value_in(forum.character_set.get().extras) == "кот"


def test_an_archive_carries_the_naming(gm, willow):
    archive = io.BytesIO(exported(willow.forum))
    copy = forum_import(file=archive, owner=gm, as_copy=True).forum
    assert copy.character_set.get().naming == willow.naming
