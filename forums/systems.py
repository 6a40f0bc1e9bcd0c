"""The game systems that `settings.GAME_SYSTEMS` registers, and how each describes itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string

from forums.phrases import Phrase


@dataclass(frozen=True)
class HouseRule:
    """A field of the system's house-rule dataclass. Without choices it is a whole number."""

    name: str
    label: Phrase
    help: Phrase
    choices: tuple[tuple[Any, Phrase], ...] = ()
    minimum: int = 0
    maximum: int = 100

    def worded(self, house_rules: object) -> str:
        value = getattr(house_rules, self.name)
        return str(dict(self.choices).get(value, value))


@dataclass(frozen=True)
class Rule:
    text: Phrase
    ruling: bool = False  # Our reading of a point that the system's author left open.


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


def system_keys() -> tuple[str, ...]:
    return tuple(settings.GAME_SYSTEMS)


def system_part(key: str, part: str) -> Any:
    """Imported on demand, because the parts live in the apps above this one."""
    return import_string(settings.GAME_SYSTEMS[key][part])


def rulebook(key: str) -> Rulebook:
    book: Rulebook = system_part(key, "rulebook")
    return book
