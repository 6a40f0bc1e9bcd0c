"""Prey and herbs: pools of a forum's own system that are gathered between fights."""

import pytest
from django.urls import reverse

from characters.ledger.counters import counters_of
from combat.checks.services import attempts_take_back
from combat.systems.custom.checks.ready import check_add_ready
from tests.characters.ledger.pages import give
from tests.combat.checks.helpers import own_check, post_on, rolled
from tests.combat.gm_page import PLAIN, GmPage
from tests.combat.systems.custom.files import system
from tests.combat.systems.custom.sheets import page, shown
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight
from tests.factories.forums import ForumFactory

PREY = "sheet:pool-prey"
STORE = {"start": "0", "carries": True}


@pytest.fixture
def cats(gm):
    rules = system(
        stats=[{"name": "nose", "default": 3}],
        choices=[{"name": "rank", "options": [{"name": "apprentice"}, {"name": "warrior"}]}],
        pools=[
            {"name": "health", "max": "10", "carries": True},
            {"name": "prey", "max": "2 * nose"} | STORE,
            {"name": "herbs", "max": "5"} | STORE,
            {"name": "omens", "max": "5", "hidden": True} | STORE,
        ],
        actions=[{"name": "Wait"}, {"name": "Chew", "target": "self", "cost": {"herbs": "1"}}],
    )
    return ForumFactory(owner=gm, definition=rules, post_style=PLAIN)


@pytest.fixture
def alder(cats):
    return CharacterFactory(forum=cats, name="Alder")


def recap(client, forum):
    return post_on(client.get(reverse("combat:recap", args=[forum.public_id])))


def test_a_store_is_given_within_each_sheets_own_bounds_and_taken_back(gm_client, cats, alder):
    assert [it.name for it in counters_of(cats).values()] == ["Prey", "Herbs", "Omens", "Nose"]
    give(gm_client, cats, [alder], **{PREY: 4})
    assert "cannot go above 6" in give(gm_client, cats, [alder], **{PREY: 3}).text
    assert "cannot go below 0" in give(gm_client, cats, [alder], "take", **{PREY: 5}).text
    assert shown(alder)["Prey"] == "4/6"
    page(gm_client, "characters:grant", cats, 1).send()
    assert shown(alder)["Prey"] == "0/6"


def test_the_recap_adds_up_what_was_given_and_caught_but_no_hidden_pool(gm_client, cats, alder):
    give(gm_client, cats, [alder], **{PREY: 1, "sheet:pool-omens": 1})
    entry = rolled(own_check(cats, {"gain": "prey", "amount": "9"}), alder)
    post = recap(gm_client, cats)
    assert (post.count("Prey +6"), "Omens" in post, "Progress" in post) == (1, False, False)

    attempts_take_back(entry=entry, attempts=entry.attempts.all(), author="gm", reason="A slip")
    assert "Prey +1" in recap(gm_client, cats)
    assert shown(alder)["Prey"] == "1/6"


def test_a_hidden_pools_grant_is_in_the_history_for_gms_only(client, gm_client, cats, alder):
    give(gm_client, cats, [alder], reason="A prophecy", **{"sheet:pool-omens": 2})
    page(gm_client, "characters:grant", cats, 1).send()
    for_gm, for_all = (it.get(alder.get_absolute_url()).text for it in (gm_client, client))
    for words in ("A prophecy", "Omens: 0 → 2 (+2)", "Taken back", "Omens: 2 → 0 (−2)"):
        assert words in for_gm
        assert words not in for_all


def test_taking_back_a_store_that_is_spent_warns_first(gm_client, cats, alder):
    entry = rolled(own_check(cats, {"gain": "prey", "amount": "3"}), alder)
    urls = [
        reverse("checks:take_back", args=[cats.public_id, entry.number]),
        reverse("characters:grant", args=[cats.public_id, 1]),
    ]

    def warnings():
        return [gm_client.get(url).text.count("would pass its limit: Alder") for url in urls]

    assert warnings() == [0, 0]
    give(gm_client, cats, [alder], "take", **{PREY: 1})
    assert warnings() == [1, 1]
    attempts_take_back(entry=entry, attempts=entry.attempts.all(), author="gm", reason="A slip")
    assert (shown(alder)["Prey"], warnings()) == ("0/6", [0, 0])


def test_the_sheets_form_does_not_speak_of_rest_beside_a_store(gm_client, alder):
    fields = gm_client.get(reverse("characters:edit", args=[alder.public_id])).context["form"]
    assert "rested" in str(fields["pool-health"].help_text)
    assert "a new character" in str(fields["pool-prey"].help_text)


def test_a_new_rank_is_news(gm_client, cats, alder):
    page(gm_client, "characters:grow", alder, "choices").send(**{"choice-rank": "warrior"})
    assert "[b]Alder[/b]: warrior" in recap(gm_client, cats)


def test_ready_checks_fill_the_stores_that_the_forum_has(cats, alder, server_faces):
    checks = [check_add_ready(forum=cats, key=key) for key in ("hunt", "gathering")]
    checks.append(check_add_ready(forum=cats, key="training", into=PREY))
    for check, pool in zip(checks, ("prey", "herbs", "prey"), strict=True):
        assert f"'gain': '{pool}'" in repr(check.action)
    assert cats.extra_fields == []

    check_add_ready(forum=cats, key="gathering", into="new")
    assert [each["name"] for each in cats.extra_fields] == ["Healing herbs"]


def test_rest_and_healing_leave_stores_alone(gm_client, cats):
    alder = CharacterFactory(forum=cats, build={"pools": {"health": 0, "prey": 3, "herbs": 2}})
    assert "pool-prey" not in page(gm_client, "characters:grow", alder, "heal").form().fields
    onward = page(gm_client, "characters:grow", alder, "rest").send()
    assert [shown(alder)[name] for name in ("Health", "Prey", "Herbs")] == ["10/10", "3/6", "2/5"]
    assert "Fit to fight again" in gm_client.get(onward.url).text


def test_a_fight_shows_only_the_stores_that_it_can_use(gm_client, cats):
    gm_page = GmPage(gm_client, make_fight(cats, {"name": "Ash"}, {"name": "Elm"}))
    gm_page.press("resolve")
    assert "[b]Ash[/b] — health 10/10, herbs 0/5\n" in gm_page.last_post()
