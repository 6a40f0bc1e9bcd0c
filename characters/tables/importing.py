"""From a grid of cells to a verdict on every row."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _

from characters.models import Character
from characters.sheets.services import name_taken
from characters.tables.columns import Column
from characters.tables.files import Grid, Line, readings
from characters.tables.new_fields import Unknown
from characters.tables.rows import Filled, Row, RowReader
from characters.tables.updating import update_of
from characters.tables.words import TOTALS, word_key
from forums.errors import Refusal
from forums.limits import MAX_TABLE_LINES, MAX_TABLE_ROWS
from forums.models import Forum
from forums.text import search_key

HEADER_WITHIN = 30

# Alone in its row, this is a comment, a heading, a chat's fence or a count, and not a name.
_REMARK = re.compile(rf"#.*|.*:|`.*|(?:{'|'.join(sorted(TOTALS))})\b\W*[0-9].*")


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    ignored: list[str]  # the headers that we did not understand
    accepted: Grid  # the header and the lines of the good rows

    @property
    def good(self) -> list[Row]:
        return [row for row in self.rows if not row.problems]

    @property
    def added(self) -> list[Row]:
        return [row for row in self.good if not row.character]

    @property
    def updated(self) -> list[Row]:
        return [row for row in self.good if row.update]

    @property
    def unchanged(self) -> list[Row]:
        return [row for row in self.good if row.character and not row.update]

    @property
    def bad(self) -> list[Row]:
        return [row for row in self.rows if row.problems]

    @property
    def guessed(self) -> list[Row]:
        return [row for row in self.good if row.warnings and (row.update or not row.character)]


class TableReader:
    """Given an `updater`, who signs the histories, a known name updates its sheet."""

    def __init__(self, forum: Forum, *, updater: str = "") -> None:
        self.forum, self.updater = forum, updater
        self.rows = RowReader(forum)
        self.columns = self.rows.columns
        self.by_word = {word: column for column in reversed(self.columns) for word in column.words}
        # What a forum has named itself goes before our synonyms, and keeps its brackets.
        self.extra = {word: each for each in self.columns if each.is_extra for word in each.words}
        self.by_word |= self.extra
        self.taken = names_taken(forum)

    def grid(self, saved: bytes) -> Grid:
        """The reading of the file whose header makes most sense."""
        return max(readings(saved), key=lambda grid: self._header(grid)[0], default=Grid([]))

    def _header(self, grid: Grid) -> tuple[int, int]:
        """How many columns the likeliest header names, and where it is."""
        best, place = 0, 0
        for index, line in enumerate(grid.lines[:HEADER_WITHIN]):
            names = {column.name for column in self._known(line) if column}
            if "name" in names and len(names) > best:
                best, place = len(names), index
        return best, place

    def _known(self, header: Line) -> list[Column | None]:
        return [
            self.extra.get(search_key(cell)) or self.by_word.get(word_key(cell))
            for cell in header.cells
        ]

    def _body(self, grid: Grid) -> tuple[Line, list[Line]]:
        """The header, and the lines under it."""
        width, place = self._header(grid)
        if not width:
            raise Refusal(
                _("No header found. One row must name the columns, and one of them must be “Name”.")
            )
        header = grid.lines[place]
        known = self._known(header)
        for column in filter(None, known):
            if sum(other is column for other in known) > 1:
                raise Refusal(
                    _("Two columns mean “%(label)s”. Keep one.") % {"label": column.label}
                )
        lines = [line for line in grid.lines[place + 1 :] if line.cells != header.cells]
        if not lines:
            raise Refusal(_("There are no characters under the header."))
        if len(lines) > MAX_TABLE_ROWS or len(grid.lines) > MAX_TABLE_LINES:
            raise Refusal(
                _("Import at most %(limit)s characters at once.") % {"limit": MAX_TABLE_ROWS}
            )
        return header, lines

    def unknown(self, grid: Grid) -> list[Unknown]:
        """Without those that share a header, which could not be told apart."""
        header, lines = self._body(grid)
        titles = Counter(map(search_key, header.cells))
        return [
            Unknown.of(
                place, title, (cell for line in lines for cell in line.cells[place : place + 1])
            )
            for place, (title, column) in enumerate(
                zip(header.cells, self._known(header), strict=True)
            )
            if not column and titles[search_key(title)] == 1
        ]

    def namesakes(self, grid: Grid) -> set[str]:
        """The table's names that the forum already has, as search keys."""
        header, lines = self._body(grid)
        place, column = next(
            (place, column)
            for place, column in enumerate(self._known(header))
            if column and column.name == "name"
        )
        cells = (cell for line in lines for cell in line.cells[place : place + 1])
        return self.taken & {search_key(column.read(cell, [])) for cell in cells}

    def _existing(self, grid: Grid) -> dict[str, Character]:
        """A name that two old sheets share updates neither."""
        found = self.forum.character_set.filter(name_key__in=self.namesakes(grid))
        characters = list(found.prefetch_related("entries"))
        counts = Counter(character.name_key for character in characters)
        return {each.name_key: each for each in characters if counts[each.name_key] == 1}

    def table(self, grid: Grid) -> Table:
        header, lines = self._body(grid)
        known, existing = self._known(header), self._existing(grid) if self.updater else {}
        rows, first_seen = [], dict[str, int]()
        for line in lines:
            rows.append(row := self._row(line, header.cells, known, existing))
            if not row.problems:
                earlier = first_seen.setdefault(search_key(row.name), row.number)
                if earlier != row.number:
                    row.problems.append(_("Row %(row)s has the same name.") % {"row": earlier})
        ignored = [
            self._with_a_guess(title)
            or _("column %(number)s, which has no header") % {"number": index + 1}
            for index, (title, column) in enumerate(zip(header.cells, known, strict=True))
            if not column and (title or any(any(line.cells[index : index + 1]) for line in lines))
        ]
        good = [line for line, row in zip(lines, rows, strict=True) if not row.problems]
        return Table(rows, ignored, Grid([header, *good], grid.doubtful_encoding))

    def _with_a_guess(self, title: str) -> str:
        """A pool's column is “Prey now”, and “Prey” alone could be its maximum."""
        start = f"{word_key(title)} "
        near = (it for it in self.columns if any(word.startswith(start) for word in it.label_words))
        if not (title and (column := next(near, None))):
            return title
        guess = _("%(title)s (if it is “%(label)s”, give it that header)")
        return guess % {"title": title, "label": column.label}

    def _row(
        self,
        line: Line,
        header: list[str],
        known: list[Column | None],
        existing: Mapping[str, Character],
    ) -> Row:
        texts = line.cells + [""] * len(header)
        cells = [
            Filled(column, title, text)
            for column, title, text in zip(known, header, texts, strict=False)
            if column
        ]
        name = next(cell for cell in cells if cell.column.name == "name")
        row = Row(line.number, name.column.read(name.text, []))
        is_alone = len(cells) > 1 and sum(map(bool, line.cells)) == 1
        if line.has_open_quote:
            row.name = row.name.partition("\n")[0]
            row.problems.append(
                _("A quote is opened and never closed, so the rows below are swallowed too.")
            )
        elif any(line.cells[len(header) :]):
            row.problems.append(
                _("More cells than columns. A value with a comma, such as 2,5, needs quotes.")
            )
        elif is_alone and (not name.text or _REMARK.fullmatch(search_key(name.text))):
            row.name = "".join(line.cells)
            row.problems.append(_("Only one cell is filled, so this is no sheet."))
        elif word_key(name.text) in TOTALS:
            row.problems.append(_("This looks like a row of totals."))
        elif character := existing.get(search_key(row.name)):
            row.character = character
            self.rows.fill(row, cells)
            if row.sheet_data:
                sheets = self.rows.sheets
                row.update = update_of(sheets, character, row.sheet_data, row.details, self.updater)
        else:
            if search_key(row.name) in self.taken:
                row.problems.append(name_taken(row.name))
            if is_alone:
                row.warnings.append(
                    _("Only the name is filled. If this is a heading, take it out of the table.")
                )
            self.rows.fill(row, cells)
        return row


def names_taken(forum: Forum) -> set[str]:
    return set(forum.character_set.values_list("name_key", flat=True))
