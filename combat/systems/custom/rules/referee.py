from collections.abc import Iterator, Sequence

from combat.rules.dice import Die
from combat.rules.events import Event
from combat.rules.referee import COMMON_PURPOSES, BaseReferee
from combat.rules.state import State
from combat.systems.custom.rules import events
from combat.systems.custom.rules.ahead import dice_ahead
from combat.systems.custom.rules.declarations import declare
from combat.systems.custom.rules.entering import entered
from combat.systems.custom.rules.names import name_key
from combat.systems.custom.rules.order import next_up, stage_before
from combat.systems.custom.rules.records import Fighter, Orders, Setup
from combat.systems.custom.rules.resolver import RoundResolver
from combat.systems.custom.rules.ruleset import Ruleset, RulesetVocabulary
from combat.systems.custom.rules.sheet import Sheet
from forums.errors import Refusal
from forums.records import Json


class Referee(BaseReferee[Setup, Fighter, Orders]):
    EVENTS = events.EVENTS
    DICE_BY_PURPOSE = True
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
        stage, up = stage_before(state), next_up(state)
        if self.ruleset.definition.pace == "one_by_one" and not up:
            return []
        able = (each for each in state.able if not each.in_force("lost_turn", stage.round))
        order = [stage.bodies[each.id] for each in able if up in (None, each)]
        try:
            intents = {
                fighter: declare(turn, stage.scene(stage.bodies[fighter]), stage.bodies)
                for fighter, turn in orders.turns.items()
            }
            return dice_ahead(stage, order, intents)
        except Refusal:  # on a way that the round may never take
            return []

    def hits(self, event: Event) -> Iterator[tuple[str, str]]:
        """What befalls the actor, such as a counterblow, is the target's doing."""
        if isinstance(event, events.Acted) and event.targets:
            for fact in filter(self._hurts, event.facts):
                is_actor = fact.fighter == event.fighter
                yield event.targets[0] if is_actor else event.fighter, fact.fighter

    def _hurts(self, fact: events.Fact) -> bool:
        if not (isinstance(fact, events.Changed) and fact.kind == "pool"):
            return fact.kind == "applied"
        pool = self.ruleset.pools[name_key(fact.pool)]
        fills = self.ruleset.life == (pool, True)
        return not pool.hidden and (fact.amount > 0) == fills

    def would_repeat(self, before: State[Fighter], after: State[Fighter]) -> bool:
        return before.fighters == after.fighters and self.ruleset.definition.limit is None

    def purpose_named(self, written: str) -> str:
        return written if written in COMMON_PURPOSES else self.ruleset.purpose(written)

    def summary(self, last_round: Sequence[Event]) -> Json:
        facts = (fact for event in last_round for fact in events.facts_of(event))
        return {"outcomes": [fact.word for fact in facts if isinstance(fact, events.Outcome)]}
