"""Wording that the round's form and the posts share."""

from fractions import Fraction

from combat.systems.custom.describing.requirements import requirement_of
from combat.systems.custom.rules.definition import Action
from combat.systems.custom.rules.events import Exact, Obstacle
from combat.systems.custom.rules.ruleset import Ruleset
from forums.phrases import gettext as _
from forums.phrases import pgettext

DECIMAL_PLACES = 4


def why(obstacle: Obstacle, action: Action, ruleset: Ruleset) -> str:
    match obstacle.why:
        case "actor_out":
            return _("the fighter is already out")
        case "target_out":
            return _("the target is already out")
        case "uses":
            return _("no uses are left")
        case "requires":
            return _("it works only if %(test)s") % {"test": requirement_of(action, ruleset)}
        case "cost":
            return _("there is not enough “%(detail)s”, of which it takes %(cost)s") % vars(
                obstacle
            )


def not_now(action: Action, obstacle: Obstacle, ruleset: Ruleset) -> str:
    return _("“%(action)s” is not possible now: %(why)s.") % {
        "action": action.name,
        "why": why(obstacle, action, ruleset),
    }


def will_be_dropped(action: Action, obstacle: Obstacle, ruleset: Ruleset) -> str:
    template = _("As things stand, “%(action)s” will not happen: %(why)s.")
    return template % {"action": action.name, "why": why(obstacle, action, ruleset)}


def number(amount: Exact | Fraction) -> str:
    """A short decimal if that is exact, and else a fraction."""
    if isinstance(amount, int):
        return str(amount)
    value = Fraction(amount)
    whole, rest = divmod(abs(value) * 10**DECIMAL_PLACES, 10**DECIMAL_PLACES)
    if value.denominator == 1 or rest.denominator > 1:
        return str(value)
    digits = f"{rest.numerator:0{DECIMAL_PLACES}}".rstrip("0")
    return "-" * (value < 0) + str(whole) + pgettext("decimal mark", ".") + digits
