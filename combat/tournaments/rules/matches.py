"""A bracket, and the facts that it follows from. A fighter here is the number of their seat.

No bracket is stored. It is worked out from the draw, the fights and the withdrawals, so whatever
happens to a fight, the bracket cannot disagree with it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

Slots = Sequence[int | None]  # Each two are a pair of the first stage, and None is a bye.
Status = Literal["waiting", "due", "running", "won", "drawn", "walkover", "bye"]


@dataclass(frozen=True)
class Fight:
    key: int
    pair: frozenset[int]
    is_over: bool = False
    winner: int | None = None


@dataclass(frozen=True)
class Match:
    """The meeting of two fighters. It takes more than one fight if a drawn one is fought again."""

    first: int | None
    second: int | None
    status: Status
    winner: int | None = None
    fights: tuple[int, ...] = ()  # the keys of those that count

    @property
    def fighters(self) -> list[int]:
        return [each for each in (self.first, self.second) if each]

    @property
    def is_open(self) -> bool:
        return self.status in {"waiting", "due", "running"}

    @property
    def loser(self) -> int | None:
        others = (each for each in self.fighters if each != self.winner)
        return next(others, None) if self.winner else None


@dataclass(frozen=True)
class Score:
    fighter: int
    place: int
    points: int
    won: int
    drawn: int
    lost: int


@dataclass(frozen=True)
class Bracket:
    stages: Sequence[Sequence[Match]]
    out: frozenset[int]  # those who have lost in a knock-out, or withdrawn
    places: Mapping[int, int]  # by fighter, once it is over
    scores: Sequence[Score] = ()  # of a round robin, best first

    @property
    def matches(self) -> Iterator[Match]:
        return (match for stage in self.stages for match in stage)

    @property
    def present(self) -> int | None:
        """The earliest stage that is not decided, counting from 0. None when all are."""
        undecided = (any(match.is_open for match in stage) for stage in self.stages)
        return next((number for number, is_open in enumerate(undecided) if is_open), None)

    @cached_property
    def counted(self) -> frozenset[int]:
        return frozenset(key for match in self.matches for key in match.fights)


class Facts:
    def __init__(self, fights: Sequence[Fight], withdrawn: Sequence[int]) -> None:
        """Both are in the order in which they came."""
        self.withdrawn = list(withdrawn)
        self._by_pair = defaultdict(list)
        for fight in fights:
            self._by_pair[fight.pair].append(fight)

    def match(self, first: int | None, second: int | None, *, allows_draw: bool) -> Match:
        if not (first and second):
            return Match(first, second, "bye", first or second)
        match = Match(first, second, "due")
        leavers = [each for each in self.withdrawn if each in match.fighters]
        for fight in self._by_pair[frozenset(match.fighters)]:
            if not fight.is_over and leavers:
                break
            match = replace(match, fights=(*match.fights, fight.key))
            if not fight.is_over:
                return replace(match, status="running")
            if fight.winner or allows_draw:
                status: Status = "won" if fight.winner else "drawn"
                return replace(match, status=status, winner=fight.winner)
        if leavers:
            # Whoever left first loses, so that a later withdrawal does not undo a walkover.
            return replace(
                match, status="walkover", winner=second if leavers[0] == first else first
            )
        return match
