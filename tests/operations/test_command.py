import json
import os
import re
import socket
import sys

import pytest

from tests.operations.conftest import POSTGRES
from tests.operations.sites import ROOT, Visitor, not_on_windows

pytestmark = pytest.mark.hosting


def test_a_first_start_leads_to_a_forum_that_outlives_a_restart(site):
    with site.serving() as server:
        host = Visitor(server.url, language="ru")
        assert "Новый форум" in host.sign_up(server.first_link).text
        page = host.create_forum("Лунная стая").text
        styles = host.get(re.search(r"/static/css/theme\.\w+\.css", page)[0])
        assert "immutable" in styles.headers["Cache-Control"]
    # Windows has no signal that asks politely: there the server has just been killed.
    assert server.process.returncode == (1 if os.name == "nt" else 0)

    with site.serving() as server:
        host.base = server.url
        assert "Лунная стая" in host.get("/").text
        assert host.get("/session/").text == '{"signedIn": true}'
        assert "/k/join/" not in server.printed
    assert site.log.read_text() == ""
    assert not (site.data / "backups").exists()


def open_to_others(folder):
    return sorted(path.name for path in folder.iterdir() if path.stat().st_mode & 0o077)


@not_on_windows
def test_what_the_server_writes_is_private_even_in_an_open_folder(site):
    site.data.mkdir()
    site.data.chmod(0o755)

    with site.serving() as server:
        Visitor(server.url).sign_up(server.first_link)
        site.run("backup")

        assert (site.data / "backups").exists()
        assert POSTGRES or (site.data / "forumfight.sqlite3-wal").exists()
        assert open_to_others(site.data) == []
    assert site.data.stat().st_mode & 0o777 == 0o755


@pytest.mark.parametrize(
    "start",
    [(ROOT / "manage.py", "check"), ("-c", "import forumfight.wsgi")],
    ids=["command", "wsgi"],
)
@not_on_windows
def test_a_start_closes_what_was_open_and_leaves_other_files_alone(site, start):
    for name in ("media", "backups"):
        (site.data / name).mkdir(parents=True)
    for name in ("forumfight.sqlite3", "forumfight.sqlite3-wal", "notes.txt"):
        (site.data / name).touch()
    (site.data / "secret-key").write_text("a key")
    for path in site.data.iterdir():
        path.chmod(0o755)
    site.command = (sys.executable,)

    assert site.run(*start, PYTHONPATH=str(ROOT)).returncode == 0

    assert open_to_others(site.data) == ["notes.txt"]


def test_a_reset_link_leads_to_the_port_that_the_server_took(site):
    with site.serving() as server:
        Visitor(server.url).sign_up(server.first_link)

        link = site.run("reset-link", "Хозяйка").stdout.strip()

        assert link.startswith(f"{server.url}/")
        assert 'name="new_password1"' in Visitor(server.url).get(link).text


def test_a_busy_port_is_named(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = site.run("serve", f"--port={taken.getsockname()[1]}")

    assert result.returncode == 1
    assert "Try another --host or --port" in result.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("FORUMFIGHT_URL", "example.org"),
        ("FORUMFIGHT_DATA", f"{__file__}/data"),
        ("DATABASE_URL", "postgres://me:hunter2@%2Fno%2Fsuch%2Ffolder/fights"),
    ],
)
def test_a_wrong_setting_stops_the_start_without_a_traceback(site, name, value):
    result = site.run("serve", "--port=0", **{name: value})

    assert result.returncode == 1
    assert name in result.stderr
    assert "Traceback" not in result.stderr
    assert "hunter2" not in result.stderr


def test_the_deployment_check_wants_only_an_https_address(site):
    check = ("check", "--deploy", "--fail-level=WARNING")

    assert "FORUMFIGHT_URL" in site.run(*check).stderr
    assert site.run(*check, FORUMFIGHT_URL="https://fights.example.org").returncode == 0


@pytest.mark.parametrize("command", ["replay", "odds", "read-dice"])
def test_a_stand_alone_command_needs_no_data_folder(site, command):
    stats = {"strength": 3, "agility": 3, "reaction": 3}
    fighters = [{"id": name, "name": name, **stats} for name in "ab"]
    fight = json.dumps({"format": 1, "system": "duel", "fighters": fighters, "rounds": []})
    text = "Ёж бросает 1d6: 4" if command == "read-dice" else fight
    (site.folder / "input").write_text(text, encoding="utf-8")

    result = site.run(command, "input", FORUMFIGHT_DATA=f"{__file__}/data")

    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout


def test_the_demo_is_added_once_and_leaves_the_first_account_to_be_made(site):
    with site.serving("--demo"):
        pass
    with site.serving("--demo") as server:
        front_page = Visitor(server.url).get("/").text

        assert len(re.findall(r'href="/f/\w+/characters/"', front_page)) == 3
        assert "first account" in Visitor(server.url).get(server.first_link).text


def test_an_old_version_refuses_a_newer_database(site):
    site.run("migrate")
    site.run(
        "shell",
        "-c",
        "from django.db.migrations.recorder import MigrationRecorder as Recorder;"
        "Recorder.Migration.objects.create(app='forums', name='9999_future')",
    )

    assert "A newer Forumfight" in site.run("serve", "--port=0").stderr


@pytest.mark.skipif(not POSTGRES, reason="Needs DATABASE_URL to name a PostgreSQL.")
def test_two_servers_share_one_postgresql(site, new_site):
    site.environment["FORUMFIGHT_SECRET_KEY"] = "the same key on both machines " * 2
    twin = new_site()
    twin.environment = site.environment

    with site.serving() as first, twin.serving() as second:
        host = Visitor(first.url)
        host.sign_up(first.first_link)
        host.base = second.url
        host.create_forum("Made on the second")

        assert "Made on the second" in Visitor(first.url).get("/").text
        assert Visitor(second.url).get(second.first_link).status == 404


def test_a_redirected_post_is_utf8_whatever_the_code_page(site):
    fight = ROOT / "tests/operations/fixtures/0.1.0/wolves-1.fight.json"

    result = site.run("replay", fight, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")

    assert result.stdout.startswith("[b]Бой: Серый Клык — Костяной Вой[/b]")
