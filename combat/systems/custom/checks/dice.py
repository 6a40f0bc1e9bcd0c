"""The dice of one rolling of a check: typed, pasted or left to the server."""

from collections.abc import Iterable, Mapping, Sequence

from combat.drafting.dice import key_of, numbered_label, typed_face
from combat.drafting.pasting import Pick
from combat.rules.dice import Die, Hand, Lump
from combat.rules.recorded import Origin
from combat.services import rolls


def field_of(die: Die) -> str:
    """With its sides, so that a face never passes to another die when an earlier one changes."""
    return f"{key_of(die)}-{die.sides}"


def label_of(die: Die) -> str:
    return numbered_label(die.purpose, die.index)


class CheckDice:
    """What is typed outranks what is pasted. With `rest`, the server rolls every other die."""

    def __init__(
        self,
        typed: Mapping[str, str] | None = None,
        pasted: Iterable[Pick] = (),
        rest: Origin | None = None,
    ) -> None:
        self._typed, self._rest = typed or {}, rest
        self._rolled: dict[Die, int] = {}
        kept = (pick for pick in pasted if not any(map(self.typed, pick.dice)))
        self.pasted = {die: pick for pick in kept for die in pick.dice}

    def typed(self, die: Die) -> str:
        return self._typed.get(field_of(die), "").strip()

    def is_wrong(self, die: Die) -> bool:
        return bool(self.typed(die)) and not typed_face(self.typed(die), die.sides)

    def face(self, die: Die) -> int | None:
        if face := typed_face(self.typed(die), die.sides):
            return face
        if (pick := self.pasted.get(die)) and len(pick.dice) == 1:
            return pick.value
        if self._rest and die not in self._rolled:
            self._rolled[die] = rolls.random_face(die.sides)
        return self._rolled.get(die)

    def lumps(self, hand: Hand) -> Sequence[Lump]:
        picks = dict.fromkeys(self.pasted[die] for die in hand if die in self.pasted)
        sums = (pick for pick in picks if len(pick.dice) > 1 and {*pick.dice} <= {*hand})
        return [Lump(pick.dice, pick.value) for pick in sums]

    def origin(self, die: Die) -> Origin:
        if self._rest and die in self._rolled:
            return self._rest
        return "pasted" if die in self.pasted else "typed"
