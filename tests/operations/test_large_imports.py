"""An import is stored in turns, and nobody sees it until it is whole."""

import io
import json
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from characters.models import Character
from characters.rules.fighter import MAX_MOVES
from characters.rules.moves import MAX_EFFECTS
from combat.models import Encounter, Roll, Round
from combat.rules.fight_file import read_document, replay
from combat.rules.json_text import MAX_DEPTH
from combat.rules.packed import Packed
from combat.services.transfer import encounter_import
from combat.systems.base import referees
from forumfight.archive.importing import AlreadyHere, forum_import
from forums.errors import Refusal
from forums.limits import MAX_FIGHTERS
from forums.models import Forum, Staging
from forums.services.staging import forum_stage
from tests.combat.gm_page import GmPage
from tests.combat.helpers import fight_document
from tests.factories.characters import CharacterFactory, EntryFactory
from tests.factories.combat import make_fight, make_fight_of_characters
from tests.factories.forums import ForumFactory
from tests.operations.archives import FIXTURES, every, exported, rows_of

RELEASED = (FIXTURES / "0.1.0" / "duel.jsonl.gz").read_bytes()
FILES = sorted((FIXTURES / "0.1.0").glob("*.fight.json"))
sqlite_only = pytest.mark.skipif(connection.vendor != "sqlite", reason="Only it pauses.")


@pytest.fixture
def between_turns(transactional_db, monkeypatch):
    monkeypatch.setattr("forums.database.turns.TURN_SECONDS", 0)
    return lambda act: monkeypatch.setattr(
        "forums.database.turns.time.sleep", lambda _seconds: act()
    )


@pytest.fixture
def rolled(gm_client, forum):
    gm_page = GmPage(gm_client, make_fight(forum))
    gm_page.press("roll_out")
    return gm_page.encounter


@sqlite_only
def test_no_address_of_an_archive_opens_until_all_of_it_is_stored(between_turns, gm):
    rows, seen = rows_of(RELEASED), []
    fights = [each["public_id"] for each in every(rows, "encounter")]

    def look():
        assert not connection.in_atomic_block
        if Forum.objects.run_by(gm) or Forum.objects.filter(listed=True):
            assert Round.objects.count() == len(every(rows, "round"))
        else:
            seen.append(Encounter.objects.filter(public_id__in=fights).count())

    between_turns(look)
    imported = forum_import(file=io.BytesIO(RELEASED), owner=gm)

    assert len(seen) > len(rows)  # Its fights are upgraded in turns too.
    assert set(seen) == {0}
    assert {each.public_id for each in imported.forum.encounters.all()} == set(fights)
    assert not Staging.objects.exists()


@sqlite_only
def test_of_two_imports_at_once_the_later_leaves_nothing(between_turns, gm):
    def overtake():
        between_turns(lambda: None)
        forum_import(file=io.BytesIO(RELEASED), owner=gm)

    between_turns(overtake)
    with pytest.raises(AlreadyHere):
        forum_import(file=io.BytesIO(RELEASED), owner=gm)

    rows = rows_of(RELEASED)
    assert Forum.objects.get().public_id == rows[0]["forum"]["public_id"]
    assert Character.objects.count() == len(every(rows, "character"))
    assert Roll.objects.count() == len(every(rows, "roll"))


@sqlite_only
def test_a_fight_file_joins_the_forum_only_when_it_is_whole(between_turns, rolled, forum):
    seen = []
    between_turns(lambda: seen.append((connection.in_atomic_block, forum.encounters.count())))
    copy = encounter_import(forum=forum, replay=replay(fight_document(rolled), referees()))
    assert seen[: rolled.round_count + 1] == [(False, 1)] * (rolled.round_count + 1)
    assert fight_document(forum.encounters.get(pk=copy.pk)) == fight_document(rolled)
    assert Forum.objects.get() == forum


def test_what_a_stopped_server_left_is_erased_a_day_later(rolled, forum):
    file, kept = replay(fight_document(rolled), referees()), ForumFactory()
    forum_stage(forum=forum)
    encounter_import(forum=kept, replay=file)
    assert Forum.objects.count() == 2
    Staging.objects.update(began_at=timezone.now() - timedelta(days=2))
    encounter_import(forum=kept, replay=file)
    assert Forum.objects.get() == kept


@pytest.fixture
def as_if_long(monkeypatch):
    return lambda: monkeypatch.setattr("combat.rules.json_text.LONG_FILE", 0)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_file_read_round_by_round_is_the_same_fight(path, as_if_long):
    usual = replay(read_document(path.read_bytes()), referees())
    as_if_long()
    packed = replay(read_document(path.read_bytes()), referees())
    assert isinstance(packed.rounds, Packed)
    assert tuple(packed.rounds) == usual.rounds
    assert packed.summary() == usual.summary()


@pytest.mark.parametrize(
    "text",
    [
        *("[]", "{", "{1:2}", '{"a" 1}', '{"a":1,}', '{"a":1}x', '{"a":1,"a":2}', '{"rounds":[{}'),
        *('{"rounds":[{},]}', '{"rounds":[{"a":1,"a":1}]}', '{"rounds":[{} {}]}'),
        json.dumps({"rounds": [json.loads("[" * (MAX_DEPTH - 1) + "]" * (MAX_DEPTH - 1))]}),
    ],
)
def test_a_long_file_is_refused_in_the_same_words(text, as_if_long):
    with pytest.raises(Refusal) as usual:
        read_document(text.encode())
    as_if_long()
    with pytest.raises(Refusal) as long:
        read_document(text.encode())
    assert str(long.value) == str(usual.value)


def test_the_fight_with_the_most_moves_comes_back_from_its_archive(gm):
    effect = {"kind": "damage", "on": "target", "when": "on_hit", "to": "", "amount": "10d20+100"}
    effects = [effect | {"rounds": 3}] * MAX_EFFECTS
    moves = [{"name": f"{n:я>80}", "cost": 1, "effects": effects} for n in range(MAX_MOVES)]
    sheets = [{"name": f"Боец {n}", "moves": moves} for n in range(MAX_FIGHTERS)]
    fight = make_fight(ForumFactory(system="shinobi"), *sheets)
    imported = forum_import(file=io.BytesIO(exported(fight.forum)), owner=gm)
    assert imported.forum.encounters.get().setup == fight.setup


def test_an_export_makes_as_many_queries_for_any_forum(gm_client, forum):
    counts = []
    for more in (1, 10):
        for _fight in range(more):
            pair = CharacterFactory.create_batch(
                2, forum=forum, entries=[EntryFactory(forum=forum)]
            )
            GmPage(gm_client, make_fight_of_characters(forum, *pair)).press("roll_resolve")
        with CaptureQueriesContext(connection) as queries:
            exported(forum)
        counts.append(len(queries))
    assert counts[0] == counts[1]


@sqlite_only
def test_what_is_large_goes_at_once_and_is_erased_in_turns(
    between_turns, rolled, forum, gm, gm_client, monkeypatch
):
    copy = encounter_import(forum=forum, replay=replay(fight_document(rolled), referees()))
    monkeypatch.setattr("forums.services.staging.FEW_ROWS", 0)
    seen = set()
    between_turns(lambda: seen.add(Encounter.objects.filter(forum__memberships__user=gm).count()))

    gm_client.post(f"{copy.gm_url}delete/")
    assert (seen, Encounter.objects.get(), Forum.objects.get()) == ({1}, rolled, forum)

    seen.clear()
    gm_client.post(f"/f/{forum.public_id}/settings/delete/", {"name": forum.name})
    assert (seen, Forum.objects.count(), Roll.objects.count()) == ({0}, 0, 0)
