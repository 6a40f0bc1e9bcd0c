import pytest

from tests.combat.systems.custom.editor.pages import Page
from tests.combat.systems.custom.files import definition
from tests.conftest import client_of
from tests.factories.forums import ForumFactory, MembershipFactory


@pytest.fixture
def editor(gm, gm_client):
    """Open a page of a sample system, or of a file."""

    def editor(source, *path):
        rules = definition(source) if isinstance(source, str) else source
        return Page(gm_client, ForumFactory(owner=gm, definition=rules), *path)

    return editor


@pytest.fixture
def other_gm():
    def other_gm(page, *path):
        return Page(client_of(MembershipFactory(forum=page.forum).user), page.forum, *path)

    return other_gm
