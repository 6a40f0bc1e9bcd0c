"""Cells of text from a saved table, and a table from cells."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _

from forums.errors import Refusal
from forums.text import decode

MAX_BYTES = 2 * 1024 * 1024
MAX_UNPACKED_BYTES = 10 * MAX_BYTES
MAX_LINES = 10_000  # empty ones too
MAX_COLUMNS = 100
MAX_SHEETS = 10

Grid = list[list[str]]
Cell = str | int | None

_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def readings(saved: bytes) -> Iterator[Grid]:
    """Each way to read the file: a grid for every sheet of a workbook, or for every delimiter."""
    if len(saved) > MAX_BYTES:
        raise Refusal(_("A table is at most %(limit)s MB.") % {"limit": MAX_BYTES >> 20})
    if saved.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal(_("This is an old .xls file, or a protected one. Save it as .xlsx or CSV."))
    if saved.startswith(b"PK\x03\x04"):
        yield from _workbook(saved)
        return
    text = _CONTROL.sub("", decode(saved))
    for delimiter in ";,\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            yield _limited([_unguarded(cell) for cell in row] for row in reader)
        except csv.Error:
            continue


def _limited(rows: Iterable[list[str]]) -> Grid:
    grid = []
    for number, row in enumerate(rows, 1):
        cells = [cell.strip() for cell in row[:MAX_COLUMNS]]
        if number <= MAX_LINES:
            grid.append(cells if any(cells) else [])
        elif any(cells):
            raise Refusal(_("A table has at most %(limit)s lines.") % {"limit": MAX_LINES})
    return grid


def _workbook(saved: bytes) -> list[Grid]:
    from openpyxl import load_workbook  # Here, because it takes megabytes that few requests need.

    try:
        with zipfile.ZipFile(io.BytesIO(saved)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise Refusal(_("This workbook is too large. Save just the characters' sheet."))
        computed, written = (
            load_workbook(io.BytesIO(saved), read_only=True, data_only=data_only).worksheets
            for data_only in (True, False)
        )
        pairs = islice(zip(computed, written, strict=True), MAX_SHEETS)
        return [_limited(_rows(*pair)) for pair in pairs if pair[0].sheet_state == "visible"]
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise.
        raise Refusal(_("This file cannot be read. Save it again as .xlsx or CSV.")) from error


def _rows(computed: Any, written: Any) -> Iterator[list[str]]:
    for sheet in (computed, written):
        sheet.reset_dimensions()  # Some programs state a size that leaves rows out.
    rows = (sheet.iter_rows(max_row=2 * MAX_LINES) for sheet in (computed, written))
    for values, sources in zip(*rows, strict=True):
        yield [_text(*pair) for pair in islice(zip(values, sources, strict=True), MAX_COLUMNS)]


def _text(cell: Any, source: Any) -> str:
    value = cell.value
    if value is None:
        # A formula that was never computed must not pass for an empty cell.
        return str(source.value) if source.data_type == "f" and cell.data_type == "n" else ""
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, float):
        return f"{value:.10g}"
    return _CONTROL.sub("", str(value))


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _guarded(cell: Cell) -> Cell:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def as_csv(rows: Iterable[Sequence[Cell]], *, delimiter: str) -> bytes:
    written = io.StringIO()
    # All text is quoted, so a reader that splits on another delimiter finds no cell inside it.
    writer = csv.writer(written, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_guarded, row) for row in rows)
    return written.getvalue().encode("utf-8-sig")  # Excel needs the mark to see that it is UTF-8.


def as_xlsx(rows: Iterable[Sequence[Cell]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook()
    sheet = workbook.worksheets[0]
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(number, column)
            if isinstance(value, str) and value:
                cell.value = _CONTROL.sub("", value)
                cell.data_type = "s"  # never a formula, whatever it starts with
                cell.number_format = "@"
            elif value != "":
                cell.value = value
            if number == 1:
                cell.font = Font(bold=True)
                sheet.column_dimensions[get_column_letter(column)].width = max(
                    14, len(str(value)) + 3
                )
    sheet.freeze_panes = "B2"
    written = io.BytesIO()
    workbook.save(written)
    return written.getvalue()
