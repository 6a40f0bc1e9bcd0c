import re

import pytest
from django.urls import reverse
from django.utils import translation

from combat.odds import cache
from combat.systems.custom.analysis.trial import sample_post
from forums.markup.style import PostStyle
from tests.combat.systems.custom.files import NAMES, definition, system
from tests.factories.drafts import put_draft
from tests.factories.forums import ForumFactory
from tests.operations.worlds import BOOKKEEPING, writes

HIT = {"lose": "health", "amount": "might"}
MIGHT = {"stats": [{"name": "might", "min": 1, "max": 3}]}


@pytest.fixture
def tried(gm, gm_client, monkeypatch):
    # On a busy machine the clock would end a fight before its rounds or its facts do.
    monkeypatch.setattr(cache, "SLICE_SECONDS", 600)

    def tried(rules, play="round", *, draft=None, language="en", **fields):
        forum = ForumFactory(owner=gm, definition=rules, language=language)
        if draft:
            put_draft(forum, draft)
        fields = {"trial-" + name.replace("_", "-"): value for name, value in fields.items()}
        with writes() as written:
            response = gm_client.post(
                reverse("systems:trial", args=[forum.public_id]),
                {"play": play, **fields},
                headers={"HX-Request": "true"},
            )
        assert written <= BOOKKEEPING - {"combat_cachedodds"}
        return " ".join(re.sub(r"<[^>]*>", "", response.text).split())

    return tried


@pytest.mark.parametrize("name", NAMES)
def test_every_sample_system_has_a_post_that_does_not_change(name):
    with translation.override("ru"):
        post = sample_post(definition(name), PostStyle())
        assert post == sample_post(definition(name), PostStyle())
    assert "Раунд 1" in post.source
    assert "Валун" in post.html


def test_a_whole_fight_shows_its_post_the_odds_and_the_usual_length(tried):
    text = tried(system(HIT, **MIGHT), "fight")
    assert "The fight is over: Spark wins. It took 5 rounds." in text
    assert "[b]Spark[/b]" in text
    assert "Spark 100%" in text
    assert "usually takes about 5 rounds" in text


def test_the_draft_is_played_and_the_post_is_in_the_forums_language(tried):
    text = tried(system(HIT, **MIGHT), draft=system(HIT | {"amount": 7}), language="ru")
    assert "Валун — health 3/10" in text
    assert "Раунд 1" in text
    assert "Chances of winning" in text


def test_a_changed_sheet_changes_the_post_and_the_odds(tried):
    text = tried(system(HIT, **MIGHT), b_stat_might="9")
    assert "Boulder (might 9)" in text
    assert "Spark — health 1/10" in text
    assert "Boulder 100%" in text


def test_the_chosen_action_waits_for_its_fighters_turn(tried):
    rules = system(HIT, **MIGHT, pace="one_by_one", order="might")
    rules["actions"].append(
        {"name": "rest", "target": "self", "steps": [{"gain": "health", "amount": 1}]}
    )
    text = tried(rules, a_do="rest", b_stat_might="3")
    assert "Round 2" in text
    assert "Spark — health 8/10" in text


def test_an_input_is_tried_and_one_that_is_not_allowed_is_refused_in_plain_words(tried):
    assert "move: back kick" in tried(definition("move-list"), a_optioninput_move="back kick")
    text = tried(definition("move-list"), a_optioninput_move="last stand")
    assert "“last stand” requires" in text
    assert "turns." not in text


def test_what_has_left_the_draft_is_ignored_and_a_bad_number_is_named(tried):
    assert "Round 1" in tried(definition("move-list"), a_do="gone", a_choice_rank="gone")
    text = tried(system(HIT, **MIGHT), a_stat_might="many")
    assert "Enter a whole number" in text
    assert "Round 1" not in text


@pytest.mark.parametrize(
    ("draft", "words"),
    [
        (system(HIT), "Nothing is called “might”"),
        (system(HIT | {"amount": "1 / (health - 10)"}), "divides by zero"),
        (system(pools=[{"name": "health", "max": 0}]), "Spark is out before the fight begins"),
        (system(), "After 100 rounds it is still not over"),
        (system(actions=[]), "it never ends"),
    ],
)
def test_rules_that_cannot_be_fought_by_say_why(tried, draft, words):
    assert words in tried(definition("one-die-table"), "fight", draft=draft)


def test_a_busy_server_still_shows_the_post(tried, monkeypatch):
    monkeypatch.setattr(cache, "quick_chances", lambda *_arguments: None)
    with cache.long_work():
        text = tried(system(HIT, **MIGHT, name="Busy"))
    assert "Round 1" in text
    assert "busy with other odds" in text


def test_without_a_script_it_is_a_page_of_its_own(gm, gm_client):
    address = reverse(
        "systems:trial", args=[ForumFactory(owner=gm, definition=system(HIT, **MIGHT)).public_id]
    )
    assert "Change the fighters" in gm_client.get(address).text
    page = gm_client.post(address, {"play": "round"}).text
    assert "<h1>" in page
    assert "post-preview" in page
