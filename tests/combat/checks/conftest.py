import pytest

from combat.systems.custom.checks.ready import check_add_ready
from tests.factories.characters import CharacterFactory


@pytest.fixture
def heron(forum):
    return CharacterFactory(forum=forum, name="Heron", player_name="Ann", build={"agility": 2})


@pytest.fixture
def marten(forum):
    return CharacterFactory(forum=forum, name="Marten", player_name="Bob")


@pytest.fixture
def hunt(forum):
    """A search of 7 finds a hare, caught on 9. One of 18 finds big game, caught on 13."""
    return check_add_ready(forum=forum, key="hunt", knack="agility")
