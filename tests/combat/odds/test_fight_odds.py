"""The odds on a fight's pages, in its closing post, and while it is set up."""

import pytest
from django.urls import reverse

from combat.odds import cache, fight, stored_fight
from combat.odds.effort import MILLISECOND
from combat.odds.positions import public_position
from combat.rules.fight_file import replay
from combat.services.transfer import encounter_import
from combat.systems.base import referees
from forums.markup.spans import plain_text
from tests.combat.odds.fights import document, duellist, position, unlimited
from tests.factories.characters import CharacterFactory

HTMX = {"HX-Request": "true", "HX-Trigger": "odds-progress"}
FRAIL = duellist(0, 0, 0, health=-8)


def clash(**faces):
    """Both attack. Each has a face for the reaction, and faces for agility."""
    attacks = {one: {"do": "attack", "target": other} for one, other in ("ab", "ba")}
    dice = {one: {"reaction": [first], "agility": rest} for one, (first, *rest) in faces.items()}
    return {"actions": attacks, "dice": dice}


BOTH_MISS = clash(a=(1, 1, 6), b=(1, 6, 1))
A_HITS, B_HITS = clash(a=(6, 6), b=(1, 1)), clash(a=(1, 1), b=(6, 6))
COMEBACK = document("duel", FRAIL, FRAIL, rounds=[B_HITS, A_HITS, A_HITS])


def stored(forum, fight_file, **details):
    forum.system = fight_file["system"]
    forum.save()
    encounter = encounter_import(forum=forum, replay=replay(fight_file, referees()))
    type(encounter).objects.filter(pk=encounter.pk).update(title="Ford", **details)
    return type(encounter).objects.get(pk=encounter.pk)


def fragment(client, encounter):
    return client.get(reverse("combat:odds", args=[encounter.public_id]), headers=HTMX)


def test_the_gm_sees_chances_plan_next_check_and_swing(gm_client, forum):
    encounter = stored(
        forum, document("duel", duellist(3, 1, 1), duellist(2, 2, 1), rounds=[BOTH_MISS])
    )

    response = fragment(gm_client, encounter)

    assert [share.figure for share in response.context["present"]["shares"]] == ["30%", "68%", "1%"]
    assert "a: every round, attack." in response.text
    assert "a → b: hits 32% of the time" in response.text
    assert response.text.count("<polyline") == 2
    assert "<html" not in response.text


@pytest.mark.parametrize(
    ("show_odds", "hidden", "public"),
    [(True, False, True), (False, False, False), (True, True, False)],
)
def test_visitors_need_the_switch_and_no_secrets(client, forum, show_odds, hidden, public):
    encounter = stored(forum, document("duel", {"hidden": hidden}, {}), show_odds=show_odds)

    assert bool(fragment(client, encounter).content) == public
    page = client.get(reverse("combat:odds", args=[encounter.public_id]))
    assert page.status_code == (200 if public else 404)
    assert bool(stored_fight.closing_lines(encounter)) == public


def test_a_visitor_cannot_set_off_the_same_work_twice(client, forum, monkeypatch):
    monkeypatch.setattr(stored_fight, "PRESENT_WORK", 80 * MILLISECOND)
    encounter = stored(forum, document("wolves", {}, {}, {}), show_odds=True)

    first = fragment(client, encounter).text
    monkeypatch.delattr(fight, "chances")
    monkeypatch.delattr(fight, "exact")
    monkeypatch.delattr(fight, "next_checks")

    assert "simulated fights, to within ±" in first
    assert fragment(client, encounter).text == first


def test_progress_is_shown_before_a_simulation_starts(gm_client, forum):
    url = reverse("combat:odds", args=[stored(forum, document("duel", {}, {}, {})).public_id])

    assert "Working it out…" in gm_client.get(url, headers={"HX-Request": "true"}).text


def test_a_fight_too_large_is_tried_only_once(gm_client, forum, monkeypatch):
    monkeypatch.setattr(stored_fight, "PRESENT_WORK", MILLISECOND)
    encounter = stored(forum, document("duel", {}, {}, {}))

    assert "too large" in fragment(gm_client, encounter).text
    monkeypatch.delattr(fight, "chances")
    assert "too large" in fragment(gm_client, encounter).text


def test_long_work_waits_its_turn_and_quick_work_does_not(gm_client, forum):
    group, pair = (stored(forum, document("duel", *[{}] * size)) for size in (3, 2))

    with cache.long_work():
        assert "Working it out…" in fragment(gm_client, group).text
        assert "49%" in fragment(gm_client, pair).text


def test_a_long_fight_is_charted_at_evenly_spaced_rounds(forum):
    encounter = stored(forum, document("duel", {}, {}, rounds=[{}] * 51))
    timeline = stored_fight.OddsTimeline(encounter, public_position(encounter))

    assert timeline.pending == [51, *range(50, -1, -2)]


def test_the_closing_post_tells_of_a_comeback(forum):
    lines = stored_fight.closing_lines(stored(forum, COMEBACK, show_odds=True))

    opening, lowest = (plain_text(line.content) for line in lines)
    assert (
        opening
        == "Odds before the fight, going by the first round's declarations: a — 48%; b — 48%."
    )
    after_one = position(COMEBACK | {"rounds": [B_HITS]})
    behind = fight.exact(*after_one, unlimited()).wins["a"]
    assert lowest == f"The winner's chance was lowest after round 1: {behind:.0%}."


def test_the_closing_post_never_simulates(forum):
    assert (
        stored_fight.closing_lines(stored(forum, document("duel", {}, {}, {}), show_odds=True))
        == ()
    )


def test_a_system_may_have_no_odds(gm_client, forum, settings):
    parts = {part: path for part, path in settings.GAME_SYSTEMS["duel"].items() if part != "odds"}
    settings.GAME_SYSTEMS = {"duel": parts}
    encounter = stored(forum, COMEBACK, show_odds=True)

    assert fragment(gm_client, encounter).content == b""
    assert stored_fight.closing_lines(encounter) == ()
    assert gm_client.get(reverse("combat:lab", args=[forum.public_id])).status_code == 404


def test_the_forecast_says_how_even_and_how_long(gm_client, outsider_client, forum):
    first, second = CharacterFactory.create_batch(2, forum=forum)
    url = reverse("combat:forecast", args=[forum.public_id])
    form = {"row": [1, 2], "row1-who": first.public_id, "row2-who": second.public_id}

    text = gm_client.post(url, form).text

    assert "An even fight." in text
    assert "About 30 rounds to go." in text
    assert gm_client.post(url, form | {"row2-who": "new"}).content == b""
    assert outsider_client.post(url, form).status_code == 404
