"""What a fight's figures assume, and how far they can be trusted, in words."""

from dataclasses import dataclass

from combat.odds import wording
from combat.odds.results import Chances
from combat.odds.system import AnyOdds
from combat.rules.state import AnyState
from forums.phrases import gettext as _


@dataclass(frozen=True)
class Assumptions:
    source: str  # where the plan comes from
    fighters: list[str]  # what each does
    notes: list[str]
    is_declared: bool  # by every fighter

    def method(self, chances: Chances) -> str:
        if chances.trials:
            return wording.estimate(chances)
        if self.is_declared:
            return _("Exact, if they keep to this plan.")
        return _("The figures hold for this plan only.")


def assumptions(odds: AnyOdds, state: AnyState, *, is_complete: bool = True) -> Assumptions:
    plan, standard = odds.plan, odds.PAIR_PLAN if len(state.able) == 2 else odds.GROUP_PLAN
    if plan is None or plan.declared.latest is None:
        named = plan and [
            plan.line(state, one)
            for one in state.able
            if plan.ATTACKS_DIFFER or one.sheet.extra_attacks
        ]
        source = _("The plan is a standard one, not what the players declare.")
        return Assumptions(source, named or [], [str(standard)], is_declared=False)
    declared = plan.declared
    if declared.present is None:
        source = _("The plan follows the declarations of round %(round)s.") % {
            "round": state.rounds
        }
    else:
        source = _("The plan follows this round's declarations. Its dice are not counted.")
        if silent := [one.name for one in state.able if one.id in declared.undeclared]:
            line = _("Yet to declare, and assumed to go on as before: %(names)s.")
            source += " " + line % {"names": ", ".join(silent)}
    return Assumptions(
        source,
        [plan.line(state, fighter) for fighter in plan.in_order(state.able)],
        [*plan.notes(state)],
        is_declared=is_complete and plan.is_declared(state),
    )
