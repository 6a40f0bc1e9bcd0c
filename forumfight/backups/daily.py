"""A backup for each day on which the server runs, and only the latest of them kept."""

import shutil
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from forumfight import data_folder
from forumfight.background import repeating
from forumfight.backups.saving import STAMP, UNFINISHED, backup_path, backup_save, backups_folder
from forums.services.accounts import server_has_host

DAY = timedelta(days=1)
# A laptop is off at night, so there is no set hour: the server keeps asking whether one is due.
SECONDS_BETWEEN_LOOKS = 60
SECONDS_AFTER_FAILURE = 60 * 60


@dataclass(frozen=True)
class Backup:
    made: datetime
    path: Path

    @property
    def is_overdue(self) -> bool:
        return timezone.now() - self.made > 2 * DAY


def daily_backups() -> list[Backup]:
    """Oldest first. They are dated by name, which a copy of the folder does not change.

    One from the future, left by a wrong clock, must neither stop new ones nor push them out.
    """
    found = []
    for path in backups_folder().glob("daily-*.zip"):
        with suppress(ValueError):  # Somebody has renamed it, in order to keep it.
            made = datetime.strptime(path.stem, f"daily-{STAMP}").replace(tzinfo=UTC)
            if made <= timezone.now():
                found.append(Backup(made, path))
    return sorted(found, key=lambda backup: backup.made)


def back_up_if_due() -> None:
    if not _is_due() or not server_has_host():
        return
    with data_folder.lock("backup") as is_ours:  # Several servers may share the folder.
        if is_ours and _is_due():
            _delete_unfinished()
            backup_save(backup_path("daily"))
            for old in daily_backups()[: -settings.BACKUPS_KEPT]:
                # Windows refuses while another program has it open. Tomorrow will do.
                with suppress(PermissionError):
                    old.path.unlink(missing_ok=True)


def backing_up_daily() -> AbstractContextManager[None]:
    return repeating(
        back_up_if_due,
        name="backups",
        pause=SECONDS_BETWEEN_LOOKS,
        pause_after_failure=SECONDS_AFTER_FAILURE,
        failure="The daily backup failed. It will be tried again in an hour.",
    )


def _is_due() -> bool:
    made = daily_backups()
    return settings.BACKUPS_KEPT > 0 and (not made or timezone.now() - made[-1].made >= DAY)


def _delete_unfinished() -> None:
    """What a server left when it was stopped in the middle of a backup."""
    for folder in backups_folder().glob(f"{UNFINISHED}*"):
        with suppress(FileNotFoundError):
            if datetime.fromtimestamp(folder.stat().st_mtime, UTC) < timezone.now() - DAY:
                shutil.rmtree(folder, ignore_errors=True)
