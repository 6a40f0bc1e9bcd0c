"""The wolves' state, declarations and events."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field

from combat.rules.events import Event, Throw
from combat.rules.orders import BaseOrders, BaseSetup
from combat.rules.state import BaseFighter
from combat.systems.wolves.rules.sheet import DieName, HouseRules, Sheet
from forums.limits import MAX_FIGHTERS
from forums.records import Json, Name, Record

MAX_EXCHANGES = MAX_FIGHTERS**2


@dataclass(frozen=True, kw_only=True)
class Setup(BaseSetup):
    rules: HouseRules = field(default_factory=HouseRules)
    fighters: tuple[Sheet, ...]
    lethal: bool = True

    @property
    def rulings_take_smallest_die(self) -> bool:
        """The choice in `drop` is made after the rulings, for the marks that are still ahead."""
        return self.rules_version >= 2


@dataclass(frozen=True, kw_only=True)
class Fighter(BaseFighter):
    sheet: Sheet
    wounds: int = 0
    wound_limit: int
    lost_dice: tuple[DieName, ...] = ()
    beaten: Literal["dead", "unconscious"] | None = None
    horror_spent: bool = False
    rises: bool | None = None

    @property
    def dice(self) -> dict[DieName, int]:
        held = self.sheet.dice.items()
        return {name: sides for name, sides in held if name not in self.lost_dice}

    @property
    def has_horror(self) -> bool:
        return self.sheet.undead and not self.horror_spent

    @property
    def condition(self) -> str:
        return self.beaten or "fighting"

    @property
    def pools(self) -> Mapping[str, tuple[int, int]]:
        return {"wounds": (self.wound_limit - self.wounds, self.wound_limit)}

    def fate(self) -> Json:
        return {"rises": self.rises}

    def summary(self) -> Json:
        return {
            "wounds": self.wounds,
            "wound_limit": self.wound_limit,
            "dice": self.dice,
            "rises": self.rises,
        }


@dataclass(frozen=True, kw_only=True)
class Exchange(Record):
    between: tuple[Name, Name]
    horror: tuple[Name, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Orders(BaseOrders):
    joins: tuple[Sheet, ...] = ()
    exchanges: Annotated[tuple[Exchange, ...], Field(max_length=MAX_EXCHANGES)] | None = None
    drop: Mapping[Name, tuple[DieName, ...]] = field(default_factory=dict)
    defending: Annotated[tuple[Name, ...], Field(max_length=MAX_FIGHTERS)] = ()


@dataclass(frozen=True, kw_only=True)
class Exchanged(Event, key="Exchanged"):
    throws: tuple[Throw, Throw]
    horror: tuple[str, ...] = ()
    winner: str | None
    parried: bool = False  # the winner only defends, so nobody is wounded


@dataclass(frozen=True, kw_only=True)
class Wounded(Event, key="Wounded"):
    attacker: str
    target: str
    wounds: int
    sure_hit: bool = False


@dataclass(frozen=True, kw_only=True)
class DieLost(Event, key="DieLost"):
    fighter: str
    die: DieName
    sides: int
    returned: bool = False  # an adjustment takes the loss back


@dataclass(frozen=True, kw_only=True)
class RiseRolled(Event, key="RiseRolled"):
    fighter: str
    face: int
    rises: bool
