"""What a POST of the round's form does: it keeps the edits, then does what the button says."""

from dataclasses import replace

from django.utils.translation import gettext as _

from characters.sheets.aftermath import DIES, SPARED
from combat.display.proposed import ending_of
from combat.display.unsaved import entries_in_words
from combat.drafting.dice import typed_face
from combat.drafting.fields import prefix_of
from combat.drafting.preview import RoundPreview
from combat.drafting.readiness import Readiness
from combat.models import Draft, Encounter
from combat.services import drafts, players, rolling_out, rolls, rounds, threads
from combat.services.corrections import correction_discard
from combat.services.deaths import death_rule, death_withdraw
from combat.services.locking import round_changed
from combat.services.pastes import paste_take
from combat.services.preamble import preamble_withdraw
from combat.services.steps import Reply
from combat.views.round_input import RoundInput
from forums.errors import Refusal

COMMITTING = frozenset({"resolve", "roll_resolve", "roll_out", "review"})
TAKING = frozenset({"take_paste", "take_resolve", "take_roll_resolve"})
RESOLVING = (COMMITTING | TAKING) - {"review", "take_paste"}
# These are about a resolved round's post, and so hold whatever has become of the draft.
MARKING = frozenset({"posted", "posted_before", "unposted"})


def enter(
    encounter: Encounter, corrected: int | None, given: RoundInput
) -> tuple[Reply, RoundPreview | None]:
    """With the preview, if it still shows the draft. A refusal undoes neither dice nor text."""
    number = corrected or encounter.round_count + 1
    is_open = number <= encounter.last_open_round
    preview = None
    if is_open and (not given.step or given.round == number):
        preview, reply = _keep_edits(encounter, drafts.draft_of(encounter, number), given)
    else:
        reply = _too_late(encounter, given)
    try:
        if given.action in MARKING:
            _mark(encounter, given)
        elif given.forum_answer and preview:
            news = threads.thread_read(preview=preview, answer=given.forum_answer)
            reply = replace(reply, news=news)
        elif given.action and preview:
            _act(preview, given)
        else:
            return reply, preview
    except Refusal as refusal:
        return replace(reply, refusal=str(refusal)), None
    return replace(reply, done=True), None


def _keep_edits(
    encounter: Encounter, draft: Draft, given: RoundInput
) -> tuple[RoundPreview, Reply]:
    overwritten = _entered_elsewhere(encounter, draft, given)
    drafts.draft_type(draft=draft, typed=given.changed)
    preview = RoundPreview(encounter, draft)
    outranked = {
        field.name: typed
        for field in (preview.page_dice if preview.dice.rolls else ())
        if field.roll
        and (typed := given.changed.get(field.name, "").strip())
        and typed_face(typed, field.die.sides) != field.roll.face
    }
    causes = [
        overwritten and _("Your entry has replaced this, which came from another device or link."),
        outranked and _("The server had already rolled that die, and its roll stands."),
    ]
    cause = " ".join(each for each in causes if each)
    unsaved = entries_in_words(preview, overwritten | outranked) if cause else ()
    return preview, Reply(unsaved=unsaved, cause=cause if unsaved else "")


def _entered_elsewhere(encounter: Encounter, draft: Draft, given: RoundInput) -> dict[str, str]:
    """The values that these edits are about to replace, and that this page never showed."""
    drawn = given.drawn or {}
    unseen = [
        name
        for name, value in given.changed.items()
        if name in drawn and draft.values.get(name, value) not in (value, drawn[name])
    ]
    shown = RoundPreview(encounter, draft).shown_values if unseen else {}
    return {name: shown[name] for name in unseen if shown.get(name, drawn[name]) != drawn[name]}


def _too_late(encounter: Encounter, given: RoundInput) -> Reply:
    """The round for which this was typed has been resolved, or one before it undone."""
    number = given.round
    if 1 <= number <= encounter.round_count:
        cause = _("Round %(number)s has already been resolved.") % {"number": number}
    else:
        cause = _("The fight has gone back to an earlier round.")
    entries = given.changed | {"paste": given.paste}
    if not any(entries.values()):
        unsaved: tuple[str, ...] = ()
    else:
        preview = RoundPreview(
            encounter, drafts.draft_of(encounter, min(number, encounter.round_count + 1))
        )
        held = preview.shown_values if preview.draft.number == number else {}
        lost = {name: value for name, value in entries.items() if held.get(name) != value}
        unsaved = entries_in_words(preview, lost)
    is_refused = given.action and given.action not in MARKING
    return Reply(
        refusal=f"{cause} " + _("The button did nothing.") if is_refused else "",
        unsaved=unsaved,
        cause=f"{cause} " + _("This was not saved:") if unsaved else "",
    )


def _mark(encounter: Encounter, given: RoundInput) -> None:
    stored = rounds.round_named(encounter, given.subject)
    if given.action == "unposted":
        marked, url = encounter.log.filter(pk=stored.pk), None
    elif given.action == "posted":
        marked, url = encounter.log.filter(pk=stored.pk, posted=False), ""
    else:
        marked, url = encounter.log.filter(number__lt=stored.number, posted=False), ""
    rounds.round_mark_posted(encounter=encounter, rounds=marked, url=url)


def _as_on_screen(preview: RoundPreview, given: RoundInput) -> RoundPreview:
    screen = given.screen
    if given.step and (drifted := screen.drifted_defaults(preview)):
        drafts.draft_type(draft=preview.draft, typed=drifted)
        preview = RoundPreview(preview.encounter, preview.draft)
    if screen.shows(preview):
        return preview
    if given.step:  # The change may be this page's own, made a moment before.
        raise round_changed()
    raise Refusal(_("The round was changed elsewhere just now. Look it over, and confirm again."))


def _pass_over_posts(preview: RoundPreview, given: RoundInput) -> None:
    """Go on only if there is nothing to take. The thread's posts still leave their links."""
    posts, is_pasted = given.waiting.attributed(preview, given.picks), bool(given.paste.strip())
    if not (posts or is_pasted):
        return
    proposal = given.waiting.proposal(preview, posts, given.pasted, given.picks)
    if not proposal.is_empty or (is_pasted and not preview.is_ready):
        raise Refusal(_("First take what was found in the paste, or clear it."))
    if given.action in COMMITTING:
        threads.require_waiting(preview.encounter, posts)
        threads.thread_posts_take(proposal=proposal, posts=posts)


def _take_paste(preview: RoundPreview, given: RoundInput) -> None:
    posts, stamp = given.waiting.attributed(preview, given.picks), given.value("proposed")
    threads.require_waiting(preview.encounter, posts)
    proposal = given.waiting.proposal(preview, posts, given.pasted, given.picks)
    to_resolve = given.action in RESOLVING
    if stamp or to_resolve or (given.step and proposal.declaring):
        proposal.require_seen(stamp, to_resolve=to_resolve)
    if to_resolve and given.action != ending_of(proposal, Readiness(preview)):
        raise round_changed()
    taken = paste_take(proposal=proposal, all_seen=bool(given.step) or to_resolve)
    threads.thread_posts_take(proposal=proposal, posts=posts)
    given.paste = ""
    if given.action == "take_resolve":
        rounds.round_resolve(preview=taken)
    elif to_resolve:
        rounds.round_roll_and_resolve(preview=taken)


def _act(preview: RoundPreview, given: RoundInput) -> None:
    action, subject = given.action, given.subject
    is_present = preview.draft.number > preview.encounter.round_count
    if action in {*COMMITTING, *RESOLVING, "declare", "default", "discard", DIES, SPARED} or (
        action == "roll" and not subject
    ):
        preview = _as_on_screen(preview, given)
    if action in {*COMMITTING, "roll"}:
        _pass_over_posts(preview, given)
    match action:
        case "resolve" if is_present:
            rounds.round_resolve(preview=rolls.dice_roll_unseen(preview=preview))
        case "roll_resolve" if is_present:
            rounds.round_roll_and_resolve(preview=preview)
        case "roll_out" if is_present:
            # The later rounds wait until this lock is given up.
            rolling_out.roll_out_round(preview=preview)
        case "review" if not is_present:
            rolled = rolls.dice_roll_unseen(preview=preview)
            rolled.require_ready()
            drafts.draft_save(draft=preview.draft)
            rolled.require_deaths_confirmed()
        case "discard" if not is_present:
            correction_discard(encounter=preview.encounter, number=preview.draft.number)
        case "roll" if subject:
            rolls.die_roll(preview=preview, name=subject)
        case "roll":
            preview.require_sound()
            rolls.dice_roll_needed(preview=preview)
        case _ if action in TAKING:
            _take_paste(preview, given)
        case "forget_paste":
            threads.thread_posts_clear(encounter=preview.encounter, number=preview.draft.number)
        case "accept_change":
            threads.thread_change_accept(encounter=preview.encounter, name=subject)
        case "declare":
            readiness = Readiness(preview)
            unlinked = [each for each in readiness.acting if each not in readiness.linked]
            named = [each for each in readiness.acting if prefix_of(each) == subject]
            players.declarations_make(readiness=readiness, fighters=named if subject else unlinked)
        case "default":
            players.defaults_apply(readiness=Readiness(preview))
        case "share":
            drafts.draft_share_order(preview=preview, leader=subject)
        case "earlier":
            drafts.draft_move_earlier(preview=preview, prefix=subject)
        case _ if action in {DIES, SPARED}:
            death_rule(preview=preview, prefix=subject, word=action)
        case "withdraw" if subject.startswith("death-"):
            death_withdraw(preview=preview, prefix=subject.removeprefix("death-"))
        case "withdraw":
            kind, _dash, key = subject.partition("-")
            preamble_withdraw(preview=preview, kind=kind, key=key)
        case _:
            raise round_changed()
