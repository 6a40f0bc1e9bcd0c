"""A real server on loopback, and browsers that are connected to it."""

import http.client
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings

from bench.browser import HOST, Browser, over_http


@contextmanager
def browsing(port: int, *, timeout: float = 45) -> Iterator[Browser]:
    with closing(http.client.HTTPConnection(HOST, port, timeout=timeout)) as connection:
        yield Browser(over_http(connection))


@contextmanager
def serving(folder: Path, **more: str) -> Iterator[tuple[int, int]]:
    """The server's process id and port. It shares our key, so it knows the GMs' sessions."""
    command = [sys.executable, str(Path(__file__).parents[1] / "manage.py"), "serve", "--port=0"]
    own = {"FORUMFIGHT_DATA": str(folder), "FORUMFIGHT_SECRET_KEY": str(settings.SECRET_KEY)}
    variables = (
        os.environ | own | more | {"FORUMFIGHT_BACKUPS": "0", "LC_ALL": "C", "PYTHONUTF8": "1"}
    )
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE) as process:
        try:
            for line in process.stdout or ():
                if ready := re.search(rb"running at \S+:(\d+)/", line):
                    break
            else:
                raise RuntimeError("The server did not start.")
            yield process.pid, int(ready[1])
        finally:
            process.terminate()


def peak_megabytes(process: int) -> float | None:
    status = Path(f"/proc/{process}/status")
    peak = re.search(r"VmHWM:\s+(\d+) kB", status.read_text()) if status.exists() else None
    return int(peak[1]) * 1024 / 1e6 if peak else None


def cpu_seconds(process: int) -> float:
    """0 anywhere but on Linux."""
    stat = Path(f"/proc/{process}/stat")
    ticks = stat.read_text().rpartition(")")[2].split()[11:13] if stat.exists() else []
    return sum(map(int, ticks)) / 100
