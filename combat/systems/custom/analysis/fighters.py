"""Two ordinary fighters of a system, for examples."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from combat.systems.custom.describing.formulas import figure
from combat.systems.custom.rules.build import Build, scene_of, sheet_of
from combat.systems.custom.rules.calculation import whole_of
from combat.systems.custom.rules.declarations import is_allowed
from combat.systems.custom.rules.definition import Stat
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.sheet import Sheet
from forums.errors import Refusal
from forums.phrases import pgettext

SHORT_RANGE = 20
MODEST = 3  # of a stat whose range says nothing of what is usual
MOST_RECHOSEN = 8


def sample_sheets(ruleset: Ruleset) -> tuple[Sheet, Sheet]:
    """Ready to enter a fight, as "a" and "b"."""
    first, second = sample_builds(ruleset)
    return named(sheet_of(first, ruleset), 0), named(sheet_of(second, ruleset), 1)


def named(sheet: Sheet, place: int) -> Sheet:
    name = (pgettext("sample fighter", "Spark"), pgettext("sample fighter", "Boulder"))[place]
    return replace(sheet, id="ab"[place], name=name).under(sheet.vocabulary)


def in_words(sheet: Sheet) -> str:
    entries = []
    for name, entry in sheet.written.items():
        if isinstance(entry, int):
            entries.append(f"{name} {figure(entry)}")
        elif entry:
            entries.append(f"{name}: {entry if isinstance(entry, str) else ', '.join(entry)}")
    return f"{sheet.name} ({', '.join(entries)})" if entries else sheet.name


@lru_cache(maxsize=64)
def sample_builds(ruleset: Ruleset) -> tuple[Build, Build]:
    """Equals of a middling rank. One leans to the system's first stat, the other to its last."""
    return _build(ruleset, 1), _build(ruleset, -1)


def _build(ruleset: Ruleset, leaning: int) -> Build:
    it, build = ruleset.definition, Build()
    stats = [stat for stat in it.stats if not stat.gm_only][::leaning]
    for choice in it.choices:
        if not choice.many:
            middling = choice.options[(len(choice.options) - 1) // 2]
            build = build.with_options(choice, [middling.identity])
    # Points may depend on a rank, and a rank on stats. A formula that fails leaves them as is.
    with suppress(Refusal):
        for _attempt in range(2):
            build = _with_stats(build, stats, ruleset)
            build = _with_allowed_options(build, ruleset)
    return build


def _with_stats(build: Build, stats: list[Stat], ruleset: Ruleset) -> Build:
    budget = ruleset.definition.budget
    if budget:
        numbers = _spread(whole_of(budget, scene_of(build, ruleset)), stats)
    else:
        numbers = [_ordinary(stat, ruleset) for stat in stats]
    can_lean = len(stats) > 1 and numbers[0] < stats[0].max and numbers[-1] > stats[-1].min
    if can_lean and numbers[0] == numbers[-1]:
        numbers[0], numbers[-1] = numbers[0] + 1, numbers[-1] - 1
    spent = {stat.identity: number for stat, number in zip(stats, numbers, strict=True)}
    return replace(build, stats=spent)


def _spread(points: int, stats: list[Stat]) -> list[int]:
    numbers = [stat.min for stat in stats]
    while (left := points - sum(numbers)) > 0:
        if not (short := [at for at, stat in enumerate(stats) if numbers[at] < stat.max]):
            break
        for at in short[:left]:
            numbers[at] = min(numbers[at] + max(left // len(short), 1), stats[at].max)
    return numbers


def _ordinary(stat: Stat, ruleset: Ruleset) -> int:
    if stat.default is not None:
        return stat.default
    is_telling = stat.max - stat.min <= max([SHORT_RANGE, *ruleset.purposes.values()])
    return (stat.min + stat.max) // 2 if is_telling else min(max(stat.min, MODEST), stat.max)


def _with_allowed_options(build: Build, ruleset: Ruleset) -> Build:
    picks = [
        choice
        for choice in ruleset.definition.choices
        if any(option.requires for option in build.options(choice))
    ]
    for choice in picks[:MOST_RECHOSEN]:
        scene = scene_of(build, ruleset)
        options = (*build.options(choice), *choice.options)
        if allowed := next((each for each in options if is_allowed(each, scene)), None):
            build = build.with_options(choice, [allowed.identity])
    return build
