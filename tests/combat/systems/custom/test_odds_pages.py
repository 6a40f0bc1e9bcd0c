"""The odds and the lab of a defined system, on the pages and from the command."""

import json

import pytest
from django.core.management import CommandError, call_command

from combat.odds.effort import MILLISECOND
from combat.odds.lab import progress
from combat.systems.custom.odds.lab import MAX_BUILDS
from forums.systems import defined
from tests.combat.helpers import fight_file
from tests.combat.odds.test_fight_odds import fragment
from tests.combat.odds.test_lab import ask, standings
from tests.combat.systems.custom.files import NAMES, definition, system
from tests.combat.systems.custom.test_round_page import fight_in  # noqa: F401
from tests.factories.characters import CharacterFactory
from tests.factories.forums import ForumFactory

BREAKS = system({"lose": "health", "amount": "1"}, {"lose": "health", "amount": "1 / (health - 3)"})
MIGHT = system(
    {"roll": "blow", "formula": "1d4 + might"},
    {"lose": "health", "amount": "blow - target.guard"},
    stats=[{"name": "might", "max": 2}, {"name": "guard", "max": 2}],
    budget="2",
)


def panel(client, encounter):
    for _slice in range(20):
        response = fragment(client, encounter)
        if not response.context["timeline"].pending:
            break
    return response


def labels(rules, step=None):
    lab = defined(rules).odds.lab
    return [build.label for build in lab.builds(lab.SCALE.default if step is None else step)]


def test_the_panel_follows_what_is_declared_and_says_so(fight_in, gm_client):  # noqa: F811
    gm_page = fight_in("move-list")
    before = panel(gm_client, gm_page.encounter)
    assert "The plan is a standard one" in before.text
    assert "The figures hold for this plan only." in before.text
    assert "Ash → Elm, “fight”: lands — 83%; misses — 17%." in before.text

    gm_page.type({"f1-in0": "o1"})
    after = panel(gm_client, gm_page.encounter)

    assert "Ash: every round, “fight”, move: back kick." in after.text
    assert "Exact, if they keep to this plan." in after.text
    assert "Ash → Elm, “fight”: lands — 50%; misses — 50%." in after.text
    assert after.context["present"]["shares"] != before.context["present"]["shares"]


def test_the_chart_has_a_point_for_each_round(fight_in, gm_client):  # noqa: F811
    gm_page = fight_in("bands-and-dodge")
    for _round in range(3):
        gm_page.press("roll_resolve")

    response = panel(gm_client, gm_page.encounter)

    assert [*response.context["timeline"].points] == [0, 1, 2, 3]
    assert "Exact, if they keep to this plan." in response.text


def test_rules_that_can_break_down_are_named_in_place_of_odds(fight_in, gm_client):  # noqa: F811
    encounter = fight_in(BREAKS).encounter

    for _worked_out_and_stored in range(2):
        assert "“1 / (health - 3)” cannot be worked out" in panel(gm_client, encounter).text
    assert "cannot be worked out" in ask(gm_client, encounter.forum).context["refusal"]


def test_the_command_prints_exact_odds_or_the_refusal(tmp_path, capsys):
    path = tmp_path / "fight.json"
    path.write_text(json.dumps(fight_file("custom", definition=definition("one-die-table"))))
    call_command("odds", path, "--json")
    printed = json.loads(capsys.readouterr().out)
    assert (printed["method"], printed["wins"]["a"]) == ("exact", pytest.approx(0.532832240278))

    path.write_text(json.dumps(fight_file("custom", definition=BREAKS)))
    with pytest.raises(CommandError, match="divides by zero"):
        call_command("odds", path)


def test_the_lab_compares_every_legal_build(gm, gm_client):
    response = ask(gm_client, ForumFactory(owner=gm, definition=MIGHT))

    assert sorted(standings(response)) == ["0·2", "1·1", "2·0"]
    assert {row.name for row in response.context["report"].worth[0].rows} == {
        "might +1",
        "guard +1",
    }
    assert "A build is: might · guard." in response.text


def test_the_lab_says_when_it_has_simulated(gm, gm_client, monkeypatch):
    monkeypatch.setattr(progress, "MATCH_WORK", 1500 * MILLISECOND)
    rules = system({"roll": "blow", "formula": "1d200"}, {"lose": "health", "amount": "blow"})
    rules["pools"][0]["max"] = "1000"

    assert (
        "were simulated, to within ±"
        in ask(gm_client, ForumFactory(owner=gm, definition=rules)).text
    )


def test_the_lab_sets_characters_against_each_other(gm, gm_client):
    forum = ForumFactory(owner=gm, definition=MIGHT)
    for name, might in (("Ash", 2), ("Elm", 0)):
        CharacterFactory(forum=forum, name=name, build={"stats": {"might": might}})

    wins = standings(ask(gm_client, forum, study="roster"))

    assert [*wins] == ["Ash", "Elm"]


def test_builds_keep_to_what_options_require_and_to_each_ranks_budget():
    options = [
        {"name": "cub"},
        {"name": "elder", "gives": {"points": "1"}, "requires": "guard > 1"},
    ]
    rules = MIGHT | {
        "choices": [{"name": "rank", "options": options}],
        "values": [{"name": "points", "formula": "2"}],
        "budget": "points",
    }

    assert labels(rules) == ["0·2, cub", "1·1, cub", "2·0, cub", "1·2, elder"]


def test_too_many_builds_are_sampled_and_the_legend_says_so():
    rules = system(stats=[{"name": f"stat {number}"} for number in range(30)], budget="500")
    lab = defined(rules).odds.lab

    builds = lab.builds(500)

    assert len({build.label for build in builds}) == MAX_BUILDS
    assert {sum(build.sheet["sheet"].values()) for build in builds} == {500}
    assert "so these 21 are a sample" in lab.legend(500)


@pytest.mark.parametrize("name", NAMES)
def test_every_sample_system_has_a_lab(gm, gm_client, name):
    forum = ForumFactory(owner=gm, definition=definition(name))
    lab = forum.game_system.odds.lab

    assert lab.builds(lab.SCALE.default if lab.SCALE else 0)
    assert ask(gm_client, forum, study="pair").status_code == 200
