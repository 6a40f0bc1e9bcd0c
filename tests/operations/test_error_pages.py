import errno
import logging
import sqlite3

import psycopg
import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.urls import reverse

from forumfight.logs import ScrubbingFormatter
from forums.models import Forum
from forums.services.accounts import invitation_create
from tests.factories.forums import PASSWORD

pytestmark = pytest.mark.django_db
OURS = {"Origin": "http://testserver"}
TYPED = {"name": 'Стая "<b>"', "system": "duel", "language": "ru", "time_zone": "UTC"}
KEPT = '<input type="hidden" name="name" value="Стая &quot;&lt;b&gt;&quot;">'


def sqlite_full():
    with sqlite3.connect(":memory:") as database:
        database.execute("PRAGMA max_page_count=1")
        database.execute("CREATE TABLE too_much (anything)")


def postgres_full():
    raise OperationalError from psycopg.errors.DiskFull()


def file_system_full():
    raise OSError(errno.ENOSPC, "No space left on device")


def crash():
    raise RuntimeError("a detail for the log alone")


@pytest.fixture
def failing_save(gm_client, monkeypatch):
    gm_client.raise_request_exception = False
    return lambda fail: monkeypatch.setattr(Forum, "save", lambda self: fail())


@pytest.mark.parametrize("fail", [sqlite_full, postgres_full, file_system_full])
def test_a_full_disk_is_named_and_the_form_is_kept(gm_client, failing_save, fail):
    failing_save(fail)

    response = gm_client.post(reverse("forums:new"), TYPED, headers=OURS)

    assert response.status_code == 507
    assert "disk is full" in response.text
    assert KEPT in response.text


def test_htmx_gets_the_cause_as_one_line_in_the_users_language(gm_client, failing_save):
    failing_save(file_system_full)
    headers = {"HX-Request": "true", "Accept-Language": "ru"}

    response = gm_client.post(reverse("forums:new"), TYPED, headers=headers)

    assert response["Content-Type"].startswith("text/plain")
    assert response.text.startswith("На диске сервера кончилось место.")


def test_a_crash_keeps_the_form_and_shows_no_detail(gm_client, failing_save):
    failing_save(crash)

    response = gm_client.post(reverse("forums:new"), TYPED, headers=OURS)

    assert response.status_code == 500
    assert KEPT in response.text
    assert "a detail" not in response.text


def test_the_error_page_and_the_health_address_outlive_the_database(gm_client):
    def gone(*args):
        raise OperationalError("gone")

    gm_client.raise_request_exception = False
    assert gm_client.get("/health/").text == "ok\n"

    with connection.execute_wrapper(gone):
        assert "The server has failed" in gm_client.get("/").text
        assert gm_client.get("/health/").status_code == 503


def test_an_expired_sign_in_keeps_the_form(client):
    response = client.post(reverse("forums:new"), TYPED, headers=OURS)

    assert response.status_code == 401
    assert KEPT in response.text


def test_an_expired_sign_in_never_swaps_the_sign_in_page_into_a_fragment(client):
    assert client.get(reverse("forums:new"), headers={"HX-Request": "true"}).status_code == 401
    assert client.get(reverse("forums:new")).url.startswith(reverse("login"))


@pytest.mark.parametrize(
    ("headers", "kept"),
    [
        (OURS, True),
        ({"Origin": "https://other.example"}, False),
        ({"Origin": "null"}, False),
        ({}, False),
    ],
)
def test_a_form_without_its_token_is_offered_again_only_if_it_is_ours(gm, headers, kept):
    client = Client(enforce_csrf_checks=True)
    client.force_login(gm)

    response = client.post(reverse("forums:new"), TYPED, headers=headers)

    assert response.status_code == 403
    assert (KEPT in response.text) is kept
    assert not Forum.objects.exists()


def test_a_password_is_never_echoed():
    client = Client(enforce_csrf_checks=True)
    response = client.post(reverse("login"), {"username": "a", "password": PASSWORD}, headers=OURS)

    assert response.status_code == 403
    assert PASSWORD not in response.text


def test_an_oversized_form_names_the_limit(gm_client, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 2**20
    response = gm_client.post(reverse("forums:new"), {"name": "x" * 2**20})

    assert response.status_code == 400
    assert "limit of 1 MB" in response.text


def test_a_wrong_host_names_the_setting(client, settings):
    settings.ALLOWED_HOSTS = ["fights.example.org"]
    response = client.get("/")

    assert response.status_code == 400
    assert "FORUMFIGHT_URL" in response.text


def test_a_missing_page_is_ours_and_in_russian(client):
    response = client.get("/nowhere/", headers={"Accept-Language": "ru"})

    assert response.status_code == 404
    assert "Такой страницы нет" in response.text


def test_a_buttons_address_opened_as_a_page_is_explained(client):
    response = client.get(reverse("logout"))

    assert (response.status_code, response["Allow"]) == (405, "POST, OPTIONS")
    assert "belongs to a button" in response.text


def test_pages_are_compressed_and_run_only_our_scripts(client):
    response = client.get("/", headers={"Accept-Encoding": "gzip"})

    assert response["Content-Encoding"] == "gzip"
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    assert "HX-Request" in response["Vary"]


def test_a_private_link_stays_out_of_caches_indexes_and_referrers(client):
    response = client.get(invitation_create(forum=None))

    assert "no-store" in response["Cache-Control"]
    assert "noindex" in response["X-Robots-Tag"]
    assert response["Referrer-Policy"] == "strict-origin"


@pytest.mark.parametrize("path", ["/k/join/SECRET/", "/sign-in/?next=%2Fk%2Fjoin%2FSECRET"])
def test_logs_hide_private_links(path):
    error = ValueError(f"no match for '{path}'")
    record = logging.LogRecord(
        "x", logging.ERROR, "", 0, "At %s", (path,), (ValueError, error, None)
    )

    line = ScrubbingFormatter().format(record)

    assert "SECRET" not in line
    assert "ValueError: no match" in line
