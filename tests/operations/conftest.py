import os
import secrets
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.operations.sites import Site

POSTGRES = os.environ.get("DATABASE_URL")


@pytest.fixture(scope="module")
def new_site(tmp_path_factory):
    """Make an empty site, on the kind of database that the tests are running on."""
    databases = []

    def new_site():
        site = Site(tmp_path_factory.mktemp("site"))
        if POSTGRES:
            databases.append(name := f"site_{secrets.token_hex(6)}")
            _administer(f"CREATE DATABASE {name}")
            site.environment["DATABASE_URL"] = urlsplit(POSTGRES)._replace(path=name).geturl()
        return site

    yield new_site
    for name in databases:
        _administer(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def site(new_site):
    return new_site()


def _administer(statement):
    with psycopg.connect(POSTGRES, autocommit=True) as connection:
        connection.execute(statement)
