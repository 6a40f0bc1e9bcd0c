"""A PostgreSQL server for one run."""

import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.browser import HOST


@contextmanager
def postgresql_url() -> Iterator[str | None]:
    """BENCH_DATABASE_URL, or a new server on loopback with the default settings, or None."""
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (installed and installed[-1])
    if (given := os.environ.get("BENCH_DATABASE_URL")) or not initdb:
        yield given
        return
    with socket.create_server((HOST, 0)) as spare:
        port = spare.getsockname()[1]
    # PostgreSQL refuses to run as root.
    user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="forumfight-postgresql-") as folder:
        if user:
            shutil.chown(folder, user)

        def call(program: str, *arguments: str) -> None:
            command = [str(Path(initdb).with_name(program)), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, stdout=subprocess.DEVNULL, check=True)

        call("initdb", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--no-locale", "--no-sync")
        options = f"-p {port} -k {folder} -c listen_addresses={HOST}"
        call("pg_ctl", "-l", "log", "-w", "-o", options, "start")
        try:
            yield f"postgres://postgres@{HOST}:{port}/postgres"
        finally:
            call("pg_ctl", "-m", "immediate", "stop")
