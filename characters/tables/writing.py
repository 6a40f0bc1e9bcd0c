"""A CSV or xlsx file from rows of cells, written a row at a time."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import IO, Any

from characters.tables.files import FORMULA

Cell = str | int

# What XML cannot hold, and text that would be taken for the escape of it.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def write_csv(rows: Iterable[Sequence[Cell]], file: IO[bytes], *, delimiter: str) -> None:
    text = codecs.getwriter("utf-8-sig")(file)  # Excel needs the mark to see that it is UTF-8.
    # All text is quoted, so a reader that splits on another delimiter finds no cell inside it.
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_guarded, row) for row in rows)


def _guarded(cell: Cell) -> Cell:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def write_xlsx(rows: Iterator[Sequence[Cell]], file: IO[bytes]) -> None:
    from openpyxl import Workbook  # Here, because it takes megabytes that few requests need.
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    header = next(rows)
    for place, label in enumerate(header, 1):
        sheet.column_dimensions[get_column_letter(place)].width = max(14, len(str(label)) + 3)
    sheet.freeze_panes = "B2"

    def cell(value: Cell, *, bold: bool) -> Any:
        if isinstance(value, int) or not value:
            return None if value == "" else value
        text = WriteOnlyCell(sheet, _NEEDS_ESCAPE.sub(_escape, value))
        text.data_type = "s"  # never a formula, whatever it starts with
        text.number_format = "@"
        if bold:
            text.font = Font(bold=True)
        return text

    for row in chain([header], rows):
        sheet.append([cell(value, bold=row is header) for value in row])
    workbook.save(file)


def _escape(found: re.Match[str]) -> str:
    return f"_x{ord(found[0]):04X}_"
