"""Adding a table's characters: everything is worked out first, and only written under the lock."""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import connection, transaction
from django.db.models import Model
from django.utils import translation
from django.utils.translation import gettext as _

from characters.models import Change, Character, Entry
from characters.sheets.history import in_every_language
from characters.sheets.services import forum_lock, name_taken
from characters.tables.files import Grid
from characters.tables.importing import Table, TableReader, names_taken
from characters.tables.rows import Row
from forums.errors import Refusal
from forums.models import Forum
from forums.records import dump
from forums.text import search_key

Columns = dict[str, Any]  # one row, as the database takes it


def table_import(*, forum: Forum, grid: Grid, user: AbstractBaseUser) -> Table:
    """Create a character for each good row. A repeat adds nothing, as the names are then taken."""
    reader = TableReader(forum)
    checked_against = _versions(list(reader.rows.catalogue.values())), _rules(forum)
    table = reader.table(grid)
    made = [(row, _columns(_character(forum, row))) for row in table.good]
    wording = in_every_language(lambda: [_("The sheet is created")])
    with translation.override(forum.language):
        reason = _("Imported from a table")
    change = _columns(Change(author=user.get_username(), reason=reason, wording=wording))
    with transaction.atomic():
        forum_lock(forum)
        if (_versions(list(forum.entry_set.all())), _rules(forum)) != checked_against:
            raise Refusal(
                _("The catalogue or the house rules have just changed. Check the table again.")
            )
        taken = names_taken(forum)
        for row, character in made:
            if character["name_key"] in taken:
                row.problems.append(name_taken(row.name))
        made = [(row, character) for row, character in made if not row.problems]
        _insert(Character, [character for _row, character in made])
        ids = dict(forum.character_set.values_list("public_id", "pk"))
        owners = [(row, {"character_id": ids[character["public_id"]]}) for row, character in made]
        _insert(Change, [change | owner for _row, owner in owners])
        links = [owner | {"entry_id": entry.pk} for row, owner in owners for entry in row.entries]
        _insert(Character.entries.through, links)
    return table


def _rules(forum: Forum) -> object:
    return forum.house_rules, forum.system_version, forum.extra_fields


def _versions(catalogue: list[Entry]) -> dict[int, int]:
    return {entry.pk: entry.version for entry in catalogue}


def _character(forum: Forum, row: Row) -> Character:
    assert row.sheet_data
    character = Character(
        forum=forum, build=dump(row.sheet_data.build, brief=True), version=1, **row.details
    )
    # Nothing calls `save`, which would set these.
    character.name_key = search_key(character.name)
    character.player_key = search_key(character.player_name)
    return character


def _columns(instance: Model) -> Columns:
    return {
        str(field.column): field.get_db_prep_save(field.pre_save(instance, add=True), connection)
        for field in instance._meta.concrete_fields
        if not field.primary_key
    }


def _insert(model: type[Model], rows: Sequence[Columns]) -> None:
    """`bulk_create` would prepare every value under the lock, which takes most of its time."""
    if not rows:
        return
    quoted = connection.ops.quote_name
    names, places = ", ".join(map(quoted, rows[0])), ", ".join(["%s"] * len(rows[0]))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {quoted(model._meta.db_table)} ({names}) VALUES ({places})",
            [tuple(row.values()) for row in rows],
        )
