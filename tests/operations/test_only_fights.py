"""A forum that only fights meets nothing else, and has one page on which to find the rest."""

import re

import pytest
from django.urls import reverse

from forums.pastimes import PASTIMES
from tests.combat.gm_page import GmPage
from tests.combat.helpers import SYSTEMS
from tests.factories.characters import CharacterFactory
from tests.factories.combat import make_fight_of_characters
from tests.factories.forums import ForumFactory
from tests.operations.archives import fight_pages, forum_pages, sheet_pages


@pytest.mark.parametrize("system", SYSTEMS)
def test_no_page_leads_to_what_it_does_not_use(system, gm, gm_client):
    forum = ForumFactory(owner=gm, system=system)
    cast = [CharacterFactory(forum=forum, name=name) for name in ("Ash", "Birch")]
    fight = GmPage(gm_client, make_fight_of_characters(forum, *cast))
    fight.press("roll_resolve")
    fight.submit("end", winner="1")
    unused = [reverse(pastime.route, args=[forum.public_id]) for pastime in PASTIMES]
    # A level or a duellist's points are given out there, and they are part of the sheet.
    giving = reverse("characters:give", args=[forum.public_id])

    def links_on(page):
        text = gm_client.get(page, follow=True).getvalue().decode()
        links = re.findall('href="([^"?]+)', text)
        return [link for link in links if link.startswith(tuple(unused)) and link != giving]

    pages = (*forum_pages(forum), *sheet_pages(forum), *fight_pages(forum))
    assert fight.encounter.finished
    assert {page: links for page in pages if (links := links_on(page))} == {}
    beginnings = {reverse(each.route_for(forum), args=[forum.public_id]) for each in PASTIMES}
    assert set(links_on(reverse("forums:pastimes", args=[forum.public_id]))) >= beginnings
