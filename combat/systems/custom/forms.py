"""The sheet form of a defined system. One class serves all; the fields are each system's own."""

from dataclasses import replace
from typing import Any

from django import forms
from django.utils.html import escape
from django.utils.text import capfirst, format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.systems.fields import CheckPills, PickField, Pills, WholeField
from characters.systems.forms import BuildForm
from characters.systems.values import SheetData
from combat.systems.custom.describing.requirements import requirement_of
from combat.systems.custom.rules.build import Build, carried_pools
from combat.systems.custom.rules.definition import Choice, Option, Part, Pool, Stat
from combat.systems.custom.rules.limits import MAX_WHOLE
from combat.systems.custom.rules.ruleset import Ruleset, RulesetVocabulary
from forums.records import Json, dump

EXTRA_POINTS, UNLIMITED = "extra_points", "unlimited"
FEW_NUMBERS = 7  # So many pills fit a phone's width.
FEW_LETTERS = 30
ANY_WHOLE: dict[str, Any] = {"min_value": -MAX_WHOLE, "max_value": MAX_WHOLE}


def ruleset_behind(sheet_data: SheetData[Build]) -> Ruleset:
    assert isinstance(sheet_data.vocabulary, RulesetVocabulary)
    return sheet_data.vocabulary.ruleset


def field_name(part: Part) -> str:
    """It survives a renaming, and cannot be that of a shared field."""
    return f"{type(part).__name__.lower()}-{part.identity}"


def fields_of(ruleset: Ruleset) -> dict[str, forms.Field]:
    it = ruleset.definition
    fields = {field_name(choice): choice_field(choice) for choice in it.choices if not choice.many}
    fields |= {field_name(stat): _stat_field(stat) for stat in it.stats}
    fields |= {field_name(choice): choice_field(choice) for choice in it.choices if choice.many}
    fields |= {field_name(pool): _pool_field(pool) for pool in carried_pools(ruleset)}
    if it.budget:
        fields[EXTRA_POINTS] = WholeField(
            label=gettext_lazy("Extra points"),
            min_value=0,
            help_text=gettext_lazy("Given by the GM, on top of the usual ones."),
        )
    if it.stats or any(option.requires for choice in it.choices for option in choice.options):
        fields[UNLIMITED] = forms.BooleanField(
            label=gettext_lazy("No limits"),
            required=False,
            help_text=gettext_lazy("For an NPC, who need not keep to ranges or points."),
        )
    return fields


def _stat_field(stat: Stat) -> forms.Field:
    """Its range is checked with the whole sheet, since a monster need not keep to it."""
    bounds = format_lazy(gettext_lazy("From {min} to {max}."), min=stat.min, max=stat.max)
    return WholeField(
        label=capfirst(stat.name),
        blank=stat.usual,
        help_text=format_lazy("{} {}", bounds, stat.text) if stat.text else bounds,
        **ANY_WHOLE,
    )


def choice_field(choice: Choice) -> forms.Field:
    offered = [(option.identity, option.name) for option in choice.options]
    details: dict[str, Any] = {
        "label": capfirst(choice.name),
        "choices": offered,
        "help_text": escape(choice.text),
    }
    if choice.many:
        return forms.MultipleChoiceField(required=False, widget=CheckPills, **details)
    is_short = sum(len(name) + 3 for _identity, name in offered) <= FEW_LETTERS
    return PickField(blank=offered[0][0], widget=Pills if is_short else forms.Select, **details)


def _pool_field(pool: Pool) -> forms.Field:
    """A pool with a start of its own may be a store, such as prey, which rest does not touch."""
    at_start = gettext_lazy("Leave it empty for what a new character has.")
    return WholeField(
        label=format_lazy(gettext_lazy("{pool} now"), pool=capfirst(pool.name)),
        blank=None,
        help_text=at_start
        if pool.start
        else gettext_lazy("Leave it empty for a rested character."),
        **ANY_WHOLE,
    )


def values_of(build: Build, ruleset: Ruleset) -> Json:
    it = ruleset.definition
    values: Json = {field_name(stat): build.number(stat) for stat in it.stats}
    for choice in it.choices:
        picked = [option.identity for option in build.options(choice)]
        values[field_name(choice)] = picked if choice.many else picked[0]
    for pool in carried_pools(ruleset):
        values[field_name(pool)] = build.pools.get(pool.identity)
    return values | {EXTRA_POINTS: build.extra_points, UNLIMITED: build.unlimited}


class SheetForm(BuildForm):
    start: SheetData[Build]  # The shared half of the form sets it.

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.ruleset = ruleset_behind(self.start)
        self.initial = {**values_of(self.start.build, self.ruleset), **self.initial}
        if self.for_monster:
            self.fields.pop(EXTRA_POINTS, None)
            self.fields.pop(UNLIMITED, None)
        for stat in self.ruleset.definition.stats:
            self._offer_pills(stat)
        for choice in self.ruleset.definition.choices if self.audience != "quick" else ():
            self._explain_options(choice)

    def _offer_pills(self, stat: Stat) -> None:
        """Not to a GM, who may want a number outside the range."""
        field, numbers = self.fields.get(field_name(stat)), range(stat.min, stat.max + 1)
        if field and self.audience == "applicant" and len(numbers) <= FEW_NUMBERS:
            field.widget = Pills(choices=[(number, str(number)) for number in numbers])
            field.help_text = escape(stat.text)

    def _explain_options(self, choice: Choice) -> None:
        field = self.fields.get(field_name(choice))
        is_told = any(option.text or option.requires for option in choice.options)
        if isinstance(field, forms.ChoiceField) and is_told:
            field.widget = forms.CheckboxSelectMultiple() if choice.many else forms.RadioSelect()
            field.choices = [(it.identity, _explained(it, self.ruleset)) for it in choice.options]

    def build_from(self, values: Json) -> Json:
        build, it = self.start.build, self.ruleset.definition
        was = values_of(build, self.ruleset)
        values = was | values
        # An entry that is not changed stays as it is stored: it may name a removed option.
        is_new = not (build.stats or build.choices)
        changed = {name for name in was if is_new or values[name] != was[name]}
        for stat in it.stats:
            if (name := field_name(stat)) in changed:
                build = build.with_number(stat, values[name])
        for choice in it.choices:
            if (name := field_name(choice)) in changed:
                build = build.with_options(choice, values[name] if choice.many else [values[name]])
        for pool in carried_pools(self.ruleset):
            build = build.with_left(pool, values[field_name(pool)])
        unlimited = self.for_monster or values[UNLIMITED]
        return dump(replace(build, extra_points=values[EXTRA_POINTS], unlimited=unlimited))


def _explained(option: Option, ruleset: Ruleset) -> str:
    told = f"{option.name} — {option.text}" if option.text else option.name
    if test := requirement_of(option, ruleset):
        return _("%(option)s (only if %(test)s)") % {"option": told, "test": test}
    return told
