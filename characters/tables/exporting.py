"""A forum's characters as rows of cells."""

import json
from collections import defaultdict
from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from characters.ledger.fields import extras_shown, fields_of
from characters.models import Character, Entry
from characters.naming.forms import naming_initial
from characters.sheets.forms import CharacterForm
from characters.sheets.reading import Sheets
from characters.tables.columns import UNASKED, columns_of
from characters.tables.writing import Cell
from forums.limits import MAX_TABLE_BYTES, MAX_TABLE_ROWS
from forums.models import Forum
from forums.names import Name
from forums.records import dump

FETCHED_AT_ONCE = 200
# More than the header takes in a file, and than a row's numbers, choices and delimiters do.
HEADER_BYTES, SHEET_BYTES = 10_000, 500


def exported(forum: Forum) -> QuerySet[Character]:
    return forum.character_set.filter(archived=False)


def table_rows(forum: Forum, characters: QuerySet[Character]) -> Iterator[list[Cell]]:
    """The header, then a row for each character, as the import reads them."""
    sheets, catalogue = Sheets(forum), list(forum.entry_set.all())
    columns, unasked = columns_of(sheets, catalogue), sheets.system.unasked
    held = _entries_held(forum, catalogue)
    yield [str(column.label) for column in columns]
    for character in characters.iterator(FETCHED_AT_ONCE):
        sheet_data = sheets.sheet_data(sheets.load(character.build), held[character.pk])
        values = {name: getattr(character, name) for name in CharacterForm.stored}
        values |= naming_initial(character.naming)
        values |= sheets.system.form_values(dump(sheet_data.build))
        values |= {field.key: field.value_in(character.extras) for field in sheets.extra_fields}
        if character.hidden and not character.is_npc:
            values["is_npc"] = _("no")  # Left blank, it would be taken for an NPC.
        for kind in sheets.kinds:
            values[kind] = [entry.public_id for entry in sheet_data.entries_of(kind)]
        changed = dump(sheet_data.build, brief=True)
        if kept := {name: value for name, value in changed.items() if name in unasked}:
            values[UNASKED] = json.dumps(kept, ensure_ascii=False)
        yield [column.written(values.get(column.name)) for column in columns]


def table_parts(forum: Forum) -> list[slice]:
    """The stretches of `exported` that each make a file small enough to import."""
    held = _entries_held(forum, list(forum.entry_set.all()))
    parts, start, size = [], 0, HEADER_BYTES
    fields = fields_of(forum)
    naming = ("name", "gender", "short_name", "name_cases")
    rows = exported(forum).values_list("pk", "extras", *naming, "build", *CharacterForm.stored)
    for place, (pk, extras, *stored) in enumerate(rows.iterator(FETCHED_AT_ONCE)):
        stored[: len(naming)] = naming_initial(Name(*stored[: len(naming)])).values()
        stored += (extra.text for extra in extras_shown(fields, extras))
        text = "\n".join([*map(str, stored), *(entry.name for entry in held[pk])])
        weight = SHEET_BYTES + len(text.encode()) + text.count('"')
        if size + weight > MAX_TABLE_BYTES or place - start == MAX_TABLE_ROWS:
            parts.append(slice(start, place))
            start, size = place, HEADER_BYTES
        size += weight
    return [*parts, slice(start, None)]


def _entries_held(forum: Forum, catalogue: list[Entry]) -> defaultdict[int, list[Entry]]:
    """By character. A prefetch would build each entry again for everyone who has it."""
    by_pk, held = {entry.pk: entry for entry in catalogue}, defaultdict[int, list[Entry]](list)
    links = Character.entries.through.objects.filter(entry__forum=forum)
    pairs = links.order_by("entry__name_key").values_list("character_id", "entry_id")
    for character, entry in pairs.iterator():
        if entry in by_pk:  # It may have been added since the catalogue was read.
            held[character].append(by_pk[entry])
    return held
