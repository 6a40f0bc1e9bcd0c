"""Special moves and their effects, which work alike in every system."""

from collections.abc import Sequence

from characters.rules.moves import Effect, Move
from combat.rules.events import EffectBegan, EffectEnded, MoveUsed, PoolChanged, TurnLost
from combat.rules.orders import MoveUse
from combat.rules.resolver import AnyRoundResolver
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


def check_move(resolver: AnyRoundResolver, fighter: str, use: MoveUse) -> None:
    move = move_named(resolver[fighter], use.name)
    names = {"name": resolver[fighter].name, "move": move.name}
    if resolver[fighter].uses_left(move) == 0:
        raise Refusal(_("%(name)s has no uses of “%(move)s” left.") % names)
    if needs_target(move) and use.target not in resolver.fighters:
        raise Refusal(_("%(name)s must name a target for “%(move)s”.") % names)


def use_move(resolver: AnyRoundResolver, fighter: str, use: MoveUse) -> Move:
    """Spend a use and set off the effects that come at once. The caller pays the cost."""
    # Again, because a wait left over from last round may have spent the last use since.
    check_move(resolver, fighter, use)
    move = resolver.moves_in_use[fighter] = move_named(resolver[fighter], use.name)
    if move.uses is not None:
        resolver.update(fighter, moves_used=(*resolver[fighter].moves_used, move.name))
    resolver.tell(MoveUsed(fighter=fighter, name=move.name))
    struck = [use.target, *(other for other in use.also if other != use.target)]
    _set_off(resolver, move, "at_once", source=fighter, targets=struck)
    return move


def use_moves_together(resolver: AnyRoundResolver) -> None:
    """For the systems in which everyone acts at the same moment."""
    users = [
        fighter.id
        for fighter in resolver.fighters.values()
        if fighter.id in resolver.orders.moves
        and fighter.able
        and not fighter.in_force("lost_turn", resolver.round)
    ]
    for fighter in users:
        move = use_move(resolver, fighter, resolver.orders.moves[fighter])
        pay(resolver, fighter, move.cost, reason=move.name)


def pay(resolver: AnyRoundResolver, fighter: str, cost: int, *, reason: str) -> None:
    if cost:
        pool = resolver[fighter].sheet.vocabulary.cost_pool
        resolver.tell_and_change(
            PoolChanged(fighter=fighter, pool=pool, amount=-cost, reason=reason)
        )


def land_hit(resolver: AnyRoundResolver, attacker: str, target: str) -> None:
    if move := resolver.moves_in_use.get(attacker):
        _set_off(resolver, move, "on_hit", source=attacker, targets=[target])


def loses_turn(resolver: AnyRoundResolver, fighter: str) -> bool:
    causes = resolver[fighter].in_force("lost_turn", resolver.round)
    if causes:
        resolver.tell(TurnLost(fighter=fighter, name=causes[0].name))
    return bool(causes)


def apply_effect(
    resolver: AnyRoundResolver,
    effect: Effect,
    *,
    name: str,
    source: str,
    on: str,
    by_gm: bool = False,
) -> None:
    if effect.changes_pool and not effect.rounds:
        _hurt_or_heal(resolver, effect, name=name, source=source, on=on)
        return
    first_round = resolver.round + (effect.when == "on_hit")
    lasting = LastingEffect(
        name=name,
        effect=effect,
        source=source,
        first_round=first_round,
        last_round=first_round + max(effect.rounds, 1) - 1,
    )
    if len(resolver[on].effects) >= MAX_LASTING:
        raise Refusal(
            _("A fighter can be under at most %(limit)s effects.") % {"limit": MAX_LASTING}
        )
    resolver.update(on, effects=(*resolver[on].effects, lasting))
    resolver.tell(EffectBegan(fighter=on, lasting=lasting, by_gm=by_gm))


def end_round(resolver: AnyRoundResolver) -> None:
    """Deal what comes each round, then let go of the effects whose time is up."""
    for fighter in [fighter for fighter in resolver.fighters.values() if fighter.effects]:
        due = (
            *fighter.in_force("damage", resolver.round),
            *fighter.in_force("healing", resolver.round),
        )
        for lasting in due if fighter.able else ():
            _hurt_or_heal(
                resolver, lasting.effect, name=lasting.name, source=lasting.source, on=fighter.id
            )
        kept = tuple(lasting for lasting in fighter.effects if lasting.last_round > resolver.round)
        resolver.update(fighter.id, effects=kept)
        # An effect that began in this very round needs no farewell.
        older = [lasting.name for lasting in fighter.effects if not _is_new(resolver, lasting)]
        staying = {lasting.name for lasting in kept}
        for name in dict.fromkeys(older):
            if name not in staying:
                resolver.tell(EffectEnded(fighter=fighter.id, name=name))


def _is_new(resolver: AnyRoundResolver, lasting: LastingEffect) -> bool:
    return lasting.first_round == resolver.round and lasting.effect.when == "at_once"


def _set_off(
    resolver: AnyRoundResolver, move: Move, when: str, *, source: str, targets: Sequence[str]
) -> None:
    for effect in move.effects:
        if effect.when == when:
            for on in [source] if effect.on == "self" else targets:
                apply_effect(resolver, effect, name=move.name, source=source, on=on)


def _hurt_or_heal(
    resolver: AnyRoundResolver, effect: Effect, *, name: str, source: str, on: str
) -> None:
    vocabulary = resolver[on].sheet.vocabulary
    if vocabulary.status(resolver[on].status).is_final:
        return
    pool = effect.to or vocabulary.life_pool
    throw = resolver.roll(source, "effect", effect.amount, cause=effect)
    amount = max(throw.total, 0) * (-1 if effect.kind == "damage" else 1)
    rolled = throw if throw.faces or throw.lumps else None
    change = PoolChanged(fighter=on, pool=pool, amount=amount, reason=name, throw=rolled)
    resolver.tell_and_change(change, by=source)
