"""The dice that a round is waiting for, and which of them a roll can fill."""

from collections.abc import Sequence
from dataclasses import dataclass

from forums.dice.reading import PastedRoll

Purpose = tuple[str, ...]  # slots that have the same words have the same purpose


@dataclass(frozen=True)
class Slot:
    """One die that is not yet rolled."""

    key: str
    fighter: str
    sides: int
    words: tuple[str, ...] = ()  # what a player may call its purpose, in any language
    needed: bool = True  # False when it can only be rolled ahead
    sum_group: str = ""  # shared by a fighter's slots of which the rules need only the sum


def places_for(roll: PastedRoll, value: int, slots: Sequence[Slot]) -> list[tuple[Slot, ...]]:
    """Each slot that can take this face, or each run of slots that can take this sum."""
    if roll.faces:
        return [
            (slot,) for slot in slots if roll.sides in {None, slot.sides} and value <= slot.sides
        ]
    groups: dict[tuple[str, str], list[Slot]] = {}
    for slot in slots:
        if slot.sum_group:
            groups.setdefault((slot.fighter, slot.sum_group), []).append(slot)
    runs = (_summed(roll, group) for group in groups.values())
    return [run for run in runs if len(run) <= value <= sum(slot.sides for slot in run)]


def _summed(roll: PastedRoll, group: list[Slot]) -> tuple[Slot, ...]:
    wanted: list[int | None] = [*roll.mixed] or [roll.sides] * (roll.count or len(group))
    taken = []
    for slot in group:
        if slot.sides in wanted or None in wanted:
            wanted.remove(slot.sides if slot.sides in wanted else None)
            taken.append(slot)
    return () if wanted else tuple(taken)
