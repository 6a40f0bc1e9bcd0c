"""Fields that several of a fight's forms share."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from forums.forms.widgets import AddressInput
from forums.limits import MAX_REMARK
from forums.text import one_line


class LinkField(forms.URLField):
    widget = AddressInput

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=500, required=False, assume_scheme="https", **options)


class ReasonField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        help_text = gettext_lazy("Players will see it in the log and in the post.")
        options = {"label": gettext_lazy("Reason"), "help_text": help_text, **options}
        super().__init__(max_length=MAX_REMARK, **options)

    def to_python(self, value: Any) -> str:
        return one_line(super().to_python(value) or "")
