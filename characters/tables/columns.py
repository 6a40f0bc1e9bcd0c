"""A table's columns are the fields of the sheet form, so both take and refuse the same things."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from characters.forms import CharacterForm
from characters.models import Entry
from characters.sheet_form import sheet_form
from characters.sheets import Sheets
from characters.systems.fields import TextField
from characters.tables.files import Cell
from forums.errors import Refusal
from forums.phrases import Phrase
from forums.text import search_key

SYNONYMS = {
    "name": ("имя персонажа", "персонаж", "кличка", "герой", "character", "character name"),
    "player_name": ("имя игрока", "ник", "ник игрока", "player"),
    "profile_url": ("профиль", "ссылка", "ссылка на профиль", "profile", "link", "url"),
    "notes": ("заметки", "примечание", "примечания"),
    "is_npc": ("нпс", "нпц"),
    "hidden": ("скрыт", "скрытый"),
}
YES = {"да", "д", "+", "1", "истина", "yes", "y", "true", "x", "х", "✓", "v"}
NO = {"нет", "н", "0", "ложь", "no", "n", "false"}
BLANK = {"", "-", "–", "—"}

_ASIDE = re.compile(r"\s*\((?![^)]*(?:мес|month|лун))[^)]*\)")  # but a unit is not an aside
_WHOLE = re.compile(r"([+\-−–]?[0-9]{1,9})(?:[.,]00?)?")


def word_key(text: str) -> str:
    return search_key(_ASIDE.sub("", text).replace("_", " ")).strip(" :*.?\ufeff")


@dataclass(frozen=True)
class Column:
    name: str
    label: Phrase
    form_field: forms.Field
    words: frozenset[str]
    choices: Mapping[str, Phrase] = field(default_factory=dict)
    choice_by_word: Mapping[str, str] = field(default_factory=dict)
    from_catalogue: bool = False

    def read(self, cell: str) -> Any:
        """A cell as the form expects it."""
        key = search_key(cell)
        if self.choices or self.from_catalogue:
            picked = self._picked(cell)
            if isinstance(self.form_field, forms.MultipleChoiceField):
                return picked
            if len(picked) > 1:
                raise Refusal(_("“%(text)s” names more than one.") % {"text": cell})
            return next(iter(picked), "")
        if isinstance(self.form_field, forms.BooleanField):
            if key in YES | NO | BLANK or key in self.words:
                return key not in NO | BLANK
            raise Refusal(_("Write yes or no, not “%(text)s”.") % {"text": cell})
        if key in BLANK and not isinstance(self.form_field, TextField):
            return ""
        if isinstance(self.form_field, forms.IntegerField):
            if whole := _WHOLE.fullmatch(key.replace(" ", "")):
                return whole[1]
            raise Refusal(_("“%(text)s” is not a whole number.") % {"text": cell})
        return cell

    def _picked(self, cell: str) -> list[str]:
        picked = []
        for line in cell.splitlines():
            # A name may itself hold a comma, so the whole line is tried first.
            for piece in [line] if self._choice(line) else re.split(r"[;,/]| и | and ", line):
                if choice := self._choice(piece):
                    picked.append(choice)
                elif search_key(piece) not in BLANK | {"нет", "no", "none"}:
                    raise Refusal(self._unknown(piece.strip()))
        return list(dict.fromkeys(picked))

    def _choice(self, text: str) -> str | None:
        return self.choice_by_word.get(search_key(text)) or self.choice_by_word.get(word_key(text))

    def _unknown(self, text: str) -> str:
        if self.from_catalogue:
            return _("“%(text)s” is not in the catalogue. Add it there first.") % {"text": text}
        known = ", ".join(_ASIDE.sub("", str(label)) for label in self.choices.values())
        return _("“%(text)s” is not one of: %(known)s.") % {"text": text, "known": known}

    def written(self, value: Any) -> Cell:
        """A form's value as a cell."""
        if isinstance(value, bool):
            return _("yes") if value else ""
        if isinstance(value, list):
            return "\n".join(str(self.written(each)) for each in value)
        if value in self.choices:
            label = str(self.choices[value])
            return label if self.from_catalogue else _ASIDE.sub("", label)
        return value if isinstance(value, int) else str(value or "")


def columns_of(sheets: Sheets, catalogue: Iterable[Entry]) -> list[Column]:
    form = sheet_form(CharacterForm, sheets)
    synonyms = SYNONYMS | dict(form.synonyms)
    own = [name for name in form.own_fields if name not in form.rare]
    about = [name for name in CharacterForm.stored if name not in {"name", "player_name"}]

    def column(name: str) -> Column:
        form_field = form.base_fields[name]
        choices = {key: label for key, label in getattr(form_field, "choices", ()) if key}
        by_word = {
            word: key
            for key, label in choices.items()
            for word in _words(key, label, *synonyms.get(key, ()))
        }
        words = _words(name, form_field.label or name, *synonyms.get(name, ()))
        return Column(name, form_field.label or name, form_field, words, choices, by_word)

    shelves = [
        Column(
            shelf.kind.key,
            shelf.kind.name if shelf.kind.single else shelf.kind.plural,
            forms.ChoiceField() if shelf.kind.single else forms.MultipleChoiceField(),
            _words(
                shelf.kind.key,
                shelf.kind.name,
                shelf.kind.plural,
                *synonyms.get(shelf.kind.key, ()),
            ),
            {item.entry.public_id: item.entry.name for item in shelf.items},
            {item.entry.name_key: item.entry.public_id for item in shelf.items},
            from_catalogue=True,
        )
        for shelf in sheets.shelves(catalogue)
    ]
    first, last = ["name", "player_name", *own], [*about, *form.rare]
    return [*map(column, first), *shelves, *map(column, last)]


def _words(*phrases: Phrase) -> frozenset[str]:
    words: set[str] = set()
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            words.update(word_key(str(phrase)) for phrase in phrases)
    return frozenset(words)
