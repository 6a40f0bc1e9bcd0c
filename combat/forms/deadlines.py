from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

LONGEST_ALLOWANCE = 24 * 365


class DeadlineForm(forms.Form):
    """Use it with the forum's time zone active."""

    deadline = forms.DateTimeField(
        label=_("Deadline for this round"),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
    )
    round_hours = forms.IntegerField(
        label=_("Hours for each later round"),
        help_text=_(
            "With this, every new round gets its deadline by itself. Three days are 72 hours."
        ),
        min_value=1,
        max_value=LONGEST_ALLOWANCE,
        required=False,
    )

    def clean_deadline(self) -> Any:
        deadline = self.cleaned_data["deadline"]
        if deadline and not 2000 <= deadline.year <= 2200:
            raise forms.ValidationError(_("Check the year."))
        return deadline
