"""The built-in systems restated as data, for a forum that wants to change one.

A built-in system's `Adapted` part gives its sheets in the English names that are used here.
"""

from collections.abc import Sequence
from pathlib import Path

from combat.systems.custom.starting.adapted import duel, shinobi, wolves
from combat.systems.custom.starting.translating import glossary_at, in_language
from forums.phrases import Phrase
from forums.records import Json, dump
from forums.systems import rulebook, system_keys

_COPIES = {"duel": duel, "wolves": wolves, "shinobi": shinobi}


def adaptable_keys() -> list[str]:
    return [key for key in system_keys() if key in _COPIES]


def adapted_system(key: str, language: str, house_rules: Json | None = None) -> Json:
    """`house_rules` are those that differ from the defaults. They become plain formulas."""
    english = _COPIES[key].system(dump(rulebook(key).defaults) | (house_rules or {}))
    return in_language(language, english, glossary_at(Path(__file__).with_name(f"{key}.ru.json")))


def lacking_from(key: str) -> Sequence[Phrase]:
    """What the built-in system has and its copy has not."""
    lacks: Sequence[Phrase] = _COPIES[key].LACKS
    return lacks
