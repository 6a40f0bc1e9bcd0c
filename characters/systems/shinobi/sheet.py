"""From a shinobi's build and clan to the sheet and its pools."""

from dataclasses import dataclass

from characters.rules.growth.shinobi import Build, Pools
from characters.rules.shinobi import Condition, Grades, Sheet
from characters.systems.values import Dossier


@dataclass(frozen=True, kw_only=True)
class DraftSheet(Sheet):
    """A sheet that does its sums unchecked, for shifts that are still being moved about."""

    def __post_init__(self) -> None:
        pass


def draft(dossier: Dossier[Build]) -> DraftSheet:
    build = dossier.build
    clans = dossier.entries_of("clan")
    return DraftSheet(
        level=build.level,
        shifts=Grades(strength=build.strength, agility=build.agility, endurance=build.endurance),
        clan_bonus=Grades(**clans[0].numbers) if clans else Grades(),
        health=build.health,
        chakra=build.chakra,
    )


def pools(dossier: Dossier[Build]) -> Pools:
    return Pools.of(draft(dossier), dossier.rules)


def condition(dossier: Dossier[Build]) -> Condition:
    return "dead" if dossier.build.dead else pools(dossier).condition
