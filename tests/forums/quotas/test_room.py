"""The quotas of forums, characters and space."""

import io
import json

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from characters.models import Character
from combat.models import Encounter
from forumfight.archive.importing import forum_import
from forumfight.housekeeping import keep_house
from forums.errors import Barred
from forums.models import Forum, ServerSettings, User
from forums.quotas.quota import FOR_ACCOUNTS, MEGABYTE
from forums.quotas.storage import size_of, tables
from tests.combat.helpers import fight_document
from tests.factories.characters import CharacterFactory
from tests.factories.forums import ForumFactory, MembershipFactory, UserFactory
from tests.operations.archives import exported
from tests.operations.sagas import make_saga
from tests.tabs import Tab

NEW_FORUM = {"name": "Ещё один", "system": "duel", "language": "ru", "time_zone": "UTC"}
A_MEGABYTE = "".join(map(str, (pow(7, power, 10**20) for power in range(120_000))))


def limit(user, **figures):
    user.quota = figures
    user.save()


def new_character(client, forum, name="Камыш"):
    return Tab(client, reverse("characters:new", args=[forum.public_id])).send(name=name)


def test_one_account_cannot_make_forums_without_end(gm_client):
    answers = [gm_client.post(reverse("forums:new"), NEW_FORUM) for _ in range(22)]

    assert Forum.objects.count() == FOR_ACCOUNTS.forums == 20
    assert answers[-1].status_code == 507
    assert "one account may own 20" in answers[-1].text
    assert "one account may own 20" in gm_client.get(reverse("forums:new")).text


def test_a_refusal_keeps_what_was_typed_and_says_whom_to_ask(gm, gm_client, forum):
    ServerSettings(pk=1, contact="Owl, on the Moon forum", account_quota={"forums": 1}).save()
    page = reverse("systems:from_gallery", args=["clash"])

    refused = gm_client.post(page, NEW_FORUM, headers={"Origin": "http://testserver"})

    assert "To reach the host: Owl, on the Moon forum" in refused.text
    limit(gm, forums=2)
    assert Tab(gm_client, page, refused).send().status_code == 302
    assert Forum.objects.filter(name="Ещё один").exists()


def test_a_new_sheet_says_that_there_is_no_room_before_it_is_filled_in(gm, gm_client, forum):
    page = reverse("characters:new", args=[forum.public_id])
    limit(gm, characters=1)
    assert "The quota of characters" not in gm_client.get(page).text

    CharacterFactory(forum=forum)
    assert "The quota of characters is 1" in gm_client.get(page).text


def test_the_form_that_filled_the_quota_can_be_repeated(gm, gm_client):
    limit(gm, forums=1)
    tab = Tab(gm_client, reverse("forums:new"))
    assert tab.send(**NEW_FORUM).url == tab.send(**NEW_FORUM).url


def test_a_host_has_no_quota_and_only_owned_forums_count(gm, gm_client):
    limit(gm, forums=1)
    MembershipFactory(user=gm)
    assert gm_client.post(reverse("forums:new"), NEW_FORUM).status_code == 302
    User.objects.update(is_host=True)
    assert gm_client.post(reverse("forums:new"), NEW_FORUM).status_code == 302


def test_handing_over_is_no_way_round_the_quota(gm_client, forum):
    heir = MembershipFactory(forum=forum, user=UserFactory(quota={"forums": 1}))
    ForumFactory(owner=heir.user)

    page = reverse("forums:hand_over", args=[forum.public_id, heir.public_id])

    assert "has no room for this forum" in gm_client.post(page, follow=True).text
    assert not forum.memberships.get(user=heir.user).is_owner


def test_characters_are_counted_over_all_of_the_owners_forums(gm, gm_client, forum, pack):
    limit(gm, characters=2)
    CharacterFactory(forum=pack)

    assert new_character(gm_client, forum).status_code == 302
    refused = new_character(gm_client, forum, "Осока")

    assert "They hold 2, and this would add 1." in refused.text
    assert 'value="Осока"' in refused.text
    assert Character.objects.count() == 2


def test_a_table_that_does_not_fit_adds_nobody(gm, gm_client, forum):
    limit(gm, characters=2)
    tab = Tab(gm_client, reverse("characters:table", args=[forum.public_id]))
    preview = tab.refused(pasted="Name\tStrength\nReed\t1\nSedge\t1\nRush\t1")

    assert "this would add 3" in preview.send().text
    assert not Character.objects.exists()


@pytest.mark.parametrize(
    ("quota", "words"),
    [({"forums": 1}, "of forums"), ({"characters": 1}, "of characters"), ({"megabytes": 1}, "fit")],
)
def test_an_archive_that_does_not_fit_leaves_nothing(gm, forum, quota, words):
    CharacterFactory(forum=forum, notes="я" * 10_000)
    archive = exported(forum)
    Forum.objects.update(stored_bytes=MEGABYTE - 15_000)
    limit(gm, **quota)

    with pytest.raises(Barred, match=words):
        forum_import(file=io.BytesIO(archive), owner=gm, as_copy=True)
    assert Forum.objects.count() == 1


def test_a_fight_file_that_does_not_fit_leaves_nothing(gm, gm_client):
    forum = make_saga("duel", gm)
    fights = Encounter.objects.count()
    file = SimpleUploadedFile(
        "a.json", json.dumps(fight_document(forum.encounters.first())).encode()
    )
    limit(gm, megabytes=1)
    Forum.objects.update(stored_bytes=MEGABYTE - 1)

    answer = gm_client.post(reverse("combat:import", args=[forum.public_id]), {"file": file})

    assert "does not fit" in answer.text
    assert (Forum.objects.count(), Encounter.objects.count()) == (1, fights)


def test_every_table_but_the_servers_own_is_measured():
    ours = [apps.get_app_config(app).get_models() for app in ("forums", "characters", "combat")]
    left = {model.__name__ for models in ours for model in models if model not in tables()}
    assert left == {"User", "RecoveryCode", "Throttle", "Receipt", "ServerSettings", "Invitation"}


def test_the_size_has_its_own_texts_and_portraits_and_no_other_forums(forum, pack):
    character = CharacterFactory(forum=forum)
    before, other = size_of(forum), size_of(pack)

    character.notes = "я" * 500
    character.portrait.save("picture.webp", io.BytesIO(b"x" * 30_000))

    assert 31_000 <= size_of(forum) - before < 31_100
    assert size_of(pack) == other


def test_a_forum_fills_is_refused_and_is_freed_by_a_deletion(gm, gm_client, client, forum, pack):
    limit(gm, megabytes=1)
    keep_house()
    large = CharacterFactory(forum=forum, notes=A_MEGABYTE)
    assert new_character(gm_client, forum).status_code == 302
    keep_house()

    assert "The quota of space is full: 1 MB" in gm_client.get(pack.get_absolute_url()).text
    assert "quota" not in client.get(pack.get_absolute_url()).text
    assert new_character(gm_client, pack).status_code == 507
    assert (
        "Tell its game master"
        in client.post(reverse("characters:apply", args=[pack.public_id])).text
    )

    gm_client.post(reverse("characters:delete", args=[large.public_id]))
    assert new_character(gm_client, pack).status_code == 302


def test_a_raised_quota_counts_at_once(gm, gm_client, forum):
    Forum.objects.update(stored_bytes=FOR_ACCOUNTS.megabytes * MEGABYTE, was_full=True)
    limit(gm, megabytes=FOR_ACCOUNTS.megabytes + 1)

    assert "quota" not in gm_client.get(forum.get_absolute_url()).text
    assert new_character(gm_client, forum).status_code == 302


def test_a_full_forum_lets_a_portrait_be_removed(gm_client, forum):
    character = CharacterFactory(forum=forum)
    character.portrait.save("picture.webp", io.BytesIO(b"x"))
    Forum.objects.update(stored_bytes=FOR_ACCOUNTS.megabytes * MEGABYTE, was_full=True)
    tab = Tab(gm_client, reverse("characters:edit", args=[character.public_id]))

    assert tab.send(notes="More").status_code == 507
    assert tab.send(remove_portrait="on").status_code == 302
    assert not Character.objects.get().portrait
