"""From a shinobi's build and clan to the sheet and its pools."""

from dataclasses import dataclass

from characters.rules.pools import LastingPool
from characters.systems.values import SheetData
from combat.systems.shinobi.rules.build import Build, Pools, with_pools
from combat.systems.shinobi.rules.pools import Pool
from combat.systems.shinobi.rules.sheet import Condition, Grades, Sheet


@dataclass(frozen=True, kw_only=True)
class DraftSheet(Sheet):
    """A sheet that does its sums unchecked, for shifts that are still being moved about."""

    def __post_init__(self) -> None:
        pass


def draft(sheet_data: SheetData[Build]) -> DraftSheet:
    build = sheet_data.build
    clans = sheet_data.entries_of("clan")
    return DraftSheet(
        level=build.level,
        shifts=Grades(strength=build.strength, agility=build.agility, endurance=build.endurance),
        clan_bonus=Grades(**clans[0].numbers) if clans else Grades(),
        health=build.health,
        chakra=build.chakra,
    )


def pools(sheet_data: SheetData[Build]) -> Pools:
    return Pools.of(draft(sheet_data), sheet_data.rules)


def carried(before: SheetData[Build], after: SheetData[Build]) -> Build:
    """A pool that the change itself sets is meant for the new maximum, and is left as it is."""
    old, new = pools(before), pools(after)
    moved = {
        name: old.by_name[name].under(pool.maximum)
        for name, pool in new.by_name.items()
        if pool.maximum != old.by_name[name].maximum
        and getattr(before.build, name) == getattr(after.build, name)
    }
    return with_pools(after.build, new, moved) if moved else after.build


def condition(sheet_data: SheetData[Build]) -> Condition:
    return "dead" if sheet_data.build.dead else pools(sheet_data).condition


def lasting_pools(sheet_data: SheetData[Build]) -> list[LastingPool]:
    if condition(sheet_data) == "dead":
        return []
    return [
        LastingPool(
            key=key,
            name=Sheet.POOLS[key],
            now=pool.left,
            rested=pool.maximum,
            least=-pool.maximum,
            most=pool.maximum,
        )
        for key, pool in pools(sheet_data).by_name.items()
    ]


def with_pool(sheet_data: SheetData[Build], key: str, number: int) -> Build:
    now = pools(sheet_data)
    return with_pools(sheet_data.build, now, {key: Pool(number, now.by_name[key].maximum)})
