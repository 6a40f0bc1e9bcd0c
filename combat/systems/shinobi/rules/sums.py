"""The shinobi's arithmetic. Rounds and odds are both built from these."""

from typing import Literal

from characters.rules.moves import Attack
from combat.rules.events import Bonus
from combat.systems.shinobi.rules.orders import Posture
from combat.systems.shinobi.rules.sheet import HouseRules, Sheet, Stat

DIE = 100
WEAKNESS = 40
LOW_POSTURE = 20
METRES = {"move": 8, "run": 16}


def roll_bonuses(sheet: Sheet, stat: Stat | None, *, weakened: bool) -> list[Bonus]:
    """For any d100. Without a stat it is a bare roll, to which only penalties apply."""
    trained = [Bonus(stat, sheet.modifier(stat)), Bonus("level", sheet.level_bonus)] if stat else []
    return [*trained, Bonus("weakened", -WEAKNESS * weakened)]


def range_bonuses(
    attack: Attack, *, posture: Posture, target_posture: Posture, rules: HouseRules
) -> list[Bonus]:
    if not attack.ranged:
        return []
    return [
        Bonus("posture", -LOW_POSTURE * (posture != "standing")),
        Bonus("low_cover", -rules.low_cover * (target_posture != "standing")),
    ]


def armour_parts(sheet: Sheet, *, posture: Posture, exposed: int) -> list[Bonus]:
    penalties = Bonus("posture", -LOW_POSTURE * (posture != "standing")), Bonus("all_out", -exposed)
    return [Bonus("constant", sheet.armour_class), *(part for part in penalties if part.amount)]


def beats(total: int, number: int) -> bool:
    return total > number


def damage(total: int) -> int:
    return max(total, 0)


def reach(how: Literal["move", "run"], *, posture: Posture, weakened: bool) -> int:
    return METRES[how] // (2 if posture != "standing" else 1) // (2 if weakened else 1)
