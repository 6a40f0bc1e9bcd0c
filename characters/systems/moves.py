"""Special moves as a section of the catalogue, for any system."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from characters.models import Entry
from characters.rules.fighter import BaseSheet
from characters.rules.moves import MAX_EFFECTS, MAX_TARGETS, Move
from characters.rules.vocabulary import Vocabulary
from characters.systems.effects import EffectForm, describe_effect, effect_initial
from characters.systems.fields import WholeField
from characters.systems.kinds import EntryForm, EntryKind
from forums.records import Json, load

EffectForms = forms.formset_factory(
    EffectForm, extra=MAX_EFFECTS, max_num=MAX_EFFECTS, absolute_max=MAX_EFFECTS
)


class MoveForm(EntryForm):
    cost = WholeField(label=gettext_lazy("Cost"), min_value=0)
    uses = WholeField(
        label=gettext_lazy("Uses in one fight"),
        blank=None,
        min_value=1,
        help_text=gettext_lazy("Leave blank for no limit."),
    )
    targets = WholeField(
        label=gettext_lazy("Enemies struck at once"),
        blank=None,
        min_value=1,
        max_value=MAX_TARGETS,
        help_text=gettext_lazy("Leave blank for one."),
    )
    harmless = forms.BooleanField(
        label=gettext_lazy("The attack deals no damage, like a shove or a grapple"), required=False
    )
    common = forms.BooleanField(label=gettext_lazy("Any fighter may use it"), required=False)

    def __init__(self, data: Any = None, *, kind: "MoveKind", entry: Entry) -> None:
        super().__init__(data, kind=kind, entry=entry)
        self.fields["cost"].label = _("Cost (%(pool)s)") % {"pool": kind.cost_pool}
        if not kind.vocabulary.pools:
            del self.fields["cost"]
        if not kind.vocabulary.has_further_blows:
            del self.fields["targets"]
        effects = kind.move(entry).effects if entry.name else ()
        self.effects = EffectForms(
            data,
            prefix="effects",
            initial=[effect_initial(effect, kind.vocabulary) for effect in effects],
            form_kwargs={"vocabulary": kind.vocabulary},
        )

    def clean(self) -> None:
        if not self.effects.is_valid():
            self.add_error(None, _("One of the effects needs correcting."))

    def problems(self) -> list[str]:
        fields = (field for form in self.effects if form.errors for field in form)
        return super().problems() + [str(error) for field in fields for error in field.errors]

    def numbers(self) -> Json:
        asked = ("cost", "uses", "targets", "harmless")
        numbers = {key: self.cleaned_data.get(key) for key in asked}
        numbers["effects"] = [form.effect for form in self.effects if form.effect]
        return {key: value for key, value in numbers.items() if value}


class MoveKind(EntryKind):
    key = "move"
    name = gettext_lazy("Special move")
    plural = gettext_lazy("Special moves")
    new = gettext_lazy("New move")
    help = gettext_lazy("A bonus, extra damage, healing, a sure hit or a lost turn, for a while.")
    form: type[EntryForm] = MoveForm

    def __init__(self, source: Vocabulary | type[BaseSheet]) -> None:
        self.vocabulary = source if isinstance(source, Vocabulary) else source.vocabulary

    @property
    def cost_pool(self) -> str:
        return str(self.vocabulary.pools.get(self.vocabulary.cost_pool, ""))

    def move(self, entry: Entry) -> Move:
        numbers = {key: entry.numbers[key] for key in entry.numbers if key in Move.__annotations__}
        return load(Move, {**numbers, "name": entry.name})

    def describe(self, entry: Entry) -> list[str]:
        move = self.move(entry)
        lines = [_("Deals no damage")] if move.harmless else []
        if move.targets > 1:
            struck = ngettext(
                "Strikes up to %(count)s enemy", "Strikes up to %(count)s enemies", move.targets
            )
            lines.append(struck % {"count": move.targets})
        lines += [describe_effect(effect, self.vocabulary) for effect in move.effects]
        if move.cost:
            lines.append(_("Cost: %(pool)s %(cost)s") % {"pool": self.cost_pool, "cost": move.cost})
        if move.uses:
            uses = ngettext("%(count)s use in a fight", "%(count)s uses in a fight", move.uses)
            lines.append(uses % {"count": move.uses})
        return lines
