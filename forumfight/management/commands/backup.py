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
            type=Path,
            help="a new file, or a folder to put one in (default: backups/ in the data folder)",
        )

    def handle(self, *, target: Path | None, **options: Any) -> None:
        if not connection.introspection.table_names():
            raise CommandError(
                _("Nothing to save. Check FORUMFIGHT_DATA (%(folder)s) and DATABASE_URL.")
                % {"folder": settings.DATA_FOLDER}
            )
        try:
            if target is None or target.is_dir():
                target = backup_path("forumfight", target)
            if target.exists():
                raise Refusal(_("%(file)s already exists.") % {"file": target})
            backup_save(target)
        except OSError as error:
            raise CommandError(f"{target or error.filename}: {error.strerror}") from error
        except (sqlite3.Error, Refusal) as error:
            raise CommandError(error) from error
        self.stdout.write(str(target))
