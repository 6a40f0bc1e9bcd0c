"""Why a round is corrected, or a roll replaced."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from combat.forms.fields import ReasonField


class ReasonForm(forms.Form):
    reason = ReasonField(label=_("What was wrong"))


class ReplacementForm(forms.Form):
    reason = ReasonField(help_text=_("Both rolls and the reason stay in public view."))

    def __init__(self, data: Any, *, sides: int) -> None:
        super().__init__(data)
        self.fields["face"] = forms.IntegerField(
            label=_("The face that was rolled elsewhere"),
            help_text=_("Leave it empty, and the server rolls again."),
            min_value=1,
            max_value=sides,
            required=False,
        )
