"""Special moves and their effects, which work alike in every system."""

from characters.rules.moves import Effect, Move
from combat.rules.events import EffectBegan, EffectEnded, MoveUsed, PoolChanged, TurnLost
from combat.rules.orders import MoveUse
from combat.rules.resolver import AnyBout
from combat.rules.state import BaseFighter, LastingEffect
from forums.errors import Refusal
from forums.phrases import gettext as _

MAX_LASTING = 50


def move_named(fighter: BaseFighter, name: str) -> Move:
    for move in fighter.sheet.moves:
        if move.name == name:
            return move
    raise Refusal(_("%(name)s has no move “%(move)s”.") % {"name": fighter.name, "move": name})


def needs_target(move: Move) -> bool:
    return any(effect.on == "target" and effect.when == "at_once" for effect in move.effects)


def check_move(bout: AnyBout, fighter: str, use: MoveUse) -> None:
    move = move_named(bout[fighter], use.name)
    names = {"name": bout[fighter].name, "move": move.name}
    if bout[fighter].uses_left(move) == 0:
        raise Refusal(_("%(name)s has no uses of “%(move)s” left.") % names)
    if needs_target(move) and use.target not in bout.fighters:
        raise Refusal(_("%(name)s must name a target for “%(move)s”.") % names)


def use_move(bout: AnyBout, fighter: str, use: MoveUse) -> Move:
    """Spend a use and set off the effects that come at once. The caller pays the cost."""
    # Again, because a wait left over from last round may have spent the last use since.
    check_move(bout, fighter, use)
    move = bout.moves_in_use[fighter] = move_named(bout[fighter], use.name)
    if move.uses is not None:
        bout.update(fighter, moves_used=(*bout[fighter].moves_used, move.name))
    bout.tell(MoveUsed(fighter=fighter, name=move.name))
    _set_off(bout, move, "at_once", source=fighter, target=use.target)
    return move


def use_moves_together(bout: AnyBout) -> None:
    """For the systems in which everyone acts at the same moment."""
    users = [
        fighter.id
        for fighter in bout.fighters.values()
        if fighter.id in bout.orders.moves
        and fighter.able
        and not fighter.in_force("lost_turn", bout.round)
    ]
    for fighter in users:
        move = use_move(bout, fighter, bout.orders.moves[fighter])
        pay(bout, fighter, move.cost, reason=move.name)


def pay(bout: AnyBout, fighter: str, cost: int, *, reason: str) -> None:
    if cost:
        pool = bout[fighter].sheet.vocabulary.cost_pool
        bout.tell_and_change(PoolChanged(fighter=fighter, pool=pool, amount=-cost, reason=reason))


def land_hit(bout: AnyBout, attacker: str, target: str) -> None:
    if move := bout.moves_in_use.get(attacker):
        _set_off(bout, move, "on_hit", source=attacker, target=target)


def loses_turn(bout: AnyBout, fighter: str) -> bool:
    causes = bout[fighter].in_force("lost_turn", bout.round)
    if causes:
        bout.tell(TurnLost(fighter=fighter, name=causes[0].name))
    return bool(causes)


def apply_effect(
    bout: AnyBout, effect: Effect, *, name: str, source: str, on: str, by_gm: bool = False
) -> None:
    if effect.changes_pool and not effect.rounds:
        _hurt_or_heal(bout, effect, name=name, source=source, on=on)
        return
    first_round = bout.round + (effect.when == "on_hit")
    lasting = LastingEffect(
        name=name,
        effect=effect,
        source=source,
        first_round=first_round,
        last_round=first_round + max(effect.rounds, 1) - 1,
    )
    if len(bout[on].effects) >= MAX_LASTING:
        raise Refusal(
            _("A fighter can be under at most %(limit)s effects.") % {"limit": MAX_LASTING}
        )
    bout.update(on, effects=(*bout[on].effects, lasting))
    bout.tell(EffectBegan(fighter=on, lasting=lasting, by_gm=by_gm))


def end_round(bout: AnyBout) -> None:
    """Deal what comes each round, then let go of the effects whose time is up."""
    for fighter in [fighter for fighter in bout.fighters.values() if fighter.effects]:
        due = (*fighter.in_force("damage", bout.round), *fighter.in_force("healing", bout.round))
        for lasting in due if fighter.able else ():
            _hurt_or_heal(
                bout, lasting.effect, name=lasting.name, source=lasting.source, on=fighter.id
            )
        kept = tuple(lasting for lasting in fighter.effects if lasting.last_round > bout.round)
        bout.update(fighter.id, effects=kept)
        # An effect that began in this very round needs no farewell.
        older = [lasting.name for lasting in fighter.effects if not _is_new(bout, lasting)]
        staying = {lasting.name for lasting in kept}
        for name in dict.fromkeys(older):
            if name not in staying:
                bout.tell(EffectEnded(fighter=fighter.id, name=name))


def _is_new(bout: AnyBout, lasting: LastingEffect) -> bool:
    return lasting.first_round == bout.round and lasting.effect.when == "at_once"


def _set_off(bout: AnyBout, move: Move, when: str, *, source: str, target: str) -> None:
    for effect in move.effects:
        if effect.when == when:
            on = source if effect.on == "self" else target
            apply_effect(bout, effect, name=move.name, source=source, on=on)


def _hurt_or_heal(bout: AnyBout, effect: Effect, *, name: str, source: str, on: str) -> None:
    vocabulary = bout[on].sheet.vocabulary
    if vocabulary.status(bout[on].status).is_final:
        return
    pool = effect.to or vocabulary.life_pool
    throw = bout.roll(source, "effect", effect.amount, cause=effect)
    amount = max(throw.total, 0) * (-1 if effect.kind == "damage" else 1)
    rolled = throw if throw.faces or throw.lumps else None
    change = PoolChanged(fighter=on, pool=pool, amount=amount, reason=name, throw=rolled)
    bout.tell_and_change(change, by=source)
