"""The blows after a fighter's first: a move that strikes several, and a boss's extra attacks."""

from collections.abc import Iterator
from typing import NamedTuple

from combat.rules.effects import move_named
from combat.rules.orders import BaseOrders, MoveUse
from combat.rules.resolver import AnyRoundResolver
from forums.errors import Refusal, refusals_at
from forums.phrases import gettext as _


class Blow(NamedTuple):
    attacker: str
    target: str
    is_extra: bool = False  # and so made without the attacker's move


def swept(attacker: str, use: MoveUse | None, first: str | None) -> list[Blow]:
    """The rest of a move whose `first` target is struck as usual."""
    return [Blow(attacker, other) for other in use.also if other != first] if use else []


def extra(orders: BaseOrders, attacker: str) -> list[Blow]:
    return [Blow(attacker, it, is_extra=True) for it in orders.extra_attacks.get(attacker, ())]


def check(resolver: AnyRoundResolver) -> None:
    for fighter, targets in resolver.orders.extra_attacks.items():
        with refusals_at(f"extra_attacks.{fighter}"):
            resolver.require_able(fighter)
            if len(targets) > (most := resolver[fighter].sheet.extra_attacks):
                cause = _("%(name)s has too many extra attacks. The limit is %(limit)s.")
                raise Refusal(cause % {"name": resolver[fighter].name, "limit": most})
            _check_targets(resolver, fighter, targets)
    for fighter, use in _sweeps(resolver.orders):
        with refusals_at(f"moves.{fighter}"):
            move = move_named(resolver[fighter], use.name)
            if len(use.also) >= move.targets:
                cause = _("“%(move)s” has too many targets. The limit is %(limit)s.")
                raise Refusal(cause % {"move": move.name, "limit": move.targets})
            if len(set(use.also)) < len(use.also):
                raise Refusal(_("“%(move)s” strikes each enemy once.") % {"move": move.name})
            _check_targets(resolver, fighter, use.also)


def _sweeps(orders: BaseOrders) -> Iterator[tuple[str, MoveUse]]:
    return ((fighter, use) for fighter, use in orders.moves.items() if use.also)


def _check_targets(resolver: AnyRoundResolver, fighter: str, targets: tuple[str, ...]) -> None:
    for target in targets:
        resolver.require_able(target)
        resolver.require_enemies(fighter, target)
