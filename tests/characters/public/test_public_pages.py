import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from PIL import Image

from characters.demo import populate
from characters.models import Application, Character
from characters.sheets.fighters import available_characters
from characters.sheets.services import character_change
from tests.factories.characters import CharacterFactory, EntryFactory
from tests.factories.forums import ForumFactory


def names(client, forum, **query):
    rows = client.get(forum.get_absolute_url(), query).context["rows"]
    return [row.name for row in rows]


def card(character):
    return reverse("characters:card", args=[character.public_id])


def test_the_page_explains_each_derived_number(client, forum):
    bones = EntryFactory(forum=forum, kind="trait", name="Bones", numbers={"health": 4})
    character = CharacterFactory(forum=forum, build={"strength": 3}, entries=[bones])
    assert "10 + 2 × strength 3 + 4 (Bones)" in client.get(character.get_absolute_url()).text


def test_the_gms_notes_reach_neither_the_page_nor_its_context(client, gm, gm_client, forum):
    character = CharacterFactory(forum=forum)
    character_change(character=character, user=gm, details={"notes": "A traitor"}, reason="Spoiler")
    assert "notes are changed" in gm_client.get(character.get_absolute_url()).text
    response = client.get(character.get_absolute_url())
    assert "notes are changed" not in response.text
    assert (response.context["character"].notes, response.context["sheet"].recent_changes) == (
        "",
        [],
    )
    assert "A traitor" in gm_client.get(character.get_absolute_url()).text


def test_a_page_seen_before_takes_two_queries_and_still_follows_every_change(
    client, gm_client, forum, django_assert_num_queries
):
    bones = EntryFactory(forum=forum, kind="trait")
    url = CharacterFactory(forum=forum, entries=[bones]).get_absolute_url()
    client.get(url)
    with django_assert_num_queries(2):
        client.get(url)

    typed = {"name": bones.name, "description": "Fell off a mill"}
    gm_client.post(reverse("characters:entry", args=[bones.public_id]), typed)
    assert "Fell off a mill" in client.get(url).text
    assert "Здоровье" in client.get(url, headers={"Accept-Language": "ru"}).text


def test_a_hidden_npc_exists_only_for_its_gms(client, outsider_client, gm_client, forum):
    npc = CharacterFactory(forum=forum, hidden=True)
    history = reverse("characters:history", args=[npc.public_id])
    for visitor in (client, outsider_client):
        for url in (npc.get_absolute_url(), history, card(npc)):
            assert visitor.get(url).status_code == 404
        assert names(visitor, forum, q=npc.name) == []
    assert names(gm_client, forum) == [npc.name]


def test_the_post_is_in_the_forums_language_and_a_name_stays_text(client, db):
    character = CharacterFactory(forum__language="ru", name="[i]Ёж[/i]", description="[u]x[/u]")
    (part,) = client.get(character.get_absolute_url()).context["sheet"].post
    assert "[b]Здоровье:[/b] 10" in part.source
    assert "[i]Ёж" not in part.source
    assert "[u]" not in part.source


def test_the_card_answers_304_until_the_sheet_changes(client, db):
    character = CharacterFactory(forum__language="ru", name="Ёжик " * 16)
    first = client.get(card(character))
    assert Image.open(io.BytesIO(first.content)).format == "PNG"
    og_image = f'"og:image" content="http://testserver{card(character)}"'
    assert og_image in client.get(character.get_absolute_url()).text
    known = {"If-None-Match": first["ETag"]}
    assert client.get(card(character), headers=known).status_code == 304

    Character.objects.update(build={"strength": 1})
    changed = client.get(card(character), headers=known)
    assert changed.status_code == 200
    assert changed.content != first.content


def test_search_ignores_case_and_yo(client, forum):
    for name in ("Ёжик", "яна", "Борис"):
        CharacterFactory(forum=forum, name=name, player_name="Пётр" if name == "яна" else "")
    assert names(client, forum) == ["Борис", "Ёжик", "яна"]
    assert names(client, forum, q="ЕЖ") == ["Ёжик"]
    assert names(client, forum, q="петр\0") == ["яна"]


def test_the_archived_leave_the_roster_and_can_come_back(client, gm_client, forum):
    character = CharacterFactory(forum=forum)
    archive = reverse("characters:archive", args=[character.public_id])
    gm_client.post(archive)
    assert (names(client, forum), names(client, forum, archive=1)) == ([], [character.name])
    gm_client.post(archive, {"restore": ""})
    assert names(client, forum) == [character.name]


@pytest.mark.parametrize("page", ["roster", "applications", "catalogue", "table"])
def test_lists_make_as_many_queries_for_a_thousand_as_for_ten(gm_client, forum, page):
    def queries(size):
        keys = [f"{size}-{number}" for number in range(size)]
        Character.objects.bulk_create(Character(forum=forum, name=key) for key in keys)
        Application.objects.bulk_create(Application(forum=forum, token_digest=key) for key in keys)
        with CaptureQueriesContext(connection) as made:
            gm_client.get(reverse(f"characters:{page}", args=[forum.public_id]))
        return len(made)

    assert queries(10) == queries(990)


def test_the_rules_show_house_rules_rulings_and_the_contradiction(client, db):
    forum = ForumFactory(system="shinobi", house_rules={"low_cover": 35})
    response = client.get(reverse("forums:rules", args=[forum.public_id]))
    source = response.context["parts"][0].source
    assert "Cover of a low posture: [b]35[/b]" in source
    assert "[i]Each of the three is rounded down" in source
    assert "usually: 40" in response.text
    assert "AC 250, health 273 and chakra 336" in response.text


@pytest.mark.parametrize("system", ["duel", "wolves", "shinobi"])
def test_the_demo_fills_a_forum_whose_pages_all_open(gm, gm_client, system):
    forum = ForumFactory(owner=gm, system=system, language="ru")
    characters = populate(forum, gm)
    assert set(characters[:4]) <= set(available_characters(forum))
    urls = [
        *(character.get_absolute_url() for character in characters),
        card(characters[0]),
        forum.application_set.get().get_absolute_url(),
        reverse("characters:edit", args=[characters[1].public_id]),
        reverse("characters:catalogue", args=[forum.public_id]),
        reverse("forums:rules", args=[forum.public_id]),
    ]
    assert {gm_client.get(url).status_code for url in urls} == {200}


@pytest.mark.parametrize("hidden", [False, True])
def test_the_sheets_post_has_the_portrait_if_readers_can_load_it(gm_client, forum, hidden):
    character = CharacterFactory(forum=forum, hidden=hidden, portrait="portraits/face.webp")
    [post] = gm_client.get(character.get_absolute_url()).context["sheet"].post
    assert (f"[img]http://testserver{character.portrait_url}[/img]" in post.source) != hidden


def test_the_public_templates_are_not_given_the_character(client, forum):
    character = CharacterFactory(forum=forum, notes="A traitor")
    for page in ("", "history/"):
        context = client.get(character.get_absolute_url() + page).context
        assert context["character"].notes == ""
        assert not [key for key in context.keys() if isinstance(context[key], type(character))]  # noqa: SIM118


def test_a_page_names_its_own_address_for_link_previews(client, forum):
    url = CharacterFactory(forum=forum).get_absolute_url()
    assert f'"og:url" content="http://testserver{url}"' in client.get(url + "?from=chat").text


def test_a_search_finds_the_archived_after_the_others(client, forum):
    CharacterFactory(forum=forum, name="Ash the elder", archived=True)
    CharacterFactory(forum=forum, name="Ash the secret", archived=True, hidden=True)
    CharacterFactory(forum=forum, name="Ash the younger")
    rows = client.get(forum.get_absolute_url(), {"q": "ash"}).context["rows"]
    assert [row.name for row in rows] == ["Ash the younger", "Ash the elder"]
