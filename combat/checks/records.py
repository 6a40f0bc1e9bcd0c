"""What came of one character's attempt. It is stored whole, so nothing rewrites it later."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from combat.rules.recorded import Origin
from forums.errors import Refusal
from forums.limits import MAX_DICE, MAX_SIDES
from forums.phrases import gettext as _
from forums.records import Label, Record

MAX_CHECKS = 100  # a forum's own
MAX_CHARACTERS = 50  # in one entry
MAX_WEEKLY = 1_000
PLAYERS_WEEKLY = 50  # for a check with no limit, so that one link cannot flood the log


@dataclass(frozen=True, kw_only=True)
class Thrown(Record):
    """One die, or the sum of several if the forum's roller showed no faces."""

    purpose: Label
    sides: Annotated[int, Field(ge=1, le=MAX_SIDES)]
    face: int
    origin: Origin
    count: Annotated[int, Field(ge=1, le=MAX_DICE)] = 1
    number: Annotated[int, Field(ge=1)] | None = None  # among all that the server rolled for checks

    def __post_init__(self) -> None:
        if not self.count <= self.face <= self.count * self.sides:
            raise Refusal(_("a d%(sides)s has no face %(face)s") % vars(self))
        if (self.number is None) == (self.origin in {"server", "player"}):
            raise Refusal(_("the server's dice have numbers, and no others do"))


@dataclass(frozen=True, kw_only=True)
class Gain(Record):
    """A loss is below zero."""

    key: str  # a counter's, or a lasting pool's
    name: Label
    amount: int
    is_pool: bool = False
    is_secret: bool = False  # of a pool. For a counter, its present setting decides.


@dataclass(frozen=True, kw_only=True)
class Result(Record):
    outcomes: tuple[Label, ...] = ()
    story: str = ""  # the GM's wordings for those outcomes, filled in
    totals: str = ""  # of its rolls, where it has no story
    sums: tuple[str, ...] = ()
    dice: tuple[Thrown, ...] = ()
    gains: tuple[Gain, ...] = ()
    reveals: tuple[str, ...] = ()  # the keys of the fields and hidden pools that the sums give away
    failure: str = ""  # why it could not be played to its end
