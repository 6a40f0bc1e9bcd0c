import os
import sqlite3
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection
from django.utils.translation import gettext as _

from forumfight.backups.saving import backup_path, backup_save
from forums.errors import Refusal


class Command(BaseCommand):
    help = "Save the database, the portraits and the secret key to one file. Safe while serving."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "target",
            nargs="?",
            help="a new file, or a folder to put one in (default: backups/ in the data folder)",
        )

    def handle(self, *, target: str | Path | None, **options: Any) -> None:
        if not connection.introspection.table_names():
            raise CommandError(
                _("Nothing to save. Check FORUMFIGHT_DATA (%(folder)s) and DATABASE_URL.")
                % {"folder": settings.DATA_FOLDER}
            )
        try:
            path = backup_path("forumfight") if target is None else _chosen_path(target)
            backup_save(path)
        except OSError as error:
            raise CommandError(f"{target or error.filename}: {error.strerror}") from error
        except (sqlite3.Error, Refusal) as error:
            raise CommandError(error) from error
        self.stdout.write(str(path))


def _chosen_path(target: str | Path) -> Path:
    path = Path(target)
    if path.is_dir():
        return backup_path("forumfight", path)
    # Path forgets a final slash. A missing folder is not made, as it may be an unmounted disk.
    folder = path if str(target).endswith(("/", os.sep)) else path.parent
    if not folder.is_dir():
        raise Refusal(
            _("There is no folder %(folder)s. Make it, or choose another.") % {"folder": folder}
        )
    if path.exists():
        raise Refusal(_("%(file)s already exists.") % {"file": path})
    return path
