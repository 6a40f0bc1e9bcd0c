"""Guards around migrations: a backup before any, and no old code on a newer database."""

import sqlite3
from collections.abc import Iterable
from typing import Any

from django.core.management.base import CommandError, OutputWrapper
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils.translation import gettext as _

from forumfight.backups.saving import backup_path, backup_save
from forums.errors import Refusal


def from_the_future(applied: Iterable[tuple[str, str]]) -> bool:
    on_disk = MigrationLoader(None).disk_migrations
    squashed = {old for migration in on_disk.values() for old in migration.replaces}
    return not set(applied) <= on_disk.keys() | squashed


def back_up_before_migrating(*, plan: list[Any], stdout: OutputWrapper, **kwargs: Any) -> None:
    if not plan or not MigrationRecorder(connection).applied_migrations():
        return
    try:
        path = backup_path("before-migration")
        backup_save(path)
    except (OSError, sqlite3.Error, Refusal) as error:
        raise CommandError(
            _("The database was not upgraded, because it could not be backed up: %(cause)s")
            % {"cause": error}
        ) from error
    stdout.write(_("Backup before the upgrade: %(file)s") % {"file": path})
