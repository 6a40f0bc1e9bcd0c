from collections.abc import Sequence

from combat.rules.dice import Die
from combat.rules.events import Event
from combat.rules.referee import COMMON_PURPOSES, BaseReferee
from combat.rules.state import State
from combat.systems.custom.rules import events
from combat.systems.custom.rules.entering import entered
from combat.systems.custom.rules.records import Fighter, Orders, Setup
from combat.systems.custom.rules.resolver import RoundResolver
from combat.systems.custom.rules.ruleset import Ruleset, RulesetVocabulary
from combat.systems.custom.rules.sheet import Sheet
from forums.records import Json


class Referee(BaseReferee[Setup, Fighter, Orders]):
    EVENTS = events.EVENTS
    setup_type = Setup
    fighter_type = Fighter
    orders_type = Orders
    resolver_type = RoundResolver
    vocabulary: RulesetVocabulary  # `FightSystem.from_json` sets it

    @property
    def ruleset(self) -> Ruleset:
        return self.vocabulary.ruleset

    def enter(self, sheet: Sheet) -> Fighter:
        return entered(sheet).actor.written_to(Fighter(sheet=sheet))

    def largest_face(self, fighter: Fighter, purpose: str) -> int:
        own = 0 if purpose in COMMON_PURPOSES else self.ruleset.purposes.get(purpose, 0)
        return own or super().largest_face(fighter, purpose)

    def dice_ahead(self, state: State[Fighter], orders: Orders) -> list[Die]:
        return []

    def summary(self, last_round: Sequence[Event]) -> Json:
        facts = (fact for event in last_round for fact in events.facts_of(event))
        return {"outcomes": [fact.word for fact in facts if isinstance(fact, events.Outcome)]}
