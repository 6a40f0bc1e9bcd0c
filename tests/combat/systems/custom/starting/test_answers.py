from itertools import product

import pytest
from django.urls import reverse

from combat.systems.custom.analysis.warnings import warnings_of
from combat.systems.custom.starting.answers import SCALES, Answers, system_from
from forums.models import Forum
from tests.combat.systems.custom.files import definition
from tests.combat.systems.custom.starting.playing import fought, numbers

ATTACKS, PACES = ("table", "number", "opposed"), ("in_turn", "together", "one_by_one")
TYPED = {"name": "Туманный лес", "language": "ru", "time_zone": "Europe/Moscow"}
ANSWERED = TYPED | {"attack": "opposed", "dice": "1d20", "pace": "together", "stats": "on"}


@pytest.mark.parametrize(("attack", "dice"), [*product(ATTACKS, SCALES)])
def test_any_answers_give_a_fight_that_ends_alike_in_both_languages(attack, dice):
    for seed, (pace, *parts) in enumerate(product(PACES, *[(False, True)] * 3)):
        has = dict(zip(("health", "stats", "ranks"), parts, strict=True))
        answers = Answers(attack=attack, dice=dice, pace=pace, **has)

        english, russian = (fought(system_from(answers, each), seed) for each in ("en", "ru"))

        assert english[-1].is_over, answers
        assert numbers(english) == numbers(russian), answers


@pytest.mark.parametrize(("attack", "dice"), [*product(ATTACKS, SCALES)])
def test_two_fighters_with_all_in_agility_can_still_hit_each_other(attack, dice):
    system = system_from(Answers(attack=attack, dice=dice, stats=True, health=False), "en")
    nimble = {"agility": SCALES[dice].highest_stat}

    assert fought(system, 1, a=nimble, b=nimble)[-1].is_over


@pytest.mark.parametrize(("attack", "dice"), [*product(ATTACKS, SCALES)])
@pytest.mark.parametrize("has_all", [False, True])
def test_the_editor_has_nothing_to_warn_of(attack, dice, has_all):
    answers = Answers(attack=attack, dice=dice, health=has_all, stats=has_all, ranks=has_all)

    assert warnings_of(system_from(answers, "en")) == []


def test_the_usual_answers_give_the_commonest_attack():
    system, sample = system_from(Answers(pace="one_by_one"), "en"), definition("one-die-table")

    assert system["actions"] == sample["actions"][:1]
    assert (system["pools"], system["pace"]) == (sample["pools"], sample["pace"])


def test_the_system_is_in_the_forums_language_not_the_screens(gm_client):
    response = gm_client.post(reverse("systems:own_rules"), ANSWERED)

    forum = Forum.objects.get(name=TYPED["name"])
    assert forum.public_id in response.url
    assert (forum.system, forum.system_version, forum.time_zone) == ("custom", 1, "Europe/Moscow")
    assert forum.definition["actions"][0]["steps"][0]["formula"] == "1d20 + сила"
    assert "pools" not in forum.definition


@pytest.mark.parametrize("bad", [{"name": " "}, {"dice": "1d7"}, {"attack": ""}, {"pace": "x"}])
def test_a_bad_answer_makes_nothing_and_keeps_the_others(gm_client, bad):
    response = gm_client.post(reverse("systems:own_rules"), ANSWERED | bad)

    assert "invalid-feedback" in response.text
    assert response.context["questions"]["stats"].value()
    assert not Forum.objects.filter(system="custom").exists()


def test_what_was_typed_on_the_page_before_is_filled_in(gm_client):
    response = gm_client.get(reverse("systems:own_rules"), TYPED)

    assert {field.name: field.value() for field in response.context["form"]} == TYPED
    assert "data-guess-time-zone" not in response.text
