import re
import tomllib

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db.backends.sqlite3.base import DatabaseWrapper
from packaging.requirements import Requirement

from forumfight import environment
from tests.operations.sites import ROOT

READERS = {
    "FORUMFIGHT_URL": lambda folder: environment.public_url(),
    "FORUMFIGHT_PROXY": lambda folder: environment.trusted_proxy(),
    "FORUMFIGHT_OPEN_SIGN_UP": lambda folder: environment.flag("FORUMFIGHT_OPEN_SIGN_UP"),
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


def test_every_dependency_is_pinned_to_a_version_that_the_package_allows():
    pins = dict(re.findall(r"^(\S+)==(\S+)$", (ROOT / "requirements.txt").read_text(), re.M))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]

    for requirement in map(Requirement, project["dependencies"]):
        assert pins[requirement.name] in requirement.specifier
