"""Ready-made systems. Each is a system file here, with its Russian glossary beside it."""

import json
from pathlib import Path

from combat.systems.custom.starting.translating import glossary_at, in_language
from forums.records import Json

FOLDER = Path(__file__).parent
# The simplest first.
KEYS = (
    "one-die",
    "rank-threshold",
    "accuracy-and-power",
    "named-wounds",
    "hunt-and-scuffle",
    "d20-and-armour",
    "opposed-d100",
    "strike-and-dodge",
    "counterblows",
    "percent-and-armour",
    "moves-and-stamina",
    "four-elements",
    "handful-of-dice",
    "stats-as-dice",
    "spells-and-points",
    "clash",
)


def gallery_system(key: str, language: str) -> Json:
    english = json.loads((FOLDER / f"{key}.json").read_text(encoding="utf-8"))
    return in_language(language, english, glossary_at(FOLDER / f"{key}.ru.json"))
