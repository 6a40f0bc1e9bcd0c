"""What a GM has asked of an import, beyond adding the table's new characters."""

import copy
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from characters.ledger.fields import KINDS, ExtraField
from characters.ledger.services import with_fields
from characters.tables.new_fields import Unknown
from forums.models import Forum
from forums.records import Record, dump


@dataclass(frozen=True, kw_only=True)
class ImportPlan(Record):
    fields: tuple[ExtraField, ...] = ()  # to be made
    updates: bool = False
    # Of the sheets to be updated, as the preview saw them, by public id.
    versions: dict[str, int] = field(default_factory=dict)

    def applied_to(self, forum: Forum) -> Forum:
        """An unsaved copy of the forum that has the new fields."""
        planned = copy.copy(forum)
        planned.extra_fields = [dump(each, brief=True) for each in with_fields(forum, self.fields)]
        return planned

    @property
    def choices(self) -> object:
        """Equal for plans made of the same answers."""
        return self.updates, [(each.name, each.kind, each.public) for each in self.fields]


class PlanForm(forms.Form):
    update = forms.BooleanField(
        label=gettext_lazy("Update the sheets that the forum already has"),
        required=False,
        help_text=gettext_lazy("An empty cell changes nothing. A dash clears the value."),
    )

    def __init__(self, data: Any, *, columns: list[Unknown], has_namesakes: bool) -> None:
        if data.get("preview") == "all":
            data = data.copy()
            for column in columns:
                data[f"kind-{column.place}"] = data.get(f"kind-{column.place}") or column.kinds[0]
        super().__init__(data)
        self.columns = columns
        if not has_namesakes:
            del self.fields["update"]
        for column in columns:
            kinds = [
                ("", pgettext("a column", "Leave it out")),
                *((kind, KINDS[kind]) for kind in column.kinds),
            ]
            self.fields[f"kind-{column.place}"] = forms.ChoiceField(
                label=column.title, choices=kinds, required=False
            )
            self.fields[f"secret-{column.place}"] = forms.BooleanField(
                label=_("Only GMs see it"), required=False
            )

    @property
    def rows(self) -> list[tuple[Unknown, forms.BoundField, forms.BoundField]]:
        return [
            (each, self[f"kind-{each.place}"], self[f"secret-{each.place}"])
            for each in self.columns
        ]

    def plan(self) -> ImportPlan:
        """An answer that is refused counts as not given, and the form shows why."""
        self.is_valid()
        answers = self.cleaned_data
        fields = (
            column.as_field(kind, public=not answers[f"secret-{column.place}"])
            for column in self.columns
            if (kind := answers.get(f"kind-{column.place}"))
        )
        return ImportPlan(fields=tuple(fields), updates=answers.get("update", False))
