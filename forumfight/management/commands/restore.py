import sqlite3
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext as _

from forumfight.backups.restoring import backup_restore
from forums.errors import Refusal


class Command(BaseCommand):
    help = "Bring back a file that `forumfight backup` made."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("source", type=Path, help="the backup")
        parser.add_argument(
            "--overwrite",
            action="store_true",
            help="replace the data that is here now, after backing it up",
        )

    def handle(self, *, source: Path, overwrite: bool, **options: Any) -> None:
        try:
            replaced = backup_restore(source, overwrite=overwrite)
        except OSError as error:
            raise CommandError(f"{error.filename or source}: {error.strerror}") from error
        except (sqlite3.Error, Refusal) as error:
            raise CommandError(error) from error
        if replaced:
            self.stdout.write(_("The replaced data is in %(file)s") % {"file": replaced})
        self.stdout.write(_("Restored. If the server is running, restart it."))
