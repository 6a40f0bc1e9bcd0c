"""Heavy work: its hourly quota, and its share of the server's threads."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from forums.models import Throttle
from forums.quotas import lanes, work
from forums.quotas.lanes import Lane, LaneFullError
from forums.quotas.quota import FOR_ACCOUNTS
from tests.factories.combat import make_fight_of_characters


@pytest.fixture
def spent(gm):
    work.work_add(user=gm, taken=FOR_ACCOUNTS.work_minutes * work.MINUTE)


def page(name, forum):
    return reverse(name, args=[forum.public_id])


def test_heavy_requests_are_counted_and_others_are_not(gm, gm_client, forum, monkeypatch):
    monkeypatch.setattr(work, "FREE", timedelta(0))
    gm_client.get(page("combat:list", forum))
    assert not Throttle.objects.exists()

    gm_client.get(page("archive:download", forum)).getvalue()
    assert work.work_done(gm) > timedelta(0)


def test_a_spent_hour_refuses_the_lab_and_imports_and_no_export(gm_client, forum, spent):
    refused = gm_client.get(page("combat:lab", forum))

    assert refused.status_code == 429
    assert "heavy work: 20 min. They will be back in 60 min." in refused.text
    assert gm_client.post(reverse("archive:import")).status_code == 429
    assert gm_client.get(reverse("archive:import")).status_code == 200
    assert gm_client.get(page("archive:download", forum)).getvalue()


def test_it_refuses_a_roll_out_and_no_single_round(gm_client, forum, spent):
    fight = make_fight_of_characters(forum)
    fields = {"version": fight.version}

    assert gm_client.post(fight.gm_url, fields | {"action": "roll_out"}).status_code == 429
    assert gm_client.post(fight.gm_url, fields | {"action": "roll_resolve"}).status_code == 302
    fight.refresh_from_db()
    assert fight.round_count == 1


def test_the_odds_on_a_fights_page_give_way_to_a_note_and_raise_no_alarm(gm_client, forum, spent):
    odds = page("combat:odds", make_fight_of_characters(forum))
    answer = gm_client.get(odds, headers={"HX-Request": "true"})

    assert answer.status_code == 200
    assert "quota of heavy work" in answer.text


def test_the_next_hour_begins_at_nothing(gm, gm_client, forum, spent):
    Throttle.objects.update(expires=timezone.now())
    work.work_add(user=gm, taken=work.MINUTE)

    assert work.work_done(gm) == work.MINUTE
    assert gm_client.get(page("combat:lab", forum)).status_code == 200


def test_a_second_job_waits_for_the_first_and_a_third_is_turned_away():
    lane, done = Lane(running=1, each=2, threads=4), []

    def job():
        try:
            with lane.place(1):
                done.append("waited")
        except LaneFullError:
            done.append("turned away")

    with ThreadPoolExecutor(2) as pool, lane.place(1):
        next(as_completed([pool.submit(job), pool.submit(job)]))
        with lane.place(2):
            done.append("another account's")

    assert done == ["turned away", "another account's", "waited"]


def test_a_job_that_waits_too_long_gives_its_place_back(monkeypatch):
    monkeypatch.setattr(lanes, "PATIENCE_SECONDS", 0)
    lane = Lane(running=1, each=2, threads=2)
    with lane.place(1):
        with pytest.raises(LaneFullError), lane.place(1):
            pass
        with lane.place(2), pytest.raises(LaneFullError), lane.place(3):
            pass


def test_beside_its_long_job_an_account_runs_one_page_at_a_time(monkeypatch):
    monkeypatch.setattr(lanes, "PATIENCE_SECONDS", 0)
    with lanes.pages.place(1):
        with lanes.long_jobs.place(1), pytest.raises(LaneFullError), lanes.pages.place(1):
            pass
        with lanes.pages.place(1):
            pass


def test_one_account_cannot_hold_every_thread():
    assert lanes.pages.each + lanes.long_jobs.each <= lanes.THREADS // 2


def test_a_running_job_holds_up_only_its_own_accounts_jobs(
    gm, gm_client, outsider_client, forum, monkeypatch, caplog
):
    monkeypatch.setattr(lanes, "PATIENCE_SECONDS", 0)
    with lanes.long_jobs.place(gm.pk):
        busy = gm_client.get(page("archive:download", forum))
        assert (busy.status_code, busy["Refresh"]) == (503, "5")
        assert gm_client.get(page("combat:list", forum)).status_code == 200
        assert outsider_client.post(reverse("archive:import")).status_code == 200
    assert gm_client.get(page("archive:download", forum)).getvalue()
    assert not caplog.records
