from collections.abc import Mapping
from itertools import combinations_with_replacement

from combat.odds.system import Contender, Scale, SystemLab
from combat.systems.wolves.rules.sheet import (
    BARRED_TO_UNDEAD,
    CUNNING_RANKS,
    DICE,
    EXPERIENCE_RANKS,
    LARGEST_DIE,
    SMALLEST_DIE,
    Sheet,
)
from forums.phrases import Phrase, gettext_lazy
from forums.phrases import gettext as _
from forums.records import Json, load


class WolvesLab(SystemLab):
    SCALE = Scale(
        gettext_lazy("Experience"),
        default=EXPERIENCE_RANKS.index("warrior"),
        maximum=len(EXPERIENCE_RANKS) - 1,
        names=(
            gettext_lazy("Omega"),
            gettext_lazy("Patrol"),
            gettext_lazy("Warrior"),
            gettext_lazy("Skilled fighter"),
            gettext_lazy("Champion"),
        ),
    )
    LEGEND = gettext_lazy(
        "A build is the sides of the age and cunning dice, in either order; † marks the undead."
    )
    STEP_NOTE = gettext_lazy("Age, experience and cunning count alike: only a die's size matters.")

    def builds(self, step: int) -> list[Contender]:
        experience = EXPERIENCE_RANKS[step]
        dice = list(combinations_with_replacement(range(SMALLEST_DIE, LARGEST_DIE + 1), 2))
        return [
            Contender(
                f"{age}·{cunning}{'†' * undead}",
                {
                    "age": age,
                    "experience": experience,
                    "cunning": CUNNING_RANKS[cunning - SMALLEST_DIE],
                    "undead": undead,
                },
            )
            for undead in ((False,) if experience in BARRED_TO_UNDEAD else (False, True))
            for age, cunning in dice
        ]

    def rested(self, sheet: Json) -> Json:
        return {key: value for key, value in sheet.items() if key != "harm"}

    def upgrades(self, sheet: Json) -> list[Contender]:
        wolf = load(Sheet, sheet)
        found = {}
        for die, sides in wolf.dice.items():
            if sides < LARGEST_DIE:
                rank = sides + 1 - SMALLEST_DIE
                values = sides + 1, EXPERIENCE_RANKS[rank], CUNNING_RANKS[rank]
                value = dict(zip(DICE, values, strict=True))[die]
                if not (wolf.undead and value in BARRED_TO_UNDEAD):
                    found[sides] = Contender(f"d{sides} → d{sides + 1}", sheet | {die: value})
        return [found[sides] for sides in sorted(found)]

    def caveats(self, tactic: str) -> Mapping[str, Phrase]:
        return {"rise_on": _("Rising comes after a fight, so it cannot change who wins.")}
