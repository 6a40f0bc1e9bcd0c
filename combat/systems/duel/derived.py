"""From a duellist's build, traits and weapons to the sheet and its health."""

from characters.systems.harm import HarmPool
from characters.systems.values import SheetData
from combat.systems.duel.rules.build import Build
from combat.systems.duel.rules.sheet import Sheet, Trait


def unhurt(sheet_data: SheetData[Build]) -> Sheet:
    build = sheet_data.build
    entries = sheet_data.entries_of("trait", "weapon")
    return Sheet(
        strength=build.strength,
        agility=build.agility,
        reaction=build.reaction,
        traits=tuple(
            Trait(name=entry.name, weapon=entry.kind == "weapon", **entry.numbers)
            for entry in entries
        ),
        extra_attacks=build.extra_attacks,
    )


HEALTH = HarmPool(
    key="health",
    name=Sheet.POOLS["health"],
    counts_up=False,
    limit=lambda sheet_data: unhurt(sheet_data).max_health,
)
