"""Agreeing to a correction, or giving it up. Until then it is a draft that only GMs see."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from combat.models import Correction, Draft, Encounter, Round
from combat.models.selectors import drafts_up_to
from combat.narration.story import last_used_in
from combat.services.adjustments import adjustments_bring_forward, adjustments_drop
from combat.services.aftermath import aftermath_outdated_by, aftermath_take_back
from combat.services.correction_plan import CorrectionPlan, Redone
from combat.services.drafts import draft_of, draft_save, drafts_set_aside
from combat.services.locking import encounter_advance
from combat.services.rolls import replacements_make
from combat.services.rounds import encounter_settle, round_row, round_row_of
from forums.errors import Refusal


def unfinished_corrections(encounter: Encounter) -> list[Draft]:
    last = encounter.round_count
    # Version 0.1.0 kept the draft of a round that was ended by agreement in this way.
    if encounter.current.ending and encounter.log.filter(number=last, unrecorded={}).exists():
        last -= 1
    return drafts_up_to(encounter.pk, last)


def correction_discard(*, encounter: Encounter, number: int, stamp: str = "") -> None:
    """With a `stamp`, only the correction as it was when the page was drawn."""
    unfinished = {each.number: each for each in unfinished_corrections(encounter)}
    if draft := unfinished.get(number):
        if stamp not in {"", draft.stamp}:
            raise Refusal(_("The correction has been edited since this page was opened."))
        draft.delete()
        encounter_advance(encounter=encounter)


def correction_rows(plan: CorrectionPlan) -> list[Round]:
    """The slow part of `correction_apply`, to be done before the fight is locked."""
    first, *later = plan.redone
    rows = [round_row_of(plan.preview)]
    for redone in later:
        rows.append(_successor(plan.preview.encounter, redone, after=rows[-1]))
    rows[0].player_posts, rows[0].declared = first.old.player_posts, first.old.declared
    # Both are cached, and are read again under the lock.
    _ready = plan.stranded_drafts, [each.differs for each in plan.redone]
    return rows


def correction_apply(
    *,
    encounter: Encounter,
    plan: CorrectionPlan,
    rows: list[Round],
    reason: str,
    user: AbstractBaseUser,
) -> Correction:
    """`encounter` is locked, and at the version for which `plan` and `rows` were worked out."""
    number, last = plan.preview.draft.number, plan.redone[-1].new
    if aftermath_outdated_by(encounter, last.state):
        aftermath_take_back(encounter=encounter, user=user)
    replaced = encounter.log.filter(number__gte=number)
    # Read anew, since a copy marks a round without making a new version of the fight.
    posts = dict(replaced.filter(posted=True).values_list("number", "post_url"))
    still_true = []
    for row, redone in zip(rows, plan.redone, strict=True):
        if row.number in posts and not redone.differs:
            # Such a post belongs to the new version of its round. New words want posting again.
            row.posted, row.post_url = row.words == redone.old.words, posts.pop(row.number)
            still_true.append(row.number)
    correction = Correction.objects.create(
        encounter=encounter, number=number, reason=reason, needs_notice=bool(posts)
    )
    replacements_make(encounter=encounter, preview=plan.preview)
    encounter.drafts.filter(number=number).delete()
    drafts_set_aside(encounter=encounter, rounds=plan.stranded, drafts=plan.stranded_drafts)
    if plan.changes_state:
        adjustments_drop(encounter=encounter, for_round=number)
    adjustments_bring_forward(encounter=encounter, present=last.state.rounds + 1)
    replaced.filter(number__in=still_true).update(posted=False)
    replaced.update(superseded_by=correction)
    Round.objects.bulk_create(rows, batch_size=100)
    encounter_settle(
        encounter=encounter, state=last.state, fingerprint=last.fingerprint, story=rows[-1].story
    )
    return correction


def _successor(encounter: Encounter, redone: Redone, *, after: Round) -> Round:
    row = round_row(encounter, redone.new)
    # A round that comes out the same keeps its sentences, since its post still holds.
    row.story = redone.old.story
    if redone.differs:
        row.story = encounter.storyteller.told(redone.new, last_used_in(after.story)).story
    for name in ("words", "pasted_posts", "player_posts", "declared", "unrecorded"):
        setattr(row, name, getattr(redone.old, name))
    return row


def correction_adjust(*, encounter: Encounter, plan: CorrectionPlan, reason: str) -> None:
    """Leave the log as it was posted, and make up the difference in the present round."""
    number = plan.preview.draft.number
    if encounter.finished:
        raise Refusal(_("The fight is over, so there is no later round to adjust."))
    if not plan.adjustments:
        raise Refusal(_("The correction changes nobody's health, so there is nothing to adjust."))
    replacements_make(encounter=encounter, preview=plan.preview)
    adjustments_drop(encounter=encounter, for_round=number)
    present = draft_of(encounter)
    present.rulings += [change | {"reason": reason} for change in plan.adjustments]
    draft_save(draft=present)
    encounter.drafts.filter(number=number).delete()
    encounter_advance(encounter=encounter)
