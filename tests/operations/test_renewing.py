"""What becomes of the private links that a former GM may have kept."""

import pytest
from django.urls import reverse

from characters.applications.services import application_relink
from combat.services.players import player_link_issue
from tests.conftest import client_of
from tests.factories.characters import ApplicationFactory, CharacterFactory
from tests.factories.forums import MembershipFactory
from tests.tabs import Tab

OFFER = "No longer among the GMs"


@pytest.fixture
def helper(forum):
    return MembershipFactory(forum=forum)


@pytest.fixture
def renewal(gm_client, forum):
    return lambda: Tab(gm_client, reverse("renew_links", args=[forum.public_id]))


def step_down(helper):
    client_of(helper.user).post(reverse("forums:leave", args=[helper.forum.public_id]))


def works(client, *paths):
    return [client.get(path).status_code == 200 for path in paths]


@pytest.mark.parametrize("removed", [True, False])
def test_the_links_from_before_a_departure_are_offered_for_renewal(
    client, gm_client, forum, helper, renewal, removed
):
    earlier = player_link_issue(character=CharacterFactory(forum=forum))
    if removed:
        gm_client.post(reverse("forums:remove_gm", args=[forum.public_id, helper.public_id]))
    else:
        step_down(helper)
    later = player_link_issue(character=CharacterFactory(forum=forum))
    assert OFFER in gm_client.get(forum.get_absolute_url()).text
    assert OFFER not in client.get(forum.get_absolute_url()).text

    [(_character, renewed)] = gm_client.get(renewal().send().url).context["renewed"]

    assert works(client, earlier, later, renewed) == [False, True, True]
    assert OFFER not in gm_client.get(forum.get_absolute_url()).text


def test_the_offer_can_be_declined(client, gm_client, forum, helper, renewal):
    link = player_link_issue(character=CharacterFactory(forum=forum))
    step_down(helper)
    renewal().send(button="keep")
    assert works(client, link) == [True]
    assert OFFER not in gm_client.get(forum.get_absolute_url()).text


def test_a_forum_with_no_links_is_offered_nothing(gm_client, forum, helper):
    step_down(helper)
    assert OFFER not in gm_client.get(forum.get_absolute_url()).text


def test_an_old_page_does_not_end_a_link_that_is_renewed_already(client, forum, helper, renewal):
    character = CharacterFactory(forum=forum)
    player_link_issue(character=character)
    step_down(helper)
    old = renewal()
    sent_out = player_link_issue(character=character)
    old.send()
    assert works(client, sent_out) == [True]


def test_an_applicants_link_is_renewed_only_if_ticked(client, forum, helper, renewal):
    token = application_relink(application=ApplicationFactory(forum=forum))
    link = reverse("characters:application", args=[token])
    step_down(helper)
    renewal().send()
    assert works(client, link) == [True]

    tab = renewal()
    tab.send(link=tab.response.context["applicants"][0].name)
    assert works(client, link) == [False]
