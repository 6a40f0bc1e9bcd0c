from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar

from combat.rules import further_blows
from combat.rules.dice import Die, Unnumbered, numbered
from combat.rules.events import Event, Spared
from combat.rules.orders import MoveUse
from combat.rules.referee import BaseReferee
from combat.rules.state import State
from combat.systems.shinobi.rules import records
from combat.systems.shinobi.rules.orders import (
    ATTACKS,
    Manoeuvre,
    Orders,
    Setup,
    Turn,
    extra_attack,
)
from combat.systems.shinobi.rules.records import Fighter
from combat.systems.shinobi.rules.resolver import RoundResolver
from combat.systems.shinobi.rules.sheet import Sheet
from combat.systems.shinobi.rules.sums import DIE
from forums.dice.notation import parse_expression
from forums.errors import Refusal
from forums.phrases import Phrase, pgettext_lazy
from forums.phrases import gettext as _

D100_PURPOSES = frozenset({"order", "check", "attack"})


class Referee(BaseReferee[Setup, Fighter, Orders]):
    PURPOSES: ClassVar[Mapping[str, Phrase]] = {
        "order": pgettext_lazy("purpose of a die", "initiative"),
        "check": pgettext_lazy("purpose of a die", "check"),
        "attack": pgettext_lazy("purpose of a die", "attack"),
        "damage": pgettext_lazy("purpose of a die", "damage"),
    }
    EVENTS = (
        records.OrderRolled,
        records.SideActed,
        records.Manoeuvred,
        records.Attacked,
        records.Checked,
        records.WaitFired,
        records.ConditionalFired,
        Spared,
    )
    setup_type = Setup
    fighter_type = Fighter
    orders_type = Orders
    resolver_type = RoundResolver

    def enter(self, sheet: Sheet) -> Fighter:
        max_health = sheet.max_health(self.setup.rules)
        max_chakra = sheet.max_chakra(self.setup.rules)
        fighter = Fighter(
            sheet=sheet,
            health=max_health if sheet.health is None else sheet.health,
            max_health=max_health,
            chakra=max_chakra if sheet.chakra is None else sheet.chakra,
            max_chakra=max_chakra,
        )
        for pool, (left, maximum) in fighter.pools.items():
            if left > maximum:
                raise Refusal(
                    _("%(pool)s of %(left)s is above the maximum of %(maximum)s.")
                    % {"pool": sheet.POOLS[pool].capitalize(), "left": left, "maximum": maximum}
                )
        return fighter

    def largest_face(self, fighter: Fighter, purpose: str) -> int:
        return DIE if purpose in D100_PURPOSES else super().largest_face(fighter, purpose)

    def hits(self, event: Event) -> list[tuple[str, str]]:
        if isinstance(event, records.Attacked) and event.hit:
            return [(event.attacker, event.target)]
        return []

    def dice_ahead(self, state: State[Fighter], orders: Orders) -> list[Die]:
        turns = [
            turn
            for turn in orders.turns
            if state.by_id[turn.fighter].able
            and not state.by_id[turn.fighter].in_force("lost_turn", state.rounds + 1)
        ]
        order = [(turn.fighter, "order", DIE) for turn in turns if orders.roll_order]
        return numbered([*order, *_dice_of(turns, state, orders)])


def _dice_of(turns: Iterable[Turn], state: State[Fighter], orders: Orders) -> Iterator[Unnumbered]:
    awaited = {it.id: (it.wait.manoeuvre.then, it.wait.move) for it in state.able if it.wait}
    for turn in turns:
        own, use = turn.fighter, orders.moves.get(turn.fighter)
        awaited[own] = turn.manoeuvre.then, use
        for waiter in turn.fires_waits:
            manoeuvre, move = awaited.pop(waiter, (None, None))
            if manoeuvre:
                yield from _manoeuvre_dice(waiter, manoeuvre, move, state)
        if turn.check:
            for fighter in filter(None, (own, turn.check.opponent)):
                yield fighter, "check", DIE
        yield from _manoeuvre_dice(own, turn.manoeuvre, use, state)
        for blow in further_blows.extra(orders, own):
            attack = extra_attack(state.by_id[own].sheet, turn.manoeuvre, use)
            yield from _attack_dice(own, state.by_id[blow.target], attack)


def _manoeuvre_dice(
    fighter: str, manoeuvre: Manoeuvre, use: MoveUse | None, state: State[Fighter]
) -> Iterator[Unnumbered]:
    if manoeuvre.do in ATTACKS and (first := manoeuvre.target):
        for target in (first, *(it.target for it in further_blows.swept(fighter, use, first))):
            yield from _attack_dice(fighter, state.by_id[target], manoeuvre)


def _attack_dice(fighter: str, target: Fighter, manoeuvre: Manoeuvre) -> Iterator[Unnumbered]:
    if target.able:
        yield fighter, "attack", DIE, target.id
    for term in parse_expression(manoeuvre.damage).dice:
        yield from [(fighter, "damage", term.sides, target.id)] * term.count
