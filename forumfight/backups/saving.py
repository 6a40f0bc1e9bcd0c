"""A backup is a zip of a manifest, the database, the secret key and the uploaded files."""

import json
import os
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from forumfight.backups import databases

FORMAT = "forumfight-backup-1"
MANIFEST, DATABASE, SECRET_KEY, MEDIA = "manifest.json", "database", "secret-key", "media"
STAMP = "%Y%m%d-%H%M%S"
UNFINISHED = ".unfinished-"


def backups_folder() -> Path:
    return settings.DATA_FOLDER / "backups"


def backup_path(purpose: str, folder: Path | None = None) -> Path:
    """A name that sorts by time and is not taken."""
    folder = folder or backups_folder()
    folder.mkdir(parents=True, exist_ok=True)
    stem = f"{purpose}-{timezone.now():{STAMP}}"
    path, copy = folder / f"{stem}.zip", 1
    while path.exists():
        copy += 1
        path = folder / f"{stem}_{copy}.zip"
    return path


def backup_save(target: Path) -> None:
    """`target` appears complete or not at all."""
    manifest = {
        "format": FORMAT,
        "made": timezone.now().isoformat(timespec="seconds"),
        "database": connection.display_name,
        "migrations": sorted(MigrationRecorder(connection).applied_migrations()),
    }
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=UNFINISHED) as folder:
        snapshot, draft = Path(folder, DATABASE), Path(folder, target.stem + ".part")
        databases.copy_out(snapshot)
        with draft.open("wb") as file:
            with zipfile.ZipFile(
                file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
            ) as zipped:
                zipped.writestr(MANIFEST, json.dumps(manifest))
                zipped.write(snapshot, DATABASE)
                _add_files(zipped)
            file.flush()
            os.fsync(file.fileno())
        draft.chmod(0o600)  # It holds password hashes and the key.
        draft.replace(target)


def _add_files(zipped: zipfile.ZipFile) -> None:
    media = Path(settings.MEDIA_ROOT)
    files = {f"{MEDIA}/{path.relative_to(media).as_posix()}": path for path in media.rglob("*")}
    for name, path in {SECRET_KEY: settings.DATA_FOLDER / SECRET_KEY, **files}.items():
        with suppress(FileNotFoundError):  # No key file, or a portrait deleted just now.
            zipped.write(path, name)
