"""The shinobi's state and events."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from combat.rules.events import Bonus, Event, Throw, total_of
from combat.rules.orders import MoveUse
from combat.rules.state import BaseFighter
from combat.systems.shinobi.rules import sums
from combat.systems.shinobi.rules.orders import Conditional, Manoeuvre, Posture, SideAction
from combat.systems.shinobi.rules.sheet import Sheet, Stat, condition
from forums.records import Json, Record


@dataclass(frozen=True, kw_only=True)
class Wait(Record):
    manoeuvre: Manoeuvre
    move: MoveUse | None = None


@dataclass(frozen=True, kw_only=True)
class Fighter(BaseFighter):
    sheet: Sheet
    health: int
    max_health: int
    chakra: int
    max_chakra: int
    posture: Posture = "standing"
    exposed: int = 0  # what an all-out attack takes from AC until the next turn
    wait: Wait | None = None

    @property
    def condition(self) -> str:
        return condition(
            health=self.health,
            max_health=self.max_health,
            chakra=self.chakra,
            max_chakra=self.max_chakra,
        )

    @property
    def pools(self) -> Mapping[str, tuple[int, int]]:
        return {"health": (self.health, self.max_health), "chakra": (self.chakra, self.max_chakra)}

    def armour_parts(self, round_number: int | None = None) -> tuple[Bonus, ...]:
        """Between rounds, every effect that a fighter carries is in force."""
        bonuses = self.effects if round_number is None else self.in_force("bonus", round_number)
        return (
            *sums.armour_parts(self.sheet, posture=self.posture, exposed=self.exposed),
            *(
                Bonus("effect", int(lasting.effect.amount), lasting.name)
                for lasting in bonuses
                if (lasting.effect.kind, lasting.effect.to) == ("bonus", "armour_class")
            ),
        )

    @property
    def armour_class(self) -> int:
        return total_of(self.armour_parts())

    def reach(self, how: Literal["move", "run"]) -> int:
        return sums.reach(how, posture=self.posture, weakened=self.condition == "weakened")

    def summary(self) -> Json:
        return {
            "health": self.health,
            "max_health": self.max_health,
            "chakra": self.chakra,
            "max_chakra": self.max_chakra,
            "armour_class": self.armour_class,
            "posture": self.posture,
        }


@dataclass(frozen=True, kw_only=True)
class OrderRolled(Event, key="OrderRolled"):
    throws: tuple[Throw, ...]  # the first to act comes first


@dataclass(frozen=True, kw_only=True)
class SideActed(Event, key="SideActed"):
    fighter: str
    action: SideAction
    metres: int = 0


@dataclass(frozen=True, kw_only=True)
class Manoeuvred(Event, key="Manoeuvred"):
    """Any manoeuvre but an attack."""

    fighter: str
    manoeuvre: Manoeuvre
    metres: int = 0


@dataclass(frozen=True, kw_only=True)
class Attacked(Event, key="Attacked"):
    attacker: str
    target: str
    all_out: bool = False
    hit: bool
    unrolled: Literal["helpless", "sure_hit", "cancelled"] | None = None
    throw: Throw | None = None
    armour: tuple[Bonus, ...] = ()
    damage_throw: Throw | None = None
    damage: int = 0


@dataclass(frozen=True, kw_only=True)
class Checked(Event, key="Checked"):
    stat: Stat
    throw: Throw
    against: int
    opposing: Throw | None = None
    passed: bool


@dataclass(frozen=True, kw_only=True)
class WaitFired(Event, key="WaitFired"):
    fighter: str
    trigger: str


@dataclass(frozen=True, kw_only=True)
class ConditionalFired(Event, key="ConditionalFired"):
    fighter: str
    conditional: Conditional
