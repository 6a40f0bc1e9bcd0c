"""A fighter while a round is worked out: changeable, and with every name as its key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from combat.systems.custom.rules.definition import (
    Action,
    Choice,
    Condition,
    NumberInput,
    Pick,
    Stat,
)
from combat.systems.custom.rules.names import name_key, unknown, word_key
from combat.systems.custom.rules.records import Fighter, Level
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.sheet import Entry, Sheet
from forums.errors import Refusal, refusals_at
from forums.limits import MAX_NAME
from forums.phrases import gettext as _
from forums.text import one_line


@dataclass(slots=True, eq=False)
class Body:
    ruleset: Ruleset
    id: str
    name: str
    side: str
    numbers: dict[str, int]  # stats as they are written, and number inputs
    picks: dict[str, frozenset[str]]  # choices, inputs with options, and `action`
    left: dict[str, int] = field(default_factory=dict)
    minimum: dict[str, int] = field(default_factory=dict)
    maximum: dict[str, int] = field(default_factory=dict)
    conditions: dict[str, int | None] = field(default_factory=dict)
    fresh: set[str] = field(default_factory=set)  # conditions applied since the turn began
    used: dict[str, int] = field(default_factory=dict)
    bonuses: dict[str, list[tuple[str, int]]] = field(default_factory=dict)  # by the GM's rulings
    out_as: str | None = None
    able: bool = True

    @classmethod
    def from_sheet(cls, sheet: Sheet) -> "Body":
        """With default inputs, and no pools yet."""
        it = _as_written(sheet, sheet.ruleset)
        return cls(it.ruleset, it.id, it.name, it.side, dict(it.numbers), dict(it.picks))

    @classmethod
    def of(cls, fighter: Fighter, round_number: int) -> "Body":
        body = cls.from_sheet(fighter.sheet)
        for key, level in zip(body.ruleset.pools, fighter.levels, strict=True):
            body.left[key], body.minimum[key], body.maximum[key] = level
        body.conditions = {name_key(name): turns for name, turns in fighter.conditions}
        body.used = {word_key(name): times for name, times in fighter.used}
        body.bonuses = bonuses_of(fighter, round_number)
        body.out_as, body.able = fighter.out_as, fighter.able
        return body

    def written_to(self, fighter: Fighter) -> Fighter:
        ruleset = self.ruleset
        return replace(
            fighter,
            levels=tuple(
                Level(self.left[key], self.minimum[key], self.maximum[key]) for key in ruleset.pools
            ),
            conditions=tuple(
                (condition.name, self.conditions[key])
                for key, condition in ruleset.conditions.items()
                if key in self.conditions
            ),
            used=tuple((ruleset.actions[key].name, self.used[key]) for key in sorted(self.used)),
            out_as=self.out_as,
        )

    @property
    def stunned_by(self) -> Condition | None:
        """The first condition that takes the turn."""
        had = (each for key, each in self.ruleset.conditions.items() if key in self.conditions)
        return next((each for each in had if each.skips_turn), None)

    def declare(self, inputs: Mapping[str, Entry]) -> None:
        self._take(inputs, self.ruleset.definition.inputs)

    def put(self, pool: str, amount: int) -> int:
        """Set a pool, within its bounds. It returns the change."""
        before = self.left[pool]
        self.left[pool] = max(self.minimum[pool], min(amount, self.maximum[pool]))
        return self.left[pool] - before

    def count_use(self, action: Action) -> None:
        if action.uses is not None:
            self.used[action.key] = self.used.get(action.key, 0) + 1

    def apply(self, condition: str, turns: int | None) -> bool:
        """Whether the new one stays."""
        old = self.conditions.get(condition, 0)
        if turns is not None and (turns < 1 or old is None or old > turns):
            return False
        self.conditions[condition] = turns
        self.fresh.add(condition)
        return True

    def _take(self, given: Mapping[str, Entry], known: Sequence[Stat | NumberInput | Pick]) -> None:
        parts, seen = {part.key: part for part in known}, set()
        for name, entry in given.items():
            if (part := parts.get(key := name_key(name))) is None:
                names = (each.name for each in parts.values())
                raise unknown(_("Nothing is called “%(name)s”."), name, names)
            if key in seen:
                raise Refusal(_("The key “%(key)s” is given twice.") % {"key": name})
            seen.add(key)
            if isinstance(part, Pick):
                self.picks[key] = _picked(part, entry)
            else:
                self.numbers[key] = _number(part, entry)


@lru_cache(maxsize=16)
def _as_written(sheet: Sheet, ruleset: Ruleset) -> Body:
    """Only to be copied."""
    it = ruleset.definition
    body = Body(ruleset, sheet.id, sheet.name or sheet.id, sheet.side or sheet.id, {}, {})
    body.picks["action"] = frozenset()
    for part in (*it.stats, *it.choices, *it.inputs):
        if isinstance(part, Pick):
            is_many = isinstance(part, Choice) and part.many
            body.picks[part.key] = frozenset(() if is_many else [part.options[0].key])
        else:
            body.numbers[part.key] = part.usual
    with refusals_at("sheet"):
        body._take(sheet.written, [*it.stats, *it.choices])
    return body


def bonuses_of(fighter: Fighter, round_number: int) -> dict[str, list[tuple[str, int]]]:
    bonuses: dict[str, list[tuple[str, int]]] = {}
    for lasting in fighter.in_force("bonus", round_number):
        bonus = lasting.name, int(lasting.effect.amount)
        bonuses.setdefault(name_key(lasting.effect.to), []).append(bonus)
    return bonuses


def _number(part: Stat | NumberInput, entry: Entry) -> int:
    if not isinstance(entry, int):
        raise Refusal(_("“%(name)s” is a whole number.") % {"name": part.name})
    if isinstance(part, NumberInput) and not part.min <= entry <= part.max:
        raise Refusal(out_of_range(part))
    return entry


def out_of_range(part: Stat | NumberInput) -> str:
    return _("“%(name)s” is a whole number from %(min)s to %(max)s.") % vars(part)


def _picked(part: Pick, entry: Entry) -> frozenset[str]:
    if isinstance(part, Choice) and part.many:
        if not isinstance(entry, tuple):
            raise Refusal(_("“%(name)s” is a list of options.") % {"name": part.name})
    elif not isinstance(entry, str):
        raise Refusal(_("“%(name)s” is the name of one option.") % {"name": part.name})
    names = [name[: 2 * MAX_NAME] for name in (entry if isinstance(entry, tuple) else (entry,))]
    for name in names:
        if word_key(name) not in part.by_key:
            known = (option.name for option in part.options)
            cause = _("“%(pick)s” has no option “%(name)s”.")
            raise unknown(cause, one_line(name), known, pick=part.name)
    return frozenset(map(word_key, names))
