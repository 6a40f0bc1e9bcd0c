"""What the pools that carry are for, judged by what the rules do with them."""

from collections.abc import Iterator
from functools import lru_cache

from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules.build import carried_pools
from combat.systems.custom.rules.names import name_key, word_key
from combat.systems.custom.rules.reach import reach_of
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.sites import sites_of


def givable_pools(ruleset: Ruleset) -> list[d.Pool]:
    """Those that put nobody out, so that a GM may give and take them like coins."""
    reach = reach_of(ruleset)
    vital = {key for rule in ruleset.definition.out for _whose, key in reach.of(rule.when)}
    return [pool for pool in carried_pools(ruleset) if pool.key not in vital]


def stores(ruleset: Ruleset) -> list[d.Pool]:
    """Such as prey or herbs, which rest would empty. Fatigue, which only fights add to, is none."""
    in_fights = _gained(_fight_steps(ruleset))
    checks = (action for action in ruleset.definition.actions if action.kind == "check")
    in_checks = _gained(step for check in checks for step in d.every_step(check.steps))
    own_start = (pool for pool in givable_pools(ruleset) if pool.start)
    return [pool for pool in own_start if pool.key in in_checks or pool.key not in in_fights]


@lru_cache(maxsize=64)
def idle_in_fights(ruleset: Ruleset) -> frozenset[str]:
    """The names of the stores that no fight reads or changes, and so need not show."""
    it, reach = ruleset.definition, reach_of(ruleset)
    checks = {("actions", at) for at, action in enumerate(it.actions) if action.kind == "check"}
    formulas = (site.formula for site in sites_of(it) if site.path[:2] not in checks)
    steps = [*_fight_steps(ruleset)]
    if any(
        isinstance(it, d.Do) and ruleset.actions[word_key(it.do)].kind == "check" for it in steps
    ):
        return frozenset()
    named = [step.pool for step in steps if isinstance(step, d.PoolStep)]
    named += [pool for action in it.actions if action.kind != "check" for pool in action.cost]
    named += [pool.spills_into for pool in it.pools if pool.spills_into]
    used = {*map(name_key, named), *(key for each in formulas for _whose, key in reach.of(each))}
    return frozenset(pool.name for pool in stores(ruleset) if pool.key not in used)


def _fight_steps(ruleset: Ruleset) -> Iterator[d.Step]:
    it = ruleset.definition
    lists = [action.steps for action in it.actions if action.kind != "check"]
    for steps in (*lists, *(condition.each_turn for condition in it.conditions), it.each_turn):
        yield from d.every_step(steps)


def _gained(steps: Iterator[d.Step]) -> set[str]:
    return {name_key(step.pool) for step in steps if isinstance(step, d.Gain)}
