"""Every formula of a definition, with where it stands and what it can know there."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules.faults import Path
from combat.systems.custom.rules.names import name_key
from combat.systems.custom.rules.syntax import Formula

Made = frozenset[tuple[str, d.Role]]
# A "number" is a value's formula or a gift. It may hold dice if all that use it may.
Use = Literal["plain", "roll", "number", "bound", "start"]


class Site(NamedTuple):
    path: Path
    formula: Formula
    use: Use = "plain"
    made: Made = frozenset()  # the rolls made by then, and by whom
    owner: d.Role = "actor"  # of a bare name


class StepSite(NamedTuple):
    path: Path
    step: d.Step
    made: Made


def sites_of(it: d.Definition) -> Iterator[Site]:
    yield from _optional((), budget=it.budget, actions_per_turn=it.actions_per_turn)
    for place, value in enumerate(it.values):
        yield Site(("values", place, "formula"), value.formula, "number")
    for path, giver in givers_of(it):
        yield from _each((*path, "gives"), giver.gives, "number")
        yield from _optional(path, requires=getattr(giver, "requires", None))
    for place, pool in enumerate(it.pools):
        yield from _optional(("pools", place), "bound", max=pool.max, min=pool.min)
        yield from _optional(("pools", place), "start", start=pool.start)
    for place, action in enumerate(it.actions):
        yield from _optional(("actions", place), requires=action.requires)
        yield from _each(("actions", place, "cost"), action.cost, "plain")
    for step_site in steps_of(it):
        yield from step_sites(*step_site)
    yield from _optional((), "roll", order=it.order)
    for place, rule in enumerate(it.out):
        yield Site(("out", place, "when"), rule.when)
    yield from _optional(("limit",), score=it.limit.score if it.limit else None)


def givers_of(it: d.Definition) -> Iterator[tuple[Path, d.Option | d.Condition]]:
    for section, parts in (("choices", it.choices), ("inputs", it.inputs)):
        for place, part in enumerate(parts):
            for number, option in enumerate(part.options if isinstance(part, d.Pick) else ()):
                yield (section, place, "options", number), option
    for place, condition in enumerate(it.conditions):
        yield ("conditions", place), condition


def steps_of(it: d.Definition) -> Iterator[StepSite]:
    for place, action in enumerate(it.actions):
        yield from _steps(("actions", place, "steps"), action.steps, action.target == "self")
    for place, condition in enumerate(it.conditions):
        yield from _steps(("conditions", place, "each_turn"), condition.each_turn, True)
    yield from _steps(("each_turn",), it.each_turn, True)


def step_sites(path: Path, step: d.Step, made: Made = frozenset()) -> Iterator[Site]:
    """The step's own formulas, without those of the steps in its rows."""
    match step:
        case d.Roll():
            for roller in step.rollers:
                yield Site((*path, "formula"), step.formula, "roll", made, roller)
        case d.Table():
            yield from _optional(path, "plain", made, on=step.on)
            for place, row in enumerate(step.table):
                tests = {"from": row.low, "to": row.high, "when": row.when}
                yield from _optional((*path, "table", place), "plain", made, **tests)
        case d.PoolStep():
            yield Site((*path, "amount"), step.amount, "plain", made)
        case d.Apply():
            yield from _optional(path, "plain", made, turns=step.turns)


def _steps(
    path: Path, steps: d.Steps, is_alone: bool, made: Made = frozenset()
) -> Iterator[StepSite]:
    for place, step in enumerate(steps):
        yield StepSite((*path, place), step, made)
        if isinstance(step, d.Roll):
            rollers: tuple[d.Role, ...] = ("actor", "target") if is_alone else step.rollers
            made |= {(name_key(step.roll), role) for role in rollers}
        for number, row in enumerate(step.table if isinstance(step, d.Table) else ()):
            yield from _steps((*path, place, "table", number, "then"), row.then, is_alone, made)


def _optional(
    path: Path, use: Use = "plain", made: Made = frozenset(), /, **formulas: Formula | None
) -> Iterator[Site]:
    return (Site((*path, key), each, use, made) for key, each in formulas.items() if each)


def _each(path: Path, formulas: Mapping[str, Formula], use: Use) -> Iterator[Site]:
    return (Site((*path, name), formula, use) for name, formula in formulas.items())
