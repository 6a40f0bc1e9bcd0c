"""Game systems, registered in the settings or defined by a forum, and how each describes itself."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import zip_longest
from typing import Any, NamedTuple

from django.conf import settings
from django.utils.module_loading import import_string

from forums.errors import refusals_at
from forums.phrases import Phrase

CUSTOM = "custom"  # the key of every system that a forum defines for itself
PHONE_COLUMNS = 40  # characters
_MOVED = {
    r"characters\.rulebooks\.(\w+)\.rulebook": r"combat.systems.\1.rulebook.rulebook",
    r"characters\.systems\.(\w+)\.sheets": r"combat.systems.\1.sheet.sheets",
    r"combat\.systems\.(\w+)\.fights": r"combat.systems.\1.fights.fights",
    r"combat\.odds\.(\w+)\.system\.odds": r"combat.systems.\1.odds.solver.odds",
}


@dataclass(frozen=True)
class HouseRule:
    """A field of the system's house-rule dataclass. Without choices it is a whole number."""

    name: str
    label: Phrase
    help: Phrase
    choices: tuple[tuple[Any, Phrase], ...] = ()
    minimum: int = 0
    maximum: int = 100
    between_fights: bool = False  # then it changes no fight's odds

    def worded(self, house_rules: object) -> str:
        value = getattr(house_rules, self.name)
        return str(dict(self.choices).get(value, value))


@dataclass(frozen=True)
class RuleTable:
    header: tuple[Phrase, ...]  # may be empty
    rows: tuple[tuple[Phrase, ...], ...]  # the first cell names its row

    @property
    def is_wide(self) -> bool:
        """Then a phone shows each row as a short list."""
        widths = [max(map(len, column)) for column in zip(self.header, *self.rows, strict=False)]
        return len(widths) > 2 and sum(widths) + len(widths) > PHONE_COLUMNS

    @property
    def titled_rows(self) -> list[list[tuple[Phrase, Phrase]]]:
        """Each cell after the title of its column."""
        return [[*zip_longest(self.header, row, fillvalue="")] for row in self.rows]


@dataclass(frozen=True)
class Rule:
    text: Phrase
    ruling: bool = False  # Our reading of a point that the system's author left open.
    term: Phrase = ""  # in bold, before the text
    table: RuleTable | None = None  # under the text
    inner: tuple["Rule", ...] = ()  # under both, indented

    @property
    def has_rulings(self) -> bool:
        return self.ruling or any(rule.has_rulings for rule in self.inner)


@dataclass(frozen=True)
class Chapter:
    title: Phrase
    rules: tuple[Rule, ...]


@dataclass(frozen=True)
class Rulebook:
    name: Phrase
    summary: Phrase
    defaults: Any
    house_rules: tuple[HouseRule, ...]
    chapters: tuple[Chapter, ...]  # as they read under the defaults
    reworded: Callable[[Any], tuple[Chapter, ...]] | None = None  # as under any house rules
    version: int = 1  # rises when the system's words or fields change while the server runs
    has_user_text: bool = False  # then a post keeps all of it literal

    def chapters_under(self, house_rules: object) -> tuple[Chapter, ...]:
        return self.reworded(house_rules) if self.reworded else self.chapters


def house_rule_changes(book: Rulebook, house_rules: object, *, since: object = None) -> list[str]:
    """A line for each house rule that differs from the defaults, or from the rules `since`."""
    usual = book.defaults if since is None else since
    return [
        f"{rule.label} — {rule.worded(house_rules)}"
        for rule in book.house_rules
        if getattr(house_rules, rule.name) != getattr(usual, rule.name)
    ]


class MadeFor(NamedTuple):
    """A part of a system that the function at `path` makes of `source`."""

    path: str
    source: object


@dataclass(frozen=True, eq=False)
class GameSystem:
    """All of one system. Get it from `Forum.game_system`, or from `system_of` a fight's setup.

    The parts belong to the apps above this one, so their types cannot be named here.
    """

    key: str
    parts: Mapping[str, Any]  # each a part, or the dotted path to import it from when it is wanted
    digest: str = ""  # of its definition, if a forum has defined it

    @cached_property
    def rulebook(self) -> Rulebook:
        book: Rulebook = self._part("rulebook")
        return book

    @cached_property
    def sheets(self) -> Any:
        """A `SheetSystem`."""
        return self._part("sheets")

    @cached_property
    def fights(self) -> Any:
        """A `FightSystem`."""
        return self._part("fights")

    @property
    def has_odds(self) -> bool:
        return "odds" in self.parts

    @cached_property
    def odds(self) -> Any:
        """An `OddsPart` or None. It imports NumPy, which `has_odds` does not."""
        return self._part("odds") if self.has_odds else None

    @cached_property
    def demo(self) -> Any:
        """A `Demo` or None."""
        return self._part("demo") if "demo" in self.parts else None

    @cached_property
    def adapted(self) -> Any:
        """An `Adapted` or None."""
        return self._part("adapted") if "adapted" in self.parts else None

    @property
    def version(self) -> int:
        return self.rulebook.version

    @property
    def stamp(self) -> str:
        """For the key of whatever is cached of the system."""
        return f"{self.key}@{self.digest or self.version}"

    def _part(self, name: str) -> Any:
        part = self.parts[name]
        if isinstance(part, MadeFor):
            return import_string(part.path)(part.source)
        return import_string(_moved(part)) if isinstance(part, str) else part


@cache
def _moved(path: str) -> str:
    """Settings written for version 0.1.0 name the built-in systems' parts by their old places."""
    for old, new in _MOVED.items():
        if found := re.fullmatch(old, path):
            return found.expand(new)
    return path


def system_keys() -> tuple[str, ...]:
    return tuple(settings.GAME_SYSTEMS)


def registered(key: str) -> GameSystem:
    return GameSystem(key, settings.GAME_SYSTEMS[key])


def defined(definition: object) -> GameSystem:
    """The system in a system file. It raises a `Refusal` if the file is not sound."""
    system: GameSystem = import_string(settings.DEFINED_SYSTEMS)(definition)
    return system


def all_systems() -> list[GameSystem]:
    return [registered(key) for key in system_keys()]


def system_of(setup: Mapping[str, Any]) -> GameSystem:
    """The system of the fight whose file begins so."""
    if setup["system"] != CUSTOM:
        return registered(setup["system"])
    with refusals_at("definition"):
        return defined(setup.get("definition"))


def rulebook(key: str) -> Rulebook:
    return registered(key).rulebook
