"""What a shinobi can declare."""

from dataclasses import dataclass, field
from typing import Literal

from characters.rules.moves import Attack
from combat.rules.orders import BaseOrders, BaseSetup, MoveUse
from combat.systems.shinobi.rules.sheet import HouseRules, Sheet, Stat, stat_of
from forums.errors import Refusal
from forums.phrases import gettext as _
from forums.records import Count, Label, Name, Record, Remark, Whole

Posture = Literal["standing", "crouching", "kneeling", "prone"]
ATTACKS = frozenset({"attack", "all_out"})
AWAITED = frozenset({*ATTACKS, "prepare", "nothing"})


@dataclass(frozen=True, kw_only=True)
class Setup(BaseSetup):
    rules: HouseRules = field(default_factory=HouseRules)
    fighters: tuple[Sheet, ...]
    lethal: bool = True  # If not, a pool stops one short of death.


@dataclass(frozen=True, kw_only=True)
class SideAction(Record):
    do: Literal["move", "posture", "talk", "quick", "other"]
    posture: Posture | None = None
    chakra: Count = 0
    note: Remark = ""

    def __post_init__(self) -> None:
        if self.do == "posture" and self.posture is None:
            raise Refusal(_("A change of posture must name the posture."))


@dataclass(frozen=True, kw_only=True)
class Manoeuvre(Attack):
    stat: Stat | None = None
    do: Literal["attack", "all_out", "prepare", "run", "wait", "nothing", "other"] = "nothing"
    target: Label | None = None
    chakra: Count = 0
    note: Remark = ""
    # A wait names its event, and the manoeuvre or side action that the event sets off.
    trigger: Remark = ""
    then: "Manoeuvre | None" = None
    then_side_action: SideAction | None = None

    def __post_init__(self) -> None:
        if self.do in ATTACKS and not self.target:
            raise Refusal(_("An attack needs a target."))
        if self.then and self.then.do not in AWAITED:
            raise Refusal(_("A wait can set off only an attack, a preparation or a side action."))


@dataclass(frozen=True, kw_only=True)
class Check(Record):
    """A characteristic roll, against a number or against an opponent's roll."""

    stat: Stat
    against: Whole = 0
    opponent: Label | None = None
    opponent_stat: Stat | None = None


@dataclass(frozen=True, kw_only=True)
class Conditional(Record):
    """“If he attacks me, I swap places with that tree.” It holds for the whole round."""

    text: Remark
    chakra: Count = 0
    cancels_attack: bool = False


@dataclass(frozen=True, kw_only=True)
class Turn(Record):
    fighter: Name
    manoeuvre: Manoeuvre = field(default_factory=Manoeuvre)
    side_action: SideAction | None = None
    check: Check | None = None
    conditional: Conditional | None = None
    # Whose waits and conditional actions this turn sets off, in the GM's judgement.
    fires_waits: tuple[Name, ...] = ()
    fires_conditionals: tuple[Name, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Orders(BaseOrders):
    joins: tuple[Sheet, ...] = ()
    turns: tuple[Turn, ...] = ()
    roll_order: bool = False


def extra_attack(sheet: Sheet, manoeuvre: Manoeuvre, use: MoveUse | None) -> Manoeuvre:
    """How a boss strikes again: as in its turn, unless that was no attack or a technique's own."""
    is_technique = any(use and move.name == use.name and move.attack for move in sheet.moves)
    attack = manoeuvre if manoeuvre.do in ATTACKS and not is_technique else sheet.usual_attack
    return Manoeuvre(stat=stat_of(attack), ranged=attack.ranged, damage=attack.damage)
