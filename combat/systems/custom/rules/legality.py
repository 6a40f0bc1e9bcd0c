"""Whether a build keeps to its system's ranges, budget and requirements."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from combat.systems.custom.rules.body import out_of_range
from combat.systems.custom.rules.build import Build, scene_of
from combat.systems.custom.rules.calculation import whole_of
from combat.systems.custom.rules.declarations import is_allowed
from combat.systems.custom.rules.definition import Option
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.scene import Scene
from forums.phrases import gettext as _


class Points(NamedTuple):
    spent: int
    budget: int

    @property
    def left(self) -> int:
        return self.budget - self.spent


def points_of(build: Build, ruleset: Ruleset) -> Points | None:
    """None if no budget holds. It raises a `Refusal` if a formula fails."""
    it = ruleset.definition
    if it.budget is None or build.unlimited:
        return None
    spent = sum(build.number(stat) for stat in it.stats if not stat.gm_only)
    return Points(spent, whole_of(it.budget, _rested(build, ruleset)) + build.extra_points)


def breaches_of(build: Build, ruleset: Ruleset) -> Iterator[str]:
    """Of the ranges and the budget. It raises a `Refusal` if a formula fails."""
    if build.unlimited:
        return
    it = ruleset.definition
    for stat in it.stats:
        if not stat.min <= build.number(stat) <= stat.max:
            yield out_of_range(stat)
    if (points := points_of(build, ruleset)) and points.left < 0:
        cause = _("Points allocated: %(spent)s, but only %(budget)s granted. Take back %(over)s.")
        yield cause % {**points._asdict(), "over": -points.left}


def unearned_options(build: Build, ruleset: Ruleset) -> list[Option]:
    """Those whose requirement fails. It raises a `Refusal` if a formula does."""
    picked = (option for choice in ruleset.definition.choices for option in build.options(choice))
    demanding = [option for option in picked if option.requires]
    if build.unlimited or not demanding:
        return []
    scene = _rested(build, ruleset)
    return [option for option in demanding if not is_allowed(option, scene)]


def _rested(build: Build, ruleset: Ruleset) -> Scene:
    """Wounds make no sheet illegal."""
    return scene_of(replace(build, pools={}), ruleset)
