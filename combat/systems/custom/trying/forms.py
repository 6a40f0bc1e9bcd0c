"""What a GM changes about a sample fighter. A blank field follows the draft as it is edited."""

from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import translation
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from characters.systems.fields import CheckPills, WholeField
from combat.systems.custom.analysis.fighters import in_words, sample_sheets
from combat.systems.custom.analysis.trial import Entrant
from combat.systems.custom.forms import ANY_WHOLE, field_name
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.sheet import Entry
from forums.text import search_key

ACTION = "do"


class _Offered(forms.ChoiceField):
    """An option that has left the draft since the form was drawn counts as none."""

    def to_python(self, value: Any) -> str:
        # The editor's page gives an action's name, where that is its identity.
        spellings = (value, search_key(value or ""))
        return next((each for each in spellings if each and self.valid_value(each)), "")

    def prepare_value(self, value: Any) -> str:
        return self.to_python(value)


class _ManyOffered(forms.MultipleChoiceField):
    def to_python(self, value: Any) -> list[str]:
        return [each for each in value or () if self.valid_value(each)]


class EntrantForm(forms.Form):
    def __init__(self, ruleset: Ruleset, place: int, posted: QueryDict, language: str) -> None:
        """The fighter is named in `language`, that of the posts."""
        with translation.override(language):
            self.ruleset, self.sample = ruleset, sample_sheets(ruleset)[place]
        super().__init__(posted, prefix=f"trial-{self.sample.id}")
        it = ruleset.definition
        self.parts = {field_name(part): part for part in (*it.stats, *it.choices, *it.inputs)}
        for name, part in self.parts.items():
            self.fields[name] = _field(part, self.sample.written.get(part.name))
        if place == 0 and len(ruleset.turn_actions) > 1:
            actions = [(action.identity, action.name) for action in ruleset.turn_actions]
            self.fields[ACTION] = _Offered(
                label=_("What %(name)s does") % {"name": self.sample.name},
                choices=[("", _("the usual attack")), *actions],
                required=False,
            )

    @property
    def sheet_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.parts]

    @property
    def action_field(self) -> forms.BoundField | None:
        return self[ACTION] if ACTION in self.fields else None

    @property
    def in_words(self) -> str:
        return in_words(self.entrant().sheet) if self.is_valid() else self.sample.name

    def entrant(self) -> Entrant:
        written, inputs = dict(self.sample.written), dict[str, Entry]()
        for name, part in self.parts.items():
            if (entry := _entry(part, self.cleaned_data[name])) is not None:
                (written if part.name in written else inputs)[part.name] = entry
        wanted = self.cleaned_data.get(ACTION)
        action = next((it for it in self.ruleset.turn_actions if it.identity == wanted), None)
        sheet = replace(self.sample, written=written).under(self.ruleset.vocabulary)
        return Entrant(sheet, action, inputs)


def _field(part: d.Part, usual: Entry | None) -> forms.Field:
    label = capfirst(part.name)
    if isinstance(part, d.Pick):
        offered = [(option.identity, option.name) for option in part.options]
        if isinstance(usual, tuple):
            return _ManyOffered(label=label, choices=offered, required=False, widget=CheckPills)
        usual = usual or part.options[0].name
        choices = [("" if name == usual else identity, name) for identity, name in offered]
        return _Offered(label=label, choices=choices, required=False)
    assert isinstance(part, d.Stat | d.NumberInput)
    # A sheet need not keep to its ranges, since a monster does not.
    bounds = ANY_WHOLE if usual is not None else {"min_value": part.min, "max_value": part.max}
    field = WholeField(label=label, blank=None, **bounds)
    field.widget.attrs["placeholder"] = part.usual if usual is None else usual
    return field


def _entry(part: d.Part, given: Any) -> Entry | None:
    if not isinstance(part, d.Pick):
        return given if isinstance(given, int) else None
    names = {option.identity: option.name for option in part.options}
    return tuple(names[each] for each in given) if isinstance(given, list) else names.get(given)
