"""Sheets for the wolves: three dice, titles, wounds and the undead."""

from dataclasses import replace
from datetime import date

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from characters.systems.base import SheetSystem
from characters.systems.bosses import boss_figures
from characters.systems.numbers import SheetNumber
from characters.systems.values import Figure, Life, SheetData, Standing
from combat.systems.wolves.aftermath import WolfAftermath, taken_back
from combat.systems.wolves.forms import WolfForm
from combat.systems.wolves.growth import Die, GrantTitle, GrowOlder, Heal, Hurt, Rise
from combat.systems.wolves.rules import build as wolves
from combat.systems.wolves.rules.build import TITLES, Build
from combat.systems.wolves.rules.prizes import with_prize, without_prize
from combat.systems.wolves.rules.sheet import BARRED_TO_UNDEAD, DICE, DieName, Sheet
from combat.systems.wolves.words import OFFICES, RANKS, age_in_words
from combat.systems.wolves.wounds import WOUNDS


def _number(die: DieName) -> SheetNumber:
    return SheetNumber(key=die, name=DICE[die], read=lambda it: it.dice[die], usual=3, is_die=True)


class WolfSheets(SheetSystem[Build]):
    sheet = Sheet
    build = Build
    form = WolfForm
    numbers = tuple(map(_number, DICE))
    growth = (Heal, GrantTitle, GrowOlder, Hurt, Die, Rise)
    prize_titles = {title: RANKS[title] for title in TITLES}
    aftermath = WolfAftermath
    carried = staticmethod(WOUNDS.carried)
    lasting_pools = staticmethod(WOUNDS.lasting_pools)
    with_pool = staticmethod(WOUNDS.with_pool)
    pool_changes = staticmethod(WOUNDS.pool_changes)
    taken_back = staticmethod(taken_back)
    wishes_help = gettext_lazy("A title, a gamma's office or another beast: only the GM sets them.")

    def fighter(self, sheet_data: SheetData[Build]) -> Sheet:
        build = sheet_data.build
        return Sheet(
            age=round(build.age_months / 12, 2),
            experience=build.current_experience,
            cunning=build.current_cunning,
            undead=build.undead,
            wounds=build.wounds,
            lose_dice_at=build.lose_dice_at,
            extra_attacks=build.extra_attacks,
            harm=WOUNDS.taken(sheet_data),
        )

    def problems(self, sheet_data: SheetData[Build]) -> list[str]:
        build = sheet_data.build
        problems = []
        prizes = (
            (build.experience_prize, build.experience_until),
            (build.cunning_prize, build.cunning_until),
        )
        if any(bool(rank) != bool(until) for rank, until in prizes):
            problems.append(_("A prize needs both a title and a last day."))
        if build.undead and build.rising:
            problems.append(_("The undead cannot rise a second time."))
        if build.undead and build.office:
            problems.append(_("An office makes a skilled fighter, which the undead cannot be."))
        return problems

    def figures(self, sheet_data: SheetData[Build]) -> list[Figure]:
        build = sheet_data.build
        barred = build.undead and build.current_experience in BARRED_TO_UNDEAD
        sheet = self.derived(
            replace(sheet_data, build=wolves.risen(build)) if barred else sheet_data
        )
        dice = sheet.dice
        roll = " + ".join(f"d{sides}" for sides in dice.values())
        span = _("from %(least)s to %(most)s") % {"least": len(dice), "most": sum(dice.values())}
        return [
            Figure(_("Age"), age_in_words(build.age_months), group="stat", die=dice["age"]),
            Figure(
                _("Experience"), str(RANKS[sheet.experience]), group="stat", die=dice["experience"]
            ),
            Figure(_("Cunning"), str(RANKS[sheet.cunning]), group="stat", die=dice["cunning"]),
            Figure(pgettext("the dice that a wolf throws", "Roll"), roll, span, "derived"),
            Figure(_("Wounds"), str(sheet.wound_limit), _wounds_explained(sheet), "derived"),
            *_open_wounds(sheet),
            *_marks(sheet),
            *boss_figures(build.extra_attacks),
            *_titles(build),
        ]

    def tagline(self, sheet_data: SheetData[Build]) -> str:
        return str(OFFICES[sheet_data.build.office]) if sheet_data.build.office else ""

    def standing(self, sheet_data: SheetData[Build]) -> Standing:
        build = sheet_data.build
        states = [_("undead")] if build.undead else []
        if build.dead:
            states.append(_("slain"))
        if build.rises_on:
            states.append(_("rises as undead on %(day)s") % {"day": _day(build.rises_on)})
        elif build.rising:
            states.append(_("will rise as undead"))
        if felled := WOUNDS.has_felled(sheet_data):
            states.append(_("cannot fight until healed"))
        elif WOUNDS.taken(sheet_data):
            states.append(_("injured"))
        return Standing(", ".join(states), can_fight=not (build.dead or felled))

    def life(self, sheet_data: SheetData[Build]) -> Life:
        build = sheet_data.build
        titles = (*_for_good(build), *_prizes(build), *_offices(build))
        return Life(titles=titles, months=build.age_months, dead=build.dead, undead=build.undead)

    def turning_days(self, build: Build) -> list[date]:
        return wolves.turning_days(build)

    def as_of(self, build: Build, today: date) -> Build:
        return wolves.as_of(build, today)

    def with_title(self, sheet_data: SheetData[Build], title: str, until: date) -> Build:
        is_past = until < sheet_data.today
        return sheet_data.build if is_past else with_prize(sheet_data.build, title, until)

    def without_title(self, sheet_data: SheetData[Build], *, before: Build, after: Build) -> Build:
        restored = without_prize(sheet_data.build, before=before, after=after)
        return wolves.as_of(restored, sheet_data.today)


def _day(day: date) -> str:
    return f"{day:%d.%m.%Y}"


def _wounds_explained(sheet: Sheet) -> str:
    if sheet.undead:
        return _("%(wounds)s when alive, less 20%%") % {"wounds": sheet.wounds}
    return _("out of the fight at the last one")


def _open_wounds(sheet: Sheet) -> list[Figure]:
    if not sheet.harm:
        return []
    lost = ", ".join(f"{DICE[die]} d{sheet.dice[die]}" for die in sheet.dice_lost_to_harm)
    return [
        Figure(
            _("Unhealed wounds"),
            str(sheet.harm),
            _("fights without: %(dice)s") % {"dice": lost} if lost else "",
            "derived",
            bar=(sheet.wound_limit - sheet.harm, sheet.wound_limit),
        )
    ]


def _marks(sheet: Sheet) -> list[Figure]:
    if sheet.undead:
        return [Figure(_("Horror die"), _("+1d6 once a fight"), _("the undead lose no dice"))]
    marks = ", ".join(map(str, sheet.marks))
    return [Figure(_("Loses a die at wounds"), marks)] if marks else []


def _for_good(build: Build) -> list[str]:
    return [str(RANKS[rank]) for rank in (build.experience, build.cunning) if rank in TITLES]


def _prizes(build: Build) -> list[str]:
    return [
        _("%(rank)s until %(day)s") % {"rank": RANKS[rank], "day": _day(until)}
        for rank, until in (
            (build.experience_prize, build.experience_until),
            (build.cunning_prize, build.cunning_until),
        )
        if rank and until
    ]


def _offices(build: Build) -> list[str]:
    return [str(OFFICES[build.office])] if build.office else []


def _titles(build: Build) -> list[Figure]:
    titles = [
        Figure(_("Title for good"), ", ".join(_for_good(build))),
        Figure(_("Title as a prize"), ", ".join(_prizes(build))),
        Figure(_("Gamma's office"), ", ".join(_offices(build)), _("a skilled fighter by office")),
    ]
    return [title for title in titles if title.value]


sheets = WolfSheets()
