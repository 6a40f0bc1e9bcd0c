"""A correction's before and after."""

from dataclasses import dataclass

from combat.narration import phrases
from combat.narration.narrator import spoken
from combat.rules.fight_file import PlayedRound
from combat.rules.state import AnyState
from combat.services.correction_plan import CorrectionPlan
from forums.markup.tree import joined

MOST_SHOWN = 30


@dataclass(frozen=True)
class Difference:
    number: int
    posted: bool
    before: list[str]
    after: list[str]


@dataclass(frozen=True)
class Comparison:
    differences: list[Difference]
    not_shown: int


@dataclass(frozen=True)
class Adjustment:
    """What adjusting would really do, which can be less than correcting the log."""

    standings: list[str]
    is_complete: bool


def comparison(plan: CorrectionPlan) -> Comparison:
    changed = [redone for redone in plan.redone if redone.differs]
    # The last shows where the fight ends up, so it is never the one left out.
    shown = changed if len(changed) <= MOST_SHOWN else [*changed[: MOST_SHOWN - 1], changed[-1]]
    differences = []
    for redone in shown:
        before, after = _lines(plan, redone.old.played), _lines(plan, redone.new)
        differences.append(
            Difference(
                redone.old.number,
                redone.old.posted,
                [line for line in before if line not in after],
                [line for line in after if line not in before],
            )
        )
    return Comparison(differences, len(changed) - len(shown))


def _lines(plan: CorrectionPlan, played: PlayedRound) -> list[str]:
    narrator = plan.preview.encounter.system.narrator(played.state, veiled=False)
    told = [
        tell(event)
        for tell in (narrator.headline, narrator.aside, narrator.sums)
        for event in played.events
    ]
    verdict = spoken([phrases.verdict(played.state)])
    standings = _standings(plan, played.state).values()
    return [*map(phrases.plain, spoken(told)), *standings, *map(phrases.plain, verdict)]


def _standings(plan: CorrectionPlan, state: AnyState) -> dict[str, str]:
    narrator = plan.preview.encounter.system.narrator(state, veiled=False)
    return {
        each.id: phrases.plain(joined(" — ", [each.name, joined(", ", narrator.standing(each))]))
        for each in state.fighters
    }


def adjustment(plan: CorrectionPlan) -> Adjustment | None:
    if not plan.adjustments or plan.preview.encounter.finished:
        return None
    last, adjusted = plan.redone[-1], _standings(plan, plan.adjusted)
    now, corrected = _standings(plan, last.old.after), _standings(plan, last.new.state)
    return Adjustment(
        [line for fighter, line in adjusted.items() if line != now[fighter]],
        is_complete=adjusted == corrected,
    )
