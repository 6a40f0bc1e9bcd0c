"""Stale forms, and forms sent at the same moment. test_saves.py repeats every form in turn."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from forums.models import Forum, Invitation, Receipt, User
from forums.saving import receipts, repeats
from forums.services.accounts import invitation_create, user_reset_path
from tests.conftest import client_of
from tests.factories.forums import PASSWORD, MembershipFactory, UserFactory
from tests.tabs import Tab

NEW_FORUM = {"name": "Dawn", "system": "duel"}


@pytest.fixture
def settings_tab(gm_client, forum):
    return lambda: Tab(gm_client, reverse("forums:settings", args=[forum.public_id]))


def test_an_old_settings_page_saves_only_what_was_changed_on_it(settings_tab, forum):
    old = settings_tab()
    settings_tab().send(**{"rule-block": "defending"}, listed=None)

    assert old.send(description="Mine").status_code == 302

    forum.refresh_from_db()
    assert (forum.description, forum.listed) == ("Mine", False)
    assert forum.house_rules == {"block": "defending"}


@pytest.mark.parametrize(("keep", "name"), [("typed", "Mine"), ("saved", "Theirs <b>")])
def test_a_conflict_shows_both_values_and_saves_nothing_until_it_is_settled(
    settings_tab, forum, keep, name
):
    old = settings_tab()
    settings_tab().send(name="Theirs <b>", listed=None)

    asked = old.refused(name="Mine", description="Typed")
    [conflict] = asked.response.context["merge"].conflicts
    assert (conflict.saved, conflict.typed) == ("Theirs <b>", "Mine")
    assert "Theirs <b>" not in asked.text
    assert Forum.objects.get().description == ""

    asked.send(**{"keep-name": keep})
    forum.refresh_from_db()
    assert (forum.name, forum.description, forum.listed) == (name, "Typed", False)


def test_the_same_change_made_twice_is_no_conflict(settings_tab):
    old = settings_tab()
    settings_tab().send(name="Same")
    assert old.send(name="Same ").status_code == 302


def test_a_form_sent_back_with_an_error_still_knows_what_its_user_changed(settings_tab, forum):
    old = settings_tab()
    settings_tab().send(listed=None)
    wrong = old.refused(description="Mine", url="not an address")
    settings_tab().send(name="Later")

    wrong.send(url="myforum.mybb.ru")

    forum.refresh_from_db()
    assert (forum.name, forum.description, forum.listed) == ("Later", "Mine", False)
    assert forum.url == "https://myforum.mybb.ru"


def test_after_back_a_change_counts_from_what_was_last_sent(settings_tab, forum):
    tab = settings_tab()
    for name in ("First", "Second", "First", forum.name):
        assert tab.send(name=name).status_code == 302
        assert Forum.objects.get().name == name


def test_a_repeat_does_not_undo_what_was_saved_after_the_first(settings_tab):
    tab = settings_tab()
    tab.send(name="First")
    settings_tab().send(name="Later")
    tab.send(name="First")
    assert Forum.objects.get().name == "Later"


@pytest.mark.parametrize("drawn", ["", "[", "[1]", '{"name": [1]}', '{"name": 1}', "[" * 50_000])
def test_damaged_drawn_values_leave_the_form_as_it_was_typed(settings_tab, drawn):
    settings_tab().send(name="Typed", drawn=drawn, form_key="\0\N{WOLF FACE}")
    assert Forum.objects.get().name == "Typed"


def test_old_post_style_pages_keep_each_others_changes(gm_client, forum):
    path = reverse("forums:post_style", args=[forum.public_id])
    first, second, trial = (
        Tab(gm_client, path),
        Tab(gm_client, path),
        Tab(gm_client, path + "test/"),
    )
    first.send(layout="table")
    second.send(footer="Two\r\nlines")
    trial.send(features=trial.form().fields["features"][1:])

    style = Forum.objects.get().style
    assert (style.layout, style.footer.split(), len(style.switched_off)) == (
        "table",
        ["Two", "lines"],
        1,
    )


def at_once(tab, user=None, **typed):
    def send(_number):
        try:
            return (client_of(user) if user else Client()).post(*tab.filled(**typed))
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        return {answer.get("Location") for answer in pool.map(send, range(4))}


def test_taps_that_arrive_together_make_one_forum(transactional_db, gm, gm_client):
    led_to = at_once(Tab(gm_client, reverse("forums:new")), gm, **NEW_FORUM)
    assert led_to == {reverse("combat:list", args=[Forum.objects.get().public_id])}


def test_taps_that_arrive_together_use_an_invitation_once(transactional_db, client, forum):
    tab = Tab(client, invitation_create(forum=forum))
    led_to = at_once(tab, username="New", password1=PASSWORD, password2=PASSWORD)
    assert led_to == {reverse("combat:list", args=[forum.public_id])}
    assert forum.memberships.count() == 2


def test_a_write_and_its_receipt_are_stored_together_or_not_at_all(gm_client, monkeypatch):
    tab = Tab(gm_client, reverse("forums:new"))

    def fail(*_arguments):
        raise OperationalError

    with monkeypatch.context() as patch:
        patch.setattr(receipts.Sending, "answer", fail)
        with pytest.raises(OperationalError):
            tab.send(**NEW_FORUM)
    assert (Forum.objects.count(), Receipt.objects.count()) == (0, 0)

    tab.send(**NEW_FORUM)
    assert (Forum.objects.count(), Receipt.objects.count()) == (1, 1)


def test_a_repeat_of_a_job_that_is_still_running_is_told_so(gm_client, monkeypatch):
    monkeypatch.setattr(repeats, "PATIENCE", 0)
    tab = Tab(gm_client, reverse("forums:new"))
    tab.send(**NEW_FORUM)
    Receipt.objects.update(sealed=b"")

    assert "Still working" in tab.send(**NEW_FORUM).text
    assert Forum.objects.count() == 1


def test_old_receipts_are_cleared_away(settings_tab):
    settings_tab().send()
    Receipt.objects.update(expires=timezone.now() - timedelta(seconds=1))
    settings_tab().send()
    assert Receipt.objects.count() == 1


def test_a_repeated_sign_in_does_not_outlive_the_password(client, gm):
    tab = Tab(client, reverse("login"))
    tab.send(username=gm.username, password=PASSWORD)
    gm.set_password("another one altogether")
    gm.save()

    tab.client = Client()
    tab.send(username=gm.username, password=PASSWORD)
    assert "_auth_user_id" not in tab.client.session


def test_a_repeat_from_another_site_signs_nobody_in(client, gm):
    tab = Tab(client, reverse("login"))
    tab.send(username=gm.username, password=PASSWORD)

    tab.client = Client(enforce_csrf_checks=True)
    tab.send(username=gm.username, password=PASSWORD)
    assert "_auth_user_id" not in tab.client.session


def test_a_revoked_invitation_is_not_shown_again(gm_client, forum):
    page = Tab(gm_client, reverse("forums:team", args=[forum.public_id])).send().url
    Invitation.objects.all().delete()
    assert "/k/" not in gm_client.get(page).text


def test_a_new_reset_link_ends_the_earlier_one(client, gm):
    earlier, later = user_reset_path(gm), user_reset_path(User.objects.get())
    assert (client.get(earlier).status_code, client.get(later).status_code) == (404, 302)


def test_the_host_sees_and_revokes_the_servers_invitations_only(client, forum):
    ours, forums = invitation_create(forum=None), invitation_create(forum=forum)
    tab = Tab(client_of(UserFactory(is_host=True)), reverse("host"))
    assert tab.text.count("Unused link") == 1

    tab.send(button="revoke", revoke=forum.invitations.get().public_id)
    tab.send(button="revoke")

    assert (client.get(ours).status_code, client.get(forums).status_code) == (404, 200)


def test_only_the_owner_is_offered_to_delete_the_forum(settings_tab, forum):
    tab = settings_tab()
    helper = client_of(MembershipFactory(forum=forum).user)
    assert "Delete the forum" in tab.text
    assert "Delete the forum" not in helper.get(tab.path).text


def test_house_rules_filled_in_by_the_labs_link_count_as_changed(gm_client, forum):
    tab = Tab(gm_client, reverse("forums:settings", args=[forum.public_id]) + "?rule-bonus_cap=7")
    assert Forum.objects.get().house_rules == {}
    tab.send()
    assert Forum.objects.get().house_rules == {"bonus_cap": 7}
