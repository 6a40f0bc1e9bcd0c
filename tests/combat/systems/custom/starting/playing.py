"""Whole fights in a system that the test knows nothing about."""

import random

from combat.systems.custom.rules.reading import ruleset_of
from forums.systems import defined


class SeededDice:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def face(self, die):
        return self.random.randint(1, die.sides)

    def lumps(self, hand):
        return ()


def referee_of(definition, a=None, b=None):
    fighters = [{"id": "a", "sheet": a or {}}, {"id": "b", "sheet": b or {}}]
    setup = {"format": 1, "system": "custom", "definition": definition, "fighters": fighters}
    return defined(definition).fights.from_json(setup)


def fought(definition, seed, *, a=None, b=None, pick=lambda actions: actions[0], rounds=150):
    """The state after each round, while each fighter plays the action that `pick` picks."""
    referee, dice = referee_of(definition, a, b), SeededDice(seed)
    states = [referee.start()]
    while not states[-1].is_over and len(states) <= rounds:
        turns = {}
        for own, other in ("ab", "ba"):
            action = pick(ruleset_of(definition).turn_actions)
            target = {"enemy": other, "ally": own}.get(action.target)
            turns[own] = {"actions": [{"do": action.name, "target": target}]}
        orders = referee.load_orders({"turns": turns})
        states.append(referee.resolve(states[-1], orders, dice).state)
    return states


def numbers(states):
    """What does not depend on the language."""
    return [
        [(each.levels, each.able, [turns for _name, turns in each.conditions]) for each in fighters]
        for fighters in (state.fighters for state in states)
    ]
