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

_RULE = re.compile(r"[-:=\s]*")  # under the heading of a table in Markdown
_NOTHING = {"-", "—", "–"}
_NAMES = {"name", "название", "имя", "вариант", "option"}
_NUMBERS = {"№", "#", "n", "no", "no."}


class Pasted(NamedTuple):
    headings: list[str]  # of the columns after the names; empty if the paste has none
    rows: list[list[str]]  # each begins with a name, and all are equally long


def read_paste(text: str, known: Collection[str]) -> Pasted:
    """`known` has the keys that mark a heading: the table's own name and its possible columns."""
    lines = _lines(text)
    if broken := next((line for line in lines if line.has_open_quote), None):
        raise Refusal(_("Line %(line)s: a quotation mark is not closed.") % {"line": broken.number})
    rows = [[one_line(cell) for cell in line.cells] for line in lines]
    rows = _squared([row for row in rows if not _RULE.fullmatch("".join(row))])
    if not rows:
        raise Refusal(_("Paste the rows first."))
    # Above the heading there may be a title.
    start = next((place for place, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
    if not _is_heading(rows[start], rows[start + 1 :], known):
        return Pasted([], _checked(rows))
    heading, *rows = _squared(rows[start:])
    if heading[0].casefold() in _NUMBERS and len(heading) > 1:
        heading, *rows = (row[1:] for row in (heading, *rows))
    return Pasted(heading[1:], _checked([row for row in rows if row != heading]))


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


def _is_heading(row: list[str], below: list[list[str]], known: Collection[str]) -> bool:
    first, *others = row
    if name_key(first) in {*known, *_NAMES} or first.casefold() in _NUMBERS:
        return True
    words = [cell for cell in others if cell]
    are_words = all(cell[0].isalpha() and not has_dice(cell) for cell in words)
    is_plain = not any(re.search(r"[+*/=<>]", cell) for cell in words)
    return bool(words and below) and are_words and is_plain


def _checked(rows: list[list[str]]) -> list[list[str]]:
    if nameless := next((row for row in rows if not row[0]), None):
        cause = _("This row has no name in its first column: %(row)s")
        raise Refusal(cause % {"row": " | ".join(filter(None, nameless))})
    return [[name, *("" if it in _NOTHING else it for it in cells)] for name, *cells in rows]
