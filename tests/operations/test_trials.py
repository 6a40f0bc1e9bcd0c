"""“Try a fight”, from the first press to the account or the week's end."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from combat.models import Encounter
from forumfight import trials
from forumfight.housekeeping import keep_house
from forums.models import Forum, ServerSettings, User
from forums.quotas.quota import FOR_TRIALS, quota_of
from forums.services.accounts import invitation_create
from tests.factories.forums import PASSWORD, ForumFactory
from tests.tabs import Tab

TRY = reverse("try")
ACCOUNT = {"username": "Сказитель", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture(autouse=True)
def _open(db, settings):
    settings.OPEN_SIGN_UP = True


@pytest.fixture
def fight(client):
    client.post(TRY, {"system": "duel", "time_zone": "Asia/Omsk"})
    return Encounter.objects.get()


def owner_of(fight):
    return fight.forum.memberships.get(is_owner=True).user


@pytest.mark.parametrize("system", ["duel", "wolves", "shinobi"])
@pytest.mark.parametrize(("language", "title"), [("en", "Heron"), ("ru", "Цапля")])
def test_one_press_begins_a_fight_that_can_be_rolled(client, system, language, title):
    fields = {"system": system, "time_zone": "Nowhere/Land"}
    page = client.post(TRY, fields, headers={"Accept-Language": language}).url

    client.post(page, {"action": "roll_resolve", "version": Encounter.objects.get().version})

    fight = Encounter.objects.get()
    assert (fight.round_count, fight.forum.language, fight.forum.time_zone) == (1, language, "UTC")
    assert title in fight.title


def test_a_trial_is_private_small_and_a_week_long(client, fight):
    guest = owner_of(fight)

    assert fight.forum.time_zone == "Asia/Omsk"
    assert client.get(fight.get_absolute_url()).status_code == 200
    assert Client().get(fight.get_absolute_url()).status_code == 404
    assert quota_of(guest) == FOR_TRIALS
    assert abs(guest.trial_ends - timezone.now() - timedelta(days=7)) < timedelta(hours=1)
    assert not guest.has_usable_password()


def test_a_guests_other_forums_are_private_too_and_few(client, fight):
    client.post(TRY, {"system": "wolves"})
    client.post(
        reverse("forums:new"), {"name": "А", "system": "duel", "language": "ru", "time_zone": "UTC"}
    )

    assert (
        "a trial may have 3. An account has far more" in client.post(TRY, {"system": "duel"}).text
    )
    assert list(Forum.objects.values_list("private", "approved")) == [(True, False)] * 3
    assert User.objects.count() == 1


def test_a_guest_invites_nobody_and_makes_the_server_connect_nowhere(client, fight, board):
    Forum.objects.update(url=board.url)
    Encounter.objects.update(thread_url=f"{board.url}/viewtopic.php?id=7")

    team = client.post(reverse("forums:team", args=[fight.forum.public_id]))
    read = client.post(fight.gm_url, {"action": "read_thread", "version": fight.version})

    assert "A trial cannot do this" in team.text
    assert "A trial cannot do this" in read.text
    assert not board.requests


def test_signing_up_keeps_it_at_the_same_addresses(client, fight):
    answer = client.post(reverse("sign_up"), ACCOUNT)

    assert answer.url == reverse("combat:list", args=[fight.forum.public_id])
    assert (
        owner_of(fight)
        == User.objects.get()
        == User.objects.get(username="Сказитель", trial_ends=None)
    )
    assert client.get(fight.gm_url).status_code == 200
    assert Client().get(fight.get_absolute_url()).status_code == 200
    assert not Forum.objects.on_front_page()


def test_a_kept_trials_history_is_signed_with_the_nickname(client, fight):
    guest, page = owner_of(fight), fight.participants.first().character.get_absolute_url()
    assert f"· {guest.username}" in client.get(page).text

    client.post(reverse("sign_up"), ACCOUNT)

    text = client.get(page).text
    assert "· Сказитель" in text
    assert guest.username not in text


def test_whoever_keeps_it_is_offered_recovery_codes(client, fight):
    page = client.post(reverse("sign_up"), ACCOUNT).url
    assert reverse("recovery_codes") in client.get(page).text
    assert reverse("recovery_codes") not in Client().get(page).text


def test_an_old_tab_of_signing_up_makes_no_second_account(client, fight):
    old_tab = Tab(client, reverse("sign_up"))
    client.post(reverse("sign_up"), ACCOUNT)

    answer = old_tab.send(**ACCOUNT | {"username": "Другой"})

    assert "already signed in as Сказитель" in client.get(answer.url).text
    assert User.objects.count() == 1


def test_what_needs_an_account_offers_one(client, fight):
    refused = client.get(reverse("forums:team", args=[fight.forum.public_id]))
    assert f'href="{reverse("sign_up")}"' in refused.text


def test_a_guest_is_told_that_players_links_are_closed_so_far(client, fight, settings):
    settings.PUBLIC_URL = "https://example.net"
    page, note = reverse("combat:players", args=[fight.public_id]), "only after you create"
    assert note in client.get(page).text

    client.post(reverse("sign_up"), ACCOUNT)
    assert note not in client.get(page).text


def test_a_guest_can_find_the_other_systems(client, fight):
    assert f'href="{TRY}"' in client.get(fight.gm_url).text


def test_the_trials_last_day_stays_on_one_line(client, fight):
    assert re.search(r"until \d+\N{NO-BREAK SPACE}\w+", client.get(fight.gm_url).text)


def test_an_invitation_makes_an_account_that_keeps_it_too(client, fight, forum):
    client.post(invitation_create(forum=forum), ACCOUNT)
    assert set(Forum.objects.run_by(owner_of(fight))) == {forum, fight.forum}
    assert owner_of(fight).username == "Сказитель"


def test_signing_in_brings_it_along_if_there_is_room(client, fight, gm):
    fields = {"username": gm.username, "password": PASSWORD}
    User.objects.filter(pk=gm.pk).update(quota={"forums": 1})
    taken = ForumFactory(owner=gm)
    assert "end it first" in client.post(reverse("login"), fields).text
    assert client.get(fight.gm_url).status_code == 200

    taken.delete()
    client.post(reverse("login"), fields)
    assert owner_of(fight) == gm


def test_after_its_week_it_is_closed_and_then_erased(client, fight, forum):
    keep_house()
    assert client.get(fight.gm_url).status_code == 200

    User.objects.exclude(trial_ends=None).update(trial_ends=timezone.now())
    assert client.get(fight.get_absolute_url()).status_code == 404
    keep_house()

    assert (Forum.objects.get(), User.objects.count(), Encounter.objects.count()) == (forum, 1, 0)


def test_a_guest_can_end_it_at_once(client, fight):
    Tab(client, reverse("delete_account")).send()
    assert (Forum.objects.count(), User.objects.count()) == (0, 0)


def test_one_address_begins_only_so_many(monkeypatch):
    monkeypatch.setattr(trials, "TRIALS_AN_HOUR", 2)
    answers = [Client().post(TRY, {"system": "duel"}) for _trial in range(3)]
    assert "Too many trials" in answers[-1].text
    assert Forum.objects.count() == 2


def test_the_host_limits_how_many_run_at_once(fight):
    ServerSettings(pk=1, most_trials=1).save()
    assert "no room for another trial" in Client().post(TRY, {"system": "duel"}).text
