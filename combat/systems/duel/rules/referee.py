from collections.abc import Mapping
from typing import ClassVar

from combat.rules import further_blows
from combat.rules.dice import Die, numbered
from combat.rules.events import Event
from combat.rules.referee import BaseReferee
from combat.rules.state import State
from combat.systems.duel.rules import records
from combat.systems.duel.rules.records import Fighter, Orders, Setup
from combat.systems.duel.rules.resolver import IDLE, RoundResolver, mutual_attacks
from combat.systems.duel.rules.sheet import STATS, Sheet
from combat.systems.duel.rules.sums import DIE
from forums.phrases import Phrase


class Referee(BaseReferee[Setup, Fighter, Orders]):
    PURPOSES: ClassVar[Mapping[str, Phrase]] = {
        "reaction": STATS["reaction"],
        "agility": STATS["agility"],
    }
    EVENTS = (
        records.Declared,
        records.ReactionChecked,
        records.StruckFirst,
        records.AgilityChecked,
        records.Strike,
    )
    setup_type = Setup
    fighter_type = Fighter
    orders_type = Orders
    resolver_type = RoundResolver

    def enter(self, sheet: Sheet) -> Fighter:
        return Fighter(
            sheet=sheet,
            health=sheet.max_health - sheet.harm,
            max_health=sheet.max_health,
            first_strike=sheet.has_first_strike,
        )

    def largest_face(self, fighter: Fighter, purpose: str) -> int:
        return DIE if purpose in self.PURPOSES else super().largest_face(fighter, purpose)

    def hits(self, event: Event) -> list[tuple[str, str]]:
        if isinstance(event, records.Strike) and event.hit:
            return [(event.attacker, event.target)]
        return []

    def dice_ahead(self, state: State[Fighter], orders: Orders) -> list[Die]:
        actions = {
            fighter: action
            for fighter, action in orders.actions.items()
            if not state.by_id[fighter].in_force("lost_turn", state.rounds + 1)
        }
        pairs = list(mutual_attacks(actions))
        reacting = [
            (first, second)
            for first, second in pairs
            if state.by_id[first].first_strike == state.by_id[second].first_strike
        ]
        # Two who attack each other usually make one strike between them.
        checks = {
            frozenset((fighter, action.victim)): (fighter, action.victim)
            for fighter, action in actions.items()
            if action.victim and not orders.actions.get(action.victim, IDLE).no_dodge
        }
        blows = [*checks.values()]
        for fighter, action in actions.items() if orders.moves or orders.extra_attacks else ():
            use = orders.moves.get(fighter) if action.victim else None
            further = further_blows.swept(fighter, use, action.victim)
            blows += [
                (fighter, blow.target)
                for blow in further + further_blows.extra(orders, fighter)
                if not orders.actions.get(blow.target, IDLE).no_dodge
            ]
        return numbered(
            [
                (fighter, purpose, DIE, enemy)
                for purpose, checked in (("reaction", reacting), ("agility", blows))
                for pair in checked
                for fighter, enemy in (pair, pair[::-1])
            ]
        )
