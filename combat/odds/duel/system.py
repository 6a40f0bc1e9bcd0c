from collections.abc import Iterator
from itertools import product

from characters.rules.duel import MAX_ALLOCATED, STATS
from combat.odds.dice import SeededDice, contest
from combat.odds.duel import chain
from combat.odds.effort import Effort
from combat.odds.results import Split
from combat.odds.system import Build, OddsPart, Scale, SystemLab, SystemOdds, any_enemy
from combat.odds.wording import percent
from combat.rules.duel.records import (
    Action,
    AgilityChecked,
    Fighter,
    Orders,
    ReactionChecked,
    Setup,
    Strike,
    StruckFirst,
)
from combat.rules.events import total_of
from combat.rules.state import State
from forums.phrases import gettext as _
from forums.phrases import gettext_lazy
from forums.records import Json


class DuelOdds(SystemOdds[Setup, Fighter, Orders]):
    PAIR_PLAN = gettext_lazy("Both attack every round, with no floating points or special moves.")
    GROUP_PLAN = gettext_lazy(
        "Everyone attacks a random enemy every round, with no floating points or special moves."
    )
    TURN_WORK = 70

    def solve(self, first: Fighter, second: Fighter, effort: Effort) -> Split:
        return chain.solve(first, second, self.setup.rules, effort)

    def orders(self, state: State[Fighter], dice: SeededDice) -> Orders:
        return _attacks(*((fighter, any_enemy(state, fighter, dice)) for fighter in state.able))

    def next_checks(self, state: State[Fighter], first: Fighter, second: Fighter) -> list[str]:
        return [
            *self._reaction(state, first, second),
            *self._strike(state, first, second),
            *self._strike(state, second, first),
        ]

    def _reaction(self, state: State[Fighter], first: Fighter, second: Fighter) -> Iterator[str]:
        for event in self.probe(state, _attacks((first, second), (second, first))):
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
        for event in self.probe(state, _attacks((attacker, target))):
            if isinstance(event, AgilityChecked):
                lead = total_of(event.attack.bonuses) - total_of(event.dodge.bonuses)
                yield self.hits(attacker, target, chain.hit_chance(lead))
            elif isinstance(event, Strike) and event.unopposed:
                yield self.hits(attacker, target, 1)


def _attacks(*pairs: tuple[Fighter, Fighter]) -> Orders:
    return Orders(actions={one.id: Action(do="attack", target=other.id) for one, other in pairs})


class DuelLab(SystemLab):
    SCALE = Scale(gettext_lazy("Points to allocate"), 5, MAX_ALLOCATED * len(STATS))
    LEGEND = gettext_lazy("A build is strength·agility·reaction.")

    def builds(self, step: int) -> list[Build]:
        return [
            Build("·".join(map(str, points)), dict(zip(STATS, points, strict=True)))
            for points in product(range(MAX_ALLOCATED + 1), repeat=len(STATS))
            if sum(points) == step
        ]

    def upgrades(self, sheet: Json) -> list[Build]:
        return [
            Build(f"{name} +1", sheet | {stat: sheet.get(stat, 0) + 1})
            for stat, name in STATS.items()
            if sheet.get(stat, 0) < MAX_ALLOCATED
        ]


odds = OddsPart(DuelOdds, DuelLab())
