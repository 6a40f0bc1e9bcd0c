"""What each button of the round's form does."""

from django.utils.translation import gettext as _

from combat.draft_dice import key_of
from combat.pasting import PasteMatch, put_in
from combat.questions import prefix_of
from combat.roll_call import RollCall
from combat.services import drafts, players, rolls, rounds
from combat.services.encounters import preamble_withdraw
from combat.views.round_input import RoundInput
from combat.worksheet import Worksheet
from forums.errors import Refusal

COMMITTING = frozenset({"resolve", "roll_resolve", "roll_out", "review"})


def act(sheet: Worksheet, given: RoundInput) -> None:
    action, subject = given.action, given.subject
    is_present = sheet.draft.number > sheet.encounter.round_count
    if action in {*COMMITTING, "roll", "declare", "default"} and given.misses_changes(sheet):
        raise Refusal(
            _("The round was changed elsewhere just now. Look it over, and confirm again.")
        )
    if action in {*COMMITTING, "roll"} and given.paste.strip() and not sheet.is_ready:
        raise Refusal(_("First take the dice from the paste, or clear it."))
    match action:
        case "resolve" if is_present:
            rounds.round_resolve(sheet=sheet)
        case "roll_resolve" if is_present:
            rounds.round_roll_and_resolve(sheet=sheet)
        case "roll_out" if is_present:
            rounds.fight_roll_out(sheet=sheet)
        case "review" if not is_present:
            sheet.require_ready()
            drafts.draft_save(draft=sheet.draft)
        case "roll" if subject:
            rolls.dice_roll_fields(sheet=sheet, only=lambda die: key_of(die) == subject)
        case "roll":
            rolls.dice_roll_needed(sheet=sheet)
        case "take_paste":
            put_in(sheet.draft, PasteMatch(sheet, given.reading).picks(given.picks))
            drafts.draft_save(draft=sheet.draft)
            given.paste = ""
        case "declare":
            call = RollCall(sheet)
            unlinked = [each for each in call.acting if each not in call.linked]
            named = [each for each in call.acting if prefix_of(each) == subject]
            players.declarations_make(call=call, fighters=named if subject else unlinked)
        case "default":
            players.defaults_apply(call=RollCall(sheet))
        case "share":
            drafts.draft_share_order(sheet=sheet, leader=subject)
        case "earlier":
            drafts.draft_move_earlier(sheet=sheet, prefix=subject)
        case "withdraw":
            kind, _dash, position = subject.partition("-")
            if position.isdecimal() and len(position) < 6:
                preamble_withdraw(
                    encounter=sheet.encounter, draft=sheet.draft, kind=kind, position=int(position)
                )
