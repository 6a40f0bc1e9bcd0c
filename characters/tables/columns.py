"""A table's columns are the fields of the sheet form, so both take and refuse the same things."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cache
from typing import Any

from django import forms
from django.utils.functional import cached_property
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.ledger.fields import ExtraField
from characters.ledger.sheet_form import extra_form_field
from characters.models import Character, Entry
from characters.naming.forms import FORMS_FIELDS, has_cases
from characters.sheets.forms import CharacterForm
from characters.sheets.reading import Sheets
from characters.sheets.sheet_form import sheet_form
from characters.systems.fields import LineField, TextField
from characters.tables import words
from characters.tables.words import is_reserved, without_asides, word_key, word_keys
from characters.tables.writing import Cell
from forums.errors import Refusal
from forums.phrases import Phrase
from forums.text import search_key

# The column for what a sheet keeps and no form asks.
UNASKED = "unasked"
SPREADSHEET_EPOCH = date(1899, 12, 30)

_WHOLE = re.compile(r"([+\-−–]?[0-9]{1,9})(?:[.,]00?)?")
_GROUPED = re.compile(r"[+\-−–]?[0-9]{1,3}(?:[.,][0-9]{3})+")
_SERIAL = re.compile(r"([3-9][0-9]{4})(?:[.,][0-9]+)?")  # days from the epoch: 1982 to 2173


def whole_number(cell: str) -> int | None:
    whole = _WHOLE.fullmatch(search_key(cell).replace(" ", ""))
    return int(re.sub("[−–]", "-", whole[1])) if whole else None


def is_ambiguous_number(cell: str) -> bool:
    """1,250 is a thousand and more to some spreadsheets, and a fraction to others."""
    return bool(_GROUPED.fullmatch(search_key(cell)))


@dataclass(frozen=True)
class Column:
    name: str
    label: Phrase
    form_field: forms.Field
    words: frozenset[str]
    choices: Mapping[str, Phrase] = field(default_factory=dict)
    choice_by_word: Mapping[str, str] = field(default_factory=dict)
    from_catalogue: bool = False
    keeps_asides: bool = False  # The brackets in a name that a GM gave are part of it.
    is_extra: bool = False

    @cached_property
    def label_words(self) -> frozenset[str]:
        return word_keys(self.label)

    def read(self, cell: str, warnings: list[str]) -> Any:
        """A cell as the form expects it. A guess adds to `warnings`."""
        if self.name == "gender" and not self.is_extra:
            return self._gender(cell, warnings)
        if self.choices or self.from_catalogue:
            picked = self._picked(cell, warnings)
            if isinstance(self.form_field, forms.MultipleChoiceField):
                return picked
            if len(picked) > 1:
                raise Refusal(_("“%(text)s” names more than one.") % {"text": cell})
            return next(iter(picked), "")
        if isinstance(self.form_field, TextField):
            return cell
        key = search_key(cell)
        if isinstance(self.form_field, forms.BooleanField):
            if key in words.YES | words.NO | words.BLANK or key in self.words:
                return key not in words.NO | words.BLANK
            raise Refusal(_("Write yes or no, not “%(text)s”.") % {"text": cell})
        if key in words.BLANK:
            return ""
        if isinstance(self.form_field, forms.IntegerField):
            if is_ambiguous_number(cell):
                cause = _("“%(text)s” may be thousands or a fraction. Write it in digits alone.")
                raise Refusal(cause % {"text": cell})
            if (number := whole_number(cell)) is None:
                raise Refusal(_("“%(text)s” is not a whole number.") % {"text": cell})
            return str(number)
        if isinstance(self.form_field, forms.DateField) and (serial := _SERIAL.fullmatch(key)):
            day = SPREADSHEET_EPOCH + timedelta(days=int(serial[1]))
            warnings.append(self._read_as(cell, f"{day:%d.%m.%Y}"))
            return day.isoformat()
        return cell[1:] if cell.startswith("'") and is_reserved(cell) else cell

    def _gender(self, cell: str, warnings: list[str]) -> str:
        """A roster's own column of genders may hold anything, which is no reason to lose a row."""
        gender = self._choice(cell) or ""
        if not gender and search_key(cell) not in words.NOTHING:
            warnings.append(self._read_as(cell, Character.Gender.UNKNOWN.label))
        return gender

    def _picked(self, cell: str, warnings: list[str]) -> list[str]:
        picked = []
        for line in dict.fromkeys(cell.splitlines()):
            # A name may itself hold a comma, so the whole line is tried first.
            pieces = [line] if self._choice(line) else re.split(r"[;,/]| и | and ", line)
            for piece in dict.fromkeys(map(str.strip, pieces)):
                if choice := self._choice(piece):
                    picked.append(choice)
                    # In a catalogue, «Учиха (побочная ветвь)» may well be another clan.
                    if self.from_catalogue and search_key(piece) not in self.choice_by_word:
                        warnings.append(self._read_as(piece, self.choices[choice]))
                elif search_key(piece) not in words.NOTHING:
                    raise Refusal(self._unknown(piece))
        return list(dict.fromkeys(picked))

    def _choice(self, text: str) -> str | None:
        known = self.choice_by_word
        return known.get(text) or known.get(search_key(text)) or known.get(word_key(text))

    def _read_as(self, text: str, value: Phrase) -> str:
        guess = _("“%(text)s” is read as “%(value)s”.") % {"text": text, "value": value}
        return f"{self.label}: {guess}"

    def _unknown(self, text: str) -> str:
        if self.from_catalogue:
            return _("“%(text)s” is not in the catalogue. Add it there first.") % {"text": text}
        known = ", ".join(map(self._named, self.choices.values()))
        return _("“%(text)s” is not one of: %(known)s.") % {"text": text, "known": known}

    def _named(self, label: Phrase) -> str:
        is_whole = self.from_catalogue or self.keeps_asides
        return str(label) if is_whole else without_asides(str(label))

    def written(self, value: Any) -> Cell:
        """A form's value as a cell."""
        if isinstance(value, bool):
            return _("yes") if value else ""
        if isinstance(value, list):
            return "\n".join(str(self.written(each)) for each in value)
        if value in self.choices:
            return self._named(self.choices[value])
        if isinstance(self.form_field, LineField) and is_reserved(value):
            return f"'{value}"
        return value if isinstance(value, int) else str(value or "")


def columns_of(sheets: Sheets, catalogue: Sequence[Entry]) -> list[Column]:
    columns = sheet_columns(sheets, catalogue)
    taken = {word for column in columns for word in column.label_words}
    return columns + [_extra_column(extra, taken) for extra in sheets.extra_fields]


def _extra_column(extra: ExtraField, taken: set[str]) -> Column:
    label: Phrase = extra.name
    keys = frozenset({search_key(extra.name)})
    if keys & taken:  # A later version of the forum's system has a stat of that name.
        label = format_lazy(gettext_lazy("{label} as a field"), label=label)
        keys = word_keys(label)
    choices = {option.key: option.name for option in extra.options}
    by_word = {search_key(name): key for key, name in choices.items()}
    return Column(
        extra.key,
        label,
        extra_form_field(extra),
        keys,
        choices,
        by_word,
        keeps_asides=True,
        is_extra=True,
    )


def sheet_columns(sheets: Sheets, catalogue: Sequence[Entry]) -> list[Column]:
    """Those that every forum with this system has."""
    form = sheet_form(CharacterForm, sheets)
    synonyms, rare = words.SYNONYMS | dict(form.synonyms), sheets.system.rare
    own = [name for name in sheets.system.fields if name not in rare]
    about = [name for name in CharacterForm.stored if name not in {"name", "player_name"}]

    form_fields = {**form.base_fields, **sheets.system.fields}

    is_defined = sheets.forum.has_defined_system

    @cache
    def column(name: str) -> Column:
        form_field = form_fields[name]
        choices = {key: label for key, label in getattr(form_field, "choices", ()) if key}
        by_word = {
            word: key
            for key, label in choices.items()
            for word in word_keys(key, label, *synonyms.get(key, ())) - {""}
        }
        label = form_field.label or name
        if not (is_defined and name in sheets.system.fields):
            keys = word_keys(name, label, *synonyms.get(name, ()))
            return Column(name, label, form_field, keys, choices, by_word)
        # A GM may call a stat "Name", or two options by words that differ only in brackets.
        if any(word_keys(label) & column(shared).words for shared in CharacterForm.stored):
            label = format_lazy(gettext_lazy("{label} on the sheet"), label=label)
        by_word |= {search_key(str(title)): key for key, title in choices.items()}
        keys = word_keys(label)
        return Column(name, label, form_field, keys, choices, by_word, keeps_asides=True)

    shelves = []
    for kind in sheets.kinds.values():
        names = {entry.public_id: entry.name for entry in catalogue if entry.kind == kind.key}
        shelves.append(
            Column(
                kind.key,
                kind.name if kind.single else kind.plural,
                forms.ChoiceField() if kind.single else forms.MultipleChoiceField(),
                word_keys(kind.key, kind.name, kind.plural, *synonyms.get(kind.key, ())),
                names,
                {word: key for key, name in names.items() for word in (search_key(name), name)},
                from_catalogue=True,
            )
        )
    first, last = ["name", "player_name", *own], [*about, *rare]
    columns = [*map(column, first), *shelves, *map(column, last)]
    # These came later than the others, so they stand after them and give way to their names.
    taken = {word for each in columns for word in each.words}
    naming = ["gender", "short_name", *(FORMS_FIELDS if has_cases(sheets.forum) else ())]
    columns += [replace(each, words=each.words - taken) for each in map(column, naming)]
    if sheets.system.unasked:
        label = gettext_lazy("Kept by the app")
        columns.append(Column(UNASKED, label, forms.CharField(), word_keys(label)))
    return columns
