import os
import re
import subprocess
import tomllib

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.template import Context, Template
from packaging.requirements import Requirement
from waitress.proxy_headers import parse_proxy_headers

from forumfight import environment
from forums.accounts.throttle import client_address
from tests.operations.sites import ROOT, not_on_windows

READERS = {
    "FORUMFIGHT_URL": lambda folder: environment.public_url(),
    "FORUMFIGHT_PROXY": lambda folder: environment.trusted_proxy(),
    "FORUMFIGHT_OPEN_SIGN_UP": lambda folder: environment.flag("FORUMFIGHT_OPEN_SIGN_UP"),
    "FORUMFIGHT_BACKUPS": lambda folder: environment.backups_kept(),
    "FORUMFIGHT_SECRET_KEY": environment.secret_key,
    "DATABASE_URL": environment.database,
}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("FORUMFIGHT_URL", "fights.example.org"),
        ("FORUMFIGHT_URL", "https://example.org/fights"),
        ("FORUMFIGHT_URL", "https://example.org:port"),
        ("FORUMFIGHT_URL", "https://me:hunter2@example.org"),
        ("FORUMFIGHT_URL", "https://"),
        ("FORUMFIGHT_PROXY", "nginx"),
        ("FORUMFIGHT_OPEN_SIGN_UP", "maybe"),
        ("FORUMFIGHT_BACKUPS", "-1"),
        ("FORUMFIGHT_BACKUPS", "a week"),
        ("FORUMFIGHT_SECRET_KEY", "hunter2"),
        ("DATABASE_URL", "mysql://me:hunter2@db/fights"),
        ("DATABASE_URL", "postgres://me:hunter2#@db/fights"),
        ("DATABASE_URL", "postgres://me:hunter2@db"),
        ("DATABASE_URL", "hunter2"),
    ],
)
def test_a_wrong_setting_is_named_and_no_secret_is_repeated(monkeypatch, tmp_path, name, value):
    monkeypatch.setenv(name, value)

    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        READERS[name](tmp_path)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        (" HTTPS://Fights.Example.org:443/ ", "https://fights.example.org"),
        ("http://192.0.2.1:8000", "http://192.0.2.1:8000"),
        ("https://пример.испытание", "https://xn--e1afmkfd.xn--80akhbyknj4f"),
        ("http://[::1]:8000", "http://[::1]:8000"),
    ],
)
def test_the_public_address_is_written_as_a_browser_writes_it(monkeypatch, typed, origin):
    monkeypatch.setenv("FORUMFIGHT_URL", typed)
    assert environment.public_url() == origin


def test_the_secret_key_is_made_once_for_each_folder(tmp_path):
    key = environment.secret_key(tmp_path / "one")

    assert environment.secret_key(tmp_path / "one") == key
    assert environment.secret_key(tmp_path / "two") != key
    assert len(key) >= environment.SHORTEST_KEY


def test_sqlite_syncs_every_commit_to_disk(monkeypatch, tmp_path):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    config = environment.database(tmp_path)
    wrapper = DatabaseWrapper(config)

    database = wrapper.get_new_connection(wrapper.get_connection_params())

    full = 2
    assert database.execute("PRAGMA synchronous").fetchone() == (full,)
    assert database.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    database.close()


@pytest.mark.parametrize(
    ("installed", "name"),
    [(True, "forumfight"), (False, "py run.py" if os.name == "nt" else "python3 run.py")],
)
def test_a_page_can_name_the_command_that_this_copy_has(monkeypatch, installed, name):
    monkeypatch.setattr(environment, "INSTALLED", installed)

    assert Template("{% load hosting %}{% command_name %}").render(Context()) == name


@pytest.mark.parametrize(
    ("forwarded", "counted"),
    [
        ("::ffff:203.0.113.5", "203.0.113.5"),
        ("[::ffff:203.0.113.5]:4711", "203.0.113.5"),
        ("::ffff:cb00:7105", "203.0.113.5"),
        ("192.0.2.9, ::ffff:203.0.113.5", "203.0.113.5"),
        ("203.0.113.5:4711", "203.0.113.5"),
        ("2001:db8::5", "2001:db8::/64"),
    ],
)
def test_a_forwarded_address_is_counted_whole(rf, forwarded, counted):
    request = rf.get("/", headers={"X-Forwarded-For": forwarded})

    parse_proxy_headers(request.META, 1, {"x-forwarded-for"})

    assert client_address(request) == counted


def run_the_manuals_wrapper(settings_file):
    """With `env` in place of the command, so that it prints what Forumfight would get."""
    manual = (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
    script = re.search(r"```sh\n(#!/bin/sh\n.*?)```", manual, re.S)[1]
    script = script.replace("/etc/forumfight.env", str(settings_file))
    script = re.sub("(?m)^exec .*", "exec env", script)
    return subprocess.run(["sh", "-c", script], capture_output=True, text=True)


@pytest.mark.parametrize("quote", ["", '"', "'"])
@not_on_windows
def test_the_manuals_wrapper_hands_over_each_setting_as_it_is_written(tmp_path, quote):
    values = {
        "DATABASE_URL": "postgres:///fights?sslmode=require&connect_timeout=5",
        "FORUMFIGHT_DATA": "/srv/my fights",
        "FORUMFIGHT_SECRET_KEY": "a$b(c;d#e*f=",
    }
    lines = [f"{name}={quote}{value}{quote}" for name, value in values.items()]
    (tmp_path / "env").write_text("\n".join(["# FORUMFIGHT_DEBUG=1", "", *lines]))

    printed = run_the_manuals_wrapper(tmp_path / "env").stdout

    assert {f"{name}={value}" for name, value in values.items()} <= set(printed.splitlines())
    assert "FORUMFIGHT_DEBUG=1" not in printed


@not_on_windows
def test_the_manuals_wrapper_stops_if_it_cannot_read_the_settings(tmp_path):
    result = run_the_manuals_wrapper(tmp_path / "missing")

    assert (result.returncode > 0, result.stdout) == (True, "")


def test_every_dependency_is_pinned_to_a_version_that_the_package_allows():
    pins = dict(re.findall(r"^(\S+)==(\S+)$", (ROOT / "requirements.txt").read_text(), re.M))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]

    for requirement in map(Requirement, project["dependencies"]):
        assert pins[requirement.name] in requirement.specifier
