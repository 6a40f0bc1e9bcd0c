import re
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from forums.accounts import sign_in_limits, throttle
from forums.errors import Refusal
from forums.models import Invitation, Throttle, User
from forums.services.accounts import invitation_create, user_register, user_reset_path, user_unsaved
from forums.views.joining import SIGN_UPS_AN_HOUR
from tests.conftest import client_of
from tests.factories.forums import PASSWORD, UserFactory

pytestmark = pytest.mark.django_db
NEW_PASSWORD = "девять рыжих лис"
TWICE = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}


def account(username="Серый Хвост", **changes):
    return {"username": username, "password1": PASSWORD, "password2": PASSWORD} | changes


def sign_in(client, user, password=PASSWORD, address="192.0.2.1", **headers):
    data = {"username": str(user), "password": password}
    return client.post(reverse("login"), data, REMOTE_ADDR=address, **headers).status_code


def shown_link(response):
    return re.search(r'value="http://testserver(/k/[^"]+)"', response.text)[1]


def test_the_first_link_makes_the_host_and_ends_every_other_first_link(client):
    earlier, link = invitation_create(forum=None), invitation_create(forum=None)

    response = client.post(link, account())

    assert response.url == reverse("forums:new")
    assert User.objects.get().is_host
    assert Client().post(link, account("Second")).status_code == 404
    assert Client().post(earlier, account("Third")).status_code == 404


def test_opening_a_link_does_not_use_it_up(client):
    link = invitation_create(forum=None)
    assert [client.get(link).status_code, client.get(link).status_code] == [200, 200]


def test_an_expired_link_makes_no_account(client):
    link = invitation_create(forum=None)
    Invitation.objects.update(expires=timezone.now())

    assert client.post(link, account()).status_code == 404
    assert not User.objects.exists()


def test_of_two_people_with_one_link_the_second_gets_no_account():
    invitation_create(forum=None)
    invitation = Invitation.objects.get()
    first, second = (user_unsaved(username=it, password=PASSWORD) for it in ("First", "Second"))
    user_register(user=first, invitation=invitation)

    with pytest.raises(Refusal, match="just been used"):
        user_register(user=second, invitation=invitation)
    assert User.objects.count() == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"username": " ЕЖ "}, "This nickname is taken."),
        ({"username": "\x00\x07"}, "This field is required."),
        ({"username": "я" * 81}, "at most 80 characters"),
        ({"password1": "password", "password2": "password"}, "too common"),
        ({"password2": "something else"}, "The two passwords differ."),
    ],
)
def test_a_bad_account_is_explained_and_the_link_survives(client, changes, message):
    UserFactory(username="Ёж")
    link = invitation_create(forum=None)

    assert message in client.post(link, account(**changes)).text
    assert client.post(link, account()).status_code == 302


def test_sign_up_is_closed_by_default(client):
    response = client.post(reverse("sign_up"), account())

    assert response.status_code == 403
    assert "by invitation" in response.text
    assert not User.objects.exists()


def test_open_sign_up_is_rate_limited_and_never_makes_a_host(settings):
    settings.OPEN_SIGN_UP = True
    for number in range(SIGN_UPS_AN_HOUR + 1):
        response = Client().post(reverse("sign_up"), account(f"gm{number}"))

    assert "Too many accounts" in response.text
    assert User.objects.filter(is_host=False).count() == SIGN_UPS_AN_HOUR


def test_sign_in_ignores_case_and_yo(client):
    UserFactory(username="Серый Ёж")
    assert sign_in(client, "серый  еж") == 302


def test_guessing_is_stopped_for_the_guesser_alone_and_not_for_good(client, gm):
    for _ in range(sign_in_limits.TRIES_AT_A_NAME):
        assert sign_in(client, gm, "wrong") == 200

    assert sign_in(client, gm) == 429
    assert sign_in(client, gm, HTTP_X_FORWARDED_FOR="192.0.2.77") == 429
    assert sign_in(Client(), gm, address="192.0.2.2") == 302
    Throttle.objects.update(expires=timezone.now())
    assert sign_in(client, gm) == 302


def test_one_address_cannot_try_name_after_name(client, gm, monkeypatch):
    monkeypatch.setattr(sign_in_limits, "TRIES_FROM_AN_ADDRESS", 3)
    assert [sign_in(client, f"name{n}") for n in range(4)] == [200, 200, 200, 429]


def test_guesses_from_many_addresses_leave_the_gms_own_browser_alone(client, gm, monkeypatch):
    monkeypatch.setattr(sign_in_limits, "TRIES_FROM_EVERYWHERE", 3)
    sign_in(client, gm)
    client.post(reverse("logout"))

    guesses = [sign_in(Client(), gm, "wrong", f"198.51.100.{n}") for n in range(3)]

    assert guesses == [200, 200, 429]
    assert sign_in(client, gm) == 302


def test_a_refused_try_does_not_prolong_the_wait():
    assert throttle.allow("key", limit=1, per=timedelta(minutes=1))
    ends = Throttle.objects.get().expires

    assert not throttle.allow("key", limit=1, per=timedelta(minutes=1))
    assert Throttle.objects.get().expires == ends


@pytest.mark.parametrize(
    ("remote", "counted"),
    [
        ("192.0.2.1", "192.0.2.1"),
        ("::ffff:192.0.2.1", "192.0.2.1"),
        ("2001:db8::1:2:3:4", "2001:db8::/64"),
    ],
)
def test_an_address_is_counted_by_subscriber(rf, remote, counted):
    assert throttle.client_address(rf.get("/", REMOTE_ADDR=remote)) == counted


def test_changing_the_password_signs_other_devices_out(gm, gm_client):
    laptop = client_of(gm)

    gm_client.post(reverse("password_change"), {"old_password": PASSWORD, **TWICE})

    assert gm_client.get(reverse("session")).json() == {"signedIn": True}
    assert laptop.get(reverse("session")).json() == {"signedIn": False}
    assert sign_in(laptop, gm, NEW_PASSWORD) == 302


def test_the_host_resets_a_password_with_a_link_that_works_once(client, gm):
    host = client_of(UserFactory(is_host=True))
    link = shown_link(host.post(reverse("host"), {"username": gm.username.upper()}))

    client.post(client.get(link).url, TWICE)

    gm.refresh_from_db()
    assert gm.check_password(NEW_PASSWORD)
    assert Client().get(link).status_code == 404


def test_the_hosts_invitation_makes_an_ordinary_account(client):
    host = client_of(UserFactory(is_host=True))

    client.post(shown_link(host.post(reverse("host"), {"invite": ""})), account())

    assert not User.objects.get(username="Серый Хвост").is_host


def test_only_the_host_makes_such_links(gm_client, gm):
    assert gm_client.post(reverse("host"), {"username": gm.username}).status_code == 403


def test_the_console_prints_a_reset_link_under_the_public_address(client, settings, capsys):
    settings.PUBLIC_URL = "https://fights.example.org"
    UserFactory(username="Серый Хвост")

    call_command("reset_link", "серый", "хвост")

    path = capsys.readouterr().out.strip().removeprefix(settings.PUBLIC_URL)
    assert "Серый Хвост" in client.get(path, follow=True).text
    with pytest.raises(CommandError, match="Nobody here"):
        call_command("reset_link", "nobody")


def test_one_users_reset_token_does_not_fit_another(client, gm):
    *_, token, _ = user_reset_path(gm).split("/")
    *_, other, _, _ = user_reset_path(UserFactory()).split("/")

    assert client.get(reverse("password_reset", args=[other, token])).status_code == 404
