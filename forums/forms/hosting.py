from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from forums.limits import MAX_REMARK
from forums.models import ServerSettings
from forums.quotas.quota import Quota
from forums.text import one_line

LARGEST = 10**6


def _figure(label: Any, most: int = LARGEST) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=1, max_value=most, required=False)


class QuotaForm(forms.Form):
    """An empty field stands for the usual figure."""

    forums = _figure(_("Forums"))
    characters = _figure(_("Characters"))
    megabytes = _figure(_("Space, MB"))
    work_minutes = _figure(_("Heavy work, minutes an hour"), most=600)

    def __init__(
        self, usual: Quota, chosen: dict[str, int], data: Any = None, *, prefix: str
    ) -> None:
        super().__init__(data, initial=chosen, prefix=prefix)
        for name, figure in asdict(usual).items():
            self.fields[name].help_text = gettext("If empty: %(value)s.") % {"value": figure}

    def chosen(self) -> dict[str, int]:
        return {name: figure for name, figure in self.cleaned_data.items() if figure is not None}


class ServerForm(forms.ModelForm):  # type: ignore[type-arg]
    contact = forms.CharField(
        label=_("How to reach you"),
        help_text=_(
            "Everybody sees it: on the front page, for an invitation, and beside a full quota or "
            "a suspension. For example, a link to your profile on a forum."
        ),
        max_length=MAX_REMARK,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
    most_trials = forms.IntegerField(
        label=_("Trials at once"),
        help_text=_("0 takes “Try a fight” off the front page."),
        min_value=0,
        max_value=LARGEST,
    )

    class Meta:
        model = ServerSettings
        fields = ["contact", "most_trials"]

    def clean_contact(self) -> str:
        return one_line(self.cleaned_data["contact"])
