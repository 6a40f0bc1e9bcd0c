from collections.abc import Hashable, Iterator

from combat.odds.dice import SeededDice, contest, totals
from combat.odds.effort import Effort
from combat.odds.results import Split
from combat.odds.system import OddsPart, SystemOdds
from combat.odds.wording import percent
from combat.rules.events import Event, total_of
from combat.rules.state import PAIR, State
from combat.systems.wolves.odds import chain
from combat.systems.wolves.odds.lab import WolvesLab
from combat.systems.wolves.odds.plan import WolvesPlan
from combat.systems.wolves.rules.records import Exchange, Exchanged, Fighter, Orders, Setup, Wounded
from combat.systems.wolves.rules.resolver import wanted_dice
from combat.systems.wolves.rules.sheet import DICE, DieName
from forums.phrases import gettext as _
from forums.phrases import gettext_lazy


class WolvesOdds(SystemOdds[Setup, Fighter, Orders]):
    PAIR_PLAN = gettext_lazy(
        "The smallest die is lost first, a horror die is used at its best moment (at once, if both "
        "have one), and nobody uses special moves."
    )
    GROUP_PLAN = gettext_lazy(
        "Enemies pair up at random so that everyone fights each round. The smallest die is lost "
        "first, horror dice are used at once, and nobody uses special moves."
    )
    TURN_WORK = 60
    PLAN = WolvesPlan
    CHECKS = frozenset({*DICE, "horror"})
    plan: WolvesPlan

    def solve(self, first: Fighter, second: Fighter, effort: Effort) -> Split:
        return self._solve(first, second, effort).best

    def orders(self, state: State[Fighter], dice: SeededDice) -> Orders:
        return self.plan.orders(state, dice)

    def is_stalled(self, state: State[Fighter]) -> bool:
        anyone_fights = any(self.plan.step(fighter).action.fights for fighter in state.able)
        return len(state.able) > PAIR and not anyone_fights

    def check_result(self, event: Event) -> Hashable:
        return (event.winner or "") if isinstance(event, Exchanged) else event

    def next_checks(self, state: State[Fighter], first: Fighter, second: Fighter) -> list[str]:
        if not self.plan.may_meet(state, first, second):
            return []
        horror = tuple(
            one.id
            for one, other in ((first, second), (second, first))
            if one.has_horror and self.plan.step(one, first=True).action.horror == other.id
        )
        exchange = Exchange(between=(first.id, second.id), horror=horror)
        orders = Orders(exchanges=(exchange,), moves=self.plan.moves(state, state.able, first=True))
        for event in self.probe(state, orders):
            if isinstance(event, Wounded) and event.sure_hit:
                return [self.hits(state.by_id[event.attacker], state.by_id[event.target], 1)]
            if isinstance(event, Exchanged):
                ours, theirs = (total_of(throw.bonuses) for throw in event.throws)
                rolled = Exchange(between=exchange.between, horror=event.horror)
                margins = totals(_sides(first, rolled), _sides(second, rolled))
                ahead, level, behind = map(percent, contest(margins, ours - theirs))
                line = _("Higher sum: %(first)s %(ahead)s, %(second)s %(behind)s, a tie %(level)s.")
                names = {"first": first.name, "second": second.name}
                return [line % {**names, "ahead": ahead, "level": level, "behind": behind}]
        return []

    def advice(self, first: Fighter, second: Fighter, effort: Effort) -> Iterator[str]:
        for fighter, enemy in ((first, second), (second, first)):
            if fighter.has_horror and not enemy.has_horror:
                yield self._horror_advice(fighter, enemy, effort)
            if len(fighter.lost_dice) < len(fighter.sheet.marks):
                yield from self._drop_advice(fighter, enemy, effort)

    def _solve(
        self, first: Fighter, second: Fighter, effort: Effort, first_drop: DieName | None = None
    ) -> chain.Solution:
        drops = (first_drop,) if first_drop else self.plan.drop(first), self.plan.drop(second)
        return chain.solve(first, second, self.setup.rules, effort, drops)

    def _horror_advice(self, fighter: Fighter, enemy: Fighter, effort: Effort) -> str:
        solution = self._solve(fighter, enemy, effort)
        now, later = solution.horror_now or solution.best, solution.horror_later or solution.best
        line = (
            _("%(name)s: use the horror die now. It wins %(now)s of fights, against %(later)s.")
            if solution.best == now
            else _("%(name)s: keep the horror die. That wins %(later)s of fights, against %(now)s.")
        )
        facts = {"now": percent(now.first), "later": percent(later.first)}
        return line % {"name": fighter.name, **facts}

    def _drop_advice(self, fighter: Fighter, enemy: Fighter, effort: Effort) -> Iterator[str]:
        # Dice of one size are one choice.
        choices: dict[int, DieName] = {}
        for die, sides in fighter.dice.items():
            choices.setdefault(sides, die)
        if len(choices) == 1:
            return
        wins = {
            sides: self._solve(fighter, enemy, effort, die).best.first
            for sides, die in sorted(choices.items())
        }
        best = max(wins, key=lambda sides: round(wins[sides], 12))
        yield _("%(name)s: the best die to lose is %(die)s. Chance to win without: %(all)s.") % {
            "name": fighter.name,
            "die": f"{DICE[choices[best]]} (d{best})",
            "all": ", ".join(f"d{sides} — {percent(chance)}" for sides, chance in wins.items()),
        }


def _sides(fighter: Fighter, exchange: Exchange) -> list[int]:
    return [sides for _fighter, _purpose, sides in wanted_dice(fighter, exchange)]


odds = OddsPart(WolvesOdds, WolvesLab())
