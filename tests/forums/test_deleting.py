import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.urls import reverse

from combat.models import Encounter, Roll
from forums.models import Forum
from tests.conftest import client_of
from tests.factories.characters import ApplicationFactory, CharacterFactory, EntryFactory
from tests.factories.combat import make_fight, make_fight_of_characters
from tests.factories.forums import MembershipFactory


@pytest.fixture
def url(forum):
    return reverse("forums:delete", args=[forum.public_id])


def rows():
    ours = (apps.get_app_config(app).get_models() for app in ("characters", "combat"))
    return {model: model.objects.count() for models in ours for model in models}


def test_the_owner_deletes_all_of_one_forum_and_nothing_of_another(
    gm_client, forum, url, settings, tmp_path, django_capture_on_commit_callbacks
):
    settings.MEDIA_ROOT = tmp_path
    other = make_fight()
    before = rows()
    veteran = CharacterFactory(forum=forum, entries=[EntryFactory(forum=forum)])
    for persona in (veteran, ApplicationFactory(forum=forum)):
        persona.portrait.save("face.webp", ContentFile(b"face"))
    fight = make_fight_of_characters(forum, veteran, CharacterFactory(forum=forum))
    gm_page = reverse("combat:gm_page", args=[fight.public_id])
    gm_client.post(gm_page, {"version": fight.version, "action": "roll_resolve"})
    assert Roll.objects.exists()

    with django_capture_on_commit_callbacks(execute=True):
        response = gm_client.post(url, {"name": f" {forum.name.upper()}"})

    assert response.url == reverse("home")
    assert list(Forum.objects.all()) == [other.forum]
    assert list(Encounter.objects.all()) == [other]
    assert rows() == before
    assert list(tmp_path.glob("**/*.webp")) == []


@pytest.mark.parametrize("typed", ["", "yes"])
def test_without_its_name_the_forum_stays(gm_client, forum, url, typed):
    assert gm_client.post(url, {"name": typed}).context["form"].errors
    assert forum in Forum.objects.all()


def test_only_the_owner_may_delete(outsider_client, forum, url):
    deputy = client_of(MembershipFactory(forum=forum).user)
    assert deputy.post(url, {"name": forum.name}).status_code == 403
    assert outsider_client.post(url, {"name": forum.name}).status_code == 404
    assert forum in Forum.objects.all()
