import pytest

from tests.combat.gm_page import Desk
from tests.factories.combat import make_fight
from tests.factories.forums import ForumFactory


@pytest.fixture
def open_desk(gm, gm_client, server_faces):
    def open_desk(system="duel", *sheets, terms=None, **forum):
        forum = ForumFactory(owner=gm, system=system, **forum)
        return Desk(gm_client, make_fight(forum, *sheets, terms=terms))

    return open_desk


@pytest.fixture
def desk(open_desk):
    """The duel author's example, before its first round."""
    return open_desk()
