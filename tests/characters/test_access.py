"""Every address of this app is either public or closed to all but the forum's GMs."""

import pytest
from django.urls import reverse

from characters import urls
from tests.factories.characters import (
    ApplicationFactory,
    BeastFactory,
    CharacterFactory,
    EntryFactory,
    extra_field,
)

PUBLIC = {"roster", "apply", "detail", "history", "card", "portrait", "browse"}
BY_PRIVATE_LINK = {"application", "amend", "application_portrait"}


def routes(patterns, keys=()):
    for each in patterns:
        own = (*keys, *each.pattern.converters)
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, own)
        elif each.name not in PUBLIC | BY_PRIVATE_LINK:
            yield each.name, own


@pytest.fixture
def arguments(pack):
    return {
        "forum_id": pack.public_id,
        "character_id": CharacterFactory(forum=pack).public_id,
        "application_id": ApplicationFactory(forum=pack).public_id,
        "entry_id": EntryFactory(forum=pack).public_id,
        "beast_id": BeastFactory(forum=pack).public_id,
        "step": "age",
        "field_kind": "text",
        "field_key": extra_field(pack, "Coins").key,
        "number": pack.grants.create(number=1, cause="gm").number,
        "kind": "move",
        "what": "characters",
        "extension": "csv",
    }


def test_only_the_forums_gms_reach_its_private_pages(client, outsider_client, gm_client, arguments):
    for name, keys in routes(urls.urlpatterns):
        url = reverse(f"characters:{name}", kwargs={key: arguments[key] for key in keys})
        assert {outsider_client.get(url).status_code, outsider_client.post(url).status_code} in (
            {404},
            {404, 405},
        ), name
        for response in (client.get(url), client.post(url)):
            assert response.status_code == 405 or response.url.startswith(reverse("login")), name
        if name != "review_portrait":
            assert gm_client.get(url).status_code in {200, 405}, name
