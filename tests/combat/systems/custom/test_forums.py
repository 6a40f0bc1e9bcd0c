import pytest

from forums.errors import Refusal, Stale
from forums.models import Forum
from forums.services.system_versions import forum_create_defined, system_version_add
from tests.combat.systems.custom.files import NAMES, definition, system
from tests.factories.combat import make_fight_of_characters
from tests.factories.forums import ForumFactory, UserFactory

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("name", NAMES)
def test_a_fight_holds_the_version_that_it_began_with(name):
    forum = ForumFactory(definition=definition(name))
    fight = make_fight_of_characters(forum)
    system_version_add(forum=forum, definition=system(), author="gm")
    fight.refresh_from_db()
    assert (fight.setup["definition"], fight.setup["system_version"]) == (definition(name), 1)
    assert (fight.forum.rulebook.name, fight.forum.system_version) == ("Trial", 2)


def test_an_unsound_definition_makes_no_forum():
    with pytest.raises(Refusal):
        forum_create_defined(forum=Forum(name="F"), owner=UserFactory(), definition={"format": 1})
    assert not Forum.objects.exists()


def test_a_version_cannot_follow_one_that_is_no_longer_the_latest():
    forum = ForumFactory(definition=system())
    system_version_add(forum=Forum.objects.get(), definition=system(name="Two"), author="a")
    with pytest.raises(Stale):
        system_version_add(forum=forum, definition=system(name="Three"), author="b")
    assert Forum.objects.get().definition["name"] == "Two"
