from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.sheet import HouseRules
from forums.systems import Rulebook


def rulebook_of(ruleset: Ruleset) -> Rulebook:
    it = ruleset.definition
    return Rulebook(it.name, it.about, HouseRules(), house_rules=(), chapters=())
