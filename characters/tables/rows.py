"""From one line's cells to a sheet, or to the reasons why there is none."""

import json
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from characters.ledger.fields import Extra, extras_shown
from characters.models import Character, Entry
from characters.sheets.forms import CharacterForm, holder_initial
from characters.sheets.reading import Sheets
from characters.sheets.services import Details
from characters.sheets.sheet_form import sheet_form
from characters.systems.fields import TextField
from characters.systems.values import Figure, SheetData, Standing
from characters.tables.columns import UNASKED, Column, columns_of, whole_number
from characters.tables.figures import figure_columns, tokens
from characters.tables.updating import Update
from characters.tables.words import BLANK, NO
from forums.errors import Refusal
from forums.models import Forum
from forums.text import search_key


@dataclass
class Row:
    number: int
    name: str
    problems: list[str] = field(default_factory=list)  # why it is skipped
    warnings: list[str] = field(default_factory=list)  # what was guessed
    details: Details = field(default_factory=dict)
    sheet_data: SheetData[Any] | None = None
    figures: list[Figure] = field(default_factory=list)
    extras: list[Extra] = field(default_factory=list)
    standing: Standing = field(default_factory=Standing)
    character: Character | None = None  # the one that it updates
    update: Update | None = None

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.sheet_data.entries if self.sheet_data else ()


@dataclass(frozen=True)
class Filled:
    """A cell under a header that we understand."""

    column: Column
    header: str
    text: str


class RowReader:
    """It reads the forum once, and then makes no query."""

    def __init__(self, forum: Forum) -> None:
        self.sheets = Sheets(forum)
        self.catalogue = {entry.public_id: entry for entry in forum.entry_set.all()}
        self.common = [entry for entry in self.catalogue.values() if entry.common]
        self.columns = columns_of(self.sheets, list(self.catalogue.values()))
        self.unasked = self.sheets.system.unasked
        self.blank = self.sheets.blank()
        self.figures = figure_columns(self.sheets, self.blank, self.columns)

    def fill(self, row: Row, cells: list[Filled]) -> None:
        character = row.character
        if character:
            cells = [cell for cell in cells if _is_news(cell)]
        shown = self._as_on_the_page(cells)
        data = self._read(row, [cell for cell in cells if cell not in shown])
        if character:
            data = self._over_stored(data, character)
        if shown and not row.problems:
            data |= self._read_figures(row, shown, self._form(data, character).draft or self.blank)
        if row.problems:
            return
        form = self._form(data, character)
        if not form.is_valid():
            row.problems += _problems(form)
        elif self.common:
            row.problems += self.sheets.problems(form.sheet_data, self.common)
        if not row.problems:
            row.details, row.sheet_data = form.details() | _not_an_npc(cells), form.sheet_data
            row.extras = extras_shown(self.sheets.extra_fields, form.extras())
            row.figures = self.sheets.system.figures(form.sheet_data)
            row.standing = self.sheets.system.standing(form.sheet_data)

    def _over_stored(self, data: dict[str, Any], character: Character) -> dict[str, Any]:
        """What the character's form would send with just these fields changed."""
        stored = {each.name: each.value() for each in self._form(None, character)}
        texts = (each.name for each in self.columns if isinstance(each.form_field, TextField))
        dashes = {name for name in texts if data.get(name) in BLANK - {stored[name]}}
        return stored | data | dict.fromkeys(dashes, "")

    def _as_on_the_page(self, cells: list[Filled]) -> list[Filled]:
        by_name = {cell.column.name: cell for cell in cells}
        pairs = [
            (figure, by_name[name])
            for name, figure in self.figures.items()
            if name in by_name and tokens(by_name[name].text)
        ]
        # Beside «+20», a 0 is the page's too, and so has the clan's bonus in it.
        any_is = not all(figure.takes(cell.text) for figure, cell in pairs)
        return [cell for figure, cell in pairs if any_is or figure.is_named_by(cell.header)]

    def _read(self, row: Row, cells: list[Filled]) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for cell in cells:
            try:
                value = cell.column.read(cell.text, row.warnings)
                data[cell.column.name] = (
                    self._start(value) if cell.column.name == UNASKED else value
                )
            except Refusal as refusal:
                row.problems.append(f"{cell.column.label}: {refusal}")
        return data

    def _read_figures(self, row: Row, cells: list[Filled], draft: SheetData[Any]) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for cell in cells:
            column, figure = cell.column, self.figures[cell.column.name]
            try:
                value = figure.value(cell.text, draft)
            except Refusal as refusal:
                row.problems.append(f"{column.label}: {refusal}")
                continue
            if value is None:
                data |= self._read(row, [cell])
                continue
            data[column.name], draft = str(value), figure.with_value(draft, value)
            if figure.takes(cell.text) and whole_number(cell.text) != value:
                said = _(
                    "%(text)s is what the character's page will show. “%(label)s” is %(value)s."
                )
                details = {"text": cell.text, "label": column.label, "value": value}
                row.warnings.append(f"{cell.header}: {said % details}")
        return data

    def _start(self, unasked: str) -> SheetData[Any]:
        """The sheet that the form starts from."""
        try:
            kept = json.loads(unasked or "{}")
        except (ValueError, RecursionError):
            kept = None
        if not isinstance(kept, dict) or not self.unasked.issuperset(kept):
            raise Refusal(_("Leave this cell as it was exported, or clear it."))
        return self.sheets.sheet_data(self.sheets.load(kept), ())

    def _form(self, data: dict[str, Any] | None, character: Character | None) -> CharacterForm:
        typed = data or {}
        start = self.sheets.read(character) if character else typed.get(UNASKED, self.blank)
        picks = (typed.get(kind) or [] for kind in self.sheets.kinds)
        picked = [key for pick in picks for key in ([pick] if isinstance(pick, str) else pick)]
        form: CharacterForm = sheet_form(CharacterForm, self.sheets)(
            data,
            sheets=self.sheets,
            start=start,
            initial=holder_initial(CharacterForm, character) if character else None,
            audience="gm",
            # All of the catalogue would cost on every row.
            catalogue=[*start.entries, *(self.catalogue[key] for key in picked)],
        )
        form.is_valid()
        return form


def _is_news(cell: Filled) -> bool:
    """To a sheet that exists. It keeps its name's spelling, and what no form asks."""
    return bool(cell.text) and cell.column.name not in {"name", UNASKED}


def _not_an_npc(cells: list[Filled]) -> dict[str, bool]:
    """The form takes a new hidden character for an NPC. A table may say that it is a player's."""
    said = [search_key(cell.text) for cell in cells if cell.column.name == "is_npc"]
    return {"is_npc": False} if NO.intersection(said) else {}


def _problems(form: CharacterForm) -> list[str]:
    problems = []
    for bound in form:
        found = f" ({bound.data})" if bound.errors and bound.data else ""
        problems += [f"{bound.label}{found[:40]}: {problem}" for problem in bound.errors]
    # A refused cell counts as blank, so what is said of the whole sheet would only mislead.
    return problems or [str(problem) for problem in form.non_field_errors()]
