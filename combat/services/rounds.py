"""Adding rounds to the log, and taking the last one back."""

import re
from datetime import datetime, timedelta

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from combat.drafting.fields import WORDS
from combat.drafting.preview import RoundPreview
from combat.models import Correction, Encounter, Round
from combat.narration.calls import Called, called_by
from combat.narration.story import last_used_in
from combat.rules.fight_file import PlayedRound
from combat.rules.referee import dump_events
from combat.rules.state import AnyState
from combat.services.adjustments import adjustments_bring_forward
from combat.services.aftermath import aftermath_take_back
from combat.services.drafts import draft_begin, draft_delete, draft_of, drafts_set_aside
from combat.services.locking import encounter_advance, encounter_announce
from combat.services.participants import participants_update
from combat.services.rolls import dice_roll_to_resolve
from combat.tournaments.advancing import tournament_advance
from forums.database.prepared import insert
from forums.errors import Refusal
from forums.records import Json


def round_row(encounter: Encounter, played: PlayedRound) -> Round:
    return Round(
        encounter=encounter,
        number=played.state.rounds,
        record=played.record,
        events=dump_events(played.events),
        state=encounter.states.dump(played.state),
        unused_dice=[list(slot) for slot in played.unused],
        fingerprint=played.fingerprint,
        story=played.story,
        called=_called(encounter, played.state),
    )


def _called(encounter: Encounter, state: AnyState) -> Called:
    narrator = encounter.system.narrator(state, veiled=False)
    narrator.names = encounter.names
    return [] if state.is_over else called_by(narrator, encounter.unplayed)


def round_row_of(preview: RoundPreview) -> Round:
    """Every round that a GM enters or corrects reaches the log through this."""
    preview.require_deaths_confirmed()
    row = round_row(preview.encounter, preview.told)
    row.words, row.unrecorded = preview.words, preview.unrecorded
    row.pasted_posts = preview.draft.pasted_posts
    return row


def _round_store(preview: RoundPreview) -> Round:
    encounter, draft, resolved = preview.encounter, preview.draft, round_row_of(preview)
    if draft.pk and encounter.players_act:
        made = draft.declarations.filter(returned=False).order_by("pk")
        resolved.declared = [[each.fighter, each.by_player, each.roll_for_me] for each in made]
        resolved.player_posts = [[each.fighter, each.post_url] for each in made if each.post_url]
    if encounter.thread_url:
        resolved.player_posts += [
            link
            for link in _links_taken(encounter, draft.number)
            if link not in resolved.player_posts
        ]
    if draft.set_aside:
        _reclaim_post(resolved)
    insert(resolved)
    if draft.pk:
        draft_delete(draft=draft)
    played = preview.played
    encounter_settle(
        encounter=encounter,
        state=played.state,
        fingerprint=played.fingerprint,
        story=resolved.story,
    )
    return resolved


def _links_taken(encounter: Encounter, number: int) -> list[list[str]]:
    taken = encounter.thread_posts.filter(round=number, is_taken=True).order_by("number")
    posts = taken.values_list("fighters", "url")
    return [[fighter, url] for fighters, url in posts for fighter in fighters]


def _reclaim_post(resolved: Round) -> None:
    """A round that comes out as it did before an undo makes its old post true again."""
    encounter = resolved.encounter
    twins = encounter.rounds.filter(number=resolved.number, fingerprint=resolved.fingerprint)
    if twin := twins.filter(posted=True).last():
        is_same = (twin.words, twin.story) == (resolved.words, resolved.story)
        resolved.posted, resolved.post_url = is_same, twin.post_url
        twins.update(posted=False)
        encounter.corrections.exclude(rounds__posted=True).update(needs_notice=False)


def round_resolve(*, preview: RoundPreview) -> Round:
    encounter, played, resolved = preview.encounter, preview.told, _round_store(preview)
    encounter.just_resolved, resolved.played = resolved, played
    order = encounter.system.turn_order(played.events)
    encounter.just_begun = draft_begin(after=preview, order=order)
    return resolved


def round_roll_and_resolve(*, preview: RoundPreview) -> Round:
    return round_resolve(preview=dice_roll_to_resolve(preview=preview))


def fight_end(*, encounter: Encounter, winner: str | None, reason: str) -> Round:
    """End by agreement. What was entered for the round is kept, in case the fight is reopened."""
    draft, ending = draft_of(encounter), {"winner": winner, "reason": reason}
    preview = RoundPreview(encounter, draft, ending=ending)
    return _round_store(dice_roll_to_resolve(preview=preview))  # A ruling may wait for dice.


def round_undo(*, encounter: Encounter, user: AbstractBaseUser) -> list[str]:
    """The round becomes the draft again, dice and all. This also reopens a finished fight.

    It returns what else the GM must know.
    """
    last = encounter.log.last()
    if last is None:
        raise Refusal(_("There is no round to undo."))
    aftermath_take_back(encounter=encounter, user=user)
    state, fingerprint = encounter.before(last.number)
    encounter.drafts.filter(number__gt=last.number, touched=False).delete()
    # Version 0.1.0 left the draft of a round that was ended by agreement where it was.
    is_kept = "ending" in last.record and not last.unrecorded
    remarks, own = [], encounter.drafts.filter(number=last.number)
    if not (is_kept and own.update(replacements=[])):
        for edited in own:
            remarks.append(_("The unfinished correction of this round is dropped."))
            if (words := edited.values.get(WORDS, "")) not in {"", last.words}:
                remarks.append(_("Its words were: %(words)s") % {"words": words})
        drafts_set_aside(encounter=encounter, rounds=[last])
    if adjustments_bring_forward(encounter=encounter, present=last.number):
        remarks.append(
            _("The adjustment for this round is withdrawn. Put the round itself right now.")
        )
    last.superseded_by = Correction.objects.create(
        encounter=encounter, number=last.number, is_undo=True, needs_notice=last.posted
    )
    last.save(update_fields=["superseded_by"])
    story = encounter.log.values_list("story", flat=True).last() or {}
    encounter_settle(encounter=encounter, state=state, fingerprint=fingerprint, story=story)
    return remarks


def round_named(encounter: Encounter, name: str) -> Round:
    """The round that a page calls by its `Round.name`, if it is still as that page showed it."""
    number = name.partition("-")[0]
    stored = (
        encounter.log.filter(number=number).first() if re.fullmatch("[0-9]{1,4}", number) else None
    )
    if stored is None or stored.name != name:
        raise Refusal(
            _("That round has been undone or corrected since, so its post is out of date.")
        )
    return stored


def round_mark_posted(*, encounter: Encounter, rounds: QuerySet[Round], url: str | None) -> None:
    """`url` is empty when the GM gives no link, and None takes the mark off."""
    rounds.update(posted=url is not None, post_url=url or "")
    encounter_announce(encounter=encounter)


def encounter_settle(
    *, encounter: Encounter, state: AnyState, fingerprint: str, story: Json
) -> None:
    """Bring the encounter into line with a log that now ends in `state`, told as `story`."""
    bears_on_result = encounter.finished or state.is_over
    if state.rounds != encounter.round_count or state.is_over:
        encounter.deadline = None if state.is_over else next_deadline(encounter.round_hours)
    encounter.current = state
    encounter.state = encounter.states.dump(state)
    encounter.fingerprint = fingerprint
    encounter.last_used = last_used_in(story)
    encounter.round_count = state.rounds
    encounter.finished = state.is_over
    encounter.moved_at = timezone.now()
    participants_update(encounter=encounter)
    settled = [
        "deadline",
        "state",
        "fingerprint",
        "last_used",
        "round_count",
        "finished",
        "moved_at",
    ]
    encounter_advance(encounter=encounter, only=settled)
    if encounter.tournament_id and bears_on_result:
        tournament_advance(key=encounter.tournament_id)


def next_deadline(hours: int | None) -> datetime | None:
    """On the next full hour, which reads better in a post."""
    if hours is None:
        return None
    return timezone.now().replace(minute=0, second=0, microsecond=0) + timedelta(hours=hours + 1)
