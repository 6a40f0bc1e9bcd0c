"""What an action or an option requires, in the same words as on the rules page."""

from functools import lru_cache

from combat.systems.custom.describing.context import Context, names_of
from combat.systems.custom.describing.formulas import as_clause
from combat.systems.custom.rules.definition import Action, Option
from combat.systems.custom.rules.ruleset import Ruleset
from forums.phrases import gettext as _

known_names = lru_cache(maxsize=64)(names_of)


def requirement_of(part: Action | Option, ruleset: Ruleset) -> str:
    """A clause that can stand after "if", or nothing."""
    if not part.requires:
        return ""
    aim = part.target if isinstance(part, Action) and part.is_aimed else "self"
    return as_clause(part.requires, Context.of_action(known_names(ruleset), aim))


def only_if(option: Option, ruleset: Ruleset) -> str:
    details = {"name": option.name, "test": requirement_of(option, ruleset)}
    return _("“%(name)s” can be chosen only if %(test)s.") % details
