from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import reverse
from django.utils import timezone


def is_signed_in(client):
    return client.get(reverse("combat:inbox")).status_code == 200


def test_a_session_of_the_first_release_stays_signed_in(gm, forum, settings):
    ours = settings.SESSION_ENGINE, settings.AUTHENTICATION_BACKENDS
    settings.SESSION_ENGINE = "django.contrib.sessions.backends.db"
    settings.AUTHENTICATION_BACKENDS = ["django.contrib.auth.backends.ModelBackend"]
    client = Client()
    client.force_login(gm)
    settings.SESSION_ENGINE, settings.AUTHENTICATION_BACKENDS = ours
    assert is_signed_in(client)


def test_an_expired_session_is_signed_out(gm_client, forum):
    assert is_signed_in(gm_client)
    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    assert not is_signed_in(gm_client)


def test_a_deleted_account_is_signed_out(gm, gm_client):
    gm.delete()
    assert not is_signed_in(gm_client)


@pytest.mark.parametrize("key", ["a" * 32, "short"])
def test_a_key_that_the_server_never_gave_is_not_taken_up(gm, settings, key):
    client = Client()
    client.cookies[settings.SESSION_COOKIE_NAME] = key
    assert not is_signed_in(client)
    client.force_login(gm)
    assert Session.objects.get().session_key != key
