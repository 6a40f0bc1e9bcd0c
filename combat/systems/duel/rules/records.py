"""The duel's state, declarations and events."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from combat.rules.events import Bonus, Event, Throw
from combat.rules.orders import BaseOrders, BaseSetup
from combat.rules.state import BaseFighter
from combat.systems.duel.rules.sheet import HouseRules, Sheet, Stat
from forums.errors import Refusal
from forums.phrases import gettext as _
from forums.records import Json, Label, Name, Record

FLOATING_POINTS = 2
# For each side of a check, what was added to the stat on its sheet. Empty in a fight of 0.1.0.
Raised: TypeAlias = tuple[tuple[Bonus, ...], ...]


@dataclass(frozen=True, kw_only=True)
class Setup(BaseSetup):
    rules: HouseRules = field(default_factory=HouseRules)
    fighters: tuple[Sheet, ...]

    @property
    def tells_stats(self) -> bool:
        """Whether a check's event has the stats that its edge came from."""
        return self.rules_version >= 2


@dataclass(frozen=True, kw_only=True)
class Fighter(BaseFighter):
    sheet: Sheet
    health: int
    max_health: int
    losses: int = 0
    poised: bool = False
    streak: int = 0  # hits in a row since the last doubled one
    first_strike: bool = False

    @property
    def condition(self) -> str:
        return "fighting" if self.health > 0 else "down"

    @property
    def pools(self) -> Mapping[str, tuple[int, int]]:
        return {"health": (self.health, self.max_health)}

    def summary(self) -> Json:
        return {
            "health": self.health,
            "max_health": self.max_health,
            "losses": self.losses,
            "poised": self.poised,
        }


def check_boost(points: int) -> None:
    if points > FLOATING_POINTS:
        raise Refusal(
            _("There are only %(limit)s floating points, and %(points)s are spread.")
            % {"limit": FLOATING_POINTS, "points": points}
        )


@dataclass(frozen=True, kw_only=True)
class Action(Record):
    do: Literal["attack", "defend", "idle"] = "idle"
    target: Label | None = None
    boost: Mapping[Stat, Annotated[int, Field(ge=0)]] = field(default_factory=dict)
    no_dodge: bool = False

    def __post_init__(self) -> None:
        check_boost(sum(self.boost.values()))
        if self.do == "attack" and not self.target:
            raise Refusal(_("An attack needs a target."))

    @property
    def victim(self) -> str | None:
        return self.target if self.do == "attack" else None


@dataclass(frozen=True, kw_only=True)
class Orders(BaseOrders):
    joins: tuple[Sheet, ...] = ()
    actions: Mapping[Name, Action] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Declared(Event, key="Declared"):
    """A defence or a boost: what a reader needs in order to follow the sums."""

    fighter: str
    action: Action


@dataclass(frozen=True, kw_only=True)
class ReactionChecked(Event, key="ReactionChecked"):
    throws: tuple[Throw, Throw]
    winner: str | None
    raised: Raised = ()


@dataclass(frozen=True, kw_only=True)
class StruckFirst(Event, key="StruckFirst"):
    fighter: str
    loser: str


@dataclass(frozen=True, kw_only=True)
class AgilityChecked(Event, key="AgilityChecked"):
    attack: Throw
    dodge: Throw
    raised: Raised = ()


@dataclass(frozen=True, kw_only=True)
class Damage(Record):
    parts: tuple[Bonus, ...]
    base: int
    doubled: bool = False
    blocked: bool = False
    total: int


@dataclass(frozen=True, kw_only=True)
class Strike(Event, key="Strike"):
    attacker: str
    target: str
    hit: bool
    unopposed: Literal["no_dodge", "sure_hit"] | None = None
    damage: Damage | None = None
