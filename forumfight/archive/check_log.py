"""A forum's checks and their log in an archive."""

from django.conf import settings
from django.utils.module_loading import import_string

from combat.checks.records import MAX_CHARACTERS, Result
from forumfight.archive import rows
from forumfight.archive.sheet_checks import impossible
from forums.errors import refusals_at
from forums.models import Forum
from forums.records import load


def check_named_check(row: rows.CheckRow, forum: Forum) -> None:
    if row.outline:
        with refusals_at("outline"):
            import_string(settings.CHECK_OUTLINES)(row.outline, row.names, forum.language)


class CheckLogCheck:
    """Entries, and the server's dice in them, are numbered without gaps."""

    def __init__(self) -> None:
        self.entries = self.rolls = self.last_roll = self.attempts = 0

    def entry(self, row: rows.CheckEntryRow) -> None:
        self.close()
        self.entries, self.last_roll, self.attempts = self.entries + 1, row.last_roll, 0
        if row.number != self.entries:
            raise impossible("number", row.number)

    def attempt(self, row: rows.AttemptRow) -> None:
        self.attempts += 1
        if self.attempts > MAX_CHARACTERS:
            raise impossible("name", row.name)
        for die in load(Result, row.record, at="record").dice:
            self.rolls += die.number is not None
            if die.number not in {None, self.rolls}:
                raise impossible("record.dice", die.number)

    def close(self) -> None:
        if self.rolls != self.last_roll:
            raise impossible("last_roll", self.last_roll)
