import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from combat.systems.custom.starting.adapted import adapted_system
from combat.systems.custom.starting.gallery import KEYS, gallery_system
from forums.models import Forum
from tests.combat.systems.custom.files import definition
from tests.factories.characters import CharacterFactory
from tests.factories.forums import ForumFactory
from tests.tabs import Tab

TYPED = {"name": "Туманный лес", "language": "ru", "time_zone": "UTC"}


def started(client, path, **fields):
    response = client.post(path, TYPED | fields)
    forum = Forum.objects.get(name=TYPED["name"])
    assert response.url == reverse("systems:edit", args=[forum.public_id])
    return forum


def sharing_forum(**fields):
    return ForumFactory(**{"definition": definition("move-list"), "system_shared": True} | fields)


@pytest.mark.parametrize(("language", "round_one"), [("en", "Round 1"), ("ru", "Раунд 1")])
def test_the_gallery_shows_each_system_with_a_post_in_the_readers_language(
    gm_client, language, round_one
):
    response = gm_client.get(reverse("systems:gallery"), headers={"Accept-Language": language})

    exhibits = response.context["exhibits"]
    assert [each.name for each in exhibits] == [gallery_system(k, language)["name"] for k in KEYS]
    assert all(round_one in each.post for each in exhibits)
    assert not [each.key for each in exhibits if "срывается" in each.post]


def test_a_forum_starts_from_the_gallery_in_its_own_language(gm_client):
    forum = started(gm_client, reverse("systems:from_gallery", args=["clash"]))

    assert forum.definition == gallery_system("clash", "ru")


def test_a_forum_starts_from_a_built_in_system_once_told_what_the_copy_lacks(gm_client):
    path = reverse("systems:from_built_in", args=["wolves"])

    assert "the horror die" in gm_client.get(path).text
    assert started(gm_client, path).definition == adapted_system("wolves", "ru")


@pytest.mark.parametrize("page", ["systems:from_gallery", "systems:from_built_in"])
def test_a_system_that_we_do_not_ship_is_not_found(gm_client, page):
    assert gm_client.post(reverse(page, args=["sumo"]), TYPED).status_code == 404


def test_a_shared_systems_file_starts_a_forum_elsewhere(client, gm_client):
    source = sharing_forum()
    saved = client.get(reverse("systems:shared_file", args=[source.public_id])).content

    forum = started(gm_client, reverse("systems:from_file"), file=SimpleUploadedFile("a", saved))

    assert forum.definition == source.definition


def test_a_faulty_file_names_its_fault_and_makes_no_forum(gm_client):
    faulty = json.dumps(definition("one-die-table")).replace("health <=", "helth <=")
    file = SimpleUploadedFile("rules.json", faulty.encode())

    response = gm_client.post(reverse("systems:from_file"), TYPED | {"file": file})

    assert "Did you mean “health”?" in response.text
    assert TYPED["name"] in response.text
    assert not Forum.objects.filter(name=TYPED["name"]).exists()


def test_a_shared_system_is_offered_as_text_and_copied_without_the_sharing(client, gm_client):
    source = sharing_forum(definition=definition("move-list") | {"name": "<b>Claws</b>"})
    path = reverse("systems:from_forum", args=[source.public_id])

    assert path in client.get(reverse("forums:rules", args=[source.public_id])).text
    assert "<h3>&lt;b&gt;Claws" in gm_client.get(reverse("systems:gallery")).text
    forum = started(gm_client, path)
    assert (forum.definition, forum.system_shared) == (source.definition, False)


@pytest.mark.parametrize("fields", [{"system_shared": False}, {"listed": False}], ids=str)
def test_a_system_that_is_not_shared_is_offered_nowhere(gm_client, fields):
    forum_id = sharing_forum(**fields).public_id
    paths = [reverse(f"systems:{name}", args=[forum_id]) for name in ("from_forum", "shared_file")]

    rules = gm_client.get(reverse("forums:rules", args=[forum_id])).text

    assert not [path for path in paths if path in rules]
    assert forum_id not in gm_client.get(reverse("systems:gallery")).text
    assert [gm_client.get(path).status_code for path in paths] == [404, 404]


def test_sharing_is_off_until_a_gm_turns_it_on(gm, gm_client):
    forum = ForumFactory(owner=gm, definition=definition("move-list"))
    assert not forum.shares_system

    Tab(gm_client, reverse("forums:settings", args=[forum.public_id])).send(system_shared="on")

    assert Forum.objects.sharing_systems().get() == forum


def test_a_forum_moves_to_its_copy_with_its_characters_and_house_rules(gm, gm_client):
    forum = ForumFactory(owner=gm, system="duel", house_rules={"bonus_cap": 2}, language="ru")
    character = CharacterFactory(forum=forum, build={"strength": 3})
    path = reverse("systems:adapt", args=[forum.public_id])
    assert path in gm_client.get(reverse("forums:settings", args=[forum.public_id])).text
    tab, old_tab = Tab(gm_client, path), Tab(gm_client, path)

    assert tab.send().url == old_tab.send().url == reverse("systems:edit", args=[forum.public_id])

    forum.refresh_from_db()
    character.refresh_from_db()
    assert forum.definition == adapted_system("duel", "ru", {"bonus_cap": 2})
    assert (forum.system_version, character.build["stats"]["сила"]) == (1, 3)


def test_a_move_is_held_if_the_copy_is_not_the_one_that_was_shown(gm, gm_client):
    forum = ForumFactory(owner=gm, system="duel")
    tab = Tab(gm_client, reverse("systems:adapt", args=[forum.public_id]))
    Forum.objects.update(house_rules={"bonus_cap": 1})

    response = tab.send()

    assert "The rules have changed" in response.text
    assert "Largest bonus in a check — 1" in response.text
    assert Forum.objects.get(pk=forum.pk).system == "duel"


@pytest.mark.parametrize(
    ("path", "first", "second"),
    [
        ("/forums/new/", {"system": "duel"}, {"system": "wolves"}),
        ("/forums/new/own/", {"dice": "1d6"}, {"dice": "1d20"}),
    ],
)
def test_back_and_a_change_amends_a_new_forum_until_it_is_used(gm_client, path, first, second):
    tab = Tab(gm_client, path)
    tab.send(**TYPED, **first)
    before = Forum.objects.get()
    tab.send(**TYPED | {"name": "Ясный лес"}, **second)
    after = Forum.objects.get()
    assert (after.public_id, after.name) == (before.public_id, "Ясный лес")
    assert (after.system, after.definition) != (before.system, before.definition)
    assert after.system_version == before.system_version == after.system_versions.count()

    CharacterFactory(forum=after)
    tab.send(**TYPED, **first)
    assert sorted(each.name for each in Forum.objects.all()) == ["Туманный лес", "Ясный лес"]
