"""The game systems that `settings.GAME_SYSTEMS` registers, and how each describes itself."""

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
    chapters: tuple[Chapter, ...]


def system_keys() -> tuple[str, ...]:
    return tuple(settings.GAME_SYSTEMS)


def system_part(key: str, part: str) -> Any:
    """Imported on demand, because the parts live in the apps above this one."""
    return import_string(settings.GAME_SYSTEMS[key][part])


def rulebook(key: str) -> Rulebook:
    book: Rulebook = system_part(key, "rulebook")
    return book
