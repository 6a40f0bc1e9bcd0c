"""Who goes first."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from combat.rules.dice import DiceMissing, Hand, NoDice, Tray
from combat.rules.state import State
from combat.systems.custom.rules.reach import reach_of
from combat.systems.custom.rules.records import Fighter
from combat.systems.custom.rules.ruleset import ORDER
from combat.systems.custom.rules.steps import Stage
from combat.systems.custom.rules.syntax import Number
from forums.errors import Refusal


def order_results(stage: Stage, fighters: Sequence[Fighter]) -> dict[str, Number]:
    """Those that were kept, and new ones for the able fighters who have none."""
    formula = stage.ruleset.definition.order
    results = _kept(fighters)
    missing: list[Hand] = []
    for body in stage.bodies.values():
        if formula and body.able and body.id not in results:
            try:
                results[body.id] = stage.roll(ORDER, formula, stage.scene(body), body).total
            except DiceMissing as lacking:
                missing += lacking.hands
    if missing:
        raise DiceMissing(tuple(missing))
    return results


def acting(fighters: Sequence[Fighter], results: Mapping[str, Number]) -> list[Fighter]:
    """Those who have a turn in this round, in order."""
    ordered = sorted(fighters, key=lambda fighter: -results.get(fighter.id, 0))
    if fighters[0].sheet.ruleset.definition.pace != "one_by_one":
        return [fighter for fighter in ordered if fighter.able]
    after = next((place + 1 for place, fighter in enumerate(ordered) if fighter.went_last), 0)
    return [fighter for fighter in (*ordered[after:], *ordered[:after]) if fighter.able][:1]


def stage_before(state: State[Fighter]) -> Stage:
    """The coming round's, with nothing declared and no dice."""
    return Stage.of(state.fighters, state.rounds + 1, Tray(NoDice()))


def next_up(state: State[Fighter]) -> Fighter | None:
    """Whose turn the coming round is, if it is one turn and the order is known."""
    ruleset = state.fighters[0].sheet.ruleset
    formula = ruleset.definition.order
    if ruleset.definition.pace != "one_by_one" or state.is_over:
        return None
    results = _kept(state.fighters)
    if formula and any(each.id not in results for each in state.able):
        if reach_of(ruleset).needs_declarations(formula):
            return None
        try:
            results = order_results(stage_before(state), state.fighters)
        except (DiceMissing, Refusal):
            return None
    return acting(state.fighters, results)[0]


def _kept(fighters: Sequence[Fighter]) -> dict[str, Number]:
    return {each.id: Fraction(each.order) for each in fighters if each.order}
