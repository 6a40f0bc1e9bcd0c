from collections.abc import Iterable, Iterator

from characters.forms import CharacterForm
from characters.models import Character
from characters.sheets import Sheets
from characters.tables.columns import columns_of
from characters.tables.files import Cell
from forums.models import Forum
from forums.records import dump


def table_rows(forum: Forum, characters: Iterable[Character]) -> Iterator[list[Cell]]:
    """The header, then a row for each character, as the import reads them."""
    sheets = Sheets(forum)
    columns = columns_of(sheets, forum.entry_set.all())
    yield [str(column.label) for column in columns]
    for character in characters:
        dossier = sheets.read(character)
        values = {name: getattr(character, name) for name in CharacterForm.stored}
        values |= sheets.system.form.initial_from(dump(dossier.build))
        for kind in sheets.kinds:
            values[kind] = [entry.public_id for entry in dossier.entries_of(kind)]
        yield [column.written(values.get(column.name)) for column in columns]
