"""The GM's last word."""

from combat.rules.effects import apply_effect
from combat.rules.events import EffectEnded, PoolChanged, RolledFreely
from combat.rules.orders import ChangePool, FreeRoll, Impose, Leave, Lift, Ruling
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
    effects = resolver[fighter].effects
    kept = tuple(lasting for lasting in effects if lasting.name != name)
    if kept == effects:
        names = {"name": resolver[fighter].name, "effect": name}
        raise Refusal(_("%(name)s is under no effect “%(effect)s”.") % names)
    resolver.update(fighter, effects=kept)
    resolver.tell(EffectEnded(fighter=fighter, name=name, reason=reason, by_gm=True))
