"""How a round asks for its dice. Where the faces come from is the caller's business."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeAlias

from forums.errors import Refusal
from forums.phrases import gettext as _


@dataclass(frozen=True, slots=True)
class Die:
    """A fighter's `index`-th die of the round for one purpose."""

    fighter: str
    purpose: str
    index: int
    sides: int
    # The other fighter of the blow. It only names the die to people, and is never stored.
    against: str = field(default="", compare=False, repr=False)


# Dice of one fighter, of which the rules need only the sum.
Hand: TypeAlias = tuple[Die, ...]
# A die's place in a round: its fighter, purpose and index.
Slot: TypeAlias = tuple[str, str, int]
# A die before it is numbered: its fighter, purpose and sides, and perhaps whom it is against.
Unnumbered: TypeAlias = tuple[str, str, int] | tuple[str, str, int, str]


@dataclass(frozen=True, slots=True)
class Lump:
    """Dice of which only the sum is known, because the forum's roller showed no faces."""

    dice: Hand
    total: int


@dataclass(frozen=True, slots=True)
class Cast:
    faces: tuple[int, ...] = ()
    lumps: tuple[int, ...] = ()

    @property
    def total(self) -> int:
        return sum(self.faces) + sum(self.lumps)


class DiceSource(Protocol):
    def face(self, die: Die) -> int | None: ...

    def lumps(self, hand: Hand) -> Sequence[Lump]: ...


class DiceMissing(Exception):  # noqa: N818 - a round that waits is no error
    def __init__(self, hands: tuple[Hand, ...]) -> None:
        self.hands = hands


class Tray:
    """Numbers the dice of one round, reads them, and remembers which were used."""

    def __init__(self, source: DiceSource, withdrawn: Collection[Slot] = ()) -> None:
        self._source = source
        self._withdrawn = frozenset(withdrawn)
        self._dealt: Counter[tuple[str, str]] = Counter()
        self.used: dict[Die, int] = {}
        self.used_lumps: list[Lump] = []
        self.causes: dict[Die, object] = {}

    def deal(self, fighter: str, purpose: str, sides: int, against: str = "") -> Die:
        index = self._dealt[fighter, purpose]
        while (fighter, purpose, index) in self._withdrawn:
            index += 1
        self._dealt[fighter, purpose] = index + 1
        return Die(fighter, purpose, index, sides, against)

    def read(self, *hands: Hand) -> list[Cast]:
        """All the hands of one check, or `DiceMissing` with every die that it lacks."""
        readings = [self._read(hand) for hand in hands]
        if missing := tuple(lacking for _cast, lacking in readings if lacking):
            raise DiceMissing(missing)
        return [cast for cast, _lacking in readings]

    def _read(self, hand: Hand) -> tuple[Cast, Hand]:
        lumps = self._source.lumps(hand) if len(hand) > 1 else ()
        for lump in lumps:
            _check_lump(lump)
        self.used_lumps.extend(lumps)
        covered = {die for lump in lumps for die in lump.dice}
        faces, lacking = [], []
        for die in hand:
            if die in covered:
                continue
            face = self._source.face(die)
            if face is None:
                lacking.append(die)
            else:
                check_face(face, die)
                self.used[die] = face
                faces.append(face)
        return Cast(tuple(faces), tuple(lump.total for lump in lumps)), tuple(lacking)


def check_face(face: int, die: Die) -> None:
    if not 1 <= face <= die.sides:
        cause = _("a d%(sides)s has no face %(face)s") % {"sides": die.sides, "face": face}
        raise Refusal(f"dice.{die.fighter}.{die.purpose}[{die.index}]: {cause}")


def _check_lump(lump: Lump) -> None:
    if not len(lump.dice) <= lump.total <= sum(die.sides for die in lump.dice):
        cause = _("these dice cannot sum to %(total)s") % {"total": lump.total}
        raise Refusal(f"sums.{lump.dice[0].fighter}: {cause}")


def numbered(wanted: Sequence[Unnumbered]) -> list[Die]:
    """The dice, numbered as a round would deal them."""
    tray = Tray(NoDice())
    return [tray.deal(*die) for die in wanted]


class NoDice:
    def face(self, die: Die) -> None:
        return None

    def lumps(self, hand: Hand) -> tuple[()]:
        return ()
