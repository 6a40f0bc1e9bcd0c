"""What a table's row would change on a sheet that the forum already has."""

from dataclasses import dataclass
from typing import Any

from django.utils import translation
from django.utils.translation import gettext as _

from characters.ledger.grants import Amount, counted_in
from characters.models import Character, Entry
from characters.sheets.reading import Sheets
from characters.sheets.rewrites import Rewrite
from characters.sheets.services import Details, edit_history
from characters.systems.values import SheetData
from forums.models import Forum
from forums.records import dump
from forums.text import search_key


@dataclass(frozen=True)
class Update:
    character: Character
    rewrite: Rewrite
    entries: tuple[Entry, ...] | None  # None if they stay
    amounts: list[Amount]

    @property
    def lines(self) -> list[str]:
        """Without what the mere passing of days has changed."""
        return [line for change in self.rewrite.history if change.author for line in change.lines]


def import_reason(forum: Forum) -> str:
    with translation.override(forum.language):
        return _("Imported from a table")


def update_of(
    sheets: Sheets, character: Character, after: SheetData[Any], details: Details, author: str
) -> Update | None:
    """None if the sheet is like that already."""
    before = sheets.read(character)
    same_entries = set(before.entries) == set(after.entries)
    asked = sheets.system.form_values
    if asked(dump(after.build)) == asked(dump(before.build)) and same_entries:
        after = before  # The form spells out defaults that the stored build may leave unsaid.
    new = {name: value for name, value in details.items() if value != getattr(character, name)}
    if not new and same_entries and before.build == after.build:
        return None
    history = edit_history(sheets, character, after, new, author, import_reason(sheets.forum))
    keys = {"player_key": search_key(new["player_name"])} if "player_name" in new else {}
    return Update(
        character,
        Rewrite(character, dump(after.build, brief=True), history, new | keys),
        None if same_entries else after.entries,
        counted_in(sheets.extra_fields, character, details["extras"]),
    )
