"""What happens in a round of a defined system, with its arithmetic."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from combat.rules.events import Event
from combat.systems.custom.rules.syntax import Number
from forums.records import Record

Exact: TypeAlias = int | str  # a fraction is kept as "7/2"
# A row's `from` or `to` is labelled with the row's outcome. Older rounds call either a "bound".
WorkedKind: TypeAlias = Literal["roll", "sum", "from", "to", "bound"]


def exact(number: Number) -> Exact:
    return number.numerator if number.denominator == 1 else str(number)


def number_in(stored: Exact) -> Number:
    return stored if isinstance(stored, int) else Fraction(stored)


@dataclass(frozen=True)
class Term(Record):
    """One thing that is added. Bare dice and bare numbers have no label."""

    amount: Exact
    label: str = ""
    faces: tuple[int, ...] = ()
    lumps: tuple[int, ...] = ()
    # A product, or a function such as `max`: the numbers in it, and its text around them.
    operands: "tuple[Term, ...]" = ()
    around: tuple[str, ...] = ()
    is_taken: bool = False  # after a minus, where `amount` cannot show that: such a one, or a zero


@dataclass(frozen=True, kw_only=True)
class Worked(Record):
    """A roll, or any other formula that a reader needs in order to follow."""

    kind: WorkedKind
    fighter: str
    label: str
    terms: tuple[Term, ...] = ()
    total: Exact
    shows: tuple[str, ...] = ()  # the others whose numbers went into it


@dataclass(frozen=True, kw_only=True)
class Outcome(Record):
    kind: Literal["outcome"]
    fighter: str  # the actor
    target: str
    word: str
    by_do: bool = False  # the action had gone on to another by then


@dataclass(frozen=True, kw_only=True)
class Changed(Record):
    kind: Literal["pool", "cost"]
    fighter: str
    pool: str
    amount: int


@dataclass(frozen=True, kw_only=True)
class Marked(Record):
    """A condition comes or goes."""

    kind: Literal["applied", "removed"]
    fighter: str
    condition: str
    turns: int | None = None


@dataclass(frozen=True, kw_only=True)
class Fell(Record):
    kind: Literal["out"]
    fighter: str
    word: str


Fact: TypeAlias = Annotated[Worked | Outcome | Changed | Marked | Fell, Field(discriminator="kind")]


@dataclass(frozen=True, kw_only=True)
class Happened(Event, key="Happened"):
    """Facts outside any action: the order, a turn's end, a ruling's effect, the scores."""

    facts: tuple[Fact, ...]
    by_gm: bool = False
    reason: str = ""  # the GM's, or the condition whose steps these were


@dataclass(frozen=True, kw_only=True)
class Acted(Event, key="Acted"):
    fighter: str
    action: str
    targets: tuple[str, ...] = ()
    options: tuple[str, ...] = ()  # the actor's inputs that it reads, such as a move
    is_mutual: bool = False
    facts: tuple[Fact, ...] = ()


@dataclass(frozen=True)
class Obstacle(Record):
    """Why an action cannot be played. `detail` is the pool that is short."""

    why: Literal["actor_out", "target_out", "uses", "requires", "cost"]
    detail: str = ""
    cost: int = 0

    @property
    def is_plain_to_all(self) -> bool:
        return self.why in {"actor_out", "target_out"}


@dataclass(frozen=True, kw_only=True)
class Dropped(Event, key="Dropped"):
    fighter: str
    action: str
    obstacle: Obstacle


@dataclass(frozen=True, kw_only=True)
class Idled(Event, key="Idled"):
    """The one whose turn is the whole round has declared nothing."""

    fighter: str


@dataclass(frozen=True, kw_only=True)
class Declared(Event, key="Declared"):
    """The inputs that a fighter gave."""

    fighter: str
    inputs: tuple[tuple[str, int | str], ...]


@dataclass(frozen=True, kw_only=True)
class TimeUp(Event, key="TimeUp"):
    scores: tuple[Worked, ...]


EVENTS = (Happened, Acted, Dropped, Idled, Declared, TimeUp)


def facts_of(event: Event) -> tuple[Fact, ...]:
    return event.facts if isinstance(event, Happened | Acted) else ()
