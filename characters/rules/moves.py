"""The one vocabulary in which a GM describes special moves, techniques and effects."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from forums.dice.notation import parse_expression
from forums.errors import Refusal
from forums.limits import MAX_ROUNDS
from forums.phrases import gettext as _
from forums.records import Count, Label, Name, Record, unless

MAX_EFFECTS = 10
MAX_TARGETS = 10

Dice = Annotated[
    str,
    BeforeValidator(lambda value: str(value) if type(value) is int else value),
    AfterValidator(lambda text: str(parse_expression(text))),
]
EffectKind = Literal["bonus", "damage", "healing", "sure_hit", "lost_turn"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Effect(Record):
    """One thing that a move does.

    It lasts `rounds` rounds: counting this one if it comes `at_once`, and counting from the next
    if it comes `on_hit`. Damage and healing with no `rounds` happen once, on the spot; otherwise
    they happen at the end of each of those rounds. Anything else lasts at least one round.
    """

    kind: EffectKind
    on: Literal["self", "target"] = "self"
    when: Literal["at_once", "on_hit"] = "at_once"
    # A bonus names one of the system's bonuses; damage and healing a pool, or else the life pool.
    to: Label = ""
    amount: Dice = "0"
    rounds: Annotated[int, Field(ge=0, le=MAX_ROUNDS)] = 0

    def __post_init__(self) -> None:
        if self.kind == "bonus" and parse_expression(self.amount).dice:
            raise Refusal(_("A bonus is a whole number, without dice."))

    @property
    def changes_pool(self) -> bool:
        return self.kind in {"damage", "healing"}


@dataclass(frozen=True, kw_only=True)
class Attack(Record):
    """The numbers of an attack, in a system where attacks differ."""

    stat: Label | None = None  # one of the system's
    ranged: bool = False
    damage: Dice = "0"


@dataclass(frozen=True, kw_only=True)
class Move(Record):
    name: Name
    effects: Annotated[tuple[Effect, ...], Field(max_length=MAX_EFFECTS)] = ()
    cost: Count = 0  # taken from the system's cost pool
    uses: Count | None = None  # in one fight
    harmless: bool = False  # the attack made with it deals no damage: a shove, a grapple
    attack: Attack | None = None
    targets: Annotated[int, Field(ge=1, le=MAX_TARGETS), unless(1)] = 1  # enemies struck at once
