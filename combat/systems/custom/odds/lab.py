"""The builds of a defined system: its players' stats at a budget, with each of their choices."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice, product
from typing import TypeAlias

from combat.odds.dice import SeededDice
from combat.odds.effort import MILLISECOND, Effort, TooMuchWorkError
from combat.odds.fight import SEED
from combat.odds.system import Contender, Scale, SystemLab
from combat.systems.custom.odds.distributions import OPERATION_WORK
from combat.systems.custom.rules.calculation import whole_of
from combat.systems.custom.rules.declarations import is_allowed
from combat.systems.custom.rules.definition import Choice, Option, Stat
from combat.systems.custom.rules.entering import entered
from combat.systems.custom.rules.limits import MAX_ROUND_WORK
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.scene import Scene
from combat.systems.custom.rules.sheet import Sheet
from forums.errors import Refusal
from forums.phrases import gettext as _
from forums.phrases import gettext_lazy
from forums.records import Json

MAX_BUILDS = 21
MAX_UPGRADES = 8  # of one sheet
LISTING_WORK = 100 * MILLISECOND
DRAWS = 200  # of random builds, where there are too many to list

Build: TypeAlias = tuple[tuple[Option, ...], tuple[int, ...]]


class DefinedLab(SystemLab):
    def __init__(self, ruleset: Ruleset) -> None:
        it, self.ruleset = ruleset.definition, ruleset
        self.stats = [stat for stat in it.stats if not stat.gm_only]
        single = [choice for choice in it.choices if not choice.many and len(choice.options) > 1]
        own = [choice for choice in single if not choice.gm_only]
        # Where the players choose nothing, the GM's ranks are all that there is to compare.
        self.choices = own if own or self.stats else single
        self.TAKES_TURNS = it.pace != "together" or not all(
            action.mutual for action in ruleset.turn_actions if action.target != "self"
        )
        self.SCALE = self._scale()
        self.LEGEND = ""
        self.STEP_NOTE = gettext_lazy("A step is one more point in a stat, or one more trait.")

    def builds(self, step: int) -> list[Contender]:
        return [self._contender(build) for build in self._builds(step)[0]]

    def legend(self, step: int) -> str:
        parts = [" · ".join(stat.name for stat in self.stats), *(one.name for one in self.choices)]
        lines = [_("A build is: %(parts)s.") % {"parts": ", ".join(filter(None, parts))}] * any(
            parts
        )
        builds, are_all = self._builds(step)
        if not are_all:
            line = _("There are too many builds to try them all, so these %(count)s are a sample.")
            lines.append(line % {"count": len(builds)})
        return " ".join(lines)

    def upgrades(self, sheet: Json) -> list[Contender]:
        effort, found = Effort(LISTING_WORK / 10), []
        with suppress(TooMuchWorkError):
            for label, written in islice(self._steps_up(sheet.get("sheet", {})), MAX_UPGRADES):
                if self._is_legal(written, effort, any_options=sheet.get("sheet", {})):
                    found.append(Contender(label, sheet | {"sheet": written}))
        return found

    def rested(self, sheet: Json) -> Json:
        return {key: entry for key, entry in sheet.items() if key != "start"}

    def _steps_up(self, written: Json) -> Iterator[tuple[str, Json]]:
        it = self.ruleset.definition
        for stat in it.stats:
            if (number := written.get(stat.name, stat.usual)) < stat.max and not stat.gm_only:
                yield f"{stat.name} +1", written | {stat.name: number + 1}
        for choice in (choice for choice in it.choices if choice.many):
            held = written.get(choice.name, [])
            for option in (option for option in choice.options if option.name not in held):
                yield f"+ {option.name}", written | {choice.name: [*held, option.name]}

    def _scale(self) -> Scale | None:
        if not self.stats:
            return None
        least, most = (sum(getattr(stat, end) for stat in self.stats) for end in ("min", "max"))
        points = self._usual_budget
        if points is None:
            usual = sum(stat.usual for stat in self.stats)
            points = usual if least < usual < most else (least + most) // 2
        label = gettext_lazy("Points to allocate")
        return Scale(label, max(least, min(points, most)), most, minimum=least)

    @cached_property
    def _usual_budget(self) -> int | None:
        return self._budget({}, Effort(float("inf")))

    def _budget(self, written: Json, effort: Effort) -> int | None:
        budget, scene = self.ruleset.definition.budget, self._entered(written, effort)
        with suppress(Refusal):
            return whole_of(budget, scene) if budget and scene else None
        return None

    def _points(self, step: int, options: Sequence[Option], effort: Effort) -> int:
        """A rank that brings more points than the first one still brings them."""
        own = self._budget(self._written((tuple(options), ())), effort)
        points = (
            step if own is None or self._usual_budget is None else step + own - self._usual_budget
        )
        return min(points, sum(stat.max for stat in self.stats))

    def _builds(self, step: int) -> tuple[list[Build], bool]:
        """And whether they are all that there are."""
        listed: list[Build] = []
        with suppress(TooMuchWorkError):
            for build in self._every_build(step, Effort(LISTING_WORK)):
                if len(listed) == MAX_BUILDS:
                    break
                listed.append(build)
            else:
                return listed, True
        drawn: dict[str, Build] = {}
        with suppress(TooMuchWorkError):
            for build in self._random_builds(step, Effort(LISTING_WORK)):
                drawn[self._contender(build).label] = build
                if len(drawn) == MAX_BUILDS:
                    break
        return max([*drawn.values()], listed[:2], key=len), False

    def _every_build(self, step: int, effort: Effort) -> Iterator[Build]:
        for options in product(*(choice.options for choice in self.choices)):
            for numbers in _spreads(self.stats, self._points(step, options, effort)):
                if self._is_legal(self._written((options, numbers)), effort):
                    yield options, numbers

    def _random_builds(self, step: int, effort: Effort) -> Iterator[Build]:
        dice = SeededDice(SEED)
        for _draw in range(DRAWS):
            options = tuple(dice.pick(choice.options) for choice in self.choices)
            numbers = _random_spread(self.stats, self._points(step, options, effort), dice)
            if numbers is not None and self._is_legal(self._written((options, numbers)), effort):
                yield options, numbers

    def _is_legal(self, written: Json, effort: Effort, any_options: Json | None = None) -> bool:
        """A GM may have allowed a character `any_options`."""
        if (scene := self._entered(written, effort)) is None:
            return False
        before, had = scene.work.operations, any_options or {}
        new = (one for one in self.ruleset.definition.choices if one.name in written)
        new = (one for one in new if written[one.name] != had.get(one.name))
        try:
            return all(is_allowed(option, scene) for one in new for option in _held(one, scene))
        except Refusal:
            return False
        finally:
            effort.spend((scene.work.operations - before) * OPERATION_WORK)

    def _entered(self, written: Json, effort: Effort) -> Scene | None:
        effort.spend(50 + 3 * len(self.ruleset.parts))
        entries = {
            key: tuple(each) if isinstance(each, list) else each for key, each in written.items()
        }
        try:
            scene = entered(Sheet(id="build", written=entries).under(self.ruleset.vocabulary))
        except Refusal:
            effort.spend(MAX_ROUND_WORK / 50)  # how much it took before it failed is not known
            return None
        effort.spend(scene.work.operations * OPERATION_WORK)
        return scene

    def _written(self, build: Build) -> Json:
        options, numbers = build
        picked = {one.name: option.name for one, option in zip(self.choices, options, strict=True)}
        return picked | {stat.name: each for stat, each in zip(self.stats, numbers, strict=False)}

    def _contender(self, build: Build) -> Contender:
        options, numbers = build
        parts = ["·".join(map(str, numbers)).replace("-", "−"), *(one.name for one in options)]
        label = ", ".join(filter(None, parts)) or _("The only build")
        return Contender(label, {"sheet": self._written(build)})


def _held(choice: Choice, scene: Scene) -> list[Option]:
    return [choice.by_key[key] for key in sorted(scene.actor.picks[choice.key])]


def _open_to(stat: Stat, others: Sequence[Stat], points: int) -> range:
    """The numbers that leave the others a share that they can hold."""
    least, most = sum(other.min for other in others), sum(other.max for other in others)
    return range(max(stat.min, points - most), min(stat.max, points - least) + 1)


def _spreads(stats: Sequence[Stat], points: int) -> Iterator[tuple[int, ...]]:
    if not stats:
        yield ()
        return
    for number in _open_to(stats[0], stats[1:], points):
        for rest in _spreads(stats[1:], points - number):
            yield number, *rest


def _random_spread(stats: Sequence[Stat], points: int, dice: SeededDice) -> tuple[int, ...] | None:
    left, numbers = list(stats), {}
    while left:
        stat = left.pop(dice.below(len(left)))
        if not (possible := _open_to(stat, left, points)):
            return None
        numbers[stat.key] = dice.pick(possible)
        points -= numbers[stat.key]
    return tuple(numbers[stat.key] for stat in stats)
