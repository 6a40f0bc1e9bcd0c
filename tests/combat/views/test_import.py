import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from combat.drafting.preview import RoundPreview
from combat.models import Encounter
from combat.services.drafts import draft_of
from combat.services.transfer import encounter_import
from tests.combat.gm_page import GmPage, text_of
from tests.combat.helpers import SYSTEMS, cases, clash, fight_file, hand, replayed, turn
from tests.factories.forums import ForumFactory


@pytest.fixture
def upload(gm, gm_client):
    def upload(document, system=None):
        forum = ForumFactory(owner=gm, system=system or document["system"])
        file = SimpleUploadedFile("fight.json", json.dumps(document).encode())
        url = reverse("combat:import", args=[forum.public_id])
        response = gm_client.post(url, {"file": file})
        made = forum.encounters.first()
        return GmPage(gm_client, made) if made else text_of(response)

    return upload


@pytest.fixture
def document(gm_page):
    """Two rounds on server dice, and a third that is rolled but not resolved."""
    for action in ("roll_resolve", "roll_resolve", "roll"):
        gm_page.press(action)
    return gm_page.client.get(gm_page.url("download")).json()


def test_a_downloaded_fight_imports_with_its_fingerprint_and_every_roll(gm_page, document, upload):
    copy = upload(document)
    assert copy.encounter.fingerprint == gm_page.encounter.fingerprint
    assert copy.client.get(copy.url("download")).json() == document
    for each in (gm_page, copy):
        each.resolve({})
    assert copy.encounter.fingerprint == gm_page.encounter.fingerprint


def test_a_file_whose_server_rolls_were_doctored_is_refused(document, upload):
    roll = document["rounds"][0]["rolls"][0]
    roll["face"] = roll["face"] % 6 + 1
    assert "Round 1: the dice do not match the server's rolls" in upload(document)
    roll["face"] = (roll["face"] - 2) % 6 + 1
    del document["spare_rolls"][0]
    assert "a gap or a repeat" in upload(document)


def test_a_bad_file_or_another_systems_is_refused_with_the_cause(upload):
    assert "a d6 has no face 7" in upload(cases("refused")[0]["fight"])
    assert "the forum plays “Wolves”" in upload(fight_file("duel"), "wolves")
    assert not Encounter.objects.exists()


def test_a_waiting_round_becomes_the_draft_whatever_the_fighters_ids(upload):
    waiting = clash((5, 2)) | {"dice": {"a": {"reaction": [5]}}}
    text = json.dumps(fight_file("duel", waiting)).replace('"a"', '"серый волк/1"')
    gm_page = upload(json.loads(text))
    gm_page.press("roll_resolve")
    assert gm_page.encounter.log.get().record["dice"]["серый волк/1"]["reaction"] == [5]


def twice(face):
    return {die: faces * 2 for die, faces in hand(face).items()}


PAIR, OTHER = {"between": ["a", "b"]}, {"between": ["a", "c"]}
# The horror die kept for a second exchange, and a fighter with no turn.
UNUSUAL = [
    fight_file(
        "wolves",
        {
            "exchanges": [PAIR, OTHER | {"horror": ["a"]}],
            "dice": {"a": twice(2) | {"horror": [6]}, "b": hand(1), "c": hand(1)},
        },
        a={"undead": True},
        c={},
    ),
    fight_file("shinobi", {"turns": [turn("b", {"do": "run", "chakra": 2})]}),
]


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_round_form_can_hold_every_round_of_an_imported_fight(db, system):
    forum = ForumFactory(system=system)
    for fight in (*(case["fight"] for case in cases(system)), *UNUSUAL):
        if fight["system"] == system:
            encounter = encounter_import(forum=forum, replay=replayed(fight))
            for stored in encounter.log:
                preview = RoundPreview(encounter, draft_of(encounter, stored.number))
                assert preview.is_ready, stored.record
                assert preview.played.state == stored.after, stored.record
