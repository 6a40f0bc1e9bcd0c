from django import forms
from django.utils.translation import gettext_lazy

from characters.systems.bosses import extra_attacks_field
from characters.systems.fields import WholeField, pill_field
from characters.systems.forms import BuildForm
from characters.systems.kinds import EntryForm
from combat.systems.duel.rules.build import MAX_BUDGET, STARTING_BUDGET
from combat.systems.duel.rules.sheet import MAX_ALLOCATED, STATS
from forums.records import Json

POINTS = [(points, str(points)) for points in range(MAX_ALLOCATED + 1)]


class DuelForm(BuildForm):
    rare = ("extra_attacks",)
    gm_only = ("budget", *rare)
    not_quick = ("budget",)
    synonyms = {
        "budget": ("очки", "очков", "всего очков", "бюджет", "points"),
        "strength": ("сил", "str"),
        "agility": ("лов", "ловк", "agi"),
        "reaction": ("реак", "rea"),
    }

    budget = WholeField(
        label=gettext_lazy("Points granted"),
        blank=None,
        min_value=0,
        max_value=MAX_BUDGET,
        help_text=gettext_lazy("3 for most, 5 for most adults, more if you so decide."),
    )
    strength = pill_field(gettext_lazy("Strength"), POINTS)
    agility = pill_field(gettext_lazy("Agility"), POINTS)
    reaction = pill_field(gettext_lazy("Reaction"), POINTS)
    extra_attacks = extra_attacks_field()

    def build_from(self, values: Json) -> Json:
        if values["budget"] is None or self.audience == "quick":
            spent = sum(values[stat] for stat in STATS)
            return {**values, "budget": max(STARTING_BUDGET, spent)}
        return values


class TraitForm(EntryForm):
    strength = WholeField(label=gettext_lazy("Strength"))
    agility = WholeField(label=gettext_lazy("Agility"))
    reaction = WholeField(label=gettext_lazy("Reaction"))
    health = WholeField(label=gettext_lazy("Health"))
    damage = WholeField(label=gettext_lazy("Damage"))
    first_strike = forms.BooleanField(
        label=gettext_lazy("Wins the first reaction check of a fight"), required=False
    )
