"""Taking two fighters through an action's steps, as far as some place in them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from combat.odds.effort import Effort
from combat.rules.dice import NoDice, Tray
from combat.systems.custom.analysis.lookup import STEP_LISTS
from combat.systems.custom.analysis.throws import Throws
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.entering import entered
from combat.systems.custom.rules.faults import Path
from combat.systems.custom.rules.names import name_key
from combat.systems.custom.rules.ruleset import Ruleset, names_in
from combat.systems.custom.rules.scene import Scene
from combat.systems.custom.rules.sheet import Sheet
from combat.systems.custom.rules.sites import step_sites
from combat.systems.custom.rules.steps import Stage
from combat.systems.custom.rules.syntax import Formula

STEP_WORK = 60  # microseconds


class Passed(NamedTuple):
    """A step on the way: one before the place, or a table with the place in that row."""

    path: Path
    step: d.Step
    row: int | None = None

    @property
    def sites(self) -> list[tuple[Path, Formula]]:
        step = self.step
        if isinstance(step, d.Table):
            step = d.Table(on=step.on, table=step.table[: 0 if self.row is None else self.row + 1])
        return [(site.path, site.formula) for site in step_sites(self.path, step)]


def way_to(it: d.Definition, path: Path) -> list[Passed]:
    way: list[Passed] = []
    here: Any = it
    for depth, key in enumerate(path):
        if isinstance(key, int) and path[depth - 1] in STEP_LISTS:
            before = (Passed((*path[:depth], at), step) for at, step in enumerate(here[:key]))
            way += (each for each in before if not isinstance(each.step, d.Table | d.Do | d.Out))
            if path[depth + 3 : depth + 4] == ("then",):
                way.append(Passed(path[: depth + 1], here[key], int(path[depth + 2])))
        here = here[key] if isinstance(key, int) else getattr(here, key, None)
        if here is None or isinstance(here, dict):
            break
    return way


def scene_at(ruleset: Ruleset, sheets: Sequence[Sheet], path: Path, *, is_alone: bool) -> Scene:
    """In the first round. A `mutual` action is answered, and a condition's bearer has it."""
    it, actor = ruleset.definition, entered(sheets[0]).actor
    scene = Scene(actor, actor if is_alone else entered(sheets[1]).actor, 1)
    if path[0] == "actions":
        action = it.actions[int(path[1])]
        actor.picks["action"], scene.mutual = frozenset([action.key]), action.mutual
    elif path[0] == "conditions":
        actor.apply(it.conditions[int(path[1])].key, None)
    return scene


class Approach:
    """It rolls only what is read later. Of other steps, it plays those that no roll decides."""

    def __init__(
        self,
        scene: Scene,
        way: Sequence[Passed],
        ends: Sequence[Formula],
        effort: Effort,
        trials: int,
    ) -> None:
        self.scene, self.throws = scene, Throws(scene, effort, trials)
        self.reads = _keys(ends)  # every name that the result can depend on
        self._naturals = _naturals(ends)
        plan: list[tuple[Passed, set[str]]] = []
        for passed in reversed(way):
            step, formulas = passed.step, [formula for _path, formula in passed.sites]
            if isinstance(step, d.Roll) and name_key(step.roll) not in self.reads:
                continue
            plan.append((passed, set(self.reads)))
            if isinstance(step, d.Roll | d.Table):
                self.reads |= _keys(formulas)
                self._naturals |= _naturals(formulas)
        for passed, wanted in reversed(plan):
            effort.spend(STEP_WORK)
            self._pass(passed)
            self.throws.forget_all_but(wanted)

    def _pass(self, passed: Passed) -> None:
        step, scene, ruleset = passed.step, self.scene, self.scene.actor.ruleset
        if isinstance(step, d.Roll):
            key = name_key(step.roll)
            for roller in (scene.body(role, scene.actor) for role in step.rollers):
                self.throws.roll(key, step.formula, roller, with_natural=key in self._naturals)
        elif isinstance(step, d.Table):
            *_earlier, taken = rows_taken(self.throws, step, step.table[: (passed.row or 0) + 1])
            if any(taken):  # A row that only other fighters reach is entered all the same.
                self.throws.keep(taken)
        elif _keys(formula for _path, formula in passed.sites) <= {*ruleset.parts, "round"}:
            stage = Stage(ruleset, {}, scene.round, Tray(NoDice()))
            stage.run((step,), scene)
            self.throws.effort.spend(STEP_WORK)


def looked_at(throws: Throws, table: d.Table) -> list[int]:
    return list(map(math.floor, throws.numbers(table.on))) if table.on else []


def rows_taken(throws: Throws, table: d.Table, rows: Sequence[d.Row]) -> Iterator[list[bool]]:
    """For each row, the ways in which it is the first that fits."""
    on, left = looked_at(throws, table), [True] * len(throws.weights)
    for row in rows:
        fits = left
        if row.low:
            lows = throws.numbers(row.low, fits)
            fits = [fit and low <= n for fit, low, n in zip(fits, lows, on, strict=True)]
        if row.high:
            highs = throws.numbers(row.high, fits)
            fits = [fit and n <= high for fit, high, n in zip(fits, highs, on, strict=True)]
        if row.when:
            tests = throws.numbers(row.when, fits)
            fits = [fit and test != 0 for fit, test in zip(fits, tests, strict=True)]
        left = [was and not fit for was, fit in zip(left, fits, strict=True)]
        throws.effort.spend(len(left) / 10)
        yield fits


def _keys(formulas: Iterable[Formula]) -> set[str]:
    return {name.key for formula in formulas for name in names_in(formula.tree)}


def _naturals(formulas: Iterable[Formula]) -> set[str]:
    nodes = (node for formula in formulas for node in formula.tree.walk())
    calls = (node for node in nodes if isinstance(node, syntax.Call) and node.function == "natural")
    return {name.key for call in calls for name in names_in(call)}
