import re

import pytest
from django.urls import reverse

from forums.errors import Refusal
from forums.models import Forum, User
from forums.services.accounts import invitation_create
from forums.services.team import forum_hand_over
from tests.conftest import client_of
from tests.factories.forums import PASSWORD, MembershipFactory, UserFactory


@pytest.fixture
def deputy(forum):
    return MembershipFactory(forum=forum)


def url(name, forum, *rows):
    return reverse(f"forums:{name}", args=[forum.public_id, *(row.public_id for row in rows)])


def owner_of(forum):
    return forum.memberships.get(is_owner=True).user


def test_a_newcomer_joins_by_the_owners_link(client, gm_client, forum, settings):
    settings.PUBLIC_URL = "https://fights.example.org"
    page = gm_client.post(url("team", forum)).text
    link = re.search(r'value="https://fights.example.org(/k/[^"]+)"', page)[1]

    client.post(link, {"username": "Лис", "password1": PASSWORD, "password2": PASSWORD})

    newcomer = User.objects.get(username="Лис")
    assert list(Forum.objects.run_by(newcomer)) == [forum]
    assert not newcomer.is_host
    assert owner_of(forum) != newcomer


def test_a_signed_in_gm_joins_with_one_tap_and_the_link_is_then_dead(forum, outsider_client):
    link = invitation_create(forum=forum)

    outsider_client.get(link)
    assert forum.memberships.count() == 1
    outsider_client.post(link)
    assert forum.memberships.count() == 2
    assert client_of(UserFactory()).post(link).status_code == 404


def test_an_owner_who_tries_their_own_link_does_not_spend_it(gm_client, forum):
    gm_client.post(invitation_create(forum=forum))
    assert forum.invitations.count() == 1


def test_a_revoked_link_is_dead(client, gm_client, forum):
    link = invitation_create(forum=forum)
    gm_client.post(url("revoke_invitation", forum, forum.invitations.get()))
    assert client.get(link).status_code == 404


def test_a_removed_gm_loses_access_at_once(gm_client, forum, deputy):
    their_client = client_of(deputy.user)
    assert their_client.get(url("settings", forum)).status_code == 200

    gm_client.post(url("remove_gm", forum, deputy))

    assert their_client.get(url("settings", forum)).status_code == 404


def test_handing_over_swaps_the_owner_and_ends_their_links(gm, gm_client, forum, deputy):
    invitation_create(forum=forum)

    gm_client.post(url("hand_over", forum, deputy))

    assert owner_of(forum) == deputy.user
    assert forum.memberships.filter(user=gm).exists()
    assert not forum.invitations.exists()


def test_handing_over_to_someone_who_just_left_changes_nothing(gm, forum, deputy):
    forum.memberships.filter(pk=deputy.pk).delete()

    with pytest.raises(Refusal):
        forum_hand_over(forum=forum, owner=gm, heir=deputy)
    assert owner_of(forum) == gm


def test_a_deputy_may_leave_and_the_owner_may_not(gm, gm_client, forum, deputy):
    client_of(deputy.user).post(url("leave", forum))
    gm_client.post(url("remove_gm", forum, forum.memberships.get()))
    response = gm_client.post(url("leave", forum), follow=True)

    assert "Hand the forum over first" in response.text
    assert forum.memberships.get().user == gm


def test_only_the_owner_changes_the_team(gm, forum, deputy, outsider_client):
    actions = [url("team", forum), url("remove_gm", forum, deputy), url("hand_over", forum, deputy)]

    assert {client_of(deputy.user).post(action).status_code for action in actions} == {403}
    assert {outsider_client.post(action).status_code for action in actions} == {404}
    assert (owner_of(forum), forum.memberships.count(), forum.invitations.count()) == (gm, 2, 0)


def test_another_forums_gm_cannot_be_named(gm_client, forum):
    stranger = MembershipFactory()

    assert gm_client.post(url("remove_gm", forum, stranger)).status_code == 404
    assert gm_client.post(url("hand_over", forum, stranger)).status_code == 404
