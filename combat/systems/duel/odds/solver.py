from collections.abc import Hashable, Iterator
from dataclasses import replace

from combat.odds.dice import SeededDice, contest
from combat.odds.effort import Effort
from combat.odds.plan import targets
from combat.odds.results import Split
from combat.odds.system import OddsPart, SystemOdds
from combat.odds.wording import percent
from combat.rules.events import Event, higher, total_of
from combat.rules.state import State
from combat.systems.duel.odds import chain
from combat.systems.duel.odds.lab import DuelLab
from combat.systems.duel.odds.plan import DuelPlan
from combat.systems.duel.rules.records import (
    AgilityChecked,
    Fighter,
    Orders,
    ReactionChecked,
    Setup,
    Strike,
    StruckFirst,
)
from forums.phrases import gettext as _
from forums.phrases import gettext_lazy


class DuelOdds(SystemOdds[Setup, Fighter, Orders]):
    PAIR_PLAN = gettext_lazy("Both attack every round, with no floating points or special moves.")
    GROUP_PLAN = gettext_lazy(
        "Everyone attacks a random enemy every round, with no floating points or special moves."
    )
    TURN_WORK = 80
    PLAN = DuelPlan
    CHECKS = frozenset({"reaction", "agility"})
    plan: DuelPlan

    def solve(self, first: Fighter, second: Fighter, effort: Effort) -> Split:
        actions = self.plan.step(first).action, self.plan.step(second).action
        return chain.solve(first, second, actions, self.setup.rules, effort)

    def orders(self, state: State[Fighter], dice: SeededDice) -> Orders:
        return self.plan.orders(state, dice)

    def next_checks(self, state: State[Fighter], first: Fighter, second: Fighter) -> list[str]:
        attacks = [pair for pair in ((first, second), (second, first)) if self._aims(state, *pair)]
        reaction = self._reaction(state, first, second) if len(attacks) > 1 else ()
        return [*reaction, *(line for pair in attacks for line in self._strike(state, *pair))]

    def is_stalled(self, state: State[Fighter]) -> bool:
        return not any(self.plan.step(fighter).action.victim for fighter in state.able)

    def check_result(self, event: Event) -> Hashable:
        if isinstance(event, AgilityChecked):
            return higher(event.attack, event.dodge)
        return (event.winner or "") if isinstance(event, ReactionChecked) else event

    def _aims(self, state: State[Fighter], attacker: Fighter, target: Fighter) -> bool:
        victim = self.plan.step(attacker, first=True).action.victim
        return bool(victim) and any(one is target for one in targets(state, attacker, victim))

    def _meeting(
        self, state: State[Fighter], attacker: Fighter, target: Fighter, *, mutual: bool
    ) -> Orders:
        ours, theirs = (self.plan.step(one, first=True).action for one in (attacker, target))
        actions = {
            attacker.id: replace(ours, target=target.id),
            target.id: replace(theirs, do=theirs.do if mutual else "idle", target=attacker.id),
        }
        return Orders(actions=actions, moves=self.plan.moves(state, state.able, first=True))

    def _reaction(self, state: State[Fighter], first: Fighter, second: Fighter) -> Iterator[str]:
        for event in self.probe(state, self._meeting(state, first, second, mutual=True)):
            if isinstance(event, StruckFirst):
                name = state.by_id[event.fighter].name
                yield _("%(name)s strikes first, with no roll.") % {"name": name}
            elif isinstance(event, ReactionChecked):
                ours, theirs = (total_of(throw.bonuses) for throw in event.throws)
                ahead, level, behind = map(percent, contest(chain.MARGINS, ours - theirs))
                yield _("Reaction: %(first)s %(ahead)s, %(second)s %(behind)s, both %(level)s.") % {
                    "first": first.name,
                    "second": second.name,
                    "ahead": ahead,
                    "level": level,
                    "behind": behind,
                }

    def _strike(self, state: State[Fighter], attacker: Fighter, target: Fighter) -> Iterator[str]:
        for event in self.probe(state, self._meeting(state, attacker, target, mutual=False)):
            if isinstance(event, AgilityChecked):
                lead = total_of(event.attack.bonuses) - total_of(event.dodge.bonuses)
                yield self.hits(attacker, target, chain.hit_chance(lead))
            elif isinstance(event, Strike) and event.unopposed:
                yield self.hits(attacker, target, 1)


odds = OddsPart(DuelOdds, DuelLab())
