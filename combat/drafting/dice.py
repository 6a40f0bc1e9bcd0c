"""The dice of a round that is being entered: server rolls, and faces typed or pasted."""

import copy
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count

from django.utils.translation import gettext as _

from combat.drafting.fields import prefix_of
from combat.models import Draft, Roll
from combat.rules.dice import Die, Hand, Lump
from combat.rules.recorded import RecordedDice, dice_of
from combat.rules.referee import AnyReferee, Resolution
from combat.rules.state import AnyState, BaseFighter
from forums.records import Json

PERCENTILE = 100
_FACE = re.compile(r"[0-9]{1,4}")
_DIE_KEY = re.compile(r"die-(\w+)-(.+)-(0|[1-9][0-9]{0,3})")


@lru_cache(maxsize=2_048)  # A round asks for each die's many times over.
def die_key(fighter: str, purpose: str, index: int) -> str:
    return f"die-{prefix_of(fighter)}-{_unspaced(purpose)}-{index}"


def _unspaced(purpose: str) -> str:
    """A field's name is its id too, which cannot have a space."""
    return purpose.replace(" ", "_")


def key_of(die: Die) -> str:
    return die_key(die.fighter, die.purpose, die.index)


def die_label(referee: AnyReferee, purpose: str, place: int) -> str:
    return numbered_label(str(referee.purposes[purpose]), place)


def numbered_label(label: str, place: int) -> str:
    if not place:
        return label
    # A bare number after a stat's name would read as its value.
    return _("%(purpose)s #%(number)s") % {"purpose": label, "number": place + 1}


def with_replacements(rolls: Sequence[Roll], draft: Draft) -> list[Roll]:
    """A round's rolls as they would be if its correction were agreed. It saves nothing."""
    listed = {each.number: each for each in rolls}
    numbers = count(draft.encounter.roll_count + 1)
    for entry in draft.replacements:
        if "roll" in entry:
            made = copy.copy(listed.pop(entry["roll"]))
        else:
            made = copy.copy(listed[entry["replaces"]])
            made.pk, made.number = None, next(numbers)
            made.face, made.origin = entry["face"], "typed"
        made.replaces, made.reason = entry["replaces"], entry["reason"]
        listed[made.number] = made
    return sorted(listed.values(), key=lambda each: each.number)


def typed_face(typed: str, sides: int) -> int | None:
    if typed == "00" and sides == PERCENTILE:
        return PERCENTILE
    return int(typed) if _FACE.fullmatch(typed) and 1 <= int(typed) <= sides else None


class DraftDice:
    """A server roll outranks anything typed. With `roll`, an empty field is rolled when needed."""

    def __init__(
        self, draft: Draft, rolls: Iterable[Roll], roll: Callable[[Die], Roll | None] | None = None
    ) -> None:
        self.draft = draft
        self.rolls: list[Roll] = []  # those that count, or did until they were replaced
        self.rolled: dict[Die, Roll] = {}
        for each in rolls:
            if each.replaces or (each.die not in self.rolled and not self._predates_roll(each.die)):
                self.rolls.append(each)
                self.rolled[each.die] = each
        self._sums = dice_of({"sums": draft.sums}) if draft.sums else RecordedDice()
        self._roll = roll

    @property
    def stamp(self) -> object:
        """Equal for dice that show the same."""
        rolled = {die: roll.face for die, roll in self.rolled.items()}
        return rolled, dict(self.draft.values), self._sums.sums

    def _predates_roll(self, die: Die) -> bool:
        """Whether the round was resolved on this face before a discarded correction rolled."""
        face, _origin = self.draft.origins.get(key_of(die), (None, ""))
        return str(face) == self.typed(die)

    def face(self, die: Die) -> int | None:
        if rolled := self.rolled.get(die):
            return rolled.face
        if typed := self.typed(die):
            return typed_face(typed, die.sides)
        if self._roll and (made := self._roll(die)):
            self.rolls.append(made)
            self.rolled[die] = made
            return made.face
        return None

    def lumps(self, hand: Hand) -> Sequence[Lump]:
        return self._sums.lumps(hand)

    def typed(self, die: Die) -> str:
        typed: str = self.draft.values.get(key_of(die), "")
        return typed.strip()

    def error(self, die: Die) -> str:
        if die in self.rolled or not self.typed(die) or self.face(die):
            return ""
        details = {"sides": die.sides, "typed": self.typed(die)}
        return _("A d%(sides)s shows a number from 1 to %(sides)s, not “%(typed)s”.") % details

    def origin(self, die: Die) -> str:
        if die in self.rolled:
            return self.rolled[die].origin
        face, origin = self.draft.origins.get(key_of(die), (None, ""))
        return origin if str(face) == self.typed(die) else "typed"

    def entered(self, referee: AnyReferee, state: AnyState) -> list[Die]:
        """Every die of these fighters that was rolled, or has anything typed for it."""
        fighters = {prefix_of(fighter.id): fighter for fighter in state.fighters}
        purposes = {_unspaced(purpose): purpose for purpose in referee.purposes}
        dice = {key_of(die): die for die in self.rolled if die.fighter in state.by_id}
        for key, typed in self.draft.values.items():
            if key not in dice and typed.strip() and (parts := _DIE_KEY.fullmatch(key)):
                fighter, purpose = fighters.get(parts[1]), purposes.get(parts[2])
                if fighter and purpose:
                    sides = referee.largest_face(fighter, purpose)
                    dice[key] = Die(fighter.id, purpose, int(parts[3]), sides)
        withdrawn = {die_key(*slot) for slot in self.draft.withdrawn_dice}
        return [die for key, die in dice.items() if key not in withdrawn]

    def record(self, referee: AnyReferee, outcome: "Resolution[BaseFighter]") -> Json:
        """The dice as the fight file holds them: those used, and those rolled ahead."""
        state: AnyState = outcome.state
        known = {
            (die.fighter, die.purpose, die.index): die for die in (*self.rolled, *outcome.used)
        }
        used = {(die.fighter, die.purpose, die.index) for die in outcome.used}
        sums = [
            entry
            for entry in self.draft.sums
            if entry["fighter"] in state.by_id
            and used.isdisjoint((entry["fighter"], *place) for place in entry["dice"])
        ]
        skipped = {(entry["fighter"], *place) for entry in sums for place in entry["dice"]}
        skipped.update(map(tuple, self.draft.withdrawn_dice))

        def faces_for(fighter: BaseFighter, purpose: str) -> Iterator[tuple[int, str]]:
            for index in count():
                slot = (fighter.id, purpose, index)
                if slot in skipped:
                    continue
                if slot not in known and die_key(*slot) not in self.draft.values:
                    return
                die = known.get(slot) or Die(*slot, referee.largest_face(fighter, purpose))
                if (face := self.face(die)) is None:
                    return
                yield face, self.origin(die)

        faces: Json = {}
        origins: Json = {}
        for fighter in state.fighters:
            for purpose in referee.purposes:
                for face, origin in faces_for(fighter, purpose):
                    faces.setdefault(fighter.id, {}).setdefault(purpose, []).append(face)
                    origins.setdefault(fighter.id, {}).setdefault(purpose, []).append(origin)
        rolls = [roll.entry() for roll in self.rolls if roll.fighter in state.by_id]
        record = {"dice": faces, "origins": origins, "sums": sums, "rolls": rolls}
        return {key: value for key, value in record.items() if value}
