"""A round's dice as the fight file holds them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import count
from typing import Annotated, Literal

from pydantic import Field

from combat.rules.dice import Die, Hand, Lump, Slot, check_face
from combat.rules.referee import AnyReferee
from combat.rules.state import AnyState
from forums.errors import Refusal
from forums.limits import MAX_ROUNDS, MAX_SIDES
from forums.phrases import gettext as _
from forums.records import Count, Json, Name, Record, Remark, Whole, load

Origin = Literal["typed", "pasted", "server", "player"]
RollNumber = Annotated[int, Field(ge=1, le=10_000_000)]


@dataclass(frozen=True, kw_only=True)
class Sum(Record):
    """The dice at these (purpose, index) places. The lists of faces skip those places."""

    fighter: Name
    dice: Annotated[tuple[tuple[Name, Count], ...], Field(min_length=1)]
    total: Whole


@dataclass(frozen=True, kw_only=True)
class ServerRoll(Record):
    number: RollNumber
    round: Annotated[int, Field(ge=1, le=MAX_ROUNDS + 1)]
    fighter: Name
    purpose: Name
    index: Count
    sides: Annotated[int, Field(ge=1, le=MAX_SIDES)]
    face: Whole
    origin: Origin
    replaces: RollNumber | None = None
    reason: Remark = ""

    def __post_init__(self) -> None:
        check_face(self.face, self.die)

    @property
    def die(self) -> Die:
        return Die(self.fighter, self.purpose, self.index, self.sides)


@dataclass(frozen=True, kw_only=True)
class RecordedDice(Record):
    dice: Mapping[Name, Mapping[Name, tuple[Whole, ...]]] = field(default_factory=dict)
    origins: Mapping[Name, Mapping[Name, tuple[Origin, ...]]] = field(default_factory=dict)
    sums: tuple[Sum, ...] = ()
    rolls: tuple[ServerRoll, ...] = ()
    withdrawn_dice: tuple[tuple[Name, Name, Count], ...] = ()

    def face(self, die: Die) -> int | None:
        return self.faces.get((die.fighter, die.purpose, die.index))

    def lumps(self, hand: Hand) -> Sequence[Lump]:
        places = {(die.purpose, die.index): die for die in hand}
        lumps = []
        for die in hand:
            entry = self._sums_by_first_die.get((die.fighter, die.purpose, die.index))
            if entry and len(places.keys() & entry.dice) == len(entry.dice):
                lumps.append(Lump(tuple(places.pop(place) for place in entry.dice), entry.total))
        return lumps

    @cached_property
    def faces(self) -> Mapping[Slot, int]:
        return {slot: face for slot, face, _origin in self.entries()}

    def entries(self) -> Iterator[tuple[Slot, int, Origin]]:
        """Every face with its place and origin. A face of unknown origin was typed."""
        skipped = {(entry.fighter, *place) for entry in self.sums for place in entry.dice}
        skipped.update(self.withdrawn_dice)
        for fighter, purposes in self.dice.items():
            for purpose, faces in purposes.items():
                origins = iter(self.origins.get(fighter, {}).get(purpose, ()))
                slots = ((fighter, purpose, index) for index in count())
                free = (slot for slot in slots if slot not in skipped)
                for face, slot in zip(faces, free, strict=False):
                    yield slot, face, next(origins, "typed")

    def check(self, referee: AnyReferee, state: AnyState) -> None:
        """Faces left over are no error, but they too must be somebody's possible faces."""
        owners = [*self.dice, *(entry.fighter for entry in self.sums)]
        owners += [roll.fighter for roll in self.rolls]
        for fighter in owners:
            if fighter not in state.by_id:
                raise Refusal("dice: " + _("There is no fighter “%(id)s”.") % {"id": fighter})
        purposes = referee.purposes
        named = [purpose for by_purpose in self.dice.values() for purpose in by_purpose]
        named += [roll.purpose for roll in self.rolls]
        named += [purpose for entry in self.sums for purpose, _index in entry.dice]
        for purpose in named:
            if purpose not in purposes:
                cause = _("%(found)s is not one of %(expected)s")
                raise Refusal(
                    "dice: " + cause % {"found": f"“{purpose}”", "expected": ", ".join(purposes)}
                )
        for (fighter, purpose, index), face in self.faces.items():
            sides = referee.largest_face(state.by_id[fighter], purpose)
            check_face(face, Die(fighter, purpose, index, sides))

    @cached_property
    def _sums_by_first_die(self) -> Mapping[Slot, Sum]:
        return {(entry.fighter, *entry.dice[0]): entry for entry in reversed(self.sums)}


@dataclass(frozen=True, kw_only=True)
class SpareRolls(Record):
    """Server rolls that belong to no resolved round. They fill the gaps in the numbering."""

    spare_rolls: tuple[ServerRoll, ...] = ()


DICE_KEYS = frozenset(dice_field.name for dice_field in fields(RecordedDice))
_DICE_ONLY = DICE_KEYS - {"withdrawn_dice"}


def dice_of(record: Json) -> RecordedDice:
    return load(RecordedDice, {key: record[key] for key in DICE_KEYS & record.keys()})


def declarations_of(record: Json) -> Json:
    return {key: value for key, value in record.items() if key not in _DICE_ONLY}


def respelt(record: Json, referee: AnyReferee) -> Json:
    """The round with its faces under the purposes' own spellings."""
    dice = record.get("dice")
    if not (isinstance(dice, dict) and all(isinstance(each, dict) for each in dice.values())):
        return record
    if all(referee.purpose_named(name) == name for each in dice.values() for name in each):
        return record
    merged: Json = {}
    for fighter, purposes in dice_of(record).dice.items():
        for name, faces in purposes.items():
            merged.setdefault(fighter, {}).setdefault(referee.purpose_named(name), []).extend(faces)
    return record | {"dice": merged}
