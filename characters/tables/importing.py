"""From a grid of cells to characters, with a verdict on every row."""

from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from characters.forms import CharacterForm
from characters.services import Details, character_create, forum_lock, name_taken
from characters.sheet_form import sheet_form
from characters.sheets import Sheets, Summary
from characters.systems.values import Dossier
from characters.tables.columns import Column, columns_of, word_key
from characters.tables.files import Grid, readings
from forums.errors import Refusal
from forums.models import Forum
from forums.text import search_key

MAX_ROWS = 2_000
HEADER_WITHIN = 30
TOTALS = {"итого", "итог", "всего", "сумма", "среднее", "total", "sum", "average"}


@dataclass(frozen=True)
class Row:
    number: int
    name: str
    problems: list[str]
    details: Details = field(default_factory=dict)
    dossier: Dossier[Any] | None = None
    summary: Summary | None = None


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    ignored: list[str]  # the headers that we did not understand

    @property
    def good(self) -> list[Row]:
        return [row for row in self.rows if not row.problems]

    @property
    def bad(self) -> list[Row]:
        return [row for row in self.rows if row.problems]


class TableReader:
    def __init__(self, forum: Forum) -> None:
        self.sheets = Sheets(forum)
        self.catalogue = list(forum.entry_set.all())
        self.columns = columns_of(self.sheets, self.catalogue)
        self.by_word = {word: column for column in reversed(self.columns) for word in column.words}
        self.taken = set(forum.character_set.values_list("name_key", flat=True))
        self.start = self.sheets.dossier(self.sheets.load({}), ())

    def grid(self, saved: bytes) -> Grid:
        """The reading of the file whose header makes most sense."""
        return max(readings(saved), key=lambda grid: self._header(grid)[0], default=[])

    def _header(self, grid: Grid) -> tuple[int, int]:
        """How many columns the likeliest header names, and where it is."""
        best, place = 0, 0
        filled = [(index, row) for index, row in enumerate(grid) if row]
        for index, row in filled[:HEADER_WITHIN]:
            names = {column.name for column in self._known(row) if column}
            if "name" in names and len(names) > best:
                best, place = len(names), index
        return best, place

    def _known(self, header: list[str]) -> list[Column | None]:
        return [self.by_word.get(word_key(cell)) for cell in header]

    def table(self, grid: Grid) -> Table:
        width, place = self._header(grid)
        if not width:
            raise Refusal(
                _("No header found. One row must name the columns, and one of them must be “Name”.")
            )
        header = grid[place]
        known = self._known(header)
        for column in filter(None, known):
            if sum(other is column for other in known) > 1:
                raise Refusal(
                    _("Two columns mean “%(label)s”. Keep one.") % {"label": column.label}
                )
        lines = [
            (number, cells)
            for number, cells in enumerate(grid[place + 1 :], place + 2)
            if cells and cells != header
        ]
        if not lines:
            raise Refusal(_("There are no characters under the header."))
        if len(lines) > MAX_ROWS:
            raise Refusal(_("Import at most %(limit)s characters at once.") % {"limit": MAX_ROWS})
        rows, first_seen = [], dict[str, int]()
        for number, cells in lines:
            row = self._row(number, header, known, cells)
            if not row.problems and first_seen.setdefault(search_key(row.name), number) != number:
                earlier = first_seen[search_key(row.name)]
                row.problems.append(_("Row %(row)s has the same name.") % {"row": earlier})
            rows.append(row)
        ignored = [cell for cell, column in zip(header, known, strict=True) if cell and not column]
        return Table(rows, ignored)

    def _row(
        self, number: int, header: list[str], known: list[Column | None], cells: list[str]
    ) -> Row:
        data, problems = {}, []
        for column, cell in zip_longest(known, cells[: len(known)]):
            if column:
                try:
                    data[column.name] = column.read(cell or "")
                except Refusal as refusal:
                    problems.append(f"{column.label}: {refusal}")
        name = data.get("name", "")
        if any(cells[len(header) :]):
            spilt = _("More cells than columns. A value with a comma, such as 2,5, needs quotes.")
            return Row(number, name, [spilt])
        if len(cells) < len(header) and "\n" in cells[-1]:
            return Row(number, name.partition("\n")[0], [_("A quote is opened and never closed.")])
        if sum(map(bool, known)) > 1 and sum(map(bool, cells)) == 1:
            return Row(number, "".join(cells), [_("Only one cell is filled, so this is no sheet.")])
        if word_key(name) in TOTALS:
            return Row(number, name, [_("This looks like a row of totals.")])
        if search_key(name) in self.taken:
            problems.append(name_taken(name))
        if problems:
            return Row(number, name, problems)
        return self._checked(number, name, data)

    def _checked(self, number: int, name: str, data: dict[str, Any]) -> Row:
        form: CharacterForm = sheet_form(CharacterForm, self.sheets)(
            data, sheets=self.sheets, start=self.start, audience="gm", catalogue=self.catalogue
        )
        if form.is_valid():
            summary = self.sheets.summary(form.dossier)
            return Row(number, name, [], form.details(), form.dossier, summary)
        problems = [str(problem) for problem in form.non_field_errors()]
        for bound in form:
            found = f" ({bound.data})" if bound.errors and bound.data else ""
            problems += [f"{bound.label}{found[:40]}: {problem}" for problem in bound.errors]
        return Row(number, name, problems)


@transaction.atomic
def table_import(*, forum: Forum, grid: Grid, user: AbstractBaseUser) -> Table:
    """Create a character for each good row. A repeat adds nothing, as the names are then taken."""
    forum_lock(forum)
    table = TableReader(forum).table(grid)
    with translation.override(forum.language):
        reason = _("Imported from a table")
    for row in table.rows:
        if row.dossier and not row.problems:
            character_create(
                forum=forum, details=row.details, dossier=row.dossier, user=user, reason=reason
            )
    return table
