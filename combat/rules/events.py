"""Facts of a round, with their arithmetic and no wording."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from combat.rules.dice import Cast
from combat.rules.state import Ending, LastingEffect
from forums.records import Record


@dataclass(frozen=True)
class Bonus(Record):
    cause: str  # a word of the system's, or "effect"
    amount: int
    name: str = ""  # of the effect


@dataclass(frozen=True, kw_only=True)
class Throw(Record):
    """One fighter's side of a check."""

    fighter: str
    faces: tuple[int, ...] = ()  # a die that is subtracted is negative
    lumps: tuple[int, ...] = ()
    bonuses: tuple[Bonus, ...] = ()

    @classmethod
    def of(cls, fighter: str, cast: Cast, bonuses: Iterable[Bonus] = ()) -> "Throw":
        counted = tuple(bonus for bonus in bonuses if bonus.amount)
        return cls(fighter=fighter, faces=cast.faces, lumps=cast.lumps, bonuses=counted)

    @property
    def total(self) -> int:
        return sum(self.faces) + sum(self.lumps) + total_of(self.bonuses)


def total_of(bonuses: Iterable[Bonus]) -> int:
    return sum(bonus.amount for bonus in bonuses)


def higher(first: Throw, second: Throw) -> str | None:
    """The fighter whose total is higher, if either's is."""
    if first.total == second.total:
        return None
    return first.fighter if first.total > second.total else second.fighter


@dataclass(frozen=True, kw_only=True)
class Event(Record):
    """It is stored under its `key`, which is thus a format. By default that is its class name."""

    KEY: ClassVar[str]

    def __init_subclass__(cls, key: str = "") -> None:
        cls.KEY = key or cls.__name__


@dataclass(frozen=True, kw_only=True)
class Joined(Event, key="Joined"):
    fighter: str


@dataclass(frozen=True, kw_only=True)
class StatusChanged(Event, key="StatusChanged"):
    fighter: str
    status: str
    reason: str = ""


@dataclass(frozen=True, kw_only=True)
class PoolChanged(Event, key="PoolChanged"):
    """By anything but an attack: the GM's word, an effect or a cost."""

    fighter: str
    pool: str
    amount: int
    reason: str
    throw: Throw | None = None
    by_gm: bool = False
    corrects: int | None = None  # the round for which this is an adjustment


@dataclass(frozen=True, kw_only=True)
class MoveUsed(Event, key="MoveUsed"):
    fighter: str
    name: str


@dataclass(frozen=True, kw_only=True)
class EffectBegan(Event, key="EffectBegan"):
    fighter: str
    lasting: LastingEffect
    by_gm: bool = False


@dataclass(frozen=True, kw_only=True)
class EffectEnded(Event, key="EffectEnded"):
    fighter: str
    name: str
    reason: str = ""
    by_gm: bool = False


@dataclass(frozen=True, kw_only=True)
class TurnLost(Event, key="TurnLost"):
    fighter: str
    name: str
    declared: bool = False  # given up, and not taken by an effect


@dataclass(frozen=True, kw_only=True)
class RolledFreely(Event, key="RolledFreely"):
    dice: str
    throw: Throw
    reason: str


@dataclass(frozen=True, kw_only=True)
class Spared(Event, key="Spared"):
    fighter: str


@dataclass(frozen=True, kw_only=True)
class Agreed(Event, key="Agreed"):
    ending: Ending


COMMON_EVENTS = (
    Joined,
    StatusChanged,
    PoolChanged,
    MoveUsed,
    EffectBegan,
    EffectEnded,
    TurnLost,
    RolledFreely,
    Agreed,
)
