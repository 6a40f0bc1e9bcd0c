from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import ClassVar

from characters.rules.moves import Attack
from combat.odds.declared import Declared
from combat.odds.system import AnyOdds, Contender, Scale, SystemLab, Tactic
from combat.rules.state import AnyState
from combat.systems.shinobi.odds.plan import Action
from combat.systems.shinobi.rules.orders import Orders
from combat.systems.shinobi.rules.sheet import (
    HIGHEST_GRADE,
    LOWEST_GRADE,
    MAX_SHIFT,
    PUNCH,
    SHURIKEN,
    STATS,
    Sheet,
)
from forums.limits import MAX_LEVEL
from forums.phrases import Phrase, gettext_lazy
from forums.phrases import gettext as _
from forums.records import Json, load


class ShinobiLab(SystemLab):
    SCALE = Scale(gettext_lazy("Level"), default=0, maximum=MAX_LEVEL)
    LEGEND = gettext_lazy("A build is the shifts of strength, agility and endurance, with no clan.")
    TAKES_TURNS = True
    TACTICS: ClassVar[Mapping[str, Tactic]] = {
        "better": Tactic(
            gettext_lazy("Punch or shuriken"),
            gettext_lazy(
                "Every round each punches or throws a shuriken, whichever hits more often. "
                "Nobody uses techniques."
            ),
        ),
        "punch": Tactic(
            gettext_lazy("Punches only"),
            gettext_lazy("Both punch every round. Nobody uses techniques."),
        ),
        "all_out": Tactic(
            gettext_lazy("All-out attacks"),
            gettext_lazy(
                "Every round each attacks all out with a punch or a shuriken, whichever hits more "
                "often. Nobody uses techniques."
            ),
        ),
        "crouching": Tactic(
            gettext_lazy("Shuriken from a crouch"),
            gettext_lazy("Both crouch and throw a shuriken every round. Nobody uses techniques."),
        ),
    }

    def builds(self, step: int) -> list[Contender]:
        return [
            Contender(
                " ".join(f"{shift:+}" if shift else "0" for shift in shifts).replace("-", "−"),
                {"level": step, "shifts": dict(zip(STATS, shifts, strict=True))},
            )
            for shifts in product(range(LOWEST_GRADE, MAX_SHIFT + 1), repeat=len(STATS))
            if sum(shifts) == 0
        ]

    def upgrades(self, sheet: Json) -> list[Contender]:
        """A grade is raised as a clan would raise it, since shifts must sum to zero."""
        ninja, clan = load(Sheet, sheet), sheet.get("clan_bonus", {})
        grades = [
            Contender(
                f"{name.capitalize()} +1",
                sheet | {"clan_bonus": clan | {stat: clan.get(stat, 0) + 1}},
            )
            for stat, name in STATS.items()
            if ninja.grade(stat) < HIGHEST_GRADE
        ]
        level = Contender(f"{_('level').capitalize()} +1", sheet | {"level": ninja.level + 1})
        return [level, *grades] if ninja.level < MAX_LEVEL else grades

    def rested(self, sheet: Json) -> Json:
        return {key: value for key, value in sheet.items() if key not in Sheet.POOLS}

    def arrange(self, odds: AnyOdds, state: AnyState, tactic: str) -> tuple[AnyOdds, AnyState]:
        turns = tuple(
            Action(attack=_attack(one.sheet, tactic), all_out=tactic == "all_out").turn(
                one, other.id
            )
            for one, other in (state.fighters, state.fighters[::-1])
        )
        if tactic == "crouching":
            low = tuple(replace(fighter, posture="crouching") for fighter in state.fighters)
            state = replace(state, fighters=low)
        return odds.following(Declared(present=Orders(turns=turns))), state

    def caveats(self, tactic: str) -> Mapping[str, Phrase]:
        unused = _("The chosen tactic never uses this rule. To try it, choose “%(tactic)s”.")
        return {
            rule: unused % {"tactic": self.TACTICS[needed].label}
            for rule, needed in (("all_out", "all_out"), ("low_cover", "crouching"))
            if tactic != needed
        }


def _attack(sheet: Sheet, tactic: str) -> Attack:
    if tactic == "crouching":
        return SHURIKEN
    if tactic == "punch":
        return PUNCH
    return SHURIKEN if sheet.grade("agility") > sheet.grade("strength") else PUNCH
