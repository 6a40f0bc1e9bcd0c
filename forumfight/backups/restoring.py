import gc
import json
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone
from django.utils.translation import gettext as _

from forumfight import data_folder
from forumfight.backups import databases
from forumfight.backups.saving import (
    DATABASE,
    FORMAT,
    MANIFEST,
    MEDIA,
    SECRET_KEY,
    STAMP,
    UNFINISHED,
    backup_path,
    backup_save,
)
from forumfight.backups.schema import from_the_future
from forums.errors import Refusal

# What a server holds after being started but before anybody has made an account.
BOOKKEEPING = {
    "auth_permission",
    "django_content_type",
    "django_migrations",
    "django_session",
    "forums_invitation",
    "forums_throttle",
}


def backup_restore(source: Path, *, overwrite: bool) -> Path | None:
    """Check all of the backup, then restore it. Returns where the replaced data was put."""
    with tempfile.TemporaryDirectory(dir=settings.DATA_FOLDER, prefix=UNFINISHED) as name:
        folder = Path(name)
        _unpack(source, folder)
        replaced = _set_present_data_aside(overwrite=overwrite)
        if (folder / MEDIA).is_dir():
            shutil.copytree(folder / MEDIA, settings.MEDIA_ROOT, dirs_exist_ok=True)
        databases.copy_in(folder / DATABASE)
        if (folder / SECRET_KEY).is_file():
            (folder / SECRET_KEY).chmod(0o600)
            (folder / SECRET_KEY).replace(settings.DATA_FOLDER / SECRET_KEY)
    return replaced


def _unpack(source: Path, folder: Path) -> None:
    damaged = Refusal(_("%(file)s is damaged or is not a Forumfight backup.") % {"file": source})
    try:
        with source.open("rb") as file, zipfile.ZipFile(file) as zipped:
            manifest = json.loads(zipped.read(MANIFEST))
            version, kind = manifest["format"], manifest["database"]
            migrations = {(app, name) for app, name in manifest["migrations"]}
            zipped.extractall(folder)  # Verifies every checksum, and stays inside the folder.
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise damaged from error
    if version != FORMAT or from_the_future(migrations):
        raise Refusal(_("A newer Forumfight made this backup. Upgrade first."))
    if kind != connection.display_name:
        raise Refusal(
            _("This is a backup of %(theirs)s, and DATABASE_URL selects %(ours)s.")
            % {"theirs": kind, "ours": connection.display_name}
        )
    if not (folder / DATABASE).is_file() or not (folder / DATABASE).stat().st_size:
        raise damaged


def _set_present_data_aside(*, overwrite: bool) -> Path | None:
    try:
        in_use, damaged = _holds_data(), False
    except DatabaseError as error:
        code = getattr(error.__cause__, "sqlite_errorcode", None)
        if code not in {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}:
            raise
        in_use = damaged = True
    if not in_use:
        return None
    if not overwrite:
        raise Refusal(
            _("This server already holds data. Add --overwrite to replace it; a copy is kept.")
        )
    if damaged:
        return _move_damaged_sqlite_file()
    copy = backup_path("before-restore")
    backup_save(copy)
    return copy


def _holds_data() -> bool:
    with connection.cursor() as cursor:
        for table in set(connection.introspection.table_names(cursor)) - BOOKKEEPING:
            cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


def _move_damaged_sqlite_file() -> Path:
    # Windows would not move an open file, and elsewhere the server would go on writing to it.
    if data_folder.is_served():
        raise Refusal(_("Forumfight is running. Stop it, and try again."))
    connection.close()
    gc.collect()  # A connection that failed while opening holds the file until it is collected.
    database = Path(connection.settings_dict["NAME"])
    folder = database.parent / "backups" / f"damaged-{timezone.now():{STAMP}}"
    folder.mkdir(parents=True)
    for path in database.parent.glob(f"{database.name}*"):
        path.rename(folder / path.name)
    return folder
