"""A study of balance: every build against every other, under one set of house rules or two."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations_with_replacement
from statistics import fmean
from typing import NamedTuple

from combat.odds.effort import Effort
from combat.odds.results import Split
from combat.odds.system import Contender, OddsPart
from combat.rules.orders import FORMAT
from combat.rules.referee import RefereeMaker
from forums.records import Json

# The assumed plans use none of these, so two sheets that differ only in them are one build.
UNUSED = frozenset({"name", "hidden", "moves", "extra_attacks"})
MATCH_WORK = 300


class Match(NamedTuple):
    rules: Json
    first: Json
    second: Json


class Upgrade(NamedTuple):
    build: int
    rival: int
    better: Contender


@dataclass(frozen=True)
class Findings:
    """Under one set of house rules. `grid[i][j]` is build i's fight with build j."""

    grid: list[list[Split]]
    # What each upgrade adds to a build's chance to win, by the upgrade's label.
    gains: list[dict[str, float]]
    against_field: list[Split]

    @property
    def mean_gains(self) -> dict[str, float]:
        by_label = defaultdict(list)
        for gains in self.gains:
            for label, gain in gains.items():
                by_label[label].append(gain)
        return {label: fmean(gains) for label, gains in by_label.items()}


@dataclass(frozen=True)
class Study:
    system: str
    part: OddsPart
    referee: RefereeMaker
    builds: Sequence[Contender]
    rule_sets: Sequence[Json]
    # Two players can choose one build, but a character never fights themselves.
    twins_meet: bool = False
    tactic: str = ""  # one of the lab's, or none for the standard plan
    setup: Json = field(default_factory=dict)  # what else a fight's file holds: a definition

    @property
    def is_pair(self) -> bool:
        return len(self.builds) == 2 and not self.twins_meet

    @cached_property
    def sheets(self) -> list[Json]:
        rested = (self.part.lab.rested(build.sheet) for build in self.builds)
        return [{key: sheet[key] for key in sheet if key not in UNUSED} for sheet in rested]

    def upgrades(self) -> list[Upgrade]:
        """Each is tried against the other of a pair; in a field, against the build's own twin."""
        return [
            Upgrade(own, 1 - own if self.is_pair else own, better)
            for own, sheet in enumerate(self.sheets)
            for better in self.part.lab.upgrades(sheet)
        ]

    def grid_matches(self, rules: Json) -> Iterator[Match]:
        return (Match(rules, *pair) for pair in combinations_with_replacement(self.sheets, 2))

    def matches(self) -> Iterator[Match]:
        for rules in self.rule_sets:
            yield from self.grid_matches(rules)
            for upgrade in self.upgrades():
                yield Match(rules, upgrade.better.sheet, self.sheets[upgrade.rival])

    def play(self, match: Match, effort: Effort) -> Split:
        """Where fighters take turns, each goes first in half of the fights."""
        effort.spend(MATCH_WORK)
        sheets = [match.first | {"id": "first"}, match.second | {"id": "second"}]
        setup = {"format": FORMAT, "system": self.system, "rules": match.rules, "fighters": sheets}
        referee = self.referee.from_json(self.setup | setup)
        odds, state = self.part.bind(referee), referee.start()
        if self.tactic:
            odds, state = self.part.lab.arrange(odds, state, self.tactic)
        first, second = state.fighters
        split = odds.solve(first, second, effort)
        if self.part.lab.TAKES_TURNS:
            return mean([split, odds.solve(second, first, effort).swapped()])
        return split

    def findings(self, splits: Sequence[Split]) -> list[Findings]:
        """From the results of `matches`, in their order."""
        results, places = iter(splits), range(len(self.builds))
        found = []
        for _rules in self.rule_sets:
            cells = {}
            for row, column in combinations_with_replacement(places, 2):
                cells[row, column] = next(results)
                cells[column, row] = cells[row, column].swapped()
            gains: list[dict[str, float]] = [{} for _build in places]
            for own, rival, better in self.upgrades():
                gains[own][better.label] = next(results).first - cells[own, rival].first
            grid = [[cells[row, column] for column in places] for row in places]
            overall = [
                mean(row if self.twins_meet else row[:own] + row[own + 1 :])
                for own, row in enumerate(grid)
            ]
            found.append(Findings(grid, gains, overall))
        return found


def mean(splits: Sequence[Split]) -> Split:
    return Split(*map(fmean, zip(*splits, strict=True)))
