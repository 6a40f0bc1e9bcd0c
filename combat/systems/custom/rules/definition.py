"""The system file, as records. docs/system-file.md says what each key means."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Literal, TypeAlias

from pydantic import AfterValidator, Discriminator, Field, PlainValidator, Tag

from combat.systems.custom.rules.limits import MAX_OPTIONS, MAX_PARTS, MAX_TEXT, MAX_WHOLE
from combat.systems.custom.rules.names import check_name, name_key, word_key
from combat.systems.custom.rules.parser import parse
from combat.systems.custom.rules.syntax import Formula, Number
from forums.errors import Refusal
from forums.limits import MAX_ROUNDS
from forums.phrases import gettext as _
from forums.records import Count, Label, Name, Record

FORMAT = 1
STEP_KINDS = ("roll", "table", "lose", "gain", "set", "apply", "remove", "out", "do")


def _formula(written: object) -> Formula:
    if type(written) not in {str, int}:
        raise Refusal(_("A formula is a text or a whole number."))
    return parse(str(written))


def _step_kind(step: object) -> str | None:
    keys = step if isinstance(step, dict) else ()
    return next((f"<{kind}>" for kind in STEP_KINDS if kind in keys), None)


Expression = Annotated[Formula, PlainValidator(_formula)]
Identifier = Annotated[Name, AfterValidator(check_name)]
Whole = Annotated[int, Field(ge=-MAX_WHOLE, le=MAX_WHOLE)]
Text = Annotated[str, Field(max_length=MAX_TEXT)]
Formulas = Annotated[Mapping[Name, Expression], Field(max_length=MAX_PARTS)]
Role: TypeAlias = Literal["actor", "target"]
OTHER: Mapping[Role, Role] = {"actor": "target", "target": "actor"}
FEW = Field(max_length=MAX_PARTS)
ZERO, ONE = parse("0"), parse("1")


@dataclass(frozen=True, kw_only=True)
class Roll(Record):
    roll: Identifier
    formula: Expression
    by: Literal["actor", "target", "both"] = "actor"

    @property
    def rollers(self) -> tuple[Role, ...]:
        return ("actor", "target") if self.by == "both" else (self.by,)


@dataclass(frozen=True, kw_only=True)
class Row(Record):
    low: Annotated[Expression | None, Field(alias="from")] = None
    high: Annotated[Expression | None, Field(alias="to")] = None
    when: Expression | None = None
    outcome: Label = ""
    text: Text = ""  # how a check's post tells of it, one wording a line
    then: "Steps" = ()

    def spans(self, on: int, bound: Callable[[Formula], Number]) -> bool:
        """Whether a number is within its bounds. `to` is not worked out if `from` says no."""
        return not ((self.low and on < bound(self.low)) or (self.high and on > bound(self.high)))


@dataclass(frozen=True, kw_only=True)
class Table(Record):
    table: Annotated[tuple[Row, ...], FEW]
    on: Expression | None = None


@dataclass(frozen=True, kw_only=True)
class PoolStep(Record):
    pool: Name
    amount: Expression
    who: Role = "target"


@dataclass(frozen=True, kw_only=True)
class Lose(PoolStep):
    pool: Annotated[Name, Field(alias="lose")]


@dataclass(frozen=True, kw_only=True)
class Gain(PoolStep):
    pool: Annotated[Name, Field(alias="gain")]


@dataclass(frozen=True, kw_only=True)
class Set(PoolStep):
    pool: Annotated[Name, Field(alias="set")]


@dataclass(frozen=True, kw_only=True)
class Apply(Record):
    apply: Name
    turns: Expression | None = None
    who: Role = "target"


@dataclass(frozen=True, kw_only=True)
class Remove(Record):
    remove: Name
    who: Role = "target"


@dataclass(frozen=True, kw_only=True)
class Out(Record):
    out: Name
    who: Role = "target"


@dataclass(frozen=True, kw_only=True)
class Do(Record):
    do: Name
    swap: bool = False


Step: TypeAlias = Annotated[
    Annotated[Roll, Tag("<roll>")]
    | Annotated[Table, Tag("<table>")]
    | Annotated[Lose, Tag("<lose>")]
    | Annotated[Gain, Tag("<gain>")]
    | Annotated[Set, Tag("<set>")]
    | Annotated[Apply, Tag("<apply>")]
    | Annotated[Remove, Tag("<remove>")]
    | Annotated[Out, Tag("<out>")]
    | Annotated[Do, Tag("<do>")],
    Discriminator(_step_kind),
]
Steps: TypeAlias = Annotated[tuple[Step, ...], FEW]


def every_step(steps: Steps) -> Iterator[Step]:
    """Those in the rows of tables too, but not those behind a `do`."""
    for step in steps:
        yield step
        for row in step.table if isinstance(step, Table) else ():
            yield from every_step(row.then)


@dataclass(frozen=True, kw_only=True)
class Titled(Record):
    """Something that may be called anything, because a formula quotes it."""

    name: Name
    id: Label = ""
    text: Text = ""

    @cached_property
    def key(self) -> str:
        return word_key(self.name)

    @property
    def identity(self) -> str:
        """What sheets know it by. Renaming writes the old key into `id`, so this stays."""
        return self.id or self.key


@dataclass(frozen=True, kw_only=True)
class Part(Titled):
    """Something that a formula can name."""

    name: Identifier

    @cached_property
    def key(self) -> str:
        return name_key(self.name)


@dataclass(frozen=True, kw_only=True)
class Ranged(Part):
    min: Whole = 0
    max: Whole = 100
    default: Whole | None = None

    def __post_init__(self) -> None:
        if self.min > self.max:
            raise Refusal(_("The least, %(min)s, is above the most, %(max)s.") % vars(self))
        if self.default is not None and not self.min <= self.default <= self.max:
            cause = _("The default, %(default)s, is not from %(min)s to %(max)s.")
            raise Refusal(cause % vars(self))


@dataclass(frozen=True, kw_only=True)
class Stat(Ranged):
    gm_only: bool = False

    @property
    def usual(self) -> int:
        return self.min if self.default is None else self.default


@dataclass(frozen=True, kw_only=True)
class Option(Titled):
    gives: Formulas = field(default_factory=dict)
    requires: Expression | None = None


@dataclass(frozen=True, kw_only=True)
class Pick(Part):
    options: Annotated[tuple[Option, ...], Field(max_length=MAX_OPTIONS)]

    def __post_init__(self) -> None:
        if not self.options:
            raise Refusal(_("There must be at least one option."))

    @cached_property
    def by_key(self) -> Mapping[str, Option]:
        return {option.key: option for option in self.options}


@dataclass(frozen=True, kw_only=True)
class Choice(Pick):
    many: bool = False
    gm_only: bool = False


@dataclass(frozen=True, kw_only=True)
class OptionInput(Pick):
    pass


@dataclass(frozen=True, kw_only=True)
class NumberInput(Ranged):
    @property
    def usual(self) -> int:
        return max(self.min, min(0, self.max)) if self.default is None else self.default


Input: TypeAlias = Annotated[
    Annotated[OptionInput, Tag("<options>")] | Annotated[NumberInput, Tag("<number>")],
    Discriminator(
        lambda it: "<options>" if isinstance(it, dict) and "options" in it else "<number>"
    ),
]


@dataclass(frozen=True, kw_only=True)
class Value(Part):
    formula: Expression = ZERO


@dataclass(frozen=True, kw_only=True)
class Pool(Part):
    max: Expression
    start: Expression | None = None
    min: Expression = ZERO
    spills_into: Name | None = None
    carries: bool = False
    hidden: bool = False


@dataclass(frozen=True, kw_only=True)
class Condition(Part):
    gives: Formulas = field(default_factory=dict)
    skips_turn: bool = False
    each_turn: Steps = ()


@dataclass(frozen=True, kw_only=True)
class Action(Titled):
    kind: Literal["turn", "part", "check"] = "turn"
    target: Literal["enemy", "ally", "self", "enemies", "allies"] = "enemy"
    requires: Expression | None = None
    cost: Formulas = field(default_factory=dict)
    uses: Count | None = None
    mutual: bool = False
    steps: Steps = ()

    @property
    def is_aimed(self) -> bool:
        """Whether it is declared with a target."""
        return self.target in {"enemy", "ally"}

    @property
    def is_area(self) -> bool:
        return self.target in {"enemies", "allies"}


@dataclass(frozen=True, kw_only=True)
class OutRule(Record):
    when: Expression
    word: Annotated[Name, Field(alias="as")]


@dataclass(frozen=True, kw_only=True)
class Limit(Record):
    rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS)]
    score: Expression


@dataclass(frozen=True, kw_only=True)
class Definition(Record):
    format: Annotated[int, Field(ge=FORMAT, le=FORMAT)]
    name: Name
    about: Text = ""
    stats: Annotated[tuple[Stat, ...], FEW] = ()
    budget: Expression | None = None
    choices: Annotated[tuple[Choice, ...], FEW] = ()
    values: Annotated[tuple[Value, ...], FEW] = ()
    pools: Annotated[tuple[Pool, ...], FEW] = ()
    conditions: Annotated[tuple[Condition, ...], FEW] = ()
    inputs: Annotated[tuple[Input, ...], FEW] = ()
    actions: Annotated[tuple[Action, ...], FEW] = ()
    pace: Literal["in_turn", "together", "one_by_one"] = "in_turn"
    order: Expression | None = None
    order_once: bool = False
    actions_per_turn: Expression = ONE
    each_turn: Steps = ()
    out: Annotated[tuple[OutRule, ...], FEW] = ()
    limit: Limit | None = None

    @property
    def keeps_order(self) -> bool:
        return self.order_once or self.pace == "one_by_one"
