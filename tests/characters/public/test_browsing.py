from django.urls import reverse

from tests.factories.characters import BeastFactory, CharacterFactory, EntryFactory
from tests.tabs import Tab


def test_players_see_the_catalogue_without_what_only_the_hidden_have(client, gm_client, forum):
    names = ("Unheld", "Shared", "Ambush", "Venom")
    _unheld, shared, ambush, venom = (EntryFactory(forum=forum, name=name) for name in names)
    CharacterFactory(forum=forum, entries=[shared])
    CharacterFactory(forum=forum, hidden=True, entries=[shared, ambush])
    BeastFactory(forum=forum, name="Viper", hidden=True, entries=[venom])
    BeastFactory(forum=forum, name="Bear", description="Sleeps by the ford")
    address = reverse("characters:browse", args=[forum.public_id])
    assert address in client.get(forum.get_absolute_url()).text
    for reader in (client, gm_client):
        page = reader.get(address).text
        words = (*names, "Viper", "Bear", "Sleeps")
        assert [word for word in words if word in page] == ["Unheld", "Shared", "Bear"]


def test_a_closed_catalogue_has_no_page_and_no_link(client, gm_client, forum):
    EntryFactory(forum=forum)
    Tab(gm_client, reverse("forums:settings", args=[forum.public_id])).send(catalogue_open=None)
    address = reverse("characters:browse", args=[forum.public_id])
    assert client.get(address).status_code == 404
    assert address not in client.get(forum.get_absolute_url()).text


def test_the_rules_carry_the_forums_own_text(client, gm_client, forum):
    text = "Post within [b]three days\n<script>x</script>"
    saved = Tab(gm_client, reverse("forums:rules_text", args=[forum.public_id])).send(text=text)
    page = client.get(saved.url)
    assert "<b>three days" in page.text
    assert "<script>x" not in page.text
    assert "Post within [b]three days" in page.context["parts"][0].source
