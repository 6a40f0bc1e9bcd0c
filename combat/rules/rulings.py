"""The GM's last word."""

from combat.rules.effects import apply_effect
from combat.rules.events import EffectEnded, PoolChanged, RolledFreely
from combat.rules.orders import Change, FreeRoll, Impose, Leave, Lift, Ruling
from combat.rules.resolver import AnyBout
from forums.errors import Refusal
from forums.phrases import gettext as _


def apply_ruling(bout: AnyBout, ruling: Ruling) -> None:
    fighter, reason = bout[ruling.fighter].id, ruling.reason
    match ruling:
        case Change():
            _change(bout, ruling)
        case Impose(effect=effect):
            bout[fighter].sheet.vocabulary.check_effect(effect)
            apply_effect(bout, effect, name=reason, source=fighter, on=fighter, by_gm=True)
        case Lift(name=name):
            _lift(bout, fighter, name, reason)
        case Leave(how=how):
            bout.require_able(fighter)
            bout.update(fighter, left=how, reason=reason)
        case FreeRoll(dice=dice):
            throw = bout.roll(fighter, "free", dice, cause=ruling)
            bout.tell(RolledFreely(dice=dice, throw=throw, reason=reason))


def _change(bout: AnyBout, change: Change) -> None:
    if change.pool not in bout[change.fighter].sheet.vocabulary.pools:
        raise Refusal(_("A fighter has no “%(pool)s” to change.") % {"pool": change.pool})
    if change.corrects and change.corrects >= bout.round:
        raise Refusal(_("An adjustment can only make up for an earlier round."))
    bout.tell_and_change(
        PoolChanged(
            fighter=change.fighter,
            pool=change.pool,
            amount=change.amount,
            reason=change.reason,
            by_gm=True,
            corrects=change.corrects,
        )
    )


def _lift(bout: AnyBout, fighter: str, name: str, reason: str) -> None:
    effects = bout[fighter].effects
    kept = tuple(lasting for lasting in effects if lasting.name != name)
    if kept == effects:
        names = {"name": bout[fighter].name, "effect": name}
        raise Refusal(_("%(name)s is under no effect “%(effect)s”.") % names)
    bout.update(fighter, effects=kept)
    bout.tell(EffectEnded(fighter=fighter, name=name, reason=reason, by_gm=True))
