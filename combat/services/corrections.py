"""Correcting an earlier round: the dice are kept, and the later rounds are worked out again."""

from dataclasses import dataclass

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from combat.models import Correction, Encounter, Round
from combat.rules.fight_file import PlayedRound, replay_round
from combat.rules.recorded import declarations_of, dice_of
from combat.rules.referee import dump_events, dump_state
from combat.rules.state import AnyState
from combat.services.aftermath import aftermath_take_back
from combat.services.drafts import draft_of, draft_save, draft_set_aside
from combat.services.locking import encounter_advance
from combat.services.rounds import encounter_settle, round_row
from combat.worksheet import Worksheet
from forums.errors import Refusal
from forums.records import Json


@dataclass(frozen=True)
class Redone:
    old: Round
    new: PlayedRound

    @property
    def differs(self) -> bool:
        told = dump_events(self.new.events), dump_state(self.new.state)
        return told != (self.old.events, self.old.state)


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What a correction would do. The rounds in `stranded` could not be worked out again."""

    sheet: Worksheet
    redone: tuple[Redone, ...]
    stranded: tuple[Round, ...] = ()
    obstacle: str = ""

    @property
    def adjustments(self) -> list[Json]:
        """The changes that would bring the pools to where the corrected fight has them."""
        last = self.redone[-1]
        return [
            {"do": "change", "fighter": fighter.id, "pool": pool, "amount": amount}
            for fighter in last.old.after.fighters
            if (corrected := last.new.state.by_id.get(fighter.id))
            for pool, (left, _maximum) in fighter.pools.items()
            if (amount := corrected.pools[pool][0] - left)
        ]


def correction_plan(sheet: Worksheet) -> Plan:
    first, *later = sheet.encounter.log.filter(number__gte=sheet.draft.number)
    redone = [Redone(first, sheet.played)]
    for position, old in enumerate(later):
        try:
            redone.append(Redone(old, _played_again(old, redone[-1])))
        except Refusal as refusal:
            stranded = tuple(later[position:])
            return Plan(
                sheet=sheet, redone=tuple(redone), stranded=stranded, obstacle=refusal.cause
            )
    return Plan(sheet=sheet, redone=tuple(redone))


def _played_again(old: Round, previous: Redone) -> PlayedRound:
    referee, after = old.encounter.referee, previous.new
    outcome = replay_round(referee, after.state, old.record)
    _require_no_newcomer(old, was=previous.old.after, now=after.state)
    if outcome.needs:
        die = outcome.missing[0]
        fighter = outcome.state.by_id.get(die.fighter) or old.after.by_id[die.fighter]
        details = {
            "name": fighter.name,
            "purpose": referee.purposes[die.purpose],
            "sides": die.sides,
        }
        raise Refusal(_("It lacks a die. %(name)s: %(purpose)s, d%(sides)s.") % details)
    return PlayedRound.of(old.record, outcome, after=after.fingerprint)


def _require_no_newcomer(old: Round, *, was: AnyState, now: AnyState) -> None:
    """Someone whom the correction keeps standing has no declaration in the rounds that follow."""
    referee, dice = old.encounter.referee, dice_of(old.record)
    orders = referee.load_orders(declarations_of(old.record))
    declared = {fighter.id for fighter in referee.opening(was, orders, dice).able}
    opening = referee.opening(now, orders, dice)
    for fighter in () if opening.is_over else opening.able:
        if fighter.id not in declared:
            raise Refusal(
                _("%(name)s is now in the fight, and has declared nothing.")
                % {"name": fighter.name}
            )


def correction_apply(*, plan: Plan, reason: str, user: AbstractBaseUser) -> Correction:
    encounter, draft = plan.sheet.encounter, plan.sheet.draft
    aftermath_take_back(encounter=encounter, user=user)
    rows = [_successor(encounter, redone) for redone in plan.redone]
    rows[0].words, rows[0].pasted_posts = plan.sheet.words, draft.pasted_posts
    outdated = [redone.old for redone in plan.redone if redone.differs] + list(plan.stranded)
    correction = Correction.objects.create(
        encounter=encounter,
        number=draft.number,
        reason=reason,
        needs_notice=any(old.posted for old in outdated),
    )
    for old in plan.stranded:
        draft_set_aside(resolved=old)
    encounter.drafts.filter(number=draft.number).delete()
    encounter.log.filter(number__gte=draft.number).update(superseded_by=correction)
    # A post that still tells the truth belongs to the new version of its round.
    still_true = [redone.old.pk for redone in plan.redone if not redone.differs]
    Round.objects.filter(pk__in=still_true).update(posted=False)
    Round.objects.bulk_create(rows)
    last = plan.redone[-1].new
    encounter_settle(encounter=encounter, state=last.state, fingerprint=last.fingerprint)
    return correction


def _successor(encounter: Encounter, redone: Redone) -> Round:
    old = redone.old
    row = round_row(encounter, redone.new, words=old.words, pasted_posts=old.pasted_posts)
    row.player_posts = old.player_posts
    if not redone.differs:
        row.posted, row.post_url = old.posted, old.post_url
    return row


def correction_adjust(*, plan: Plan, reason: str) -> None:
    """Leave the log as it was posted, and make up the difference in the present round."""
    encounter = plan.sheet.encounter
    if encounter.finished:
        raise Refusal(_("The fight is over, so there is no later round to adjust."))
    if not plan.adjustments:
        raise Refusal(_("The correction changes nobody's health, so there is nothing to adjust."))
    present = draft_of(encounter)
    present.rulings += [change | {"reason": reason} for change in plan.adjustments]
    draft_save(draft=present)
    encounter.drafts.filter(number=plan.sheet.draft.number).delete()
    encounter_advance(encounter=encounter)
