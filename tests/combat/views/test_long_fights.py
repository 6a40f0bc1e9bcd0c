"""Jobs that grow with a fight: rolling it out, its whole post, and its file."""

import gzip
import json

import pytest
from django.db import connection

from combat.drafting.pasting import PasteMatch, reading_of
from combat.drafting.preview import RoundPreview
from combat.rules.fight_file import replay
from combat.services import rolling_out
from combat.services.drafts import draft_of
from combat.services.locking import locked
from combat.services.rounds import round_undo
from combat.systems.base import referees
from combat.views import download
from forums.quotas import lanes
from tests.combat.gm_page import MISS, Page, Tab
from tests.combat.helpers import fight_document

TOUGH = {"strength": 2, "agility": 2, "reaction": 2, "traits": [{"name": "Hide", "health": 9999}]}
A_BROWSER = {"Accept": "text/html,*/*"}


@pytest.fixture
def endless(open_gm_page, monkeypatch):
    monkeypatch.setattr("combat.services.rolling_out.MOST_AT_ONCE", 10)
    monkeypatch.setattr("forums.database.turns.TURN_SECONDS", 0)
    return open_gm_page("duel", TOUGH | {"name": "One"}, TOUGH | {"name": "Two"})


@pytest.fixture
def between_turns(transactional_db, monkeypatch):
    return lambda act: monkeypatch.setattr(
        "forums.database.turns.time.sleep", lambda _seconds: act()
    )


def test_rolling_out_gives_up_the_lock_between_rounds(between_turns, endless):
    seen = []
    between_turns(lambda: seen.append((connection.in_atomic_block, endless.encounter.round_count)))
    assert "Rolled up to round 5" in endless.press("roll_out").text
    if connection.vendor == "sqlite":
        assert seen == [(False, number) for number in (1, 2, 3, 4, 5)]
    fight = endless.encounter
    assert replay(fight_document(fight), referees()).fingerprints[-1] == fight.fingerprint
    assert fight.roll_count == sum(len(each.record["rolls"]) for each in fight.log)


def test_a_roll_out_that_is_sent_again_rolls_nothing_more(endless, monkeypatch):
    monkeypatch.setattr(lanes.long_jobs, "running", 2)  # as if the repeat came to another process
    tab, meanwhile = Tab(endless), []
    step = tab.step({}, "roll_out")

    def interrupted(*, encounter):
        meanwhile.append(tab.send(step).text)
        rolling_out.roll_out_rest(encounter=encounter)

    monkeypatch.setattr("combat.views.gm_page.roll_out_rest", interrupted)
    first, again = tab.send(step), tab.send(step)
    assert "has begun rolling" in meanwhile[0]
    assert "Rolled up to round 5" in first.text
    assert "Rolled up to round 5" in again.text
    assert endless.encounter.round_count == 5


def test_rolling_stops_when_another_gm_steps_in(endless, gm, monkeypatch):
    def interrupted(*, encounter):
        with locked(encounter) as fresh:
            round_undo(encounter=fresh, user=gm)
        rolling_out.roll_out_rest(encounter=encounter)

    monkeypatch.setattr("combat.views.gm_page.roll_out_rest", interrupted)
    assert "the rolling has stopped" in endless.press("roll_out").text
    assert endless.encounter.round_count == 0


def test_rolling_out_again_after_undoing_buys_no_new_dice(endless):
    endless.press("roll_out")
    before = endless.encounter
    for _round in range(5):
        endless.undo()
    endless.press("roll_out")
    after = endless.encounter
    assert (after.fingerprint, after.roll_count) == (before.fingerprint, before.roll_count)


def test_a_long_fights_post_comes_in_pages_and_each_marks_its_own_rounds(gm_page, monkeypatch):
    monkeypatch.setattr("combat.views.whole_post.MOST_A_PAGE", 4)
    gm_page.resolve(*[MISS] * 5)
    pages = [gm_page.get("whole", page=number) for number in (1, 2, 3)]
    posts = [page.posts["post"] for page in pages]
    told = [[n for n in range(1, 6) if f"Round {n}." in post] for post in posts]
    assert told == [[1, 2], [3, 4], [5]]
    assert ["Fight: " in post for post in posts] == [True, False, False]
    assert ["Verification code" in post for post in posts] == [False, False, True]

    answer = gm_page.client.post(gm_page.url("whole"), pages[1].fields)

    assert [each.number for each in gm_page.encounter.log.filter(posted=True)] == [3, 4]
    assert answer.url.endswith("?page=3")


@pytest.fixture
def large(gm_page, monkeypatch):
    gm_page.press("roll_resolve")
    gm_page.press("roll")
    small = gm_page.client.get(gm_page.url("download")).content
    monkeypatch.setattr("combat.views.download.LARGE", 1)
    return small


def test_a_large_file_is_the_same_file(gm_page, large):
    assert json.loads(large)["spare_rolls"]
    assert gm_page.client.get(gm_page.url("download"), headers=A_BROWSER).getvalue() == large
    packed = gm_page.client.get(gm_page.url("download"), headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(packed.getvalue()) == large


def test_a_file_that_would_not_import_points_to_the_archive(gm_page, large, monkeypatch):
    monkeypatch.setattr("combat.views.download.MAX_FIGHT_FILE_BYTES", len(large) - 1)
    url = gm_page.url("download")
    assert "Download the archive" in Page(gm_page.client.get(url, headers=A_BROWSER)).text
    assert gm_page.client.get(f"{url}?anyway=1", headers=A_BROWSER).getvalue() == large
    assert gm_page.client.get(url).getvalue() == large


def test_one_large_file_is_written_at_a_time(gm_page, large):
    with download._writing_large:
        busy = gm_page.client.get(gm_page.url("download"))
    assert (busy.status_code, busy["Retry-After"]) == (503, "5")
    assert gm_page.client.get(gm_page.url("download")).getvalue() == large


def test_lines_of_a_huge_paste_get_short_lists_and_keep_their_dice(gm_page, monkeypatch):
    fight = gm_page.encounter
    text = "Онива\nреакция 1d6 = 5\n\nРюга\nреакция 1d6 = 2\n\nНекто\n1d6 = 3\n"

    def found():
        return PasteMatch(RoundPreview(fight, draft_of(fight)), reading_of(text, fight.forum)).found

    usual = found()
    monkeypatch.setattr("combat.drafting.pasting.MOST_OPTIONS", 1)
    first, second, third = found()
    assert first == usual[0]
    assert second.chosen == usual[1].chosen
    assert {label.partition(":")[0] for label in second.options.values()} == {"Рюга"}
    assert (third.options, third.chosen) == ({}, "-")
    assert third.remark
