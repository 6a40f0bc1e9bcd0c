"""The kinds of entry in a forum's catalogue."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from characters.models import Entry
from characters.rules.moves import Move
from characters.systems.fields import LineField, TextField
from characters.systems.values import SheetData
from forums.phrases import Phrase
from forums.records import Json


class EntryForm(forms.Form):
    """A name and a text. A kind adds its numbers, each field named after its key."""

    name = LineField(label=gettext_lazy("Title"))
    description = TextField(label=gettext_lazy("Description"))

    def __init__(self, data: Any = None, *, kind: "EntryKind", entry: Entry) -> None:
        initial = {"name": entry.name, "description": entry.description, "common": entry.common}
        super().__init__(data, initial=initial | self.initial_from(entry.numbers))
        self.kind = kind

    def initial_from(self, numbers: Json) -> Json:
        return numbers

    def problems(self) -> list[str]:
        """What is wrong with the fields, to show while they are filled in."""
        return [f"{field.label}: {error}" for field in self for error in field.errors]

    def numbers(self) -> Json:
        values = self.cleaned_data.items()
        return {key: value for key, value in values if value and key not in EntryForm.base_fields}


class EntryKind:
    key: str
    name: Phrase
    plural: Phrase
    new: Phrase
    help: Phrase = ""
    form: type[EntryForm] = EntryForm
    single = False  # a sheet has at most one
    applicants_pick = False

    def describe(self, entry: Entry) -> list[str]:
        """The entry's numbers, in words."""
        return []

    def wanted_name(self, sheet_data: SheetData[Any]) -> str:
        """The name of an entry that the sheet asks for and the catalogue lacks."""
        return ""

    def move(self, entry: Entry) -> Move | None:
        """What the entry lets a fighter do, if it is a move."""
        return None
