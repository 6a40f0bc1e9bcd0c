from dataclasses import replace

import pytest
from django.urls import reverse

from forums.markup.dialects import DIALECTS
from forums.records import dump
from forums.rules_post import rules_post
from forums.systems import RuleTable, defined
from tests.combat.systems.custom.files import NAMES, definition, system
from tests.factories.forums import ForumFactory
from tests.markup_checks import check_post, skeleton

URL = "https://example.org/rules/"


def chapters(source):
    book = defined(source).rulebook
    return {str(each.title): each.rules for each in book.chapters_under(book.defaults)}


def page(client, forum, language="en"):
    address = reverse("forums:rules", args=[forum.public_id])
    return client.get(address, headers={"accept-language": language})


def worded_with(text):
    """Every place where a GM may write anything."""
    rows = [{"when": "1", "outcome": text, "then": [{"out": text}, {"do": text}]}]
    steps = [{"table": rows}, {"on": "health", "table": rows}]
    return system(
        name=text,
        about=f"{text}\n{text}",
        stats=[{"name": "luck", "text": text}],
        choices=[{"name": "rank", "options": [{"name": text, "text": text}]}],
        actions=[{"name": text, "text": text, "steps": steps}],
    )


def test_a_simple_system_is_a_short_page():
    book = chapters(definition("one-die-table"))
    assert [*book] == [
        "Pools",
        "How a fight goes",
        "Action: attack",
        "Check: search",
        "In every fight",
    ]
    assert book["Action: attack"][-1].table.rows == (
        ("1", "Backlash. The actor loses 1 health."),
        ("2–3", "Miss."),
        ("4–5", "Hit. The target loses 1 health."),
        ("6", "Critical hit. The target loses 2 health."),
    )


def test_a_choice_has_a_column_for_each_thing_given():
    table = chapters(definition("move-list"))["Inputs"][-1].table
    assert table.header == ("Option", "Effort", "Harm", "Chance", "Only if")
    assert table.is_wide
    assert table.rows[2] == (
        "belly rake",
        "10",
        "6 + 2 × rank bonus",
        "3",
        "rank is not “apprentice”",
    )


def test_what_is_added_to_a_number_has_its_sign():
    (choice,) = chapters(definition("percent-and-armour"))["The character sheet"]
    assert choice.table == RuleTable(
        ("Option", "Шанс", "Броня"),
        (("клык удачи", "+10", ""), ("проклятое перо", "−15", ""), ("наплечник", "", "+6")),
    )


def test_the_limit_and_the_end_of_a_turn_are_told():
    rules = system(
        limit={"rounds": 5, "score": "health"}, each_turn=[{"gain": "health", "amount": 1}]
    )
    _pace, each_turn, _out, limit, score = chapters(rules)["How a fight goes"]
    assert each_turn.inner[0].text == "The fighter gains 1 health."
    assert limit.text == "The fight lasts at most 5 rounds."
    assert "still fighting: health." in score.text


@pytest.mark.parametrize("name", NAMES)
def test_the_page_is_in_the_readers_language_and_the_post_in_the_forums(client, db, name):
    forum = ForumFactory(definition=definition(name), language="ru")
    for language, title in (("en", "How a fight goes"), ("ru", "Как идёт бой")):
        response = page(client, forum, language)
        assert f"<h2>{title}</h2>" in response.text
        assert "Как идёт бой" in response.context["parts"][0].source


def test_the_page_has_its_version_and_no_legend(client, db):
    text = page(client, ForumFactory(definition=system())).text
    assert "Version 1 of the rules." in text
    assert "left a gap" not in text


def test_only_a_gm_is_led_to_the_editor(client, gm, gm_client):
    forum = ForumFactory(owner=gm, definition=system())
    editor = reverse("systems:edit", args=[forum.public_id])
    assert editor in gm_client.get(reverse("forums:settings", args=[forum.public_id])).text
    assert editor in page(gm_client, forum).text
    assert editor not in page(client, forum).text


def test_a_gms_words_stay_text_on_the_page(client, db):
    text = page(client, ForumFactory(definition=worded_with("<blink>%(name)s"))).text
    assert "<blink>" not in text
    assert "&lt;blink&gt;%(name)s" in text


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_gms_words_stay_text_in_the_post(db, dialect):
    def post(text):
        forum = ForumFactory(definition=worded_with(text))
        forum.post_style = dump(replace(forum.style, dialect=dialect))
        (part,) = rules_post(forum, URL)
        check_post(part, dialect)
        return skeleton(part.source, dialect)

    assert post("[/b] [ img ] [url=x]*a* | <b> :D") == post("plain")


def test_a_table_of_many_short_columns_is_too_wide_for_a_phone():
    header = ("Вариант", "Сила", "Ловкость", "Броня", "Описание")
    assert RuleTable(header, (("Пепельные", "+1", "", "", "Дети огня."),)).is_wide
