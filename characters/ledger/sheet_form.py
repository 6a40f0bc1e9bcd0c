"""The part of a sheet's form that asks the forum's extra fields."""

from typing import Any

from django import forms
from django.utils.html import escape
from django.utils.translation import gettext as _

from characters.ledger.fields import MAX_COUNT, MAX_TEXT, ExtraField, with_values
from characters.sheets.sheet_form import SheetForm
from characters.systems.fields import LineField, PickField, WholeField
from forums.records import Json


def extra_form_field(field: ExtraField, *, for_gm: bool = True) -> forms.Field:
    secrecy = "" if field.public else _("Only GMs see this on the sheet.")
    shared: Json = {"label": field.name, "help_text": escape(f"{field.help} {secrecy}".strip())}
    if field.kind == "counter":
        # A reversal can leave a debt on any counter, and a GM's form must take it back as it is.
        least = -MAX_COUNT if for_gm or field.may_be_negative else 0
        return WholeField(min_value=least, max_value=MAX_COUNT, **shared)
    if field.kind == "choice":
        options = [(option.key, option.name) for option in field.options]
        return PickField(blank="", choices=[("", "—"), *options], **shared)
    return LineField(max_length=MAX_TEXT, required=False, **shared)


class ExtrasForm(SheetForm):
    """The stored values are its initial `extras`."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for_gm, self.held = self.audience == "gm", self.initial.get("extras", {})
        self.asked = [each for each in self.sheets.extra_fields if for_gm or each.applicant_fills]
        for field in self.asked:
            self.fields[field.key] = extra_form_field(field, for_gm=for_gm)
            self.initial[field.key] = field.value_in(self.held)

    @property
    def extra_fields(self) -> list[forms.BoundField]:
        return self.shown(field.key for field in self.asked)

    def extras(self) -> Json:
        """A field that was not sent, as from a page older than it, keeps its value."""
        sent = (field.key for field in self.asked if field.key in self.data)
        return with_values(self.held, {key: self.cleaned_data[key] for key in sent})
