import pytest
from django.urls import reverse

from combat.models import CachedOdds
from combat.odds import cache
from combat.odds.lab import progress
from combat.odds.study import Study
from tests.combat.odds.fights import solved
from tests.factories.characters import CharacterFactory
from tests.factories.forums import ForumFactory

DUEL_RULES = {
    "rule-bonus_cap": 3,
    "rule-carried_bonus": "stat",
    "rule-combo_break": "miss",
    "rule-block_rounding": "down",
    "rule-block": "always",
}
SHINOBI_RULES = {"rule-growth": "formula", "rule-all_out": 20, "rule-low_cover": 40}


def ask(client, forum, **query):
    """Follow the progress bar to its end, as the page does."""
    for _slice in range(100):
        response = client.get(reverse("combat:lab", args=[forum.public_id]), query)
        if "progress" not in response.context:
            break
    return response


def standings(response):
    return {row.name: row.figures for row in response.context["report"].standings.rows}


def test_all_agility_rules_the_builds_of_five_points(gm_client, forum):
    response = ask(gm_client, forum)

    wins = standings(response)
    assert len(wins) == 21
    assert (next(iter(wins)), wins["0·5·0"], wins["1·0·4"]) == ("0·5·0", ["87%"], ["6%"])
    assert response.text.count('class="ahead"') + response.text.count('class="behind"') == 441
    assert "0·5·0" in response.context["parts"][0].source


@pytest.mark.parametrize(("system", "step", "builds"), [("wolves", 4, 15), ("shinobi", 0, 10)])
def test_every_system_has_its_builds_and_upgrades(gm_client, gm, system, step, builds):
    response = ask(gm_client, ForumFactory(owner=gm, system=system), ask=1, step=step)

    assert len(standings(response)) == builds
    assert response.context["report"].worth[0].rows[0].figures[0].startswith("+")


def test_a_character_meets_a_made_up_build_under_a_rule_on_trial(gm_client, forum):
    bear = CharacterFactory(forum=forum, name="[b]Bear", build={"strength": 5, "budget": 5})
    made_up = {
        "second-name": "Fox",
        "second-strength": 2,
        "second-agility": 1,
        "second-reaction": 0,
    }
    rules = DUEL_RULES | {"rule-bonus_cap": 0}

    response = ask(gm_client, forum, study="pair", ask=1, first=bear.public_id, **made_up, **rules)

    sheets = {"strength": 5}, {"strength": 2, "agility": 1}
    expected = [solved("duel", *sheets, bonus_cap=cap).wins["a"] for cap in (3, 0)]
    found = [findings.grid[0][1].first for findings in response.context["report"].findings]
    assert found == pytest.approx(expected)
    assert "[b]Bear" not in response.context["parts"][0].source.replace("[b][b]", "!")
    forum.refresh_from_db()
    assert forum.house_rules == {}


def test_neither_shinobi_gains_by_being_listed_first(gm_client, gm):
    forum = ForumFactory(owner=gm, system="shinobi")
    CharacterFactory.create_batch(2, forum=forum)

    assert [*standings(ask(gm_client, forum, study="roster")).values()] == [["50%"], ["50%"]]


def test_a_nimble_shinobi_throws_unless_the_tactic_says_otherwise(gm_client, gm):
    forum = ForumFactory(owner=gm, system="shinobi")

    better, punch = (
        int(standings(ask(gm_client, forum, ask=1, step=0, **tactic))["−2 +1 +1"][0][:-1])
        for tactic in ({}, {"tactic": "punch"})
    )

    assert punch < 30 < 60 < better


@pytest.mark.parametrize(("rule", "tactic"), [("all_out", "all_out"), ("low_cover", "crouching")])
def test_a_rule_that_the_plan_never_uses_is_not_reported_as_harmless(gm_client, gm, rule, tactic):
    forum = ForumFactory(owner=gm, system="shinobi")
    query = {"ask": 1, "step": 0} | SHINOBI_RULES | {f"rule-{rule}": 5}

    unused, used = ask(gm_client, forum, **query), ask(gm_client, forum, tactic=tactic, **query)

    assert unused.context["report"].standings.header == ["Build", "Wins"]
    for text in (unused.text, unused.context["parts"][0].source):
        assert "never uses this rule" in text
        assert "nothing to compare" in text
    assert any(figures[-1] != "0" for figures in standings(used).values())
    assert "never uses this rule" not in used.text


def test_a_rule_that_these_builds_never_meet_is_not_compared(gm_client, forum):
    response = ask(gm_client, forum, ask=1, step=1, **DUEL_RULES | {"rule-block_rounding": "up"})

    assert "nothing to compare" in response.text
    assert not response.context["report"].is_trial


def test_a_wolfs_steps_up_are_ranked_by_the_size_of_the_die(gm_client, gm):
    response = ask(gm_client, ForumFactory(owner=gm, system="wolves"), ask=1, step=4)

    [worth] = response.context["report"].worth
    assert {row.name for row in worth.rows} == {f"d{n} → d{n + 1}" for n in range(2, 6)}
    assert "only a die's size matters" in worth.note


def test_the_link_to_the_settings_carries_the_trial(gm_client, forum):
    response = ask(gm_client, forum, ask=1, step=1, **DUEL_RULES | {"rule-bonus_cap": 0})

    settings = reverse("forums:settings", args=[forum.public_id])
    assert f'href="{settings}?rule-bonus_cap=0#house-rules"' in response.text


def test_hidden_characters_join_the_roster_only_when_ticked(gm_client, forum):
    known = CharacterFactory.create_batch(3, forum=forum)
    boss = CharacterFactory(forum=forum, name="Boss", hidden=True, is_npc=True)

    assert "Boss" not in standings(ask(gm_client, forum, study="roster"))
    ticked = ask(gm_client, forum, study="roster", ask=1, who=[known[0].public_id, boss.public_id])
    assert "give away a fighter" in ticked.text


def test_the_post_is_in_the_forums_language(gm_client, gm):
    response = ask(gm_client, ForumFactory(owner=gm, language="ru"), ask=1, step=1)

    assert "Wins against every build" in response.text
    assert "Победы над всеми билдами" in response.context["parts"][0].source


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"ask": 1, "step": 16}, "less than or equal to 15"),
        ({"ask": 1, "step": 0}, "only one build"),
        ({"ask": 1, "study": "roster"}, "Tick from 2 to 30"),
        ({"ask": 1, "study": "pair", "first": "nobody"}, "Select a valid choice"),
        (DUEL_RULES | {"rule-bonus_cap": "many"}, "Enter a whole number"),
    ],
)
def test_a_bad_question_is_explained(gm_client, forum, query, message):
    CharacterFactory(forum=forum)

    response = ask(gm_client, forum, **query)

    assert message in response.text
    assert "report" not in response.context


def test_a_study_shows_progress_and_is_worked_out_once(gm_client, forum, monkeypatch):
    monkeypatch.setattr(cache, "SLICE_SECONDS", -1)
    url = reverse("combat:lab", args=[forum.public_id])

    assert "Working it out: 1 of 15" in gm_client.get(url, {"ask": 1, "step": 1}).text
    finished = standings(ask(gm_client, forum, ask=1, step=1))
    monkeypatch.delattr(Study, "play")
    assert standings(gm_client.get(url, {"ask": 1, "step": 1})) == finished


def test_a_study_that_would_take_too_long_is_refused_at_the_start(gm_client, forum, monkeypatch):
    monkeypatch.setattr(cache, "SLICE_SECONDS", -1)
    monkeypatch.setattr(progress, "STUDY_WORK", 10_000)

    assert (
        "would take too long" in gm_client.get(reverse("combat:lab", args=[forum.public_id])).text
    )


def test_a_forum_keeps_only_its_latest_studies(gm_client, forum, monkeypatch):
    monkeypatch.setattr(cache, "KEPT_BY_A_FORUM", 1)

    for step in (1, 2):
        ask(gm_client, forum, ask=1, step=step)

    assert CachedOdds.objects.count() == 1


def test_the_lab_is_for_the_forums_gms(outsider_client, forum):
    assert outsider_client.get(reverse("combat:lab", args=[forum.public_id])).status_code == 404
