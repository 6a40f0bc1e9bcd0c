"""Copying a database out and back in, consistently and while it is in use."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from django.db import connection
from django.utils.translation import gettext as _

from forums.errors import Refusal


def copy_out(target: Path) -> None:
    if connection.vendor == "sqlite":
        _copy_sqlite(Path(connection.settings_dict["NAME"]), target)
    else:
        portable = ["--no-owner", "--no-privileges", "--clean", "--if-exists"]
        _run_postgres_tool("pg_dump", *portable, f"--file={target}")


def copy_in(source: Path) -> None:
    """Replace everything in one transaction: a failure leaves the database as it was."""
    if connection.vendor == "sqlite":
        connection.close()
        _copy_sqlite(source, Path(connection.settings_dict["NAME"]))
        return
    # The dump drops its own tables, but not those that a later version has added.
    tables = ", ".join(map(connection.ops.quote_name, connection.introspection.table_names()))
    drop = [f"--command=DROP TABLE {tables} CASCADE"] if tables else []
    strict = ["--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1"]
    _run_postgres_tool("psql", *strict, *drop, f"--file={source}")


def _copy_sqlite(source: Path, target: Path) -> None:
    # Copying the file itself would miss the rows that are still in the write-ahead log.
    with (
        closing(sqlite3.connect(source, timeout=60)) as reader,
        closing(sqlite3.connect(target, timeout=60)) as writer,
    ):
        reader.backup(writer)


def _run_postgres_tool(tool: str, *arguments: str) -> None:
    config = connection.settings_dict
    # Through the environment, where other users of the machine cannot read the password.
    access = {
        "PGDATABASE": config["NAME"],
        "PGUSER": config["USER"],
        "PGPASSWORD": config["PASSWORD"],
        "PGHOST": config["HOST"],
        "PGPORT": config["PORT"],
        **{f"PG{name.upper()}": value for name, value in config["OPTIONS"].items()},
    }
    try:
        subprocess.run(
            [tool, "--no-password", *arguments],
            env=os.environ | {name: str(value) for name, value in access.items() if value},
            capture_output=True,
            text=True,
            errors="replace",
            check=True,
        )
    except FileNotFoundError:
        raise Refusal(
            _("%(tool)s is not installed. It comes with PostgreSQL's client tools.")
            % {"tool": tool}
        ) from None
    except subprocess.CalledProcessError as failure:
        raise Refusal(f"{tool}: {failure.stderr.strip()}") from failure
