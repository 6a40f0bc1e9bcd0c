"""One `GameSystem` for each system that a forum has defined. All share the same classes."""

from functools import lru_cache

from combat.systems.custom.rules.reading import ruleset_of
from combat.systems.custom.rules.ruleset import Ruleset
from forums.systems import CUSTOM, GameSystem, MadeFor

# Each makes its part from a `Ruleset`, when the part is first wanted.
MAKERS = {
    "rulebook": "combat.systems.custom.rulebook.rulebook_of",
    "sheets": "combat.systems.custom.sheet.sheets_of",
    "fights": "combat.systems.custom.fights.fights_of",
    "odds": "combat.systems.custom.odds.solver.odds_of",
}


def system_defined_by(definition: object) -> GameSystem:
    """Raises a `Refusal` that names the place, if the definition is not sound."""
    return _system(ruleset_of(definition))


@lru_cache(maxsize=64)
def _system(ruleset: Ruleset) -> GameSystem:
    parts = {name: MadeFor(path, ruleset) for name, path in MAKERS.items()}
    return GameSystem(CUSTOM, parts, digest=ruleset.digest)
