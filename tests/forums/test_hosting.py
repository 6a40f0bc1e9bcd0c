"""The host's pages."""

import pytest
from django.urls import reverse

from forumfight.housekeeping import keep_house
from forums.models import Forum, ServerSettings
from forums.quotas.quota import MEGABYTE, quota_of
from forums.services.team import forum_create
from tests.conftest import client_of
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight_of_characters
from tests.factories.forums import ForumFactory, UserFactory
from tests.tabs import Tab

FORUMS = reverse("host_forums")


@pytest.fixture
def host_client(db):
    return client_of(UserFactory(is_host=True))


def on_front_page(client):
    return list(client.get("/").context["others"])


def found(client, **query):
    return client.get(FORUMS, query).context["forums"]


def test_under_open_sign_up_a_new_forum_waits_for_the_host(settings, gm, client, host_client):
    forum_create(forum=(earlier := Forum(name="Earlier", system="duel")), owner=gm)
    settings.OPEN_SIGN_UP = True
    forum_create(forum=(new := Forum(name="New", system="duel")), owner=gm)

    assert on_front_page(client) == [earlier]
    assert 'content="noindex"' in client.get(new.get_absolute_url()).text
    assert found(host_client, show="waiting") == [new]

    host_client.post(FORUMS, {"list": new.public_id})
    assert on_front_page(client) == [earlier, new]


def test_a_gm_cannot_undo_the_hosts_unlisting(client, gm_client, host_client, forum):
    page = reverse("forums:settings", args=[forum.public_id])
    old_tab = Tab(gm_client, page)
    host_client.post(FORUMS, {"unlist": forum.public_id})

    old_tab.send(listed="on", approved="on", description="Back again")

    assert on_front_page(client) == []
    assert "only when the host lists it" in gm_client.get(page).text
    assert client.get(forum.get_absolute_url()).status_code == 200


def test_the_host_sees_what_each_forum_uses(gm, host_client, forum, pack):
    make_fight_of_characters(forum)
    keep_house()

    [larger, smaller] = found(host_client, show="largest")

    assert (larger, larger.character_count, larger.fight_count) == (forum, 2, 1)
    assert (smaller.character_count, smaller.owner_name) == (0, gm.username)
    assert larger.stored_bytes > smaller.stored_bytes > 0
    people = host_client.get(reverse("host_accounts"), {"q": gm.username}).context["people"]
    assert [(each.forums, each.size) for each in people] == [
        (2, larger.stored_bytes + smaller.stored_bytes)
    ]


def test_a_forum_is_found_by_its_name_or_by_a_link_from_a_complaint(host_client, forum):
    wanted = ForumFactory(name="Зелёный Лес")
    pages = wanted, CharacterFactory(forum=wanted), make_fight_of_characters(wanted)

    for query in ("зеленый", *(f"https://example.org{each.get_absolute_url()}" for each in pages)):
        assert found(host_client, q=query) == [wanted]
    assert found(host_client, q="\x00/f/nothing", show="?", page="x") == []


def test_restoring_an_account_leaves_a_forum_that_was_suspended_by_itself(
    gm, client, host_client, forum, pack
):
    page = reverse("host_account", args=[gm.pk])
    host_client.post(page, {"suspend": pack.public_id})
    host_client.post(page, {"suspend_account": ""})
    assert on_front_page(client) == []
    refused = host_client.post(page, {"restore": forum.public_id}, follow=True)
    assert "Restore the account first" in refused.text

    host_client.post(page, {"restore_account": ""})
    assert on_front_page(client) == [forum]
    host_client.post(FORUMS, {"restore": pack.public_id})
    assert on_front_page(client) == [forum, pack]


def test_a_host_cannot_be_suspended(host_client):
    page = reverse("host_account", args=[UserFactory(is_host=True).pk])
    assert (
        "cannot be suspended" in host_client.post(page, {"suspend_account": ""}, follow=True).text
    )


def test_an_accounts_own_figure_outranks_the_servers(gm, host_client):
    Tab(host_client, reverse("host_quotas")).send(**{"account-forums": 5, "account-megabytes": 50})
    Tab(host_client, reverse("host_account", args=[gm.pk])).send(**{"own-forums": 7})

    gm.refresh_from_db()
    quota = quota_of(gm)
    assert (quota.forums, quota.megabytes, quota.characters) == (7, 50, 5_000)


def test_a_lowered_quota_counts_at_once(gm_client, host_client, forum):
    Forum.objects.update(stored_bytes=2 * MEGABYTE)
    Tab(host_client, reverse("host_quotas")).send(**{"account-megabytes": 1})
    assert gm_client.post(reverse("characters:new", args=[forum.public_id])).status_code == 507


def test_two_tabs_of_quotas_keep_each_others_changes(host_client):
    first, second = (Tab(host_client, reverse("host_quotas")) for _tab in range(2))
    first.send(**{"account-forums": 5})
    assert "greater than or equal to 1" in second.refused(**{"trial-forums": 0}).text
    second.send(**{"trial-forums": 1})

    server = ServerSettings.current()
    assert (server.account_quota, server.trial_quota) == ({"forums": 5}, {"forums": 1})


def test_a_closed_server_says_how_to_get_an_invitation(client, host_client):
    Tab(host_client, reverse("host_quotas")).send(contact="<b>Owl</b> https://example.org/owl")

    for page in ("/", reverse("login")):
        text = client.get(page).text
        assert "by invitation" in text
        assert '&lt;b&gt;Owl&lt;/b&gt; <a href="https://example.org/owl"' in text
        assert reverse("try") not in text


@pytest.mark.parametrize("route", ["try", "sign_up"])
def test_a_closed_door_says_whom_to_ask(db, client, route):
    ServerSettings(pk=1, contact="<b>Owl</b> https://example.org/owl").save()

    answer = client.get(reverse(route))

    assert answer.status_code == 403
    assert "<h1>By invitation</h1>" in answer.text
    assert "To bring a forum of your own" in answer.text
    assert '&lt;b&gt;Owl&lt;/b&gt; <a href="https://example.org/owl"' in answer.text


def test_a_gm_sees_a_suspension_in_the_lists_and_can_sign_in_from_it(
    client, gm_client, host_client, forum
):
    lists = "/", reverse("combat:inbox")
    assert not any(">suspended<" in gm_client.get(page).text for page in lists)

    host_client.post(FORUMS, {"suspend": forum.public_id})

    assert all(">suspended<" in gm_client.get(page).text for page in lists)
    assert "Sign in as a game master" in client.get(forum.get_absolute_url()).text


def test_a_forum_suspended_with_its_owner_has_no_button_that_must_refuse(gm, host_client, forum):
    host_client.post(reverse("host_account", args=[gm.pk]), {"suspend_account": ""})

    text = host_client.get(FORUMS).text
    assert 'name="restore"' not in text
    assert "To the owner" in text


def test_the_host_sees_why_a_listed_forum_is_not_on_the_front_page(host_client, forum):
    Forum.objects.update(listed=False, approved=False)
    answer = host_client.post(FORUMS, {"list": forum.public_id}, follow=True)
    assert "allowed, but hidden by its GMs" in answer.text
