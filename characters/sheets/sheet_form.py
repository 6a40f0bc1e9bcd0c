"""The part of a form that makes a sheet: the system's own fields, and picks from the catalogue."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django import forms
from django.utils.html import conditional_escape

from characters.models import Entry
from characters.sheets.reading import Sheets, Summary
from characters.systems.forms import Audience, BuildForm
from characters.systems.kinds import EntryKind
from characters.systems.values import SheetData
from forums.errors import Refusal
from forums.records import dump


@dataclass(frozen=True)
class Live:
    problems: list[str]
    hint: str = ""
    summary: Summary | None = None


class SheetForm(BuildForm):
    """Mixed in before a system's own form by `sheet_form`."""

    def __init__(
        self,
        *args: Any,
        sheets: Sheets,
        start: SheetData[Any],
        audience: Audience,
        catalogue: Iterable[Entry] = (),
        **options: Any,
    ) -> None:
        own = sheets.system.fields
        self.base_fields = {**self.base_fields, **own}  # type: ignore[misc]
        self.own_fields, self.gm_only = tuple(own), sheets.system.gm_only
        self.rare, self.sheets, self.start = sheets.system.rare, sheets, start
        if self.for_monster and audience == "gm":  # The bestiary is where bosses are made.
            self.rare = tuple(name for name in self.rare if name != "extra_attacks")
        super().__init__(*args, current=dump(start.build), audience=audience, **options)
        for name in own.keys() & self.fields.keys():
            # Django trusts a help text to be HTML.
            self.fields[name].help_text = conditional_escape(self.fields[name].help_text)
        self.catalogue = {entry.public_id: entry for entry in catalogue}
        self.draft: SheetData[Any] | None = None  # as typed, legal or not
        self.picked_kinds = [
            kind
            for kind in sheets.kinds.values()
            if audience != "applicant" or kind.applicants_pick
        ]
        for kind in self.picked_kinds:
            self._offer(kind)

    def _offer(self, kind: EntryKind) -> None:
        held = [entry.public_id for entry in self.start.entries_of(kind.key)]
        choices = [
            (public_id, self._label(kind, entry))
            for public_id, entry in self.catalogue.items()
            if entry.kind == kind.key
            # Everyone has the common moves, so they are not offered; but a table may list one.
            and (self.is_bound or not entry.common or public_id in held)
        ]
        if not choices:
            return
        if kind.single:
            self.initial[kind.key] = next(iter(held), "")
            self.fields[kind.key] = forms.ChoiceField(
                label=kind.name, choices=[("", "—"), *choices], required=False
            )
        else:
            self.initial[kind.key] = held
            self.fields[kind.key] = forms.MultipleChoiceField(
                label=kind.plural,
                choices=choices,
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )

    @staticmethod
    def _label(kind: EntryKind, entry: Entry) -> str:
        numbers = "" if kind.move(entry) else "; ".join(kind.describe(entry)).lower()
        return f"{entry.name} ({numbers})" if numbers else entry.name

    def clean(self) -> None:
        super().clean()
        # A field with an error counts as unchanged, so that the other numbers stay on show.
        typed = {
            name: value for name, value in self.cleaned_data.items() if name in self.own_fields
        }
        values = self.initial_from(self.current) | typed
        try:
            build = self.sheets.load(self.current | self.build_from(values))
        except Refusal as refusal:
            self.add_error(None, str(refusal))
            return
        self.draft = self.sheets.carried(self.start, self.sheets.sheet_data(build, self._entries()))
        for problem in self.sheets.problems(self.draft):
            self.add_error(None, problem)

    def _entries(self) -> list[Entry]:
        offered = [key for key in self.sheets.kinds if key in self.cleaned_data]
        entries = [entry for entry in self.start.entries if entry.kind not in offered]
        for key in offered:
            picked = self.cleaned_data[key]
            public_ids = [picked] if isinstance(picked, str) else dict.fromkeys(picked)
            entries += [self.catalogue[public_id] for public_id in public_ids if public_id]
        return entries

    def shown(self, names: Iterable[str]) -> list[forms.BoundField]:
        return [self[name] for name in names if name in self.fields]

    @property
    def sheet_fields(self) -> list[forms.BoundField]:
        kinds = self.sheets.kinds
        first = [key for key in kinds if kinds[key].single]
        own = [name for name in self.own_fields if name not in self.rare]
        return self.shown([*first, *own, *(key for key in kinds if key not in first)])

    @property
    def missing_kinds(self) -> list[EntryKind]:
        """Those of which the catalogue has no entry to offer yet."""
        stocked = {entry.kind for entry in self.catalogue.values()}
        return [kind for kind in self.picked_kinds if kind.key not in stocked]

    @property
    def rare_fields(self) -> list[forms.BoundField]:
        return self.shown(self.rare)

    @property
    def rare_in_use(self) -> bool:
        return any(field.errors or field.value() for field in self.rare_fields)

    def live(self) -> "Live":
        """What to show beside the form while it is filled in."""
        problems = [str(problem) for problem in self.non_field_errors()]
        for field in (*self.sheet_fields, *self.rare_fields):
            problems += [f"{field.label}: {problem}" for problem in field.errors]
        draft = self.draft if self.is_bound else self.start
        if draft is None:
            return Live(problems)
        try:
            return Live(problems, self.sheets.system.hint(draft), self.sheets.summary(draft))
        except Refusal:
            return Live(problems)

    @property
    def sheet_data(self) -> SheetData[Any]:
        if not self.is_valid() or self.draft is None:
            raise ValueError("Only a valid form has a sheet.")
        return self.draft


@lru_cache(maxsize=64)
def _combined(shared: type[SheetForm], own: type[BuildForm]) -> type[SheetForm]:
    return type(shared.__name__, (shared, own), {})


def sheet_form(shared: type[SheetForm], sheets: Sheets) -> Any:
    """The class that has both the shared form's fields and those of the forum's system."""
    return _combined(shared, sheets.system.form)
