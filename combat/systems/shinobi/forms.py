from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from characters.systems.bosses import extra_attacks_field
from characters.systems.fields import (
    CheckPills,
    DiceField,
    LineField,
    PickField,
    WholeField,
    check_amount_of,
    pill_field,
)
from characters.systems.forms import BuildForm
from characters.systems.kinds import EntryForm
from characters.systems.moves import MoveForm
from characters.systems.values import signed
from combat.systems.shinobi.rules.build import MAX_NATURES
from combat.systems.shinobi.rules.sheet import MAX_SHIFT, STATS
from forums.limits import MAX_LEVEL
from forums.phrases import Phrase
from forums.records import Json

NATURES: Mapping[str, Phrase] = {
    "fire": pgettext_lazy("chakra nature", "Fire"),
    "water": pgettext_lazy("chakra nature", "Water"),
    "wind": pgettext_lazy("chakra nature", "Wind"),
    "earth": pgettext_lazy("chakra nature", "Earth"),
    "lightning": pgettext_lazy("chakra nature", "Lightning"),
}
# Two stats at the highest shift leave the lowest for the third.
SHIFTS = [(shift, signed(shift)) for shift in range(-2 * MAX_SHIFT, MAX_SHIFT + 1)]
CLAN_BONUSES = [(bonus, signed(bonus)) for bonus in range(-2, 4)]


class ShinobiForm(BuildForm):
    rare = ("health", "chakra", "dead", "extra_attacks")
    gm_only = ("level", *rare)
    not_quick = ("natures", "clan_name")
    synonyms = {
        "level": ("ур", "lvl"),
        "natures": ("стихия", "стихии", "стихия чакры", "nature", "element", "elements"),
        "wind": ("воздух",),
    }

    clan_name = LineField(
        label=gettext_lazy("A clan of your own"),
        required=False,
        help_text=gettext_lazy("If the catalogue lacks it. The GM sets its bonuses."),
    )
    level = WholeField(label=gettext_lazy("Level"), min_value=0, max_value=MAX_LEVEL)
    strength = pill_field(gettext_lazy("Strength"), SHIFTS)
    agility = pill_field(gettext_lazy("Agility"), SHIFTS)
    endurance = pill_field(gettext_lazy("Endurance"), SHIFTS)
    natures = forms.MultipleChoiceField(
        label=gettext_lazy("Chakra natures"),
        choices=list(NATURES.items()),
        widget=CheckPills,
        required=False,
        help_text=gettext_lazy("One or two."),
    )
    health = WholeField(
        label=gettext_lazy("Health now"), blank=None, help_text=gettext_lazy("Blank means full.")
    )
    chakra = WholeField(
        label=gettext_lazy("Chakra now"), blank=None, help_text=gettext_lazy("Blank means full.")
    )
    dead = forms.BooleanField(label=gettext_lazy("Dead"), required=False)
    extra_attacks = extra_attacks_field()

    def clean_natures(self) -> list[str]:
        natures = [nature for nature in NATURES if nature in self.cleaned_data["natures"]]
        # A GM may leave them out: a bear has none, and an old table may not say.
        if len(natures) > MAX_NATURES or (self.audience == "applicant" and not natures):
            raise forms.ValidationError(_("Choose one or two chakra natures."))
        return natures


class ClanForm(EntryForm):
    strength = pill_field(gettext_lazy("Strength"), CLAN_BONUSES)
    agility = pill_field(gettext_lazy("Agility"), CLAN_BONUSES)
    endurance = pill_field(gettext_lazy("Endurance"), CLAN_BONUSES)

    def initial_from(self, numbers: Json) -> Json:
        return {stat: numbers.get(stat, 0) for stat in STATS}


def _stat_choices() -> list[tuple[str, Phrase]]:
    return [("", _("a bare d100")), *((stat, capfirst(name)) for stat, name in STATS.items())]


class TechniqueForm(MoveForm):
    field_order = ("name", "description", "element", "reach", "stat", "damage")

    element = PickField(label=gettext_lazy("Element"), choices=[("", "—"), *NATURES.items()])
    reach = PickField(
        label=gettext_lazy("Range"),
        choices=[
            ("", gettext_lazy("Not an attack")),
            ("melee", gettext_lazy("Melee attack")),
            ("ranged", gettext_lazy("Ranged attack")),
        ],
    )
    stat = PickField(label=gettext_lazy("Rolled with"), choices=_stat_choices)
    damage = DiceField(
        label=gettext_lazy("Damage"), required=False, help_text=gettext_lazy("Such as 2d6+1.")
    )

    def initial_from(self, numbers: Json) -> Json:
        attack = numbers.get("attack")
        if attack is None:
            return numbers
        return {**numbers, **attack, "reach": "ranged" if attack.get("ranged") else "melee"}

    def clean(self) -> None:
        super().clean()
        check_amount_of(self, "damage")
        if self.cleaned_data.get("damage") and not self.cleaned_data.get("reach"):
            self.add_error("reach", _("A technique with damage is a melee or a ranged attack."))

    def numbers(self) -> Json:
        values: dict[str, Any] = self.cleaned_data
        numbers = super().numbers()
        if values["element"]:
            numbers["element"] = values["element"]
        if values["reach"]:
            numbers["attack"] = {
                "stat": values["stat"],
                "ranged": values["reach"] == "ranged",
                "damage": values["damage"] or "0",
            }
        return numbers
