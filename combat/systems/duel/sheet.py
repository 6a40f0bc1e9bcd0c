"""Sheets for the duel: allocated points, traits and weapons."""

from dataclasses import replace

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.systems.base import SheetSystem
from characters.systems.bosses import boss_figures
from characters.systems.counters import attribute_counter
from characters.systems.moves import MoveKind
from characters.systems.numbers import SheetNumber
from characters.systems.values import Figure, SheetData, Standing
from combat.systems.duel.derived import HEALTH, unhurt
from combat.systems.duel.forms import DuelForm
from combat.systems.duel.growth import DuelAftermath, GrantPoints, Heal, Hurt
from combat.systems.duel.kinds import TraitKind, WeaponKind
from combat.systems.duel.rules import sheet as duel
from combat.systems.duel.rules.build import MAX_BUDGET, Build
from combat.systems.duel.rules.sheet import STATS, Sheet


def _number(stat: duel.Stat) -> SheetNumber:
    return SheetNumber(key=stat, name=STATS[stat], read=lambda it: it.standing[stat], usual=2)


class DuelSheets(SheetSystem[Build]):
    sheet = Sheet
    build = Build
    form = DuelForm
    numbers = tuple(map(_number, STATS))
    kinds = (TraitKind(), WeaponKind(), MoveKind(Sheet))
    growth = (Heal, GrantPoints, Hurt)
    counters = (attribute_counter("budget", gettext_lazy("Points granted"), most=MAX_BUDGET),)
    aftermath = DuelAftermath
    carried = staticmethod(HEALTH.carried)
    lasting_pools = staticmethod(HEALTH.lasting_pools)
    with_pool = staticmethod(HEALTH.with_pool)
    pool_changes = staticmethod(HEALTH.pool_changes)
    taken_back = staticmethod(HEALTH.taken_back)
    wishes_help = gettext_lazy("More points, a trait, a weapon or a move: only the GM grants them.")

    def fighter(self, sheet_data: SheetData[Build]) -> Sheet:
        sheet, harm = unhurt(sheet_data), HEALTH.taken(sheet_data)
        return replace(sheet, harm=harm) if harm else sheet

    def problems(self, sheet_data: SheetData[Build]) -> list[str]:
        build = sheet_data.build
        if build.points_left >= 0:
            return []
        return [
            _("Points allocated: %(spent)s, but only %(budget)s granted. Take back %(over)s.")
            % {"spent": build.spent, "budget": build.budget, "over": -build.points_left}
        ]

    def hint(self, sheet_data: SheetData[Build]) -> str:
        build = sheet_data.build
        left = {"left": max(0, build.points_left), "budget": build.budget}
        return _("Points left: %(left)s of %(budget)s") % left

    def tagline(self, sheet_data: SheetData[Build]) -> str:
        return ", ".join(weapon.name for weapon in sheet_data.entries_of("weapon"))

    def standing(self, sheet_data: SheetData[Build]) -> Standing:
        if HEALTH.has_felled(sheet_data):
            return Standing(_("cannot fight until healed"), can_fight=False)
        return Standing(_("injured") if HEALTH.taken(sheet_data) else "")

    def figures(self, sheet_data: SheetData[Build]) -> list[Figure]:
        sheet, build = self.derived(sheet_data), sheet_data.build
        strength, left = sheet.standing["strength"], sheet.max_health - sheet.harm
        health = _("%(base)s + %(each)s × strength %(strength)s") % {
            "base": duel.BASE_HEALTH,
            "each": duel.HEALTH_PER_STRENGTH,
            "strength": strength,
        }
        damage = _("strength %(strength)s") % {"strength": strength} + _from_traits(sheet, "damage")
        if strength + sheet.extra_damage < 1:
            damage += _(", but at least 1")
        points = _("%(spent)s of %(budget)s") % {"spent": build.spent, "budget": build.budget}
        return [
            *(_stat(sheet, stat) for stat in STATS),
            Figure(
                _("Health"),
                f"{left}/{sheet.max_health}" if sheet.harm else str(sheet.max_health),
                health + _from_traits(sheet, "health"),
                "derived",
                bar=(left, sheet.max_health) if sheet.harm else None,
            ),
            Figure(_("Damage"), str(max(1, strength + sheet.extra_damage)), damage, "derived"),
            *_perks(sheet),
            *boss_figures(build.extra_attacks),
            Figure(_("Points allocated"), points),
        ]


def _stat(sheet: Sheet, stat: duel.Stat) -> Figure:
    added = _from_traits(sheet, stat)
    how = f"{getattr(sheet, stat)}{added}" if added else ""
    return Figure(capfirst(str(STATS[stat])), str(sheet.standing[stat]), how, "stat")


def _from_traits(sheet: Sheet, number: str) -> str:
    bonuses = ((getattr(trait, number), trait.name) for trait in sheet.traits)
    return "".join(
        f" {'+' if bonus > 0 else '−'} {abs(bonus)} ({name})" for bonus, name in bonuses if bonus
    )


def _perks(sheet: Sheet) -> list[Figure]:
    perks = []
    if sheet.has_block:
        perks.append(Figure(_("Block"), _("halves the damage taken"), _("strength 4 or more")))
    if sheet.has_combo:
        combo = _("doubles every third hit in a row")
        perks.append(Figure(_("Combo"), combo, _("agility 4 or more")))
    return perks


sheets = DuelSheets()
