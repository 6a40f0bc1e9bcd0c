import errno
import os
import threading
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from django.urls import reverse

from forumfight import data_folder
from forumfight.backups import daily
from tests.conftest import client_of
from tests.factories.forums import UserFactory


class Clock:
    now = datetime(2027, 1, 1, 4, tzinfo=UTC)

    def pass_by(self, **time):
        self.now += timedelta(**time)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr("django.utils.timezone.now", lambda: clock.now)
    return clock


@pytest.fixture
def folder(settings, tmp_path, transactional_db):
    settings.DATA_FOLDER, settings.MEDIA_ROOT = tmp_path, tmp_path / "media"
    settings.BACKUPS_KEPT = 2
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups"


@pytest.fixture
def host(folder):
    return UserFactory(is_host=True)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_one_is_made_a_day_and_only_old_daily_ones_are_deleted(folder, host, clock):
    others = ["before-migration-20200101-000000.zip", "daily-20200101-000000 keep.zip"]
    for name in others:
        (folder / name).touch()

    for _half_day in range(6):
        daily.back_up_if_due()
        clock.pass_by(hours=12)

    assert names(folder) == [*others, "daily-20270102-040000.zip", "daily-20270103-040000.zip"]
    with zipfile.ZipFile(daily.daily_backups()[-1].path) as zipped:
        assert host.username.encode() in zipped.read("database")


def test_none_is_made_of_an_empty_server_or_when_switched_off(folder, settings):
    daily.back_up_if_due()
    UserFactory(is_host=True)
    settings.BACKUPS_KEPT = 0
    daily.back_up_if_due()

    assert names(folder) == []


def test_a_backup_from_a_wrong_clock_does_not_stop_new_ones(folder, host, clock):
    (folder / "daily-20990101-000000.zip").touch()

    daily.back_up_if_due()

    assert names(folder) == ["daily-20270101-040000.zip", "daily-20990101-000000.zip"]


def test_of_two_servers_in_one_folder_only_one_makes_it(folder, host):
    with data_folder.lock("backup"):
        daily.back_up_if_due()

    assert names(folder) == []


def test_what_a_stopped_server_left_is_cleared_away(folder, host, clock):
    for name, age in {".unfinished-old": 2, ".unfinished-now": 0}.items():
        (folder / name).mkdir()
        os.utime(folder / name, ((clock.now - timedelta(days=age)).timestamp(),) * 2)

    daily.back_up_if_due()

    assert names(folder) == [".unfinished-now", "daily-20270101-040000.zip"]


def test_a_failure_is_logged_deletes_nothing_and_is_tried_again(folder, host, monkeypatch, caplog):
    old = ["daily-20200101-000000.zip", "daily-20200102-000000.zip", "daily-20200103-000000.zip"]
    for name in old:
        (folder / name).touch()
    tries = threading.Semaphore(0)

    def full_disk(path):
        tries.release()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(daily, "backup_save", full_disk)
    monkeypatch.setattr(daily, "SECONDS_BETWEEN_LOOKS", 0.01)
    monkeypatch.setattr(daily, "SECONDS_AFTER_FAILURE", 0.01)

    with daily.backing_up_daily():
        [thread] = [each for each in threading.enumerate() if each.name == "backups"]
        assert all(tries.acquire(timeout=60) for _try in range(2))
    thread.join()

    assert "No space left on device" in caplog.text
    assert names(folder) == old


def test_the_host_sees_the_last_ones_age(folder, host, clock):
    def page():
        return client_of(host).get(reverse("host")).text

    assert "There is no backup yet" in page()
    daily.back_up_if_due()
    clock.pass_by(hours=3)
    assert "Since the last backup: 3\xa0hours." in page()
    assert "overdue" not in page()
    clock.pass_by(days=2)
    assert "overdue" in page()
