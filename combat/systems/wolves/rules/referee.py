from collections.abc import Mapping
from typing import ClassVar

from combat.rules.dice import Die, numbered
from combat.rules.events import Event, Spared
from combat.rules.referee import BaseReferee
from combat.rules.state import State
from combat.systems.wolves.rules import records
from combat.systems.wolves.rules.records import Exchange, Fighter, Orders, Setup
from combat.systems.wolves.rules.resolver import (
    RoundResolver,
    exchanges_of,
    further_blows_of,
    wanted_dice,
)
from combat.systems.wolves.rules.sheet import DICE, Sheet
from combat.systems.wolves.rules.sums import HORROR_DIE, RISE_DIE
from forums.phrases import Phrase, pgettext_lazy


class Referee(BaseReferee[Setup, Fighter, Orders]):
    PURPOSES: ClassVar[Mapping[str, Phrase]] = {
        **{str(die): name for die, name in DICE.items()},
        "horror": pgettext_lazy("purpose of a die", "horror"),
        "rise": pgettext_lazy("purpose of a die", "rising"),
    }
    SYNONYMS: ClassVar[Mapping[str, str]] = {"experience": "exp", "cunning": "хитр"}
    DICE_BY_EXCHANGE = True
    EVENTS = (records.Exchanged, records.Wounded, records.DieLost, records.RiseRolled, Spared)
    setup_type = Setup
    fighter_type = Fighter
    orders_type = Orders
    resolver_type = RoundResolver

    def enter(self, sheet: Sheet) -> Fighter:
        return Fighter(
            sheet=sheet,
            wounds=sheet.harm,
            wound_limit=sheet.wound_limit,
            lost_dice=sheet.dice_lost_to_harm,
            beaten="unconscious" if sheet.harm == sheet.wound_limit else None,
        )

    def largest_face(self, fighter: Fighter, purpose: str) -> int:
        sides = {"horror": HORROR_DIE, "rise": RISE_DIE}
        sides.update(fighter.sheet.dice.items())
        return sides.get(purpose) or super().largest_face(fighter, purpose)

    def hits(self, event: Event) -> list[tuple[str, str]]:
        if isinstance(event, records.Wounded):
            return [(event.attacker, event.target)]
        return []

    def dice_ahead(self, state: State[Fighter], orders: Orders) -> list[Die]:
        further = further_blows_of(orders, state.fighters, state.rounds + 1)
        blows = [Exchange(between=(blow.attacker, blow.target)) for blow in further]
        return numbered(
            [
                (*die, enemy)
                for exchange in (*exchanges_of(orders, state.fighters), *blows)
                if all(state.by_id[fighter].able for fighter in exchange.between)
                and not all(fighter in orders.defending for fighter in exchange.between)
                for fighter, enemy in (exchange.between, exchange.between[::-1])
                for die in wanted_dice(state.by_id[fighter], exchange)
            ]
        )
