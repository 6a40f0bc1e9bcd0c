"""Lines of cells from a saved table."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from django.utils.translation import gettext as _

from characters.unpacking.job import Declined
from characters.unpacking.worker import unpack
from forums.errors import Refusal
from forums.limits import MAX_TABLE_BYTES, MAX_TABLE_COLUMNS, MAX_TABLE_LINES
from forums.text import decode, encoding_of

# Text that a spreadsheet would run, with any apostrophes that already keep it from doing so.
FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")


class Line(NamedTuple):
    number: int
    cells: list[str]  # at least one is filled
    has_open_quote: bool = False


@dataclass(frozen=True)
class Grid:
    lines: list[Line]
    doubtful_encoding: str = ""


def readings(saved: bytes) -> Iterator[Grid]:
    """Each way to read the file: a grid for every sheet of a workbook, or for every delimiter."""
    if len(saved) > MAX_TABLE_BYTES:
        raise Refusal(_("A table is at most %(limit)s MB.") % {"limit": MAX_TABLE_BYTES >> 20})
    if saved.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal(_("This is an old .xls file, or a protected one. Save it as .xlsx or CSV."))
    if saved.startswith(b"PK\x03\x04"):
        yield from _workbook(saved)
        return
    encoding = encoding_of(saved)
    text = decode(saved).replace("\0", "").removesuffix("\x1a")  # DOS marks a file's end so.
    for delimiter in ";,\t|":
        lines = list(islice(_csv_lines(text, delimiter), MAX_TABLE_LINES + 1))
        yield Grid(lines, encoding.name if encoding.is_doubtful else "")


def _workbook(saved: bytes) -> Iterator[Grid]:
    try:
        sheets = json.loads(unpack("workbooks", saved))
    except Declined as declined:
        if declined.cause == "heavy":
            why = _("This workbook is too large. Save just the characters' sheet.")
        else:
            why = _("This file cannot be read. Save it again as .xlsx or CSV.")
        raise Refusal(why) from declined
    for sheet in sheets:
        width = max((len(cells) for _number, cells in sheet), default=0)
        yield Grid([Line(number, cells + [""] * (width - len(cells))) for number, cells in sheet])


def _csv_lines(text: str, delimiter: str) -> Iterator[Line]:
    source = io.StringIO(text)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    number = start = 0
    try:
        for number, row in enumerate(reader, 1):
            cells = [_unguarded(cell).strip() for cell in row[:MAX_TABLE_COLUMNS]]
            if any(cells):
                is_open = _has_open_quote(text[start : source.tell()], delimiter)
                yield Line(number, cells, has_open_quote=is_open)
            start = source.tell()
    except csv.Error:  # Only an open quote makes a cell longer than the reader takes.
        yield Line(number + 1, [text[start:].partition("\n")[0]], has_open_quote=True)


def _has_open_quote(record: str, delimiter: str) -> bool:
    """Whether the record runs over several lines only because a quote has swallowed them."""
    if "\n" not in record.rstrip("\n"):
        return False
    tidy = re.sub(f'" +(?=[{delimiter}\n]|$)', '"', record)
    try:
        list(csv.reader(io.StringIO(tidy), delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return False


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
