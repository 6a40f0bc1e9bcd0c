from collections.abc import Hashable, Iterator
from itertools import takewhile

from characters.rules.moves import Attack
from combat.odds.dice import SeededDice
from combat.odds.effort import Effort
from combat.odds.plan import targets
from combat.odds.results import Split
from combat.odds.system import OddsPart, SystemOdds
from combat.odds.wording import percent
from combat.rules.events import Event, total_of
from combat.rules.state import State
from combat.systems.shinobi.odds import chain
from combat.systems.shinobi.odds.lab import ShinobiLab
from combat.systems.shinobi.odds.plan import ShinobiPlan, attack_words
from combat.systems.shinobi.rules import sums
from combat.systems.shinobi.rules.orders import Orders, Setup
from combat.systems.shinobi.rules.records import Attacked, Fighter
from combat.systems.shinobi.rules.sheet import PUNCH, SHURIKEN
from forums.dice.notation import parse_expression
from forums.phrases import gettext as _
from forums.phrases import gettext_lazy

HARMLESS = Attack()
OTHER_STOCK_ATTACK = {PUNCH: SHURIKEN, SHURIKEN: PUNCH}
WORTH_MENTIONING = 0.01


class ShinobiOdds(SystemOdds[Setup, Fighter, Orders]):
    PAIR_PLAN = gettext_lazy(
        "They take turns in the listed order, keep their postures and repeat their usual attacks, "
        "spending no chakra."
    )
    GROUP_PLAN = gettext_lazy(
        "They take turns in the listed order, keep their postures and repeat their usual attacks "
        "on random enemies, spending no chakra."
    )
    TURN_WORK = 80
    PLAN = ShinobiPlan
    CHECKS = frozenset({"attack"})
    plan: ShinobiPlan

    def solve(self, first: Fighter, second: Fighter, effort: Effort) -> Split:
        return chain.solve(self._side(first), self._side(second), self.setup.rules, effort)

    def orders(self, state: State[Fighter], dice: SeededDice) -> Orders:
        return self.plan.orders(state, dice)

    def next_checks(self, state: State[Fighter], first: Fighter, second: Fighter) -> list[str]:
        return [*self._next_attack(state, first, second), *self._next_attack(state, second, first)]

    def advice(self, first: Fighter, second: Fighter, effort: Effort) -> Iterator[str]:
        """Anyone can punch or throw a shuriken, and the wrong choice can lose the fight."""
        sides, rules = [self._side(first), self._side(second)], self.setup.rules
        for seat, side in enumerate(sides):
            if side.attack not in OTHER_STOCK_ATTACK:
                continue
            other, target = side._replace(attack=OTHER_STOCK_ATTACK[side.attack]), sides[1 - seat]
            aims = [
                chain.hit_chance(one, target.fighter, rules, weakened=False)
                for one in (side, other)
            ]
            if aims[1] <= aims[0]:
                continue
            before, after = (
                chain.solve(*((target, one) if seat else (one, target)), rules, effort)[seat]
                for one in (side, other)
            )
            if after - before > WORTH_MENTIONING:
                line = _("%(name)s: %(attack)s every round would win %(chance)s of fights.")
                facts = {"attack": attack_words(other.attack), "chance": percent(after)}
                yield line % {"name": side.fighter.name, **facts}

    def is_stalled(self, state: State[Fighter]) -> bool:
        return not any(
            chain.hit_chance(side, enemy, self.setup.rules, weakened=one.status == "weakened")
            for one in state.able
            if _can_hurt((side := self._side(one)).attack)
            for enemy in targets(state, one, self.plan.step(one).action.target)
        )

    def check_result(self, event: Event) -> Hashable:
        return event.hit if isinstance(event, Attacked) else event

    def _side(self, fighter: Fighter) -> chain.Side:
        action = self.plan.step(fighter).action
        return chain.Side(fighter, action.attack or HARMLESS, action.all_out)

    def _next_attack(self, state: State[Fighter], one: Fighter, target: Fighter) -> Iterator[str]:
        if not any(other is target for other in self.plan.first_targets(state, one)):
            return
        # By this turn, those who go earlier have changed their postures and their guard.
        earlier = [*takewhile(lambda other: other is not one, self.plan.in_order(state.able))]
        actions = {other.id: self.plan.step(other, first=True).action for other in (*earlier, one)}
        turns = (
            *(actions[other.id].turn(other, None) for other in earlier),
            actions[one.id].turn(one, target.id),
        )
        acting = [other for other in (*earlier, one) if not actions[other.id].waits]
        theirs = actions.get(target.id)
        exposed = self.setup.rules.all_out if theirs and theirs.all_out and not theirs.waits else 0
        orders = Orders(turns=turns, moves=self.plan.moves(state, acting, first=True))
        for event in self.probe(state, orders):
            if isinstance(event, Attacked) and event.throw:
                armour = total_of(event.armour) - exposed
                chance = chain.chance_to_beat(total_of(event.throw.bonuses), armour)
                yield self.hits(one, target, chance)
            elif isinstance(event, Attacked):
                yield self.hits(one, target, 1)


def _can_hurt(attack: Attack) -> bool:
    roll = parse_expression(attack.damage)
    highest = sum(term.count * (term.sides if term.sign > 0 else -1) for term in roll.dice)
    return sums.damage(highest + roll.constant) > 0


odds = OddsPart(ShinobiOdds, ShinobiLab())
