import json
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from forumfight.backups.restoring import backup_restore
from forums.errors import Refusal
from tests.operations.conftest import POSTGRES
from tests.operations.sites import Visitor

PORTRAIT = "media/portraits/ёж.webp"
MAKE_RULES = """
from tests.factories.drafts import put_draft
from forums.services.system_versions import system_version_add
forum = Forum.objects.create(name="Own rules", system="custom")
for name in ("First", "Second"):
    system_version_add(forum=forum, definition={"format": 1, "name": name}, author="gm")
put_draft(forum, {"format": 1, "name": "Unpublished"})
"""
READ_RULES = """
import json
from combat.systems.custom.editor.drafts import system_draft_definition
forum = Forum.objects.get(name="Own rules")
versions = sorted((each.number, each.definition["name"]) for each in forum.system_versions.all())
names = forum.definition["name"], system_draft_definition(forum)["name"]
print(json.dumps([versions, forum.system_version, *names]))
"""


def forum_names(site):
    script = "print(*Forum.objects.order_by('pk').values_list('name', flat=True), sep='|')"
    return site.run("shell", "-v0", "-c", script).stdout.strip().split("|")


@pytest.fixture(scope="module")
def saved(new_site):
    """A backup taken from a running server while its host keeps creating forums."""
    site = new_site()
    with site.serving() as server, ThreadPoolExecutor() as pool:
        host = Visitor(server.url)
        host.sign_up(server.first_link)
        host.create_forum("Лунная стая")
        assert site.run("shell", "-c", MAKE_RULES).stderr == ""
        (site.data / PORTRAIT).parent.mkdir(parents=True)
        (site.data / PORTRAIT).write_bytes(b"a picture")
        saving = pool.submit(site.run, "backup", "saved.zip")
        while not saving.done():
            assert host.create_forum("Meanwhile").status == 200
    assert saving.result().returncode == 0, saving.result().stderr
    return site, site.folder / "saved.zip", host


def test_a_backup_brings_a_new_server_back_with_its_sign_ins(saved, site):
    _, backup, host = saved

    assert site.run("restore", backup).returncode == 0

    with site.serving() as server:
        host.base = server.url
        assert host.create_forum("Afterwards").status == 200
        assert "Лунная стая" in host.get("/").text
    assert "/k/join/" not in server.printed
    assert (site.data / PORTRAIT).read_bytes() == b"a picture"


@pytest.mark.hosting
def test_restore_overwrites_only_when_told_to_and_keeps_a_copy(saved):
    site, backup, _ = saved
    site.run("shell", "-c", "Forum.objects.create(name='Later', system='duel')")

    refused = site.run("restore", backup)
    assert (refused.returncode, "--overwrite" in refused.stderr) == (1, True)
    assert forum_names(site)[-1] == "Later"

    site.run("restore", backup, "--overwrite")
    names = forum_names(site)
    assert (names[0], "Later" in names) == ("Лунная стая", False)

    (copy,) = site.data.glob("backups/before-restore-*.zip")
    assert b"Later" in zipfile.ZipFile(copy).read("database")


@pytest.mark.hosting
def test_backup_overwrites_no_file_and_saves_no_empty_server(saved, site):
    full_site, backup, _ = saved

    assert "already exists" in full_site.run("backup", backup).stderr
    assert "Nothing to save" in site.run("backup").stderr


@pytest.mark.hosting
@pytest.mark.parametrize("target", ["safe/", "safe/x.zip"])
def test_backup_names_a_missing_folder_and_uses_it_once_it_is_there(saved, tmp_path, target):
    site, folder = saved[0], tmp_path / "safe"

    refused = site.run("backup", f"{tmp_path}/{target}")
    assert (refused.returncode, folder.exists()) == (1, False)
    assert f"There is no folder {folder}." in refused.stderr

    folder.mkdir()
    printed = site.run("backup", f"{tmp_path}/{target}").stdout
    (backup,) = folder.glob("*.zip")
    assert printed == f"{backup}\n"
    assert os.name == "nt" or backup.stat().st_mode & 0o777 == 0o600


@pytest.mark.hosting
def test_a_migration_is_preceded_by_a_backup_that_undoes_it(saved, site):
    site.run("restore", saved[1])

    site.run("migrate", "sessions", "zero")

    (copy,) = site.data.glob("backups/before-migration-*.zip")
    assert site.run("migrate", "--check").returncode == 1
    site.run("restore", copy, "--overwrite")
    assert site.run("migrate", "--check").returncode == 0


@pytest.mark.hosting
def test_no_migration_runs_if_its_backup_fails(saved, site):
    site.run("restore", saved[1])
    (site.data / "backups").write_text("a file where the folder should be")

    assert "was not upgraded" in site.run("migrate", "sessions", "zero").stderr
    assert site.run("migrate", "--check").returncode == 0


@pytest.mark.skipif(bool(POSTGRES), reason="Only SQLite has a file to ruin.")
@pytest.mark.hosting
def test_a_ruined_database_is_moved_aside_and_replaced(saved, site):
    site.data.mkdir()
    (site.data / "forumfight.sqlite3").write_bytes(b"ruined" * 1000)

    site.run("restore", saved[1], "--overwrite")

    assert forum_names(site)[0] == "Лунная стая"
    (kept,) = site.data.glob("backups/damaged-*/forumfight.sqlite3")
    assert kept.read_bytes() == b"ruined" * 1000


@pytest.mark.parametrize(
    "spoil",
    [
        lambda whole: b"",
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[:2000] + bytes(8) + whole[2008:],
        lambda whole: "не архив".encode("utf-16"),
    ],
    ids=["empty", "cut short", "altered", "text"],
)
def test_a_damaged_backup_is_refused_before_the_database_is_touched(saved, tmp_path, spoil):
    (tmp_path / "bad.zip").write_bytes(spoil(saved[1].read_bytes()))

    with pytest.raises(Refusal, match="damaged"):
        backup_restore(tmp_path / "bad.zip", overwrite=True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "forumfight-backup-2"}, "newer"),
        ({"migrations": [["forums", "9999_future"]]}, "newer"),
        ({"database": "SQLite" if POSTGRES else "PostgreSQL"}, "DATABASE_URL"),
        ({"migrations": 7}, "damaged"),
    ],
)
def test_a_backup_that_does_not_fit_is_refused(saved, tmp_path, change, message):
    with zipfile.ZipFile(saved[1]) as old, zipfile.ZipFile(tmp_path / "other.zip", "w") as new:
        new.writestr("manifest.json", json.dumps(json.loads(old.read("manifest.json")) | change))
        new.writestr("database", old.read("database"))

    with pytest.raises(Refusal, match=message):
        backup_restore(tmp_path / "other.zip", overwrite=True)


def test_a_backup_keeps_a_systems_versions_and_its_draft(saved, site):
    assert site.run("restore", saved[1]).returncode == 0

    kept = json.loads(site.run("shell", "-v0", "-c", READ_RULES).stdout)

    assert kept == [[[1, "First"], [2, "Second"]], 2, "Second", "Unpublished"]
