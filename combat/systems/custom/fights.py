from typing import Any

from combat.systems.base import FightSystem
from combat.systems.custom.rules.referee import Referee
from combat.systems.custom.rules.ruleset import Ruleset


def fights_of(ruleset: Ruleset) -> FightSystem:
    none: Any = None
    return FightSystem(
        referee=Referee, narrator=none, ask=none, answers=none, vocabulary=ruleset.vocabulary
    )
