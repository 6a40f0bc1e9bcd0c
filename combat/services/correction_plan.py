"""What a correction would do: the dice are kept, and the later rounds are worked out again."""

from dataclasses import dataclass

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from combat.drafting import deaths
from combat.drafting.preview import RoundPreview
from combat.models import Draft, Encounter, Round
from combat.rules.dice import NoDice
from combat.rules.fight_file import PlayedRound, replay_round
from combat.rules.recorded import declarations_of, dice_of
from combat.rules.referee import dump_events
from combat.rules.state import AnyState
from combat.services.adjustments import without_adjustments
from combat.services.drafts import draft_from_round, draft_of
from forums.errors import Refusal
from forums.records import Json

# Rounds times fighters. It covers any duel, and a hundred rounds of the largest fight.
MOST_REDONE = 5_000


@dataclass(frozen=True)
class Redone:
    old: Round
    new: PlayedRound

    @cached_property
    def differs(self) -> bool:
        return self.new.state != self.old.after or dump_events(self.new.events) != self.old.events


@dataclass(frozen=True, kw_only=True)
class CorrectionPlan:
    """The rounds in `stranded` could not be worked out again."""

    preview: RoundPreview
    redone: tuple[Redone, ...]
    stranded: tuple[Round, ...] = ()
    obstacle: str = ""

    @cached_property
    def stranded_drafts(self) -> list[Draft]:
        return [draft_from_round(each) for each in self.stranded]

    @property
    def changes_state(self) -> bool:
        return self.redone[0].new.state != self.redone[0].old.after

    @property
    def adjustments(self) -> list[Json]:
        """The changes that would bring the pools to where the corrected fight has them."""
        last, number = self.redone[-1], self.preview.draft.number
        return [
            {"do": "change", "fighter": each.id, "pool": pool, "amount": amount, "corrects": number}
            for each in last.old.after.fighters
            if (corrected := last.new.state.by_id.get(each.id))
            for pool, (left, _maximum) in each.pools.items()
            if (amount := corrected.pools[pool][0] - left)
        ]

    @property
    def adjusted(self) -> AnyState:
        """Where those changes really lead. They move pools, and what follows from pools."""
        referee = self.preview.referee
        orders = referee.load_orders({"rulings": self.adjustments})
        return referee.opening(self.redone[-1].old.after, orders, NoDice())

    @property
    def replaced_adjustments(self) -> list[str]:
        """The reasons of earlier adjustments for this round, which would count twice."""
        if not self.changes_state:
            return []
        logged = (each.old.record.get("rulings", ()) for each in self.redone)
        rulings = [*draft_of(self.preview.encounter).rulings, *(r for each in logged for r in each)]
        own = (each for each in rulings if each.get("corrects") == self.preview.draft.number)
        return list(dict.fromkeys(each.get("reason", "") for each in own))


def require_within_reach(encounter: Encounter, number: int) -> None:
    reach = MOST_REDONE // len(encounter.state["fighters"])
    if encounter.round_count - number >= reach:
        raise Refusal(
            _("With this many fighters, a correction reaches at most %(limit)s rounds back.")
            % {"limit": reach}
        )


def correction_plan(preview: RoundPreview) -> CorrectionPlan:
    number = preview.draft.number
    require_within_reach(preview.encounter, number)
    preview.require_deaths_confirmed()
    first, *later = preview.encounter.log.filter(number__gte=number)
    redone = [Redone(first, preview.played)]
    is_put_right = preview.played.state != first.after
    for position, old in enumerate(later):
        record = _without_adjustments(old.record, number) if is_put_right else old.record
        try:
            redone.append(Redone(old, _played_again(old, record, redone[-1])))
        except Refusal as refusal:
            stranded = tuple(later[position:])
            return CorrectionPlan(
                preview=preview, redone=tuple(redone), stranded=stranded, obstacle=refusal.cause
            )
    return CorrectionPlan(preview=preview, redone=tuple(redone))


def _without_adjustments(record: Json, number: int) -> Json:
    rulings = without_adjustments(record.get("rulings", ()), for_round=number)
    if rulings == record.get("rulings", []):
        return record
    others = {key: value for key, value in record.items() if key != "rulings"}
    return others | ({"rulings": rulings} if rulings else {})


def _played_again(old: Round, record: Json, previous: Redone) -> PlayedRound:
    referee, after = old.encounter.referee, previous.new
    outcome = replay_round(referee, after.state, record)
    _require_no_newcomer(old, record, was=previous.old.after, now=after.state)
    if outcome.needs:
        die = outcome.missing[0]
        fighter = outcome.state.by_id.get(die.fighter) or old.after.by_id[die.fighter]
        details = {
            "name": fighter.name,
            "purpose": referee.purposes[die.purpose],
            "sides": die.sides,
        }
        raise Refusal(_("It lacks a die. %(name)s: %(purpose)s, d%(sides)s.") % details)
    for fighter in deaths.killed(old.encounter, after.state, outcome.state):
        if old.after.by_id[fighter.id].status != "dead":
            raise Refusal(_("%(name)s would now die in it.") % {"name": fighter.name})
    return PlayedRound.of(record, outcome, after=after.fingerprint)


def _require_no_newcomer(old: Round, record: Json, *, was: AnyState, now: AnyState) -> None:
    """Someone whom the correction keeps standing has no declaration in the rounds that follow."""
    referee, dice = old.encounter.referee, dice_of(old.record)
    orders = referee.load_orders(declarations_of(old.record))
    declared = {fighter.id for fighter in referee.opening(was, orders, dice).able}
    opening = referee.opening(now, referee.load_orders(declarations_of(record)), dice)
    for fighter in () if opening.is_over else opening.able:
        if fighter.id not in declared:
            raise Refusal(
                _("%(name)s is now in the fight, and has declared nothing.")
                % {"name": fighter.name}
            )
