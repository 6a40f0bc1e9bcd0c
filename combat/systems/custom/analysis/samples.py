"""What a draft's formulas and tables come to for two sample fighters, as the GM types.

    samples = Samples(draft)                                   # one for a whole page
    samples.range_at(("actions", 0, "steps", 0, "formula"))    # .words: "4–9, on average 6.5"
    samples.table_at(("actions", 0, "steps", 1))               # .labels: ["17%", "83%"], .notes

Each gives None for what is unsound, rests on something unsound, or is too much work.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from typing import NamedTuple, TypeVar

from django.utils.functional import cached_property

from combat.odds.effort import MILLISECOND, Effort, TooMuchWorkError
from combat.odds.wording import decimal, percents
from combat.systems.custom.analysis import lookup, rows
from combat.systems.custom.analysis.approach import (
    Approach,
    Passed,
    looked_at,
    rows_taken,
    scene_at,
    way_to,
)
from combat.systems.custom.analysis.fighters import in_words, sample_sheets
from combat.systems.custom.analysis.rows import RowNote
from combat.systems.custom.analysis.salvage import salvaged
from combat.systems.custom.describing.spans import Span, united
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules.faults import Path
from combat.systems.custom.rules.names import BUILT_IN
from combat.systems.custom.rules.ruleset import names_in
from combat.systems.custom.rules.sites import Site, sites_of, steps_of
from combat.systems.custom.rules.syntax import Constant, Formula, Number
from forums.errors import Refusal
from forums.phrases import gettext as _
from forums.records import Json
from forums.text import one_line

T = TypeVar("T")

ATTEMPTS = (
    (0, 25 * MILLISECOND),
    (2_000, 15 * MILLISECOND),
    (200, 10 * MILLISECOND),
)  # trials, work
PAGE_WORK = 150 * MILLISECOND
ENTERING_WORK = 15  # for each part of the system


class Range(NamedTuple):
    low: Number = 0
    high: Number = 0
    mean: float = 0
    is_estimate: bool = False  # then `low` and `high` are only the furthest that were seen
    problem: str = ""  # why it cannot be worked out, such as a division by zero

    @property
    def words(self) -> str:
        if self.problem or self.low == self.high:
            return self.problem or _figure(self.low)
        ends = {"low": _figure(self.low), "high": _figure(self.high), "mean": _figure(self.mean)}
        if self.is_estimate:
            return _("roughly %(low)s to %(high)s, on average %(mean)s") % ends
        return _("%(low)s to %(high)s, on average %(mean)s") % ends


class TableChances(NamedTuple):
    rows: list[float | None]  # given that the table is reached; None from an unsound row on
    notes: list[RowNote]  # gaps, overlaps, and rows that are never taken
    is_estimate: bool = False

    @property
    def labels(self) -> list[str]:
        known = [chance for chance in self.rows if chance is not None]
        labels = [f"≈{chance:.0%}" for chance in known] if self.is_estimate else percents(known)
        return labels + [""] * (len(self.rows) - len(known))


class Samples:
    """The first fighter is the actor, in round 1, with default inputs."""

    def __init__(self, source: Json, work: float = PAGE_WORK) -> None:
        self.source, self.salvage, self._work_left = source, salvaged(source), work

    @property
    def fighters(self) -> list[str]:
        """Who the figures are for, such as "Spark (might 3, rank: warrior)"."""
        sheets = sample_sheets(self.salvage.ruleset) if self.salvage else ()
        own = {one_line(part.name) for part in lookup.parts(self.source)}  # not the stand-ins
        shown = ({name: it for name, it in each.written.items() if name in own} for each in sheets)
        return [in_words(replace(each, written=it)) for each, it in zip(sheets, shown, strict=True)]

    def range_at(self, path: Path) -> Range | None:
        """Of the formula at `path`, given that its place is reached. A test is 0 or 1."""
        if not (site := self._sites.get(path)):
            return None
        if isinstance(tree := site.formula.tree, Constant):
            return Range(tree.value, tree.value, float(tree.value))

        def work_out(approach: Approach) -> Range:
            throws, scene = approach.throws, approach.scene
            if site.use in {"roll", "number"}:
                roller = scene.body(site.owner, scene.actor)
                throws.roll("", site.formula, roller, with_natural=False)
                numbers = [total for total, _natural in throws.columns["", roller]]
            else:
                numbers = throws.numbers(site.formula)
            mean = math.fsum(n * weight for n, weight in zip(numbers, throws.weights, strict=True))
            return Range(
                min(numbers), max(numbers), mean / sum(throws.weights), bool(throws.trials)
            )

        try:
            return self._at(path, [site.formula], work_out)
        except Refusal as refusal:
            # Anywhere else, the fault may be an earlier formula's, and is shown there.
            is_own = " ".join(site.formula.text.split()) in str(refusal)
            return Range(problem=str(refusal)) if is_own else None

    def table_at(self, path: Path) -> TableChances | None:
        """Of the table that is the step at `path`."""
        if not (self.salvage and (whole := self.tables.get(path))):
            return None
        sound = 0
        while sound < len(whole.table) and self._is_sound(Passed(path, whole, sound), since=sound):
            sound += 1
        table = d.Table(on=whole.on, table=whole.table[:sound])
        is_whole = sound == len(whole.table)
        formulas = [formula for _path, formula in Passed(path, table, sound).sites]
        found = None
        with suppress(Refusal):
            found = self._at(path, formulas, lambda it: _chances(it, table, is_whole=is_whole))
        if found is None:
            holes = rows.holes(table) if is_whole else []
            gaps = [rows.gap(holes, is_mild=False)] if holes else []
            found = TableChances([], [*rows.clashes(table), *gaps])
        return found._replace(rows=found.rows + [None] * (len(whole.table) - len(found.rows)))

    @cached_property
    def tables(self) -> dict[Path, d.Table]:
        if not (salvage := self.salvage):
            return {}
        steps = steps_of(salvage.ruleset.definition)
        return {
            path: step
            for path, step, _made in steps
            if isinstance(step, d.Table) and salvage.is_sound(path)
        }

    @cached_property
    def _sites(self) -> dict[Path, Site]:
        if not (salvage := self.salvage):
            return {}
        sites = reversed(list(sites_of(salvage.ruleset.definition)))
        return {site.path: site for site in sites if salvage.is_sound(site.path)}

    def _is_sound(self, table: Passed, since: int = 0) -> bool:
        """Whether its rows can be read, up to the one that is passed."""
        assert self.salvage
        places = range(since, (table.row or 0) + 1)
        tests = ((*table.path, "table", at, key) for at in places for key in ("from", "to", "when"))
        return not self.salvage.patched or all(map(self.salvage.is_sound, tests))

    def _at(
        self, path: Path, ends: Sequence[Formula], work_out: Callable[[Approach], T]
    ) -> T | None:
        assert self.salvage
        ruleset, is_alone = self.salvage.ruleset, lookup.is_alone(self.source, path)
        if self._work_left <= 0:
            return None
        way = way_to(ruleset.definition, path)
        if not all(self._is_sound(each) for each in way if each.row is not None):
            return None
        if not any(name.key not in ruleset.parts for end in ends for name in names_in(end.tree)):
            way = [each for each in way if each.row is None]  # It matters only to rolls.
        for trials, work in ATTEMPTS:
            effort = Effort(min(work, self._work_left))
            try:
                effort.spend(ENTERING_WORK * (len(ruleset.parts) + 5))
                scene = scene_at(ruleset, sample_sheets(ruleset), path, is_alone=is_alone)
                self._work_left -= scene.work.operations
                return work_out(Approach(scene, way, ends, effort, trials))
            except TooMuchWorkError:
                continue
            finally:
                self._work_left -= effort.spent
        return None


def _chances(approach: Approach, table: d.Table, *, is_whole: bool) -> TableChances:
    throws = approach.throws
    taken, total = list(rows_taken(throws, table, table.table)), sum(throws.weights)
    chances: list[float | None] = [sum(compress(throws.weights, each)) / total for each in taken]
    notes = list(rows.clashes(table))
    if table.on:
        on = looked_at(throws, table)
        is_sure = not throws.trials and not approach.reads & {
            *approach.scene.actor.ruleset.parts,
            *BUILT_IN,
        }
        if is_sure:
            noted = {note.row for note in notes}
            notes += (each for each in _out_of_reach(table, chances, on) if each.row not in noted)
        if is_whole and taken:
            missed = rows.spans_of(n for n, *fits in zip(on, *taken, strict=True) if not any(fits))
            notes += _gaps(table, missed, is_sure=is_sure)
    return TableChances(chances, notes, bool(throws.trials))


def _out_of_reach(table: d.Table, chances: list[float | None], on: list[int]) -> Iterator[RowNote]:
    for place, (row, chance) in enumerate(zip(table.table, chances, strict=True)):
        if chance == 0:
            words = _("This row never comes up: the results here are %(numbers)s.")
            is_spare = not (row.low or row.high or row.when or row.then)
            yield RowNote(place, words % {"numbers": rows.listed(rows.spans_of(on))}, is_spare)


def _gaps(table: d.Table, missed: list[Span], *, is_sure: bool) -> Iterator[RowNote]:
    """Other fighters may fall between two rows where these do not."""
    holes = rows.holes(table)
    if spans := missed if is_sure else united(missed + holes):
        yield rows.gap(spans, is_mild=not holes)


def _figure(number: Number | float) -> str:
    whole = round(float(number))
    is_whole = math.isclose(number, whole, abs_tol=0.05)
    return (str(whole) if is_whole else decimal(float(number))).replace("-", "−")
