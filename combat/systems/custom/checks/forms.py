"""The forms for a check's terms, and for rolling it."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Character
from characters.picker import CharactersField
from characters.sheets.fighters import available_characters
from characters.systems.fields import TextField, WholeField
from combat.checks.listing import attempts_this_week
from combat.checks.records import MAX_CHARACTERS, MAX_WEEKLY
from combat.systems.custom.checks.playing import Inputs
from combat.systems.custom.checks.procedure import Procedure
from combat.systems.custom.rules import definition as d


class InputsForm(forms.Form):
    """With a field for each number or option that the check reads."""

    def __init__(self, data: Any, *, procedure: Procedure, **options: Any) -> None:
        super().__init__(data, **options)
        self.procedure, self.check = procedure, procedure.check
        parts = [] if procedure.fault else procedure.inputs
        self.parts = {f"input-{part.identity.encode().hex()}": part for part in parts}
        self.fields |= {name: _input_field(part) for name, part in self.parts.items()}

    @property
    def input_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.parts]

    def by_identity(self) -> dict[str, int | str]:
        return {part.identity: self.cleaned_data[name] for name, part in self.parts.items()}

    def by_name(self) -> Inputs:
        inputs = {}
        for name, part in self.parts.items():
            options = part.options if isinstance(part, d.OptionInput) else ()
            given = self.cleaned_data[name]
            inputs[part.name] = next((it.name for it in options if it.identity == given), given)
        return inputs


def _input_field(part: d.NumberInput | d.OptionInput) -> forms.Field:
    label = capfirst(part.name)
    if isinstance(part, d.NumberInput):
        bounds = {"min_value": part.min, "max_value": part.max}
        return WholeField(label=label, initial=part.usual, blank=part.usual, **bounds)
    choices, usual = [(it.identity, it.name) for it in part.options], part.options[0].identity
    return forms.TypedChoiceField(
        label=label, choices=choices, initial=usual, required=False, empty_value=usual
    )


class TermsForm(InputsForm):
    weekly_limit = WholeField(
        label=gettext_lazy("Attempts a week for each character"),
        help_text=gettext_lazy("Leave it empty for no limit. A week begins on Monday."),
        blank=None,
        min_value=1,
        max_value=MAX_WEEKLY,
    )
    open_to_players = forms.BooleanField(
        label=gettext_lazy("Players may roll it on their links"),
        help_text=gettext_lazy("The server rolls, and the result is in the log at once."),
        required=False,
    )

    def __init__(self, data: Any, *, procedure: Procedure) -> None:
        initial = {name: getattr(procedure.check, name) for name in self.base_fields}
        super().__init__(data, procedure=procedure, initial=initial)


class RollForm(InputsForm):
    words = TextField(label=gettext_lazy("Your own words for the post"))
    over_limit = forms.BooleanField(label=gettext_lazy("Allow it over the limit"), required=False)

    def __init__(self, data: Any, *, procedure: Procedure, chosen: Sequence[str] = ()) -> None:
        super().__init__(data, procedure=procedure, initial={"who": chosen})
        forum = self.check.forum
        self._used: Mapping[int, int] = attempts_this_week(self.check)
        able = forum.character_set.filter(pk__in=[it.pk for it in available_characters(forum)])
        self.has_anyone = able.exists()
        self.fields["who"] = CharactersField(
            able.order_by("is_npc", "name_key"),
            label=_("Who tries"),
            note=self._note,
            offers_all=True,
        )

    def _note(self, character: Character) -> str:
        used, limit = self._used[character.pk], self.check.weekly_limit
        return _("tries left: %(count)s") % {"count": max(limit - used, 0)} if limit else ""

    def clean_who(self) -> list[Character]:
        if len(chosen := list(self.cleaned_data["who"])) > MAX_CHARACTERS:
            cause = _("One entry has at most %(limit)s characters.")
            raise forms.ValidationError(cause % {"limit": MAX_CHARACTERS})
        return chosen
