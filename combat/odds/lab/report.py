"""A finished study in words and figures, for the page and for the post alike."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from combat.odds import charts, wording
from combat.odds.results import Split
from combat.odds.study import Findings, Study
from forums.records import dump
from forums.systems import Rulebook


@dataclass(frozen=True)
class Row:
    name: str
    figures: list[str]
    bars: Sequence[str] = ()  # the width of a bar under each set of rules


@dataclass(frozen=True)
class Listing:
    title: str
    header: list[str]
    rows: list[Row]
    note: str = ""


def _are_alike(splits: Sequence[Split]) -> bool:
    """Whether the matches under the second set of rules end as those under the first."""
    half = len(splits) // 2
    return all(
        math.isclose(now, tried, abs_tol=wording.ROUNDING_NOISE)
        for pair in zip(splits[:half], splits[half:], strict=True)
        for now, tried in zip(*pair, strict=True)
    )


class Report:
    """In the language that is active when it is made."""

    def __init__(self, study: Study, splits: Sequence[Split], book: Rulebook) -> None:
        self.study, self.book = study, book
        self.findings = study.findings(splits)
        self.error = max(split.error for split in splits)
        # Two columns of the same figures would read as proof that the rule does not matter.
        self.is_untested = len(self.findings) > 1 and _are_alike(splits)
        if self.is_untested:
            del self.findings[1:]
        self.is_trial = len(self.findings) > 1
        field = self.findings[0].against_field
        self.order = list(range(len(field)))
        if not study.is_pair:
            self.order.sort(key=lambda build: -round(field[build].first, 9))
        self.names = [study.builds[build].label for build in self.order]

    @property
    def has_secrets(self) -> bool:
        return any(build.sheet.get("hidden") for build in self.study.builds)

    @property
    def assumptions(self) -> str:
        part = self.study.part
        tactic = part.lab.TACTICS.get(self.study.tactic)
        plan = str(tactic.plan if tactic else part.bind.PAIR_PLAN)
        lines = [_("The figures hold for this plan only."), _("Everyone starts rested."), plan]
        if any(build.sheet.get("extra_attacks") for build in self.study.builds):
            lines.append(_("Extra attacks are not counted here. A new fight's odds count them."))
        turns = [_("Each goes first in half of the fights.")] * part.lab.TAKES_TURNS
        if self.error:
            line = _("Some fights were too large to solve and were simulated, to within %(error)s.")
            turns.append(line % {"error": wording.margin(self.error)})
        return " ".join(lines + turns)

    @property
    def changed_rules(self) -> list[str]:
        book = self.book
        rule_sets = self.study.rule_sets
        now, tried = (dump(book.defaults) | rules for rules in (rule_sets[0], rule_sets[-1]))
        lines, caveats = [], self.study.part.lab.caveats(self.study.tactic)
        for rule in book.house_rules:
            old, new = (
                dict(rule.choices).get(one[rule.name], one[rule.name]) for one in (now, tried)
            )
            if now[rule.name] != tried[rule.name]:
                line = f"{rule.label}: {old} → {new}"
                lines.append(f"{line}. {caveats[rule.name]}" if rule.name in caveats else line)
        return lines

    @property
    def trial_note(self) -> str:
        if not self.is_untested:
            return ""
        return _(
            "With these fighters and this plan the change never decides anything, so there is "
            "nothing to compare. In other fights it may matter."
        )

    @cached_property
    def standings(self) -> Listing:
        rows = [
            self._chances(name, [found.against_field[build].first for found in self.findings])
            for name, build in zip(self.names, self.order, strict=True)
        ]
        # A mean over the builds counts every fight twice, and so every draw in its true share.
        fields = [found.against_field for found in self.findings]
        draws = [sum(split.draw for split in field) / len(field) for field in fields]
        rounds = [sum(split.rounds for split in field) / len(field) for field in fields]
        note = _("Draws: %(draws)s. Rounds in a fight, on average: %(rounds)s.") % {
            "draws": " → ".join(map(wording.percent, draws)),
            "rounds": " → ".join(map(wording.length, rounds)),
        }
        if any(split.endless > 0.001 for field in fields for split in field):
            note += " " + _("A fight that can never end counts as a draw.")
        title = _("Chance to win") if self.study.is_pair else _("Wins against all the others")
        who = _("Fighter")
        if self.study.twins_meet:
            title, who = _("Wins against every build, its own included"), _("Build")
        figures = [_("Now"), _("On trial"), "±"] if self.is_trial else [_("Wins")]
        return Listing(title, [who, *figures], rows, note)

    @cached_property
    def worth(self) -> list[Listing]:
        return [listing for listing in self._worth() if listing.rows]

    @cached_property
    def heat_maps(self) -> list[tuple[str, charts.HeatMap]]:
        titles = [_("Under the present rules"), _("Under the rules on trial")]
        return [
            (title * self.is_trial, charts.heat_map(self.names, self.grid(found)))
            for title, found in zip(titles, self.findings, strict=False)
            if not self.study.is_pair and len(self.names) > 1
        ]

    def grid(self, found: Findings) -> list[list[Split]]:
        return [[found.grid[row][column] for column in self.order] for row in self.order]

    def _chances(self, name: str, wins: list[float]) -> Row:
        change = [wording.change(wins[-1] - wins[0])] * self.is_trial
        return Row(name, [*map(wording.percent, wins), *change], [f"{one:.1%}" for one in wins])

    def _worth(self) -> Iterator[Listing]:
        if not self.study.is_pair:
            note = _("Percentage points added to the chance of beating one's own twin, on average.")
            note = f"{note} {self.study.part.lab.STEP_NOTE}".strip()
            gains = [found.mean_gains for found in self.findings]
            yield self._gains(_("What one step up is worth"), gains, note)
            return
        for build, name in enumerate(self.names):
            title = _("%(name)s: what one step up is worth") % {"name": name}
            note = _("Percentage points added to the chance to win this fight.")
            note = f"{note} {self.study.part.lab.STEP_NOTE}".strip()
            yield self._gains(title, [found.gains[build] for found in self.findings], note)

    def _gains(self, title: str, gains: list[dict[str, float]], note: str) -> Listing:
        rows = [
            Row(
                label,
                [wording.change(each[label]) for each in gains],
                [f"{max(each[label], 0):.1%}" for each in gains],
            )
            for label in sorted(gains[0], key=lambda label: -round(gains[0][label], 9))
        ]
        figures = [_("Now"), _("On trial")] if self.is_trial else [_("Gain")]
        return Listing(title, [_("Step"), *figures], rows, note)
