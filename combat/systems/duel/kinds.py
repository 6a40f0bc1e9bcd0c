"""The duel's sections of the catalogue."""

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from characters.models import Entry
from characters.systems.kinds import EntryKind
from characters.systems.values import signed
from combat.systems.duel.forms import TraitForm
from combat.systems.duel.rules.sheet import STATS


class TraitKind(EntryKind):
    key = "trait"
    name = gettext_lazy("Trait")
    plural = gettext_lazy("Traits")
    new = gettext_lazy("New trait")
    help = gettext_lazy("Adds to the stats, also past 5, or to health or damage.")
    form = TraitForm

    def describe(self, entry: Entry) -> list[str]:
        names = dict([*STATS.items(), ("health", _("health")), ("damage", _("damage"))])
        numbers = entry.numbers
        bonuses = [
            f"{name} {signed(numbers[key])}" for key, name in names.items() if key in numbers
        ]
        lines = [capfirst(", ".join(bonuses))] if bonuses else []
        if numbers.get("first_strike"):
            lines.append(_("Wins the first reaction check of a fight"))
        return lines


class WeaponKind(TraitKind):
    key = "weapon"
    name = gettext_lazy("Weapon")
    plural = pgettext_lazy("catalogue section", "Weapons")
    new = gettext_lazy("New weapon")
    help = gettext_lazy("Adds to the damage or the stats of whoever carries it.")
