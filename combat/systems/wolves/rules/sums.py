"""The wolves' arithmetic on plain numbers. Rounds and odds are both built from these."""

from collections.abc import Mapping, Sequence
from typing import Literal

from combat.systems.wolves.rules.sheet import DieName, HouseRules

HORROR_DIE = 6
RISE_DIE = 4

Fate = Literal["unhurt", "wounded", "routed"]


def fates(margin: int, horror: tuple[bool, bool], rules: HouseRules) -> tuple[Fate, Fate]:
    """What an exchange does to each fighter, when the first's sum is `margin` higher."""
    if margin > 0:
        return "unhurt", "routed" if horror[0] else "wounded"
    if margin < 0:
        return "routed" if horror[1] else "wounded", "unhurt"
    return ("wounded", "wounded") if rules.tie == "both" else ("unhurt", "unhurt")


def dice_owed(wounds: int, marks: Sequence[int], already_lost: int) -> int:
    """How many more dice a fighter who is still standing must give up."""
    return max(sum(mark <= wounds for mark in marks) - already_lost, 0)


def dice_returned(before: int, after: int, marks: Sequence[int], lost: int) -> int:
    """How many dice come back when wounds taken by mistake go from `before` down to `after`."""
    was, now = (sum(mark <= wounds for mark in marks) for wounds in (before, after))
    # Whoever lacks more dice than their wounds explain had passed these marks before, and healed.
    return max(lost - now, 0) if lost <= was else 0


def smallest(dice: Mapping[DieName, int]) -> DieName:
    return min(dice, key=dice.__getitem__)


def rises(face: int) -> bool:
    return face > 1
