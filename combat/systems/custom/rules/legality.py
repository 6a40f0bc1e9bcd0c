"""Whether a build keeps to its system's ranges, budget and requirements."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from combat.systems.custom.rules.body import out_of_range
from combat.systems.custom.rules.build import Build, scene_of
from combat.systems.custom.rules.calculation import number_of, whole_of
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
    """It raises a `Refusal` if a formula fails."""
    if build.unlimited:
        return
    it = ruleset.definition
    for stat in it.stats:
        if not stat.min <= build.number(stat) <= stat.max:
            yield out_of_range(stat)
    if (points := points_of(build, ruleset)) and points.left < 0:
        cause = _("Points allocated: %(spent)s, but only %(budget)s granted. Take back %(over)s.")
        yield cause % {**points._asdict(), "over": -points.left}
    picked = (option for choice in it.choices for option in build.options(choice))
    if demanding := [(option.name, option.requires) for option in picked if option.requires]:
        scene = _rested(build, ruleset)
        for name, requires in demanding:
            if not number_of(requires, scene):
                yield _("“%(name)s” requires: %(what)s.") % {"name": name, "what": requires.label()}


def _rested(build: Build, ruleset: Ruleset) -> Scene:
    """Wounds make no sheet illegal."""
    return scene_of(replace(build, pools={}), ruleset)
