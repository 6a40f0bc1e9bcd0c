"""What can be tapped into a formula field."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Literal, NamedTuple

from combat.systems.custom.analysis import lookup
from combat.systems.custom.analysis.lookup import Named
from combat.systems.custom.analysis.mentions import mentions_in
from combat.systems.custom.analysis.renaming import quoted
from combat.systems.custom.rules.definition import OTHER
from combat.systems.custom.rules.faults import Path, found_at
from combat.systems.custom.rules.names import BUILT_IN, OWNERS, check_name, name_key, spelt
from combat.systems.custom.rules.parser import FUNCTIONS
from combat.systems.custom.rules.tokens import legible_tokens
from forums.errors import Refusal
from forums.phrases import gettext as _
from forums.phrases import is_russian
from forums.records import Json

MOST_OPTIONS = 12  # of one choice
Kind = Literal["roll", "dice", "name", "other", "option", "function"]
_FOR_NUMBERS: tuple[Kind, ...] = ("roll", "dice", "name", "other", "option", "function")
_FOR_ROLLS: tuple[Kind, ...] = ("dice", "name", "roll", "other", "option", "function")
_FOR_TESTS: tuple[Kind, ...] = ("roll", "option", "name", "other", "dice", "function")
_LIKELIEST = ("stats", "values", "inputs", "pools", "conditions")
_DICE = "1d"  # in place of a key, among what a formula rests on


class Suggestion(NamedTuple):
    text: str  # to insert; for a function with "(", the caret belongs just after it
    kind: Kind  # "other" is a number of the other fighter's
    hint: str = ""  # what a function or a word of the language does


def suggestions(source: Json, path: Path) -> list[Suggestion]:
    """All that fits the formula at `path`, the likeliest first: show a few and fold the rest.

    `path` ends in the formula's key, as ("actions", 0, "steps", 1, "amount") does. The formula,
    and even its step or row, need not be there yet.
    """
    field = _Field(source, path)
    order = _FOR_ROLLS if lookup.is_roll_formula(path) else _FOR_NUMBERS
    order = _FOR_TESTS if path[-1] in {"when", "requires"} else order
    found = (*field.rolls(), *field.dice(), *field.names(), *field.options(), *field.functions())
    return sorted(dict.fromkeys(found), key=lambda each: order.index(each.kind))


def in_language(word: str) -> str:
    """A word of the language, from its English."""
    if not is_russian():
        return word
    words = FUNCTIONS | OWNERS | BUILT_IN
    return next(each for each, english in words.items() if english == word != each)


class _Field:
    def __init__(self, source: Json, path: Path) -> None:
        self.source, self.path = source, path
        self.parts = [part for part in lookup.parts(source) if _can_be_written(part)]
        self.pools = {part.key for part in self.parts if part.section == "pools"}
        self.owners = lookup.owners(source, path)
        self.is_alone = lookup.is_alone(source, path)
        self.is_gift = path[-2:-1] == ("gives",)
        self.is_number = self.is_gift or path[0] == "values"
        self.in_fight = path[0] not in {"pools", "budget"} and not (
            path[0] == "choices" and not self.is_gift
        )
        self._reads = _direct_reads(source)
        self.own_key = name_key(str(path[-1])) if self.is_gift else ""
        if path[0] == "values":
            self.own_key = lookup.named_at(source, path[:2]).key
        self.is_rolled = lookup.is_roll_formula(path) or path == ("order",)
        self.takes_dice = self.is_rolled or (self.is_number and self._is_only_rolled())

    def rolls(self) -> Iterator[Suggestion]:
        known = lookup.rolls_known(self.source, self.path)
        for (key, role), roll in reversed(known.items()):
            if _can_be_written(roll):
                yield Suggestion(spelt(roll.name), "roll")
                if (key, OTHER[role]) in known and not self.is_alone:
                    yield Suggestion(self._others(roll), "roll")

    def dice(self) -> Iterator[Suggestion]:
        for count, sides in ((1, 6), (1, 20), (2, 6), (1, 10), (1, 100)) if self.takes_dice else ():
            yield Suggestion(f"{count}d{sides}", "dice")

    def names(self) -> Iterator[Suggestion]:
        first = ("pools", "conditions") if self.path[0] in {"out", "limit"} else ()
        for section in (*first, *_LIKELIEST):
            for part in self.parts:
                if part.section == section and not self._options(part) and self._fits(part):
                    yield Suggestion(spelt(part.name), "name")
                    if not self.is_alone:
                        yield Suggestion(self._others(part), "other")

    def options(self) -> Iterator[Suggestion]:
        picks = [part for part in self.parts if self._fits(part)]
        for pick in picks:
            yield from _compared(spelt(pick.name), self._options(pick))
        for pick in () if self.is_alone else picks:
            yield from _compared(self._others(pick), self._options(pick))
        actions = [
            action
            for action in lookup.things(self.source, ("actions",))
            if found_at(self.source, (*action.path, "kind")) in (None, "turn")
        ]
        if self.in_fight and len(actions) > 1:
            whose = "" if self.is_alone else f"{self._other}."
            yield from _compared(whose + in_language("action"), actions)

    def functions(self) -> Iterator[Suggestion]:
        calls = [
            ("if", 3, _("the second number if the first thing is true, or else the third")),
            ("max", 2, _("the greatest of the numbers")),
            ("min", 2, _("the least of the numbers")),
            ("down", 1, _("rounded down")),
            ("up", 1, _("rounded up")),
            ("nearest", 1, _("rounded to the nearest whole number")),
            ("abs", 1, _("the number without its minus")),
            ("mod", 2, _("what is left over when the first is divided by the second")),
        ]
        if self.takes_dice:
            calls += [
                ("best", 2, _("the sum of so many highest dice: first how many, then the dice")),
                ("worst", 2, _("the sum of so many lowest dice: first how many, then the dice")),
                (
                    "successes",
                    2,
                    _("how many dice show the number or more: first it, then the dice"),
                ),
            ]
        for roll in lookup.rolls_known(self.source, self.path).values():
            if _can_be_written(roll):
                text = f"{in_language('natural')}({spelt(roll.name)})"
                yield Suggestion(text, "function", _("what the dice showed, without bonuses"))
        for function, arguments, hint in calls:
            yield Suggestion(f"{in_language(function)}({'; ' * (arguments - 1)})", "function", hint)
        for pool in self.parts:
            if pool.section == "pools" and (self._fits(pool) or self.path[-1] == "start"):
                text = f"{in_language('full')}({spelt(pool.name)})"
                yield Suggestion(text, "function", _("the most that the pool holds"))
        if self.in_fight:
            yield Suggestion(in_language("round"), "function", _("the number of the round"))
        if self.source.get("pace") == "together" and "steps" in self.path and not self.is_alone:
            hint = _("true when the two attack each other")
            yield Suggestion(in_language("mutual"), "function", hint)

    @property
    def _other(self) -> str:
        if self.is_number or len(self.owners) > 1:
            return in_language("other")
        return in_language(OTHER[self.owners[0]])

    def _others(self, thing: Named) -> str:
        return f"{self._other}.{spelt(thing.name)}"

    def _options(self, part: Named) -> list[Named]:
        return lookup.things(self.source, (*part.path, "options"))

    def _fits(self, part: Named) -> bool:
        rests_on = self._rests_on(part.key)
        if self.own_key in rests_on or (_DICE in rests_on and not self.takes_dice):
            return False
        if not self.in_fight and part.section in {"inputs", "conditions"}:
            return False
        sizes_pool = self.path[0] == "pools" or (self.is_number and self._sizes_a_pool())
        return not (sizes_pool and rests_on & self.pools)

    def _rests_on(self, *keys: str) -> set[str]:
        found, waiting = set(keys), list(keys)
        while waiting:
            more = self._reads.get(waiting.pop(), set()) - found
            found |= more
            waiting += more
        return found

    def _is_only_rolled(self) -> bool:
        return self.own_key not in self._rests_on("<plain>", "<pools>")

    def _sizes_a_pool(self) -> bool:
        return self.own_key in self._rests_on("<pools>")


def _direct_reads(source: Json) -> dict[str, set[str]]:
    """The keys that each stat and value reads; also all pools' sizes, and all that has no dice."""
    reads: dict[str, set[str]] = {}
    for path, text in lookup.formulas(source):
        if path[-2:-1] == ("gives",):
            reader = name_key(str(path[-1]))
        elif path[0] == "values":
            reader = lookup.named_at(source, path[:2]).key
        elif lookup.is_roll_formula(path) or path == ("order",):
            continue
        else:
            reader = "<pools>" if path[0] == "pools" else "<plain>"
        reads.setdefault(reader, set()).update(_keys_in(text))
    return reads


@lru_cache(maxsize=1024)
def _keys_in(formula: str) -> frozenset[str]:
    names = (each.key for each in mentions_in((), formula) if each.pick is None)
    dice = (_DICE for token in legible_tokens(formula) if token.kind == "die")
    return frozenset({*names, *dice})


def _compared(pick: str, options: list[Named]) -> Iterator[Suggestion]:
    marks = '""' if in_language("if") == "if" else "«»"
    for option in options[:MOST_OPTIONS]:
        with suppress(Refusal):
            yield Suggestion(f"{pick} = {quoted(option.name, marks)}", "option")


def _can_be_written(thing: Named) -> bool:
    try:
        return bool(check_name(thing.name))
    except Refusal:
        return False
