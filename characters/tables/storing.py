"""Storing a table's characters: everything is worked out first, and only written under the lock."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import connection, transaction
from django.db.models import Model
from django.utils.translation import gettext as _

from characters.ledger.grants import grant_record
from characters.ledger.services import fields_add
from characters.models import Change, Character, Entry, Grant
from characters.sheets.history import in_every_language
from characters.sheets.rewrites import rewrites_store
from characters.sheets.services import forum_lock, name_taken
from characters.tables.files import Grid
from characters.tables.importing import Table, TableReader, names_taken
from characters.tables.new_fields import without_unused_options
from characters.tables.plans import ImportPlan
from characters.tables.rows import Row
from characters.tables.updating import import_reason
from forums.errors import Refusal
from forums.models import Forum
from forums.quotas.room import require_room_in
from forums.records import dump
from forums.text import search_key

Columns = dict[str, Any]  # one row, as the database takes it


def table_import(
    *, forum: Forum, grid: Grid, user: AbstractBaseUser, plan: ImportPlan | None = None
) -> Table:
    """Store each good row. A repeat changes nothing, as the sheets are then as the table says."""
    plan, author = plan or ImportPlan(), user.get_username()
    reader = TableReader(plan.applied_to(forum), updater=author if plan.updates else "")
    checked_against = _versions(list(reader.rows.catalogue.values())), _rules(forum)
    table = reader.table(grid)
    made = [(row, _columns(_character(forum, row))) for row in table.added]
    wording = in_every_language(lambda: [_("The sheet is created")])
    change = _columns(Change(author=author, reason=import_reason(forum), wording=wording))
    values = {value for row in table.good for value in row.details["extras"].values()}
    with transaction.atomic():
        forum_lock(forum)
        if (_versions(list(forum.entry_set.all())), _rules(forum)) != checked_against:
            raise Refusal(
                _("The catalogue or the house rules have just changed. Check the table again.")
            )
        if fields := [without_unused_options(field, values) for field in plan.fields]:
            fields_add(forum=forum, fields=fields)
        _add(forum, made, change)
        _update(forum, table.updated, plan.versions, author)
    return table


def _add(forum: Forum, made: list[tuple[Row, Columns]], change: Columns) -> None:
    taken = names_taken(forum)
    for row, character in made:
        if character["name_key"] in taken:
            row.problems.append(name_taken(row.name))
    made = [(row, character) for row, character in made if not row.problems]
    require_room_in(forum, characters=len(made))
    _insert(Character, [character for _row, character in made])
    ids = dict(forum.character_set.values_list("public_id", "pk"))
    owners = [(row, {"character_id": ids[character["public_id"]]}) for row, character in made]
    _insert(Change, [change | owner for _row, owner in owners])
    links = [owner | {"entry_id": entry.pk} for row, owner in owners for entry in row.entries]
    _insert(Character.entries.through, links)


def _update(forum: Forum, rows: list[Row], previewed: Mapping[str, int], author: str) -> None:
    """Only the sheets that are as the preview saw them, so that no later reward is lost."""
    if not rows:
        return
    now, updates = dict(forum.character_set.values_list("public_id", "version")), []
    for row in rows:
        assert row.update
        character = row.update.character
        if now.get(character.public_id) == previewed.get(character.public_id) == character.version:
            updates.append(row.update)
        else:
            cause = _("The sheet of %(name)s has changed since the preview. Check the table again.")
            row.problems.append(cause % {"name": row.name})
    rewrites_store(update.rewrite for update in updates)
    held = {each.character.pk: each.entries for each in updates if each.entries is not None}
    Character.entries.through.objects.filter(character__in=held).delete()
    links = [{"character_id": key, "entry_id": entry.pk} for key in held for entry in held[key]]
    _insert(Character.entries.through, links)
    grant_record(
        forum=forum,
        amounts=[amount for update in updates for amount in update.amounts],
        cause=Grant.Cause.TABLE,
        author=author,
        reason=import_reason(forum),
    )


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
