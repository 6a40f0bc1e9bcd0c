"""Making the data folder ready, and keeping what it holds from the machine's other users."""

import logging
import os
import sqlite3
import stat
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

logger = logging.getLogger(__name__)

OTHER_USERS = stat.S_IRWXG | stat.S_IRWXO
PRIVATE = ("forumfight.sqlite3*", "secret-key", "media", "backups")
ADDRESS = "last-address"
SERVING = "server"  # the lock that a running server holds


def prepare() -> None:
    folder = settings.DATA_FOLDER
    os.umask(OTHER_USERS)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ImproperlyConfigured(
            f"FORUMFIGHT_DATA must be a folder that this user can write to, "
            f"and {folder} is not: {error.strerror}."
        ) from error
    # The folder itself keeps its mode: it may be one that others use too, such as a home or /tmp.
    for pattern in PRIVATE:
        for path in folder.glob(pattern):
            _make_private(path)
    str(settings.SECRET_KEY)  # A wrong key is refused now, not at somebody's sign-in.


def remember_address(address: str) -> None:
    """So that a command can print a link to a server that has no public address."""
    with suppress(OSError):  # A full disk need not stop the server from showing what it has.
        (settings.DATA_FOLDER / ADDRESS).write_text(address, encoding="utf-8")


def last_address() -> str:
    try:
        return (settings.DATA_FOLDER / ADDRESS).read_text(encoding="utf-8").strip()
    except OSError:
        return ""


def forget_address() -> None:
    (settings.DATA_FOLDER / ADDRESS).unlink(missing_ok=True)


@contextmanager
def lock(name: str) -> Iterator[bool]:
    """Says whether this process got it. It never waits, and ends with the process at the latest.

    An empty SQLite file is the standard library's one lock that works on every system.
    """
    with closing(sqlite3.connect(settings.DATA_FOLDER / f"{name}.lock", timeout=0)) as file:
        try:
            file.execute("PRAGMA journal_mode=OFF")  # So that it needs no room on the disk.
            file.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
        yield file.in_transaction


def is_served() -> bool:
    with lock(SERVING) as is_free:
        return not is_free


def _make_private(path: Path) -> None:
    if os.name == "nt":  # It has no such modes. A user's own folders are private there.
        return
    try:
        mode = stat.S_IMODE(path.stat().st_mode)
        if mode & OTHER_USERS:
            path.chmod(mode & ~OTHER_USERS)
    except FileNotFoundError:
        pass  # SQLite's journal comes and goes.
    except OSError as error:
        logger.warning("Other users of this machine may read %s: %s.", path, error.strerror)
