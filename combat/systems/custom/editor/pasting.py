"""Cells from text that was copied out of a spreadsheet, a document or a post."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from django.utils.translation import gettext as _

from characters.tables.files import Line, readings
from combat.systems.custom.editor.outline import has_dice
from combat.systems.custom.rules.names import name_key
from forums.errors import Refusal
from forums.text import one_line

HEADING_WITHIN = 4  # rows

_RULE = re.compile(r"[-:=\s]*|```\w*")  # Markdown has these round a table
_NOTHING = {"-", "—", "–"}
_NAMES = {"name", "название", "имя", "вариант", "option"}
_TOTALS = {"total", "итого", "всего"}
_NUMBERS = {"№", "#", "n", "no", "no."}


class Pasted(NamedTuple):
    headings: list[str]  # of the columns after the names; empty if the paste has none
    rows: list[list[str]]  # each begins with a name, and all are equally long


def read_paste(text: str, known: Collection[str]) -> Pasted:
    """`known` has the keys of what the column of names may be headed, such as "rank"."""
    lines = _lines(text)
    if broken := next((line for line in lines if line.has_open_quote), None):
        raise Refusal(_("Line %(line)s: a quotation mark is not closed.") % {"line": broken.number})
    rows = [[one_line(cell) for cell in line.cells] for line in lines]
    rows = _squared([row for row in rows if not _RULE.fullmatch("".join(row))])
    if not rows:
        raise Refusal(_("Paste the rows first."))
    # Above the heading there may be a title.
    start = next((place for place, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
    titles = {*known, *_NAMES}
    marked = (
        place for place, row in enumerate(rows[:HEADING_WITHIN]) if _names_at(row, titles) >= 0
    )
    if (heading_at := next(marked, None)) is None and not _is_heading(rows[start:]):
        return Pasted([], _checked(rows))
    heading, *rows = _squared(rows[start if heading_at is None else heading_at :])
    kept = [place for place, cell in enumerate(heading) if cell.casefold() not in _NUMBERS]
    kept.sort(key=lambda place: place != _names_at(heading, titles))
    heading, *rows = ([row[place] for place in kept or [0]] for row in (heading, *rows))
    return Pasted(heading[1:], _checked([row for row in rows if row != heading]))


def _names_at(heading: list[str], titles: Collection[str]) -> int:
    """The column that is headed as the names, or −1. A title stands alone in its row."""
    places = (place for place, cell in enumerate(heading) if name_key(cell) in titles)
    return next(places, -1) if sum(map(bool, heading)) > 1 or len(heading) == 1 else -1


def _lines(text: str) -> list[Line]:
    """Formulas hold commas and semicolons, so those part cells only where nothing else does."""
    semicolons, commas, tabs, bars = (grid.lines for grid in readings(f"\ufeff{text}".encode()))
    for lines in (tabs, bars, semicolons, commas):
        widths = Counter(len(line.cells) for line in lines)
        is_whole = all(cell.count("(") == cell.count(")") for it in lines for cell in it.cells)
        is_parted = 2 * widths[1] <= len(lines) and is_whole
        if widths.keys() - {1} and (lines is tabs or is_parted):
            return [line for line in lines if not line.cells[0].casefold().startswith("sep=")]
    return tabs


def _squared(rows: list[list[str]]) -> list[list[str]]:
    """Without the columns that are empty throughout."""
    filled = sorted({place for row in rows for place, cell in enumerate(row) if cell})
    return [[row[place] if place < len(row) else "" for place in filled] for row in rows]


def _is_heading(rows: list[list[str]]) -> bool:
    """Whether the first row has plain words where the others would have numbers."""
    first, *below = rows
    words = [cell for cell in first[1:] if cell]
    are_words = all(cell[0].isalpha() and not has_dice(cell) for cell in words)
    is_plain = not any(re.search(r"[+*/=<>]", cell) for cell in words)
    return bool(words and below) and are_words and is_plain


def _checked(rows: list[list[str]]) -> list[list[str]]:
    rows = rows[:-1] if rows and rows[-1][0].casefold().rstrip(":") in _TOTALS else rows
    if nameless := next((row for row in rows if not row[0]), None):
        cause = _("This row has no name in its first column: %(row)s")
        raise Refusal(cause % {"row": " | ".join(filter(None, nameless))})
    return [[name, *("" if it in _NOTHING else it for it in cells)] for name, *cells in rows]
