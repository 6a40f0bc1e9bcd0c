"""Today's features on the forums that the first release wrote."""

import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from combat.rules.fight_file import read_document, replay
from combat.systems.base import referees
from forumfight.archive.importing import forum_import
from tests.characters.ledger.pages import give
from tests.combat.checks.helpers import held
from tests.combat.drafting.test_paste import post_by
from tests.combat.gm_page import GmPage
from tests.combat.helpers import SYSTEMS
from tests.combat.narration.test_own_wordings import save
from tests.combat.recap.test_recap import recap
from tests.factories.characters import BeastFactory
from tests.factories.forums import ForumFactory, UserFactory
from tests.operations.archives import FIXTURES, exported, rows_of
from tests.tabs import Tab

pytestmark = pytest.mark.usefixtures("server_faces")

RELEASED = FIXTURES / "0.1.0"
# A player's words, and the answer that they give.
DECLARED = {
    "duel": ("офф: защищаюсь", "f2-do", "defend"),
    "wolves": ("офф: защищаюсь", "f2-defends", "on"),
    "shinobi": ("офф: ничего не делаю", "f2-do", "nothing"),
}


def address(name, holder):
    return reverse(name, args=[holder.public_id])


def assert_it_replays(page):
    file = page.client.get(page.url("download")).getvalue()
    assert replay(read_document(file), referees()).fingerprints[-1] == page.encounter.fingerprint


def give_genders(client, forum):
    """The release knew of none."""
    assert "Set it for everyone" in client.get(forum.get_absolute_url()).text
    forum.character_set.update(gender="m")
    assert "Set it for everyone" not in client.get(forum.get_absolute_url()).text


def go_on_fighting(client, forum):
    """Its second round was half entered, and a correction of the first was under way."""
    page = GmPage(client, forum.encounters.get(finished=False))
    posted = re.sub(" Срок: .*", "", page.last_post())  # Only the latest post has a deadline.
    fingerprint = page.encounter.fingerprint
    save(client, forum, "{кто} выходит из тумана", slug="joins")
    wolf = BeastFactory(forum=forum, name="Шатун")
    page.submit("join", **{"row1-who": wolf.public_id, "row1-side": "2", "start": ""})

    words, question, answer = DECLARED[forum.system]
    page.type({"paste": post_by(page.encounter.labels["f2"], words)})
    assert page.press("take_paste").fields[question] == answer
    page.press("roll_resolve")

    assert page.encounter.round_count == 2
    assert "выходит из тумана" in page.last_post()
    assert page.encounter.log.get(number=1).fingerprint == fingerprint
    assert page.get("round_post", 1).posts["post"] == posted
    assert "%" in client.get(page.url("odds"), headers={"HX-Request": "true"}).text
    assert_it_replays(page)


def correct_an_old_round(client, forum):
    page = GmPage(client, forum.encounters.get(round_count=4))
    corrections, fingerprint = page.encounter.corrections.count(), page.encounter.fingerprint
    pool = next(iter(page.encounter.current.fighters[0].pools))
    page.submit("ruling", 4, "change", fighter="f1", change=f"-{pool}", amount=1, reason="Обвал")

    page.correct(4, {})

    assert page.encounter.corrections.count() == corrections + 1
    assert page.encounter.fingerprint != fingerprint
    assert_it_replays(page)


def play_between_fights(client, forum):
    cast = list(
        forum.character_set.filter(
            pk__in=forum.encounters.get(finished=False).participants.values("character")
        )
    )
    ids = [each.public_id for each in cast]
    Tab(client, address("checks:new", forum)).send(ready="hunt")
    forum.refresh_from_db()
    Tab(client, forum.checks.get().get_absolute_url()).send(button="roll", who=ids)
    [prey] = forum.extra_fields
    before = held(cast[0], prey["name"])
    give(client, forum, cast, reason="Клад", **{prey["key"]: 3})
    assert held(cast[0], prey["name"]) == before + 3

    Tab(client, address("tournaments:new", forum)).send(fighters=ids, title="Кубок")
    cup = forum.tournaments.get()
    Tab(client, cup.get_absolute_url()).send(address("tournaments:roll", cup))
    assert cup.fights.filter(finished=True).exists()

    today = str(recap(client, forum))
    assert "Кубок: побеждает" in today
    assert "Охота, 2 попытки" in today
    assert "Новенький" in str(recap(client, forum, first="2026-12-01", last="2026-12-31"))


@pytest.mark.parametrize("system", SYSTEMS)
def test_an_old_forum_goes_on_and_moves_house_again(system, gm, gm_client):
    archive = (RELEASED / f"{system}.jsonl.gz").read_bytes()
    forum = forum_import(file=io.BytesIO(archive), owner=gm).forum

    go_on_fighting(gm_client, forum)
    correct_an_old_round(gm_client, forum)
    give_genders(gm_client, forum)
    play_between_fights(gm_client, forum)

    copy = forum_import(file=io.BytesIO(exported(forum)), owner=UserFactory()).forum
    assert [*map(list, rows_of(exported(copy)))] == [*map(list, rows_of(exported(forum)))]
    assert fingerprints(copy) == fingerprints(forum)


def fingerprints(forum):
    return [each.fingerprint for each in forum.encounters.order_by("pk")]


@pytest.mark.parametrize("system", SYSTEMS)
def test_an_old_fight_file_goes_on(system, gm, gm_client):
    forum = ForumFactory(owner=gm, system=system)
    file = SimpleUploadedFile("fight.json", (RELEASED / f"{system}-3.fight.json").read_bytes())
    gm_client.post(address("combat:import", forum), {"file": file})
    page = GmPage(gm_client, forum.encounters.get())

    page.press("roll_resolve")

    assert page.encounter.round_count == 2
    assert_it_replays(page)
