"""A fight between two rounds."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from characters.rules.fighter import BaseSheet
from characters.rules.moves import Effect, EffectKind, Move
from characters.rules.vocabulary import Vocabulary
from forums.records import Json, Label, Record, Remark, dump, load

PAIR = 2  # Of two fighters, it goes without saying who is against whom.


@dataclass(frozen=True, kw_only=True)
class LastingEffect(Record):
    """An effect on a fighter, in force from `first_round` to the end of `last_round`."""

    name: str
    effect: Effect
    source: str
    first_round: int
    last_round: int


@dataclass(frozen=True, kw_only=True)
class BaseFighter(Record, ABC):
    sheet: BaseSheet
    left: Literal["surrendered", "fled"] | None = None
    effects: tuple[LastingEffect, ...] = ()
    moves_used: tuple[str, ...] = ()

    @property
    @abstractmethod
    def condition(self) -> str:
        """The system's word for the state of the fighter's body."""

    @property
    @abstractmethod
    def pools(self) -> Mapping[str, tuple[int, int]]:
        """For each of the system's pools, what is left and the maximum."""

    @abstractmethod
    def summary(self) -> Json:
        """What `replay --json` prints, besides the status."""

    def fate(self) -> Json:
        """What the fight has settled for the sheet, besides the status and the pools."""
        return {}

    @property
    def id(self) -> str:
        return self.sheet.id

    @property
    def name(self) -> str:
        return self.sheet.name or self.sheet.id

    @property
    def side(self) -> str:
        return self.sheet.side or self.sheet.id

    @property
    def status(self) -> str:
        return self.left or self.condition

    @property
    def able(self) -> bool:
        return self.status in self.sheet.vocabulary.able

    @property
    def status_name(self) -> str:
        return str(self.sheet.vocabulary.status(self.status).name)

    @property
    def life(self) -> tuple[int, int]:
        """What is left of the pool that damage comes out of, and its maximum. With none, 0."""
        return self.pools[self.sheet.vocabulary.life_pool]

    @property
    def burdens(self) -> list[str]:
        """The names of all that the GM can lift."""
        return [lasting.name for lasting in self.effects]

    def in_force(self, kind: EffectKind, round_number: int) -> list[LastingEffect]:
        return [
            lasting
            for lasting in self.effects
            if lasting.effect.kind == kind and lasting.first_round <= round_number
        ]

    def uses_left(self, move: Move) -> int | None:
        return None if move.uses is None else move.uses - self.moves_used.count(move.name)


FighterT = TypeVar("FighterT", bound=BaseFighter)


@dataclass(frozen=True, kw_only=True)
class Ending(Record):
    """The end of a fight in which several sides could go on. With no winner it is a draw."""

    winner: Label | None = None
    reason: Remark = ""


@dataclass(frozen=True, kw_only=True)
class State(Generic[FighterT]):
    rounds: int = 0
    fighters: tuple[FighterT, ...]
    ending: Ending | None = None  # by agreement
    decision: Ending | None = None  # by the rules, such as on points

    @property
    def vocabulary(self) -> Vocabulary:
        return self.fighters[0].sheet.vocabulary

    @cached_property
    def by_id(self) -> Mapping[str, FighterT]:
        return {fighter.id: fighter for fighter in self.fighters}

    @cached_property
    def able(self) -> tuple[FighterT, ...]:
        return tuple(fighter for fighter in self.fighters if fighter.able)

    @cached_property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(fighter.side for fighter in self.fighters))

    @cached_property
    def is_over(self) -> bool:
        return bool(self.ending or self.decision) or at_most_one_side(self.able)

    @property
    def winner(self) -> str | None:
        if ending := self.ending or self.decision:
            return ending.winner
        return self.able[0].side if self.able and self.is_over else None

    @property
    def winners(self) -> tuple[FighterT, ...]:
        """The winning side with its fallen, but without those who surrendered or fled."""
        winner = self.winner
        side = tuple(fighter for fighter in self.fighters if fighter.side == winner)
        # Under the first rules, the GM could award the fight to a side that had left it.
        return tuple(fighter for fighter in side if not fighter.left) or side

    def enemies_of(self, fighter: BaseFighter) -> list[FighterT]:
        return [other for other in self.able if other.side != fighter.side]


AnyState: TypeAlias = State[Any]


def at_most_one_side(fighters: Iterable[BaseFighter]) -> bool:
    sides = (fighter.side for fighter in fighters)
    first = next(sides, None)
    return all(side == first for side in sides)


def dump_endings(state: AnyState) -> Json:
    decision = {"decision": dump(state.decision)} if state.decision else {}
    return {"ending": state.ending and dump(state.ending), **decision}


def load_endings(stored: Json) -> dict[str, Any]:
    return {key: load(Ending, stored[key]) for key in ("ending", "decision") if stored.get(key)}
