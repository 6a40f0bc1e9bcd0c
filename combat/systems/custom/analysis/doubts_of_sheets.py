"""Warnings of how fighters enter a fight, and how it can end."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from combat.systems.custom.analysis.doubts import Doubt
from combat.systems.custom.analysis.fighters import sample_builds
from combat.systems.custom.analysis.salvage import Salvage
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.build import Build, scene_of
from combat.systems.custom.rules.calculation import number_of, whole_of
from combat.systems.custom.rules.declarations import costs_of, is_allowed
from combat.systems.custom.rules.faults import Path
from combat.systems.custom.rules.names import name_key
from combat.systems.custom.rules.reach import reach_of
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.scene import Scene
from combat.systems.custom.rules.sites import steps_of
from forums.errors import Refusal
from forums.phrases import gettext as _

MOST_OPERATIONS = 5_000  # for trying every option on a fighter


def doubts(salvage: Salvage) -> Iterator[Doubt]:
    """These are about the system as a whole, so they wait until it is sound."""
    if salvage.patched:
        return
    ruleset, (build, _second) = salvage.ruleset, sample_builds(salvage.ruleset)
    try:
        scene = scene_of(build, ruleset)
        yield from _of_budget(ruleset, scene)
        yield from _of_entering(ruleset, build, scene)
        yield from _of_costs(ruleset, scene)
        yield from _of_ending(ruleset, scene)
    except Refusal as refusal:
        yield Doubt((), _("An ordinary fighter cannot fight. %(cause)s") % {"cause": refusal})


def _of_budget(ruleset: Ruleset, scene: Scene) -> Iterator[Doubt]:
    it = ruleset.definition
    if not it.budget:
        return
    stats, points = [each for each in it.stats if not each.gm_only], whole_of(it.budget, scene)
    is_fixed = isinstance(it.budget.tree, syntax.Constant)
    if points < (total := sum(stat.min for stat in stats)):
        words = _(
            "The stats' minimums add up to %(total)s, but the points are only %(points)s. "
            "Give more points, or lower the minimums."
        )
    elif points < (total := sum(stat.usual for stat in stats)):
        words = _(
            "The stats' defaults add up to %(total)s, but the points are only %(points)s. "
            "Give more points, or lower the defaults."
        )
    elif is_fixed and stats and points >= (total := sum(stat.max for stat in stats)):
        words = _(
            "The stats' maximums add up to only %(total)s, so everyone can take them all. "
            "Give fewer points, or raise the maximums."
        )
    else:
        return
    yield Doubt(("budget",), words % {"total": total, "points": points}, is_mild=not is_fixed)


def _of_entering(ruleset: Ruleset, build: Build, scene: Scene) -> Iterator[Doubt]:
    if not scene.actor.able:
        yield _out_at_once(ruleset, scene)
        return
    if not _can_enter(replace(build, stats={}), ruleset):
        words = _(
            "A fighter whose stats are left at their defaults cannot enter a fight. "
            "Raise the minimums, or add a number to the pool's maximum."
        )
        yield Doubt(("stats",), words, is_mild=True)
    options = (
        (("choices", place, "options", number), choice, option)
        for place, choice in enumerate(ruleset.definition.choices)
        for number, option in enumerate(choice.options)
    )
    affordable = MOST_OPERATIONS // (scene.work.operations + 5 * len(ruleset.parts) + 20)
    for path, choice, option in islice(options, affordable):
        picked = build.with_options(choice, [option.identity])
        if is_allowed(option, scene) and not _can_enter(picked, ruleset):
            words = _(
                "With “%(name)s” a fighter is out before the fight begins. Check what it gives."
            )
            yield Doubt(path, words % {"name": option.name})


def _can_enter(build: Build, ruleset: Ruleset) -> bool:
    try:
        return scene_of(build, ruleset).actor.able
    except Refusal:
        return False


def _out_at_once(ruleset: Ruleset, scene: Scene) -> Doubt:
    rules = ruleset.definition.out
    place, rule = next(each for each in enumerate(rules) if number_of(each[1].when, scene))
    for pool in (ruleset.pools[key] for key in _reads(ruleset, rule) if key in ruleset.pools):
        path: Path = ("pools", ruleset.definition.pools.index(pool))
        if ruleset.life == (pool, True) and not pool.start:
            words = _("“%(name)s” starts full, so a fighter is out at once. Let it start at 0.")
            return Doubt((*path, "start"), words % {"name": pool.name})
        if scene.actor.left[pool.key] <= 0:
            words = _(
                "“%(name)s” starts empty, so a fighter is out at once. "
                "Check its maximum, and what it starts with."
            )
            return Doubt(path, words % {"name": pool.name})
    words = _("This holds from the start, so a fighter is out at once. Check the comparison.")
    return Doubt(("out", place, "when"), words)


def _of_costs(ruleset: Ruleset, scene: Scene) -> Iterator[Doubt]:
    for place, action in enumerate(ruleset.definition.actions):
        fixed = {n: c for n, c in action.cost.items() if isinstance(c.tree, syntax.Constant)}
        for key, cost in costs_of(replace(action, cost=fixed), scene).items():
            pool, most = ruleset.pools[key], scene.actor.maximum[key] - scene.actor.minimum[key]
            if cost > most and isinstance(pool.max.tree, syntax.Constant):
                words = _(
                    "It costs %(cost)s, but “%(pool)s” holds only %(most)s, so nobody can do it. "
                    "Lower the cost."
                )
                details = {"cost": cost, "pool": pool.name, "most": most}
                yield Doubt(("actions", place, "cost"), words % details)


def _of_ending(ruleset: Ruleset, scene: Scene) -> Iterator[Doubt]:
    it = ruleset.definition
    if not ruleset.turn_actions:
        yield Doubt(("actions",), _("There is nothing to do in a fight. Add an action."))
        return
    if not scene.actor.able:
        return
    idle = [_why_idle(ruleset, scene, place) for place in range(len(it.out))]
    can_end = it.limit or not all(idle) or any(isinstance(s, d.Out) for s in _steps(ruleset))
    yield from (doubt._replace(is_mild=bool(can_end)) for doubt in idle if doubt)
    if not can_end and not it.out:
        words = _(
            "Nobody ever goes out, so a fight lasts until the GM ends it. "
            "If it should end by itself, add a way of going out or a limit of rounds."
        )
        yield Doubt(("out",), words, is_mild=True)


def _why_idle(ruleset: Ruleset, scene: Scene, place: int) -> Doubt | None:
    """Why a way of going out never comes to hold, if that is plain."""
    rule, path = ruleset.definition.out[place], ("out", place, "when")
    reads = _reads(ruleset, rule)
    changing = [key for key in reads if not isinstance(ruleset.parts.get(key), d.Choice)]
    if not changing:
        words = _("Nothing in a fight changes this, so nobody goes out by it. Look at a pool.")
        return Doubt(path, words)
    if len(changing) > 1 or not (pool := ruleset.pools.get(changing[0])):
        return None
    when_empty, when_full = (
        _holds_at(rule, scene, pool.key, end) for end in ("minimum", "maximum")
    )
    lowered, raised = _changes(ruleset, pool)
    details = {
        "pool": pool.name,
        "min": scene.actor.minimum[pool.key],
        "max": scene.actor.maximum[pool.key],
    }
    if (when_empty and lowered) or (when_full and raised):
        return None
    if when_empty:
        words = _("Nothing takes “%(pool)s” away, so nobody goes out by it. Add a step that does.")
    elif when_full:
        words = _("Nothing adds to “%(pool)s”, so nobody goes out by it. Add a step that does.")
    elif _is_threshold(rule):
        words = _(
            "“%(pool)s” stays from %(min)s to %(max)s, so this never holds. "
            "Compare it with ≤ or ≥, or change the pool's bounds."
        )
    else:
        return None
    return Doubt(path, words % details)


def _is_threshold(rule: d.OutRule) -> bool:
    test = rule.when.tree
    return isinstance(test, syntax.Comparison) and test.sign not in {"=", "!="}


def _holds_at(rule: d.OutRule, scene: Scene, pool: str, end: str) -> bool:
    body = scene.actor
    there = replace(body, left=body.left | {pool: getattr(body, end)[pool]})
    return bool(number_of(rule.when, Scene(there, there, 1)))


def _changes(ruleset: Ruleset, pool: d.Pool) -> tuple[bool, bool]:
    """Whether anything lowers it, and whether anything raises it."""
    steps = [step for step in _steps(ruleset) if isinstance(step, d.PoolStep)]
    own = {type(step) for step in steps if name_key(step.pool) == pool.key}
    lost = {name_key(step.pool) for step in steps if isinstance(step, d.Lose)}
    while more := {name_key(ruleset.pools[key].spills_into or key) for key in lost} - lost:
        lost |= more
    lost.update(name_key(name) for action in ruleset.turn_actions for name in action.cost)
    return pool.key in lost or d.Set in own, bool(own & {d.Gain, d.Set})


def _steps(ruleset: Ruleset) -> Iterator[d.Step]:
    return (step for _path, step, _made in steps_of(ruleset.definition))


def _reads(ruleset: Ruleset, rule: d.OutRule) -> list[str]:
    return sorted({key for _whose, key in reach_of(ruleset).of(rule.when)})
