from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Entry
from characters.systems.kinds import EntryKind
from characters.systems.moves import MoveKind
from characters.systems.values import SheetData, signed
from combat.systems.shinobi.forms import NATURES, ClanForm, TechniqueForm
from combat.systems.shinobi.rules.build import Build
from combat.systems.shinobi.rules.sheet import STATS, stat_of


class ClanKind(EntryKind):
    key = "clan"
    name = gettext_lazy("Clan")
    plural = gettext_lazy("Clans")
    new = gettext_lazy("New clan")
    help = gettext_lazy("Raises or lowers the grades of everyone in it.")
    form = ClanForm
    single = True
    applicants_pick = True

    def describe(self, entry: Entry) -> list[str]:
        numbers = entry.numbers
        bonuses = [
            f"{name} {signed(numbers[key])}" for key, name in STATS.items() if key in numbers
        ]
        return [capfirst(", ".join(bonuses))] if bonuses else []

    def wanted_name(self, sheet_data: SheetData[Build]) -> str:
        return "" if sheet_data.entries_of(self.key) else sheet_data.build.clan_name


class TechniqueKind(MoveKind):
    name = gettext_lazy("Technique")
    plural = gettext_lazy("Techniques")
    new = gettext_lazy("New technique")
    help = gettext_lazy("An attack with its own damage, or an effect, for a cost in chakra.")
    form = TechniqueForm

    def describe(self, entry: Entry) -> list[str]:
        lines = [str(NATURES[entry.numbers["element"]])] if "element" in entry.numbers else []
        attack = self.move(entry).attack
        if attack:
            parts = [_("Ranged attack") if attack.ranged else _("Melee attack")]
            parts.append(str(STATS[own]) if (own := stat_of(attack)) else _("a bare d100"))
            if attack.damage != "0":
                parts.append(_("damage %(amount)s") % {"amount": attack.damage})
            lines.append(", ".join(parts))
        return lines + super().describe(entry)
