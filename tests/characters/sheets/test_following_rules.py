from unittest import mock

import pytest
from django.urls import reverse

from characters.systems import base, sheet_system
from tests.combat.gm_page import Page
from tests.factories.characters import CharacterFactory
from tests.factories.forums import ForumFactory


def test_the_rules_page_and_its_post_follow_the_house_rules(client, db):
    forum = ForumFactory(system="shinobi", house_rules={"growth": "example", "all_out": 35})
    response = client.get(reverse("forums:rules", args=[forum.public_id]))
    assert "level / 2" not in response.text
    for told in ("Health is 10 + 2", "adds 35 to the roll"):
        assert told in response.context["parts"][0].source
        assert response.text.count(told) > 1


@pytest.mark.parametrize("is_npc", [False, True])
def test_hiding_and_showing_does_not_change_whose_character_it_is(gm_client, forum, is_npc):
    character = CharacterFactory(forum=forum, is_npc=is_npc)
    url = reverse("characters:edit", args=[character.public_id])
    for hidden in ("on", ""):
        gm_client.post(url, Page(gm_client.get(url)).fields | {"hidden": hidden})
        character.refresh_from_db()
        assert (character.hidden, character.is_npc) == (bool(hidden), is_npc)


def test_the_edit_forms_preview_keeps_the_condition_as_saving_does(gm_client, village):
    character = CharacterFactory(forum=village, build={"level": 20, "health": -12})
    url = reverse("characters:edit", args=[character.public_id])
    typed = Page(gm_client.get(url)).fields | {"level": "0"}
    preview = gm_client.post(url, typed | {"preview": ""}, headers={"HX-Request": "true"})
    assert "−7/10" in preview.text
    gm_client.post(url, typed)
    character.refresh_from_db()
    assert character.build == {"health": -7}


@pytest.mark.parametrize(
    ("system", "typed"),
    [("duel", {"budget": "9"}), ("wolves", {"wounds": "1"}), ("shinobi", {"level": "7"})],
)
def test_an_edit_derives_the_new_fighter_once(gm_client, gm, system, typed):
    character = CharacterFactory(forum=ForumFactory(owner=gm, system=system))
    url = reverse("characters:edit", args=[character.public_id])
    fields, sheets = Page(gm_client.get(url)).fields, sheet_system(character.forum)
    base._derived.cache_clear()
    with mock.patch.object(sheets, "fighter", wraps=sheets.fighter) as fighter:
        assert gm_client.post(url, fields | typed).status_code == 302
    builds = [call.args[0].build for call in fighter.call_args_list]
    # The other, if any, is the sheet as it was, for the history's "from … to …".
    assert len(builds) == len(set(map(repr, builds))) in {1, 2}
