"""Sheets for the shinobi: a level, shifts, a clan, natures, techniques and two pools."""

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from characters.systems.base import SheetSystem
from characters.systems.bosses import boss_figures
from characters.systems.counters import attribute_counter
from characters.systems.numbers import SheetNumber
from characters.systems.values import Figure, Life, SheetData, Standing, signed
from combat.systems.shinobi.aftermath import ShinobiAftermath, pool_changes, taken_back
from combat.systems.shinobi.derived import (
    carried,
    condition,
    draft,
    lasting_pools,
    pools,
    with_pool,
)
from combat.systems.shinobi.forms import NATURES, ShinobiForm
from combat.systems.shinobi.growth import LevelUp, Rest, Sleep
from combat.systems.shinobi.kinds import ClanKind, TechniqueKind
from combat.systems.shinobi.rules.build import Build, Pools
from combat.systems.shinobi.rules.sheet import STATS, Sheet, Stat
from forums.limits import MAX_LEVEL

GRADES = {
    -2: pgettext_lazy("grade", "terrible"),
    -1: pgettext_lazy("grade", "poor"),
    0: pgettext_lazy("grade", "average"),
    1: pgettext_lazy("grade", "good"),
    2: pgettext_lazy("grade", "excellent"),
    3: pgettext_lazy("grade", "magnificent"),
}


def _number(stat: Stat) -> SheetNumber:
    return SheetNumber(key=stat, name=STATS[stat], read=lambda it: it.modifier(stat), scale=10)


class ShinobiSheets(SheetSystem[Build]):
    sheet = Sheet
    build = Build
    form = ShinobiForm
    numbers = tuple(map(_number, STATS))
    kinds = (ClanKind(), TechniqueKind(Sheet))
    growth = (LevelUp, Rest, Sleep)
    counters = (
        attribute_counter("level", gettext_lazy("Level"), most=MAX_LEVEL, outcome_box="level_up"),
    )
    aftermath = ShinobiAftermath
    carried = staticmethod(carried)
    lasting_pools = staticmethod(lasting_pools)
    with_pool = staticmethod(with_pool)
    pool_changes = staticmethod(pool_changes)
    taken_back = staticmethod(taken_back)
    wishes_help = gettext_lazy(
        "Name a couple of starting techniques and say what each does. The GM sets the numbers."
    )

    def fighter(self, sheet_data: SheetData[Build]) -> Sheet:
        sheet, left = draft(sheet_data), pools(sheet_data)
        return Sheet(
            level=sheet.level,
            shifts=sheet.shifts,
            clan_bonus=sheet.clan_bonus,
            extra_attacks=sheet_data.build.extra_attacks,
            health=left.health if left.health < left.max_health else None,
            chakra=left.chakra if left.chakra < left.max_chakra else None,
        )

    def hint(self, sheet_data: SheetData[Build]) -> str:
        balance = sum(getattr(sheet_data.build, stat) for stat in STATS)
        if balance > 0:
            return _("Lower a stat: the shifts are %(count)s over.") % {"count": balance}
        if balance < 0:
            return _("Shifts left to spend: %(count)s") % {"count": -balance}
        return _("The shifts balance. To raise one stat, lower another.")

    def figures(self, sheet_data: SheetData[Build]) -> list[Figure]:
        build, sheet = sheet_data.build, draft(sheet_data)
        left = Pools.of(sheet, sheet_data.rules)
        by_example = sheet_data.rules.growth == "example"
        health = f"10 + 2 × {build.level}" if by_example else f"10 + {build.level} / 2"
        chakra = f"10 + 2 × {build.level}" if by_example else f"10 + {build.level}"
        health = _scaling(health, sheet.health_modifier, _("mean of strength and endurance"))
        chakra = _scaling(chakra, sheet.modifier("endurance"), _("endurance"))
        armour = _scaling(f"50 + 2 × {build.level}", sheet.modifier("agility"), _("agility"))
        clan = "" if sheet_data.entries_of("clan") else build.clan_name
        details = [
            Figure(_("Level"), str(build.level)),
            Figure(_("Clan"), clan),
            Figure(_("Chakra natures"), ", ".join(str(NATURES[key]) for key in build.natures)),
        ]
        return [
            *(_stat(sheet, stat) for stat in STATS),
            _pool(_("Health"), left.health, left.max_health, health),
            _pool(_("Chakra"), left.chakra, left.max_chakra, chakra),
            Figure(_("AC"), str(sheet.armour_class), armour, "derived"),
            *(detail for detail in details if detail.value),
            *boss_figures(build.extra_attacks),
        ]

    def tagline(self, sheet_data: SheetData[Build]) -> str:
        level = _("Level %(level)s") % {"level": sheet_data.build.level}
        clan = next(
            (clan.name for clan in sheet_data.entries_of("clan")), sheet_data.build.clan_name
        )
        return f"{level} · {clan}" if clan else level

    def life(self, sheet_data: SheetData[Build]) -> Life:
        return Life(dead=condition(sheet_data) == "dead")

    def standing(self, sheet_data: SheetData[Build]) -> Standing:
        return {
            "fighting": Standing(),
            "weakened": Standing(_("weakened: −40 to d100 rolls")),
            "unconscious": Standing(_("unconscious"), can_fight=False),
            "dead": Standing(_("slain"), can_fight=False),
        }[condition(sheet_data)]


def _stat(sheet: Sheet, stat: Stat) -> Figure:
    grade = GRADES.get(sheet.grade(stat), _("off the scale"))
    how = ""
    if sheet.clan_bonus.of(stat):
        how = _("shift %(shift)s, clan %(clan)s") % {
            "shift": signed(sheet.shifts.of(stat)),
            "clan": signed(sheet.clan_bonus.of(stat)),
        }
    value = f"{grade} ({signed(sheet.modifier(stat))})"
    return Figure(capfirst(str(STATS[stat])), value, how, "stat")


def _scaling(base: str, modifier: int, cause: str) -> str:
    return f"({base}) × {100 + modifier}%" + (f": {cause} {signed(modifier)}" if modifier else "")


def _pool(label: str, left: int, maximum: int, how: str) -> Figure:
    value = str(maximum) if left == maximum else f"{left}/{maximum}".replace("-", "−")
    return Figure(label, value, how, "derived", bar=(max(0, left), maximum))


sheets = ShinobiSheets()
