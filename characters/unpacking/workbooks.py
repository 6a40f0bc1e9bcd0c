"""From an xlsx file to JSON: for each visible sheet, its filled rows as numbers and cells."""

import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice
from typing import Any

from characters.unpacking.job import Declined, serve
from forums.limits import MAX_TABLE_BYTES, MAX_TABLE_COLUMNS, MAX_TABLE_LINES

MAX_UNPACKED_BYTES = 10 * MAX_TABLE_BYTES
MAX_LETTERS = 8_000_000  # One stored text may fill any number of cells.
MAX_SHEETS = 10

_FORMULA = re.compile(rb"<(?:\w{1,20}:)?f[\s/>]")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


def sheets_as_json(saved: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(saved)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise Declined("heavy")
        has_formulas = any(_FORMULA.search(archive.read(member)) for member in members)
    computed = _visible_sheets(saved, data_only=True)
    # openpyxl gives a formula or its result, and only the two together show one never computed.
    written = _visible_sheets(saved, data_only=False) if has_formulas else [None] * len(computed)
    sheets, letters = list[list[tuple[int, list[str]]]](), 0
    for pair in zip(computed, written, strict=True):
        sheets.append([])
        for number, cells in islice(_filled_rows(*pair), MAX_TABLE_LINES + 1):
            sheets[-1].append((number, cells))
            if (letters := letters + sum(map(len, cells)) + len(cells)) > MAX_LETTERS:
                raise Declined("heavy")
    return json.dumps(sheets, ensure_ascii=False).encode()


def _visible_sheets(saved: bytes, *, data_only: bool) -> list[Any]:
    from openpyxl import load_workbook

    workbook = load_workbook(io.BytesIO(saved), read_only=True, data_only=data_only)
    sheets: list[Any] = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs state a size that leaves rows out.
    return sheets[:MAX_SHEETS]


def _filled_rows(computed: Any, written: Any) -> Iterator[tuple[int, list[str]]]:
    sources = written.iter_rows() if written else None
    for number, values in enumerate(computed.iter_rows(), 1):
        pairs = zip(values, next(sources) if sources else values, strict=True)
        cells = [_text(*pair).strip() for pair in islice(pairs, MAX_TABLE_COLUMNS)]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _text(cell: Any, source: Any) -> str:
    value = cell.value
    if value is None:
        # A formula that was never computed must not pass for an empty cell.
        return str(source.value) if source.data_type == "f" and cell.data_type == "n" else ""
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, float):
        return f"{value:.10g}"
    # What XML cannot hold is stored as _x000D_, and a character may be escaped in two halves.
    text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), str(value))
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


if __name__ == "__main__":
    # openpyxl imports numpy if it can, which would take much of the memory and is of no use here.
    sys.modules["numpy"] = None  # type: ignore[assignment]
    serve(sheets_as_json)
