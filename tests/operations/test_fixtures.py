"""What earlier versions wrote must still open. fixtures/write.py says where the files come from."""

import io
import json

import pytest

from combat.models.stored_states import StoredStates
from combat.rules.events import COMMON_EVENTS
from combat.rules.fight_file import read_document, replay
from combat.rules.referee import dump_state
from combat.systems.base import referees
from forumfight.archive.importing import forum_import
from tests.operations.archives import FIXTURES, every, exported, open_every_page, rows_of
from tests.operations.sites import Site


def kept(pattern):
    paths = sorted(FIXTURES.glob(f"*/{pattern}"))
    assert paths
    return pytest.mark.parametrize(
        "path", paths, ids=lambda path: f"{path.parent.name}/{path.name}"
    )


def assert_nothing_lost(old, new):
    """A later version may add fields to a row, and may name a sheet in place of repeating it."""
    for old_row, new_row in zip(with_sheets(old), with_sheets(new), strict=True):
        ((kind, fields),) = old_row.items()
        assert {name: new_row[kind][name] for name in fields} == fields


def with_sheets(archive):
    rows, fights = rows_of(archive), []
    for row in rows:
        if "encounter" in row:
            fights.append((row["encounter"]["setup"], [], []))
        ((kind, fields),) = row.items()
        if kind == "participant" and fields.get("sheet"):
            fights[-1][1].append(fields["sheet"])
        if "state" in fields:
            fights[-1][2].append(fields)
    for setup, newcomers, holders in fights:
        states = StoredStates(referees()[setup["system"]].from_json(setup), setup, newcomers)
        for fields in holders:
            if any(isinstance(each["sheet"], str) for each in fields["state"]["fighters"]):
                fields["state"] = dump_state(states.load(fields["state"]))
    return rows


@kept("*.fight.json")
def test_a_fight_file_replays_to_the_same_end(path):
    expected = json.loads(path.with_name(path.name.replace(".fight", ".result")).read_bytes())

    played = replay(read_document(path.read_bytes()), referees())

    assert played.summary() | {"fingerprint": played.fingerprints[-1]} == expected


@kept("*.jsonl.gz")
def test_an_archive_imports_whole_and_its_pages_open(path, gm, gm_client, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path  # where the portraits' names are free
    forum = forum_import(file=io.BytesIO(path.read_bytes()), owner=gm).forum

    assert_nothing_lost(path.read_bytes(), exported(forum))
    open_every_page(gm_client, forum)


@pytest.mark.hosting
@kept("backup.zip")
def test_a_database_migrates_to_the_same_forums(path, tmp_path):
    site = Site(tmp_path)  # on SQLite, whichever database the other tests use
    script = f"""
from pathlib import Path
from django.core.management import call_command
from forumfight.archive.exporting import forum_export
from forums.models import Forum

call_command("restore", {str(path)!r})
call_command("migrate")
for forum in Forum.objects.all():
    with Path(forum.system + ".jsonl.gz").open("wb") as file:
        forum_export(forum=forum, file=file)
"""
    result = site.run("shell", "-c", f"exec({script!r})")

    assert result.returncode == 0, result.stderr
    archives = list(path.parent.glob("*.jsonl.gz"))
    assert len(archives) >= 3
    for archive in archives:
        assert_nothing_lost(archive.read_bytes(), (tmp_path / archive.name).read_bytes())


@pytest.mark.parametrize("system", ["duel", "wolves", "shinobi"])
def test_the_fixtures_hold_every_kind_of_event(system):
    """A new kind belongs in sagas.py, and so in the fixtures of the version that brings it."""
    archives = [rows_of(path.read_bytes()) for path in FIXTURES.glob(f"*/{system}.jsonl.gz")]
    rounds = [row for rows in archives for row in every(rows, "round")]

    stored = {kind for row in rounds for kind, _facts in row["events"]}

    assert {kind.KEY for kind in (*COMMON_EVENTS, *referees()[system].referee.EVENTS)} <= stored
    assert {"moves", "rulings", "joins", "sums", "ending"} <= {
        key for row in rounds for key in row["record"]
    }
