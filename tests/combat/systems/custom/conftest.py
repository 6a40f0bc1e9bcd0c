import pytest

from tests.combat.systems.custom.sheets import claws
from tests.factories.characters import CharacterFactory
from tests.factories.forums import ForumFactory


@pytest.fixture
def clan(gm):
    return ForumFactory(owner=gm, definition=claws())


@pytest.fixture
def alder(clan):
    return CharacterFactory(forum=clan, name="Alder")
