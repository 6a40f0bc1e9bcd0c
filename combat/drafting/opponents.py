"""Against whom each die of a round is rolled."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from combat.rules.dice import Die, Slot


def opponents(reached: Sequence[Die], expected: Sequence[Die]) -> dict[Slot, str]:
    """`expected` are the dice that the whole round seemed to want before any was rolled.

    Dice are numbered as the round comes to them, so a tie or a miss gives every later die of that
    purpose to another blow. A die that no blow is left for is against nobody.
    """
    found = {(die.fighter, die.purpose, die.index): die.against for die in reached}
    met: dict[str, list[Die]] = defaultdict(list)
    for die in reached:
        met[die.fighter].append(die)
    planned: dict[tuple[str, str], list[Die]] = defaultdict(list)
    for die in expected:
        planned[die.fighter, die.purpose].append(die)
    for (fighter, purpose), dice in planned.items():
        waiting = _still_to_meet([die.against for die in dice], purpose, met[fighter])
        free = [slot for die in dice if (slot := (fighter, purpose, die.index)) not in found]
        found.update(zip(free, waiting, strict=False))
    return found


def _still_to_meet(waiting: list[str], purpose: str, met: Sequence[Die]) -> list[str]:
    for die in met:
        if die.purpose == purpose and die.against in waiting:
            waiting = waiting[waiting.index(die.against) + 1 :]
    if met and (present := met[-1].against) in waiting:
        # A blow that is over wants no more dice, such as the damage of a miss.
        over, place = {die.against for die in met}, waiting.index(present)
        return [each for each in waiting[:place] if each not in over] + waiting[place:]
    return waiting


def ordinals(against: Mapping[Slot, str]) -> dict[Slot, int]:
    """Each die's place, from 0, among its fighter's dice of that purpose against that opponent."""
    alike: dict[tuple[str, str, str], list[Slot]] = defaultdict(list)
    for slot in sorted(against):
        alike[slot[0], slot[1], against[slot]].append(slot)
    return {slot: place for slots in alike.values() for place, slot in enumerate(slots)}
