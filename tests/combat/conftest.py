import pytest

from tests.combat.gm_page import GmPage
from tests.factories.combat import make_fight
from tests.factories.forums import ForumFactory


@pytest.fixture
def open_gm_page(gm, gm_client, server_faces):
    def open_gm_page(system="duel", *sheets, terms=None, **forum):
        forum = ForumFactory(owner=gm, system=system, **forum)
        return GmPage(gm_client, make_fight(forum, *sheets, terms=terms))

    return open_gm_page


@pytest.fixture
def gm_page(open_gm_page):
    """The duel author's example, before its first round."""
    return open_gm_page()
