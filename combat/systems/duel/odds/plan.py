from dataclasses import replace

from combat.odds.dice import SeededDice
from combat.odds.plan import Plan, PlannedStep, move_words, target_words, targets
from combat.rules.state import State
from combat.systems.duel.rules.records import Action, Fighter, Orders
from combat.systems.duel.rules.resolver import IDLE
from combat.systems.duel.rules.sheet import STATS
from forums.phrases import pgettext

# An attack must name a target, and no fighter's id is blank.
ANYONE = " "


class DuelPlan(Plan[Fighter, Orders, Action]):
    def action_in(self, orders: Orders, fighter: Fighter) -> Action:
        return orders.actions.get(fighter.id, IDLE)

    def is_attack(self, action: Action) -> bool:
        return action.do == "attack"

    def repeated(self, action: Action) -> Action:
        return replace(action, no_dodge=False)

    def standard(self, fighter: Fighter, latest: Action | None) -> Action:
        return Action(do="attack", target=ANYONE, boost=latest.boost if latest else {})

    def orders(self, state: State[Fighter], dice: SeededDice, *, first: bool = False) -> Orders:
        actions = {}
        for fighter in state.able:
            action = self.step(fighter, first=first).action
            target = dice.pick(targets(state, fighter, action.target)).id if action.victim else None
            actions[fighter.id] = replace(action, target=target)
        orders = Orders(actions=actions, moves=self.moves(state, state.able, first=first))
        return self.with_further_blows(
            orders, state, dice, first=first, aims=lambda own: actions[own].victim
        )

    def words(self, state: State[Fighter], fighter: Fighter, step: PlannedStep[Action]) -> str:
        action = step.action
        names = {
            "attack": pgettext("plan", "attack"),
            "defend": pgettext("plan", "defence"),
            "idle": pgettext("plan", "no action"),
        }
        parts = [
            names[action.do],
            *(target_words(state, fighter, action.target) if action.victim else ()),
            *(f"{STATS[stat]} +{points}" for stat, points in action.boost.items() if points),
            *move_words(step),
            *[pgettext("plan", "no dodging")] * action.no_dodge,
        ]
        return ", ".join(parts)
