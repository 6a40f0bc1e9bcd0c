"""Who goes first."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from combat.rules.dice import DiceMissing, Hand
from combat.systems.custom.rules.records import Fighter
from combat.systems.custom.rules.ruleset import ORDER
from combat.systems.custom.rules.steps import Stage
from combat.systems.custom.rules.syntax import Number


def order_results(stage: Stage, fighters: Sequence[Fighter]) -> dict[str, Number]:
    """Those that were kept, and new ones for the able fighters who have none."""
    formula = stage.ruleset.definition.order
    results: dict[str, Number] = {each.id: Fraction(each.order) for each in fighters if each.order}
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
