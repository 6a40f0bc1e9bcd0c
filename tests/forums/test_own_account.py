"""Recovery codes, and deleting one's account."""

import pytest
from django.test import Client
from django.urls import reverse

from combat.services.players import player_link_issue
from forums.accounts.sign_in_limits import TRIES_AT_A_NAME
from forums.models import Forum, RecoveryCode, User
from forums.services.recovery import recovery_codes_make
from tests.conftest import client_of
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight_of_characters
from tests.factories.forums import PASSWORD, ForumFactory, MembershipFactory, UserFactory
from tests.operations.test_saves import everything_stored
from tests.tabs import Tab

NEW = "девять рыжих лис"
CODES, DELETE = reverse("recovery_codes"), reverse("delete_account")


def recover(user, code, client=None, password=NEW):
    fields = {"username": user, "code": code, "password1": password, "password2": password}
    return (client or Client()).post(reverse("recover"), fields)


def test_a_code_sets_a_new_password_once_and_signs_the_other_devices_out(gm, gm_client, client):
    assert "Get recovery codes" in gm_client.get("/").text
    shown = Tab(gm_client, CODES).send(password=PASSWORD).url
    [code, second, *_rest] = gm_client.get(shown).context["codes"]
    assert "Get recovery codes" not in gm_client.get("/").text
    assert code.replace("-", "") not in everything_stored().replace("-", "")

    assert recover(gm, code, client).status_code == 302

    assert User.objects.get().check_password(NEW)
    assert "Unused recovery codes: 5." in client.get(reverse("account")).text
    assert gm_client.get(reverse("account")).status_code == 302
    assert "has been used" in recover(gm, code).text
    assert recover(gm, second).status_code == 302


def test_a_mistyped_code_keeps_a_good_password_in_its_fields(gm):
    refused = recover(gm, "123")

    assert refused.text.count(f'value="{NEW}"') == 2
    assert "no-store" in refused["Cache-Control"]
    assert 'value="brief"' not in recover(gm, "123", password="brief").text


@pytest.mark.parametrize("dash", ["", " ", " — ", "\u2011", "\u00a0"])
def test_a_code_may_be_typed_with_any_spacing(gm, dash):
    code = recovery_codes_make(user=gm)[0]
    assert recover(gm.username.upper(), f" {code.replace('-', dash)}\n").status_code == 302


def test_a_slip_does_not_use_a_code_up(gm):
    code = recovery_codes_make(user=gm)[0]

    assert "has 20 digits, and this has 19" in recover(gm, code[1:]).text
    assert "too common" in recover(gm, code, password="password").text
    assert "is wrong" in recover(UserFactory(), code).text
    assert recover(gm, code).status_code == 302


def test_codes_cannot_be_guessed_at_leisure(gm):
    code = recovery_codes_make(user=gm)[0]
    for _guess in range(TRIES_AT_A_NAME):
        recover(gm, "0" * 20)
    assert "Too many tries" in recover(gm, code).text


def test_new_codes_need_the_password_and_end_the_old_ones(gm, gm_client):
    old_page = Tab(gm_client, CODES).send(password=PASSWORD).url
    old = gm_client.get(old_page).context["codes"]
    assert "The password is wrong" in Tab(gm_client, CODES).refused(password="a guess").text
    assert gm_client.get(old_page).context["codes"] == old
    assert client_of(UserFactory()).get(old_page).context["codes"] == []

    Tab(gm_client, CODES).send(password=PASSWORD)

    assert gm_client.get(old_page).context["codes"] == []
    assert "is wrong" in recover(gm, old[0]).text


def test_changing_the_password_ends_the_codes_and_says_so(gm, gm_client):
    recovery_codes_make(user=gm)
    fields = {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW}

    assert "no longer work" in gm_client.post(reverse("password_change"), fields, follow=True).text
    assert not RecoveryCode.objects.exists()


def test_deleting_takes_ones_own_forums_and_leaves_other_peoples(gm, gm_client, forum):
    make_fight_of_characters(forum)
    others = MembershipFactory(user=gm).forum
    player_link_issue(character=CharacterFactory(forum=others))
    tab = Tab(gm_client, DELETE)
    assert reverse("archive:download", args=[forum.public_id]) in tab.text
    assert "The password is wrong" in tab.refused(password="a guess").text

    assert "Your account is deleted" in gm_client.get(tab.send(password=PASSWORD).url).text

    assert not User.objects.filter(pk=gm.pk).exists()
    assert [each.departed for each in Forum.objects.all()] == [[gm.username]]


def test_a_forum_with_other_gms_must_be_handed_over_first(gm_client, forum):
    tab = Tab(gm_client, DELETE)
    MembershipFactory(forum=forum)

    assert "Hand each over" in tab.refused(password=PASSWORD).text
    assert forum.memberships.count() == 2


def test_an_old_tab_deletes_no_forum_that_it_did_not_show(gm, gm_client):
    tab = Tab(gm_client, DELETE)
    ForumFactory(owner=gm, name="Made since")

    again = tab.refused(password=PASSWORD)

    assert "did not show" in again.text
    assert "Made since" in again.text
    assert again.send(password=PASSWORD).status_code == 302


def test_the_last_host_stays(db):
    first, second = (client_of(UserFactory(is_host=True)) for _host in range(2))

    assert first.post(DELETE, {"password": PASSWORD}).status_code == 302
    assert "only host" in second.post(DELETE, {"password": PASSWORD}).text
    assert User.objects.count() == 1
