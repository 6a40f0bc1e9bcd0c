"""Numbers as a character's page writes them, which is not always as its form takes them.

A page may show «хорошо (+20)» where the form holds +1, or a number less a lasting penalty.
So values of the field are tried until the system's own figure says what the cell says.
"""

import re
from dataclasses import replace
from typing import Any

from django import forms
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from characters.sheets.reading import Sheets
from characters.systems.values import SheetData, signed
from characters.tables.columns import Column, whole_number
from characters.tables.words import LONGEST, word_key
from forums.errors import Refusal
from forums.text import search_key

FEW = 10  # A field with no more values than this has them all tried.
REACH = 12  # With more, only those this near the cell's own number are.

_TOKEN = re.compile(r"[+\-]?[0-9]+|[^\W\d_]+")


class FigureColumn:
    """A column of whole numbers, and the figure of the same name on the page."""

    def __init__(self, column: Column, sheets: Sheets, labels: dict[str, str]) -> None:
        self.column, self.sheets, self.labels = column, sheets, labels
        least, most = (getattr(column.form_field, end) for end in ("min_value", "max_value"))
        self.values = range(
            -(10**9) if least is None else least, 10**9 if most is None else most + 1
        )
        self.last_found: dict[str, tuple[int, str]] = {}  # by cell, to be tried first

    def takes(self, cell: str) -> bool:
        """Whether the form would take the cell as it is."""
        number = whole_number(cell)
        return number is not None and number in self.values

    def is_named_by(self, header: str) -> bool:
        """Whether the header is the page's word for the column, and not the form's."""
        key = word_key(header)
        return key not in self.column.label_words and key in map(word_key, self.labels.values())

    def with_value(self, sheet_data: SheetData[Any], value: int) -> SheetData[Any]:
        return sheet_data.with_build(replace(sheet_data.build, **{self.column.name: value}))

    def value(self, cell: str, sheet_data: SheetData[Any]) -> int | None:
        """What the field must hold for this sheet's page to say the same as the cell."""
        wanted = tokens(cell)
        for value, language in self._tries(cell):
            shown = tokens(self._shown(sheet_data, value, language))
            if wanted in (shown, shown[:1]) or (wanted == shown[1:] and shown[0].isalpha()):
                if len(self.values) <= FEW:
                    self.last_found[cell] = value, language
                return value
        if len(self.values) <= FEW and not self.takes(cell):
            self._refuse_if_in_words(cell, sheet_data)
        return None

    def _tries(self, cell: str) -> list[tuple[int, str]]:
        values: list[int] = []
        if len(self.values) <= FEW:
            values += self.values
        elif (number := whole_number(tokens(cell)[0])) is not None:
            near = filter(self.values.__contains__, range(number - REACH, number + REACH + 1))
            values += sorted(near, key=lambda value: abs(value - number))
        languages = list(self.labels)[: None if any(map(str.isalpha, cell)) else 1]
        first = [self.last_found[cell]] if cell in self.last_found else []
        return first + [(value, language) for value in values for language in languages]

    def _shown(self, sheet_data: SheetData[Any], value: int, language: str) -> str:
        with translation.override(language):
            try:
                figures = self.sheets.system.figures(self.with_value(sheet_data, value))
            except Refusal:
                return ""
        return next((each.value for each in figures if each.label == self.labels.get(language)), "")

    def _refuse_if_in_words(self, cell: str, sheet_data: SheetData[Any]) -> None:
        language = translation.get_language() or settings.LANGUAGE_CODE
        shown = {value: self._shown(sheet_data, value, language) for value in self.values}
        if all(text[:1].isalpha() for text in shown.values()):
            known = ", ".join(f"{signed(value)} = {text}" for value, text in shown.items())
            raise Refusal(
                _("“%(text)s” is not one of: %(known)s.") % {"text": cell, "known": known}
            )


def figure_columns(
    sheets: Sheets, blank: SheetData[Any], columns: list[Column]
) -> dict[str, FigureColumn]:
    """By name, in the page's order, in which a figure comes after those that it depends on."""
    found: dict[str, FigureColumn] = {}
    numbers = {
        word: column
        for column in columns
        if isinstance(column.form_field, forms.IntegerField) and hasattr(blank.build, column.name)
        for word in column.words
    }
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            figures = sheets.system.figures(blank)
        for figure in figures:
            if figure.group != "detail" and (column := numbers.get(word_key(figure.label))):
                found.setdefault(column.name, FigureColumn(column, sheets, {}))
                found[column.name].labels[language] = figure.label
    return found


def tokens(text: str) -> list[str]:
    """Words and numbers, so that «Хорошо +20» is the same as «хорошо (+20)»."""
    if (number := whole_number(text)) is not None:
        return [str(number)]
    plain = re.sub("[−–]", "-", search_key(text[:LONGEST]))
    return [token.removeprefix("+") for token in _TOKEN.findall(plain)]
