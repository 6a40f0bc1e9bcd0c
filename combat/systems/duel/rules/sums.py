"""The duel's arithmetic on plain numbers. Rounds and odds are both built from these."""

from typing import Literal

from combat.systems.duel.rules.sheet import HouseRules

DIE = 6
MAX_LOSSES = 3
POISE = 3
COMBO = 3

Part = Literal["struck", "lost", "defended", "idle"]


def edges(first: int, second: int, rules: HouseRules) -> tuple[int, int]:
    """What each side of an opposed check adds: the higher stat adds the difference, capped."""
    edge = min(abs(first - second), rules.bonus_cap)
    return (edge, 0) if first > second else (0, edge)


def carried(losses: int, *, poised: bool) -> int:
    return losses + POISE * poised


def strikes_first(first: bool, second: bool) -> int | None:
    """Which of two, given their unspent first strikes, wins the reaction check with no dice."""
    return None if first == second else int(second)


def reaction_bonuses(
    reactions: tuple[int, int], carries: tuple[int, int], rules: HouseRules
) -> tuple[tuple[int, int], tuple[int, int]]:
    """The two edges, and the two carried bonuses that stay outside the cap."""
    if rules.carried_bonus == "roll":
        return edges(*reactions, rules), carries
    return edges(reactions[0] + carries[0], reactions[1] + carries[1], rules), (0, 0)


def carried_after(part: Part, losses: int, *, poised: bool) -> tuple[int, bool]:
    """A fighter's losses and poise after the part that they played in a round."""
    match part:
        case "struck":
            return 0, False
        case "lost":
            return min(losses + 1, MAX_LOSSES), False
        case "defended":
            return losses, True
        case "idle":
            return losses, poised


def streak_after(streak: int, *, hit: bool | None, rules: HouseRules) -> int:
    """`hit` is None in a round without a strike."""
    if hit:
        return (streak + 1) % COMBO
    return streak if hit is None and rules.combo_break == "miss" else 0


def is_doubled(streak: int, *, has_combo: bool) -> bool:
    return has_combo and streak + 1 == COMBO


def is_blocked(*, has_block: bool, defending: bool, rules: HouseRules) -> bool:
    return has_block and (defending or rules.block == "always")


def base_damage(power: int) -> int:
    return max(power, 1)


def damage(power: int, *, doubled: bool, blocked: bool, rules: HouseRules) -> int:
    total = base_damage(power) * (2 if doubled else 1)
    if blocked:
        return max((total + (rules.block_rounding == "up")) // 2, 1)
    return total
