"""A correction's before and after."""

from dataclasses import dataclass

from combat.narration import phrases
from combat.narration.narrator import spoken
from combat.rules.fight_file import PlayedRound
from combat.services.corrections import Plan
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


def comparison(plan: Plan) -> Comparison:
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


def _lines(plan: Plan, played: PlayedRound) -> list[str]:
    narrator = plan.sheet.encounter.system.narrator(played.state, veiled=False)
    standings = [
        joined(" — ", [fighter.name, joined(", ", narrator.standing(fighter))])
        for fighter in played.state.fighters
    ]
    told = [
        tell(event)
        for tell in (narrator.headline, narrator.aside, narrator.sums)
        for event in played.events
    ]
    return [
        phrases.plain(line) for line in spoken([*told, *standings, phrases.verdict(played.state)])
    ]
