"""The forum's own text for its rules page."""

from django import forms
from django.utils.translation import gettext_lazy, pgettext_lazy

MAX_RULES_TEXT = 20_000


class RulesTextForm(forms.Form):
    text = forms.CharField(
        label=pgettext_lazy("field", "Text"),
        required=False,
        max_length=MAX_RULES_TEXT,
        widget=forms.Textarea({"rows": 14}),
        help_text=gettext_lazy(
            "Deadlines, rewards, who may fight whom. It stands above the combat rules, on the "
            "page and in the post. Your forum's tags work here."
        ),
    )
