"""A shinobi in the system's editable copy."""

from django.utils.translation import gettext as _

from characters.systems.adapting import Adapted
from characters.systems.values import SheetData
from combat.systems.shinobi.derived import pools
from combat.systems.shinobi.forms import NATURES
from combat.systems.shinobi.rules.build import Build
from combat.systems.shinobi.rules.sheet import STATS


def _values(sheet_data: SheetData[Build]) -> dict[str, int]:
    build = sheet_data.build
    spent = {name: pool for name, pool in pools(sheet_data).by_name.items() if not pool.is_full}
    return {
        "level": build.level,
        **{str(stat): getattr(build, stat) for stat in STATS},
        **{name: pool.left for name, pool in spent.items()},
    }


def _lost(sheet_data: SheetData[Build]) -> list[str]:
    build = sheet_data.build
    names = [*(str(NATURES[nature]) for nature in build.natures), *filter(None, [build.clan_name])]
    return [_("No longer on the sheet: %(names)s.") % {"names": ", ".join(names)}] if names else []


adapted = Adapted(
    definition="shinobi", values=_values, lost=_lost, gives={stat: stat for stat in STATS}
)
