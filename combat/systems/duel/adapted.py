"""A duellist in the duel's editable copy."""

from characters.systems.adapting import Adapted
from characters.systems.values import SheetData
from combat.systems.duel.derived import HEALTH
from combat.systems.duel.rules.build import Build
from combat.systems.duel.rules.sheet import STATS


def _values(sheet_data: SheetData[Build]) -> dict[str, int]:
    build = sheet_data.build
    return {
        "points": build.budget,
        **{str(stat): getattr(build, stat) for stat in STATS},
        **{it.key: it.now for it in HEALTH.lasting_pools(sheet_data) if it.now != it.rested},
    }


adapted = Adapted(
    definition="duel",
    values=_values,
    gives={"health": "extra health", "damage": "extra damage"} | {stat: stat for stat in STATS},
)
