"""Every sample system goes through the editor and comes out as it went in."""

import json

import pytest
from django.urls import reverse

from combat.systems.custom.editor.cards import PAGED
from combat.systems.custom.editor.drafts import system_draft_definition, system_draft_of
from combat.systems.custom.editor.entries import fields_of, shown, store
from combat.systems.custom.editor.exporting import Export
from combat.systems.custom.editor.outline import Thing, outline_of
from combat.systems.custom.rules.reading import ruleset_of
from tests.combat.systems.custom.files import NAMES, definition
from tests.factories.forums import ForumFactory
from tests.tabs import Tab


@pytest.mark.parametrize("name", NAMES)
def test_it_survives_opening_and_saving_every_page(gm, gm_client, name):
    forum = ForumFactory(owner=gm, definition=definition(name))
    front = reverse("systems:edit", args=[forum.public_id])
    things = Thing(system_draft_of(forum).outline).walk()

    for url in [front, *(f"{front}{each.uid}/" for each in things if each.kind in PAGED)]:
        tab = Tab(gm_client, url)
        assert "is-fault" not in tab.text
        # Without `drawn`, every field counts as typed.
        assert tab.send(drawn=None).status_code == 302

    assert system_draft_definition(forum) == definition(name)
    assert system_draft_of(forum).history == []


@pytest.mark.parametrize("name", NAMES)
def test_all_of_it_can_be_typed_in_again_from_what_the_fields_show(name):
    root = Thing(outline_of(definition(name)))

    for thing in root.walk():
        for field in (each for each in fields_of(thing) if each.type != "name"):
            text = shown(thing, field)
            store(thing, field, "")
            store(thing, field, text)

    retyped = Export(root.data, "en").file
    assert ruleset_of(retyped).definition == ruleset_of(definition(name)).definition


@pytest.mark.parametrize("name", NAMES)
def test_every_key_of_it_has_a_field(name):
    for thing in Thing(outline_of(definition(name))).walk():
        reached = {field.key.partition("-")[0] for field in fields_of(thing)}
        reached |= {"from", "to"} if "range" in reached else set()
        typed = {key for key, value in thing.data.items() if not isinstance(value, list)}
        assert typed - reached <= {"uid", "format", "is_last", "is_test"}, json.dumps(thing.data)
