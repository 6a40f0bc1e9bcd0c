"""The GM's last word."""

from combat.rules.effects import apply_effect
from combat.rules.events import PoolChanged, RolledFreely
from combat.rules.orders import ChangePool, FreeRoll, GiveCondition, Impose, Leave, Lift, Ruling
from combat.rules.resolver import AnyRoundResolver
from forums.errors import Refusal
from forums.phrases import gettext as _


def apply_ruling(resolver: AnyRoundResolver, ruling: Ruling) -> None:
    fighter, reason = resolver[ruling.fighter].id, ruling.reason
    match ruling:
        case ChangePool():
            _change(resolver, ruling)
        case Impose(effect=effect):
            resolver[fighter].sheet.vocabulary.check_effect(effect)
            apply_effect(resolver, effect, name=reason, source=fighter, on=fighter, by_gm=True)
        case GiveCondition(name=name, turns=turns):
            if name not in resolver[fighter].sheet.vocabulary.conditions:
                raise Refusal(_("There is no condition “%(name)s”.") % {"name": name})
            resolver.give_condition(fighter, name, turns, reason)
        case Lift(name=name):
            _lift(resolver, fighter, name, reason)
        case Leave(how=how):
            resolver.require_able(fighter)
            resolver.update(fighter, left=how, reason=reason)
        case FreeRoll(dice=dice):
            throw = resolver.roll(fighter, "free", dice, cause=ruling)
            resolver.tell(RolledFreely(dice=dice, throw=throw, reason=reason))


def _change(resolver: AnyRoundResolver, change: ChangePool) -> None:
    if change.pool not in resolver[change.fighter].sheet.vocabulary.pools:
        raise Refusal(_("A fighter has no “%(pool)s” to change.") % {"pool": change.pool})
    if change.corrects and change.corrects >= resolver.round:
        raise Refusal(_("An adjustment can only make up for an earlier round."))
    resolver.tell_and_change(
        PoolChanged(
            fighter=change.fighter,
            pool=change.pool,
            amount=change.amount,
            reason=change.reason,
            by_gm=True,
            corrects=change.corrects,
        )
    )


def _lift(resolver: AnyRoundResolver, fighter: str, name: str, reason: str) -> None:
    if name not in resolver[fighter].burdens:
        names = {"name": resolver[fighter].name, "effect": name}
        raise Refusal(_("%(name)s is under no effect “%(effect)s”.") % names)
    resolver.lift(fighter, name, reason)
