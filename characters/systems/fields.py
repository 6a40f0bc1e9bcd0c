"""Form fields that the sheets of several systems share."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator
from django.utils.translation import gettext_lazy

from forums.dice.notation import parse_expression
from forums.dice.typed_rolls import check_amount, parse_typed
from forums.errors import Refusal
from forums.forms.refusals import refusal_as_error
from forums.limits import LATEST_DAY, MAX_NAME, MAX_NUMBER
from forums.phrases import Phrase
from forums.text import one_line, search_key

MAX_TEXT = 10_000


class Pills(forms.RadioSelect):
    """A few short choices in a row, one tap each."""


class CheckPills(forms.CheckboxSelectMultiple):
    pass


class LineField(forms.CharField):
    def __init__(self, *, max_length: int = MAX_NAME, **options: Any) -> None:
        super().__init__(max_length=max_length, **options)

    def to_python(self, value: Any) -> str:
        line = one_line(super().to_python(value) or "")
        return line if search_key(line) else ""  # Invisible characters alone are no name.


class TextField(forms.CharField):
    def __init__(self, *, rows: int = 3, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows})
        super().__init__(max_length=MAX_TEXT, required=False, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class WholeField(forms.IntegerField):
    """A whole number that may be left blank, which then means `blank`."""

    def __init__(self, *, blank: int | None = 0, **options: Any) -> None:
        self.blank = blank
        limits: dict[str, Any] = {"min_value": -MAX_NUMBER, "max_value": MAX_NUMBER}
        super().__init__(required=False, **limits | options)

    def to_python(self, value: Any) -> int | None:
        if isinstance(value, str):
            value = value.strip().replace("−", "-").replace("–", "-")
        number = super().to_python(value)
        return self.blank if number is None else number


def pill_field(label: Phrase, choices: Iterable[tuple[int, str]]) -> WholeField:
    offered = list(choices)
    return WholeField(
        label=label,
        min_value=offered[0][0],
        max_value=offered[-1][0],
        widget=Pills(choices=offered),
    )


class PickField(forms.TypedChoiceField):
    """A choice that may be left blank, which then means `blank`."""

    def __init__(self, *, blank: str | None = None, **options: Any) -> None:
        super().__init__(required=False, empty_value=blank, **options)


class DayField(forms.DateField):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            required=False,
            input_formats=["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d.%m.%y", "%Y-%m-%d %H:%M:%S"],
            widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
            validators=[MaxValueValidator(LATEST_DAY)],
            error_messages={"invalid": gettext_lazy("Write the date as 31.12.2030 or 2030-12-31.")},
            **options,
        )


class DiceField(LineField):
    def clean(self, value: Any) -> str:
        text: str = super().clean(value)
        with refusal_as_error():
            return str(parse_typed(text)) if text else ""


def check_amount_of(form: forms.BaseForm, name: str) -> None:
    """For a `DiceField` that holds damage or healing."""
    try:
        check_amount(parse_expression(form.cleaned_data.get(name) or "0"))
    except Refusal as refusal:
        form.add_error(name, str(refusal))


def plain(value: object) -> object:
    """A cleaned value as JSON data."""
    return value.isoformat() if isinstance(value, date) else value
