"""Adding a table's characters: everything is worked out first, and only written under the lock."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import connection, transaction
from django.utils import translation
from django.utils.translation import gettext as _

from characters.history import in_every_language
from characters.models import Change, Character, Entry
from characters.services import forum_lock, name_taken
from characters.tables.files import Grid
from characters.tables.importing import Table, TableReader, names_taken
from characters.tables.rows import Row
from forums.errors import Refusal
from forums.models import Forum
from forums.records import dump
from forums.text import search_key


def table_import(*, forum: Forum, grid: Grid, user: AbstractBaseUser) -> Table:
    """Create a character for each good row. A repeat adds nothing, as the names are then taken."""
    reader = TableReader(forum)
    checked_against = _versions(list(reader.rows.catalogue.values())), forum.house_rules
    table = reader.table(grid)
    made = [(row, _character(forum, row)) for row in table.good]
    wording = in_every_language(lambda: [_("The sheet is created")])
    with translation.override(forum.language):
        reason = _("Imported from a table")
    with transaction.atomic():
        forum_lock(forum)
        house_rules = Forum.objects.values_list("house_rules", flat=True).get(pk=forum.pk)
        if (_versions(list(forum.entry_set.all())), house_rules) != checked_against:
            raise Refusal(
                _("The catalogue or the house rules have just changed. Check the table again.")
            )
        taken = names_taken(forum)
        for row, character in made:
            if character.name_key in taken:
                row.problems.append(name_taken(row.name))
        made = [(row, character) for row, character in made if not row.problems]
        Character.objects.bulk_create(character for _row, character in made)
        Change.objects.bulk_create(
            Change(character=character, author=user.get_username(), reason=reason, wording=wording)
            for _row, character in made
        )
        _link([(character.pk, entry.pk) for row, character in made for entry in row.entries])
    return table


def _versions(catalogue: list[Entry]) -> dict[int, int]:
    return {entry.pk: entry.version for entry in catalogue}


def _character(forum: Forum, row: Row) -> Character:
    assert row.dossier
    character = Character(
        forum=forum, build=dump(row.dossier.build, brief=True), version=1, **row.details
    )
    # A bulk insert does not call `save`.
    character.name_key = search_key(character.name)
    character.player_key = search_key(character.player_name)
    return character


def _link(pairs: list[tuple[int, int]]) -> None:
    """In SQL, because a model for each of up to 200,000 pairs would hold the lock for seconds."""
    table = connection.ops.quote_name(Character.entries.through._meta.db_table)
    with connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {table} (character_id, entry_id) VALUES (%s, %s)", pairs)
