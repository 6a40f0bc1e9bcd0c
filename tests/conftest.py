import gc
import random
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import translation

from tests.factories.forums import ForumFactory, UserFactory
from tests.forums.threads.board import running_board


def pytest_addoption(parser):
    parser.addoption("--runs", type=int, help="how many runs the long random tests make")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """So that `-m` can choose the tests that are worth running on a second database."""
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")
        elif {"db", "transactional_db", "new_site"} & {
            *item.fixturenames
        } or item.get_closest_marker("django_db"):
            item.add_marker("database")


def pytest_collection_finish():
    """Looking for garbage among the modules and the tests themselves took a seventh of a run."""
    gc.freeze()


@pytest.fixture(autouse=True)
def _english():
    """A request leaves its language active, and the next test must not inherit it."""
    with translation.override("en"):
        yield


@pytest.fixture(autouse=True)
def _untimed(monkeypatch):
    """A slow request's time is stored, which on a busy machine would add queries at random."""
    monkeypatch.setattr("forums.quotas.work.FREE", timedelta.max)


@pytest.fixture
def gm(db):
    return UserFactory()


@pytest.fixture
def forum(gm):
    return ForumFactory(owner=gm)


@pytest.fixture
def pack(gm):
    return ForumFactory(owner=gm, system="wolves")


@pytest.fixture
def village(gm):
    return ForumFactory(owner=gm, system="shinobi")


@pytest.fixture
def gm_client(gm):
    return client_of(gm)


@pytest.fixture
def outsider_client(db):
    """The GM of some other forum."""
    outsider = UserFactory()
    ForumFactory(owner=outsider)
    return client_of(outsider)


@pytest.fixture
def server_faces(monkeypatch):
    """The server rolls the faces put in this list, and after them seeded ones."""
    faces, chance = [], random.Random(0)
    monkeypatch.setattr(
        "combat.services.rolls.random_face",
        lambda sides: faces.pop(0) if faces else chance.randint(1, sides),
    )
    return faces


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def board(settings):
    """A stand-in forum, which the server is allowed to read."""
    with running_board() as board:
        settings.PRIVATE_FORUMS = {board.server_address}
        yield board
