"""Who meets whom first. Each die of the draw picks one name from those that are left."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from combat.tournaments.rules.matches import Slots


class Pick(NamedTuple):
    fighter: int
    sides: int
    face: int


def dice_for(fighters: int) -> range:
    """The sides of each die. The last name needs none."""
    return range(fighters, 1, -1)


def picks(faces: Sequence[int]) -> list[Pick]:
    left = list(range(1, len(faces) + 2))
    return [
        Pick(left.pop(face - 1), len(faces) + 1 - place, face)
        for place, face in enumerate([*faces, 1])
    ]


def slots_drawn(faces: Sequence[int], filled: Iterable[bool]) -> Slots:
    """The fighters fill the bracket from the top, in the order in which they are picked."""
    order = iter(picks(faces))
    return [next(order).fighter if is_filled else None for is_filled in filled]


def has_empty_pair(slots: Sequence[object]) -> bool:
    return not all(map(any, zip(slots[::2], slots[1::2], strict=True)))
