"""How the round form's fields are named: a fighter's prefix, a dash and a question."""

import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import TypeAlias

from characters.rules.fighter import MAX_EXTRA_ATTACKS
from characters.rules.moves import MAX_TARGETS
from combat.rules.state import AnyState

Answers: TypeAlias = Mapping[str, str | int | bool | None]
ROUND = ""  # stands for a fighter in the questions about the whole round
ORDER = "order"
TICKED = "on"
SKIPS = "skips"
NOBODY = "-"
ALSO = tuple(f"also{number}" for number in range(2, MAX_TARGETS + 1))
EXTRA = tuple(f"extra{number}" for number in range(1, MAX_EXTRA_ATTACKS + 1))
# Under a question's name and this, a draft keeps whom the fighter aimed at last round.
LAST = "_last"
PREFIX = r"(?:f[0-9]+|x[0-9a-f]{10})"  # all that `prefix_of` can make of a fighter
WORDS = "words"
# After the fighter come a system's own words, which may be any that a database can hold.
FIELD_NAME = re.compile(rf"{WORDS}|(?:die-)?(?:round|{PREFIX})-[^\x00-\x1f\ud800-\udfff]{{1,100}}")


@lru_cache(maxsize=256)
def prefix_of(fighter: str) -> str:
    """An imported fight can have any text for an id, and a field's name cannot."""
    if fighter == ROUND:
        return "round"
    if re.fullmatch(r"f[0-9]+", fighter):
        return fighter
    return "x" + hashlib.sha256(fighter.encode()).hexdigest()[:10]


def skipped_in(state: AnyState, values: Mapping[str, str]) -> tuple[str, ...]:
    if state.ending or not values:
        return ()
    return tuple(each for each in state.by_id if values.get(f"{prefix_of(each)}-{SKIPS}"))


def as_values(fighter: str, answers: Answers) -> dict[str, str]:
    """Answers as a browser would send them."""
    return {
        f"{prefix_of(fighter)}-{name}": TICKED if answer is True else str(answer or "")
        for name, answer in answers.items()
    }
