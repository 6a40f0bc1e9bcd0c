"""How players word a duellist's declaration."""

from combat.reading.hints import Given, Hints
from combat.systems.duel.rules.sheet import STATS
from forums.records import Json


def _printed(given: Given) -> Json:
    boost = {str(stat): int(given[stat]) for stat in STATS if given.get(stat)}
    return {name: given.get(name) for name in ("do", "target", "move")} | {"boost": boost}


HINTS = Hints(
    synonyms={
        "no_dodge=on": "не уклоняюсь, не уворачиваюсь, без уклонения, без уворота, no dodge, "
        "not dodging, don't dodge"
    },
    printed=_printed,
)
