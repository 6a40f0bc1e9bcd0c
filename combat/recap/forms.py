from datetime import date
from typing import Any

from django import forms
from django.core.validators import MinValueValidator
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from characters.systems.fields import DayField
from combat.recap.periods import Period, month_of

EARLIEST_DAY = date(1970, 1, 2)


class _DaysForm(forms.Form):
    first = DayField(label=pgettext_lazy("dates", "From"))
    last = DayField(label=pgettext_lazy("dates", "Through"))

    def __init__(self, days: dict[str, Any] | None) -> None:
        super().__init__(days)
        for field in self.fields.values():
            field.validators = [*field.validators, MinValueValidator(EARLIEST_DAY)]

    def clean(self) -> None:
        if not self.errors and self.period.last < self.period.first:
            self.add_error("last", _("The last day comes before the first."))

    @property
    def period(self) -> Period:
        return Period(self.cleaned_data["first"], self.cleaned_data["last"])


class PeriodForm(_DaysForm):
    def __init__(self, data: Any, *, today: date) -> None:
        """With no dates it is this month. A missing last day is today."""
        month = month_of(today)
        first = data.get("first") or month.first
        last = data.get("last") or (today if data.get("first") else month.last)
        super().__init__({"first": first, "last": last})


class SeasonForm(_DaysForm):
    def __init__(self, data: Any, *, today: date) -> None:
        """With no dates it is unbound. A missing last day is today."""
        first, last = data.get("first"), data.get("last")
        super().__init__({"first": first, "last": last or today} if first or last else None)
        self.fields["first"].required = True
