from collections import Counter

import pytest

from combat.odds.effort import SECOND, Effort, TooMuchWorkError
from combat.rules.dice import Cast
from combat.systems.custom.odds.distributions import distribution
from combat.systems.custom.rules.calculation import Calculation
from combat.systems.custom.rules.entering import entered
from combat.systems.custom.rules.parser import parse
from combat.systems.custom.rules.reading import ruleset_of
from combat.systems.custom.rules.sheet import Sheet
from forums.errors import Refusal
from tests.combat.systems.custom.files import system


def alone():
    ruleset = ruleset_of(system(values=[{"name": "claw", "formula": "1d3 + health / 4"}]))
    return entered(Sheet(id="a").under(ruleset.vocabulary))


def by_every_throw(formula):
    found, waiting = Counter(), [((), 1.0)]

    class Short(Exception):  # noqa: N818
        pass

    while waiting:
        faces, chance = waiting.pop()
        left = list(faces)

        def roller(count, sides, _as_sum, left=left):
            if len(left) < count:
                raise Short(sides)
            return Cast(tuple(left.pop(0) for _die in range(count)))

        scene = alone()
        calculation = Calculation(scene, roller)
        try:
            total = calculation.formula(formula, scene.actor)
        except Short as short:
            [sides] = short.args
            waiting += [((*faces, face), chance / sides) for face in range(1, sides + 1)]
        else:
            found[total, calculation.natural] += chance
    return found


@pytest.mark.parametrize(
    "text",
    [
        "7 / 2",
        "2d4 - 1d3 + health",
        "claw * claw / 1d2",
        "(1d3 - 1)d(1d3)",
        "best(2; 4d3) + worst(1; 2d2)",
        "worst(1d4 - 1; (1d2)d3)",
        "successes(1d3 + 0.5; 3d3)",
        "if(1d3 > 1; 1d4; -claw)",
        "1d2 = 1 and 1d3 - 1 and 1d2 > 1",
        "1d2 = 1 or not 1d3 - 1 or 1d2 > 1",
        "if(1d2 > 2; 1d4 / 0; 1) + (1d2 > 0 or 1d2 / 0)",
        "min(1d4; 1d3; 2) + max(1d2; 1.5) + mod(1d4; 1d2)",
        "up(1d4 / 3) + down(1d4 / 3) + nearest(1d3 / 2) + abs(1d3 - 2)",
        "3d1 + 0d6 + best(1; 0d6)",
    ],
)
def test_it_is_what_every_throw_gives(text):
    scene, formula = alone(), parse(text)
    expected = by_every_throw(formula)
    assert distribution(formula, scene, scene.actor, Effort(SECOND)) == pytest.approx(expected)
    totals = Counter()
    for (total, _natural), chance in expected.items():
        totals[total, 0] += chance
    bare = distribution(formula, scene, scene.actor, Effort(SECOND), with_natural=False)
    assert bare == pytest.approx(totals)


@pytest.mark.parametrize(
    ("text", "cause"), [("6 / (1d6 - 1)", "divides by zero"), ("(99 + 1d2)d2", "101d2")]
)
def test_a_throw_that_cannot_be_worked_out_is_refused(text, cause):
    scene = alone()
    with pytest.raises(Refusal, match=cause):
        distribution(parse(text), scene, scene.actor, Effort(SECOND))


@pytest.mark.parametrize("text", ["100d1000", "best(50; 100d1000)", "d1000 * d1000 * d1000"])
def test_work_is_bounded(text):
    scene = alone()
    with pytest.raises(TooMuchWorkError):
        distribution(parse(text), scene, scene.actor, Effort(SECOND / 20))
