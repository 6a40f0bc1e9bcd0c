"""Players' private links, and what is declared and rolled on them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from combat.drafting.preview import SKIPS, Worksheet
from combat.drafting.questions import as_values, prefix_of
from combat.drafting.readiness import RollCall
from combat.models import Declaration, Draft, Encounter, PlayerLink, Roll
from combat.models.encounters import load_casts
from combat.services.drafts import draft_of, draft_save, draft_type
from combat.services.locking import encounter_announce
from combat.services.rolls import dice_roll_fields, dice_roll_needed
from forums.errors import Refusal
from forums.tokens import new_token, token_digest


def player_link_issue(*, character: Character) -> str:
    """The new link's path. Any older link of this character stops working."""
    token = new_token()
    fresh = {"digest": token_digest(token), "created_at": timezone.now()}
    PlayerLink.objects.update_or_create(character=character, defaults=fresh)
    return reverse("combat:player", args=[token])


def player_link_revoke(*, character: Character) -> None:
    PlayerLink.objects.filter(character=character).delete()


def roll_call_of(encounter: Encounter) -> RollCall:
    return RollCall(Worksheet(encounter, draft_of(encounter)))


def roll_calls_of(encounters: QuerySet[Encounter]) -> list[RollCall]:
    """In as many queries for hundreds of fights as for one."""
    present = F("encounter__round_count") + 1
    drafts = Draft.objects.filter(encounter__in=encounters, number=present)
    by_fight = {each.encounter_id: each for each in drafts.prefetch_related("declarations")}
    rolls = defaultdict(list)
    for roll in Roll.objects.filter(encounter__in=encounters, round=present):
        rolls[roll.encounter_id].append(roll)
    fights = list(encounters)
    load_casts(fights)
    calls = []
    for each in fights:
        draft = by_fight.get(each.pk) or Draft(encounter=each, number=each.round_count + 1)
        calls.append(RollCall(Worksheet(each, draft, rolls=rolls[each.pk])))
    return calls


def player_declare(
    *, call: RollCall, fighter: str, values: Mapping[str, str], post_url: str, roll_for_me: bool
) -> None:
    if not call.may_declare(fighter):
        raise Refusal(
            _("The declarations for this round are closed. Only the GM can change one now.")
        )
    draft_type(draft=call.sheet.draft, typed=values)
    _declare(call, [fighter], by_player=True, post_url=post_url, roll_for_me=roll_for_me)
    _go_on(call.encounter)


def player_roll(*, call: RollCall, fighter: str) -> None:
    """Roll what the round needs from this fighter, and what it may need later."""
    if not call.is_locked:
        raise Refusal(_("The dice wait until everyone has declared."))
    _roll_those_due(call, also=fighter)
    sheet = roll_call_of(call.encounter).sheet
    dice_roll_fields(sheet=sheet, only=lambda die: die.fighter == fighter, origin="player")
    _go_on(call.encounter)


def declarations_make(*, call: RollCall, fighters: Iterable[str]) -> None:
    """The GM declares for these fighters, as the page now shows them."""
    undeclared = [fighter for fighter in fighters if fighter in call.undeclared]
    _declare(call, [each for each in undeclared if each in call.npcs], roll_for_me=True)
    _declare(call, [each for each in undeclared if each not in call.npcs])
    _go_on(call.encounter)


def declaration_return(*, call: RollCall, fighter: str, comment: str) -> None:
    if not call.has_declared(fighter):
        raise Refusal(_("There is no such declaration to return."))
    Declaration.objects.filter(pk=call.declarations[fighter].pk).update(
        returned=True, comment=comment
    )
    if prefix_of(fighter) in call.sheet.skipping:
        draft_type(draft=call.sheet.draft, typed=as_values(fighter, {SKIPS: False}))
    _go_on(call.encounter)


def defaults_apply(*, call: RollCall) -> None:
    """Make everyone who is late skip their turn, and roll what the others' turns need of them."""
    encounter, late = call.encounter, call.late
    if not call.is_overdue:
        raise Refusal(_("Nobody is late."))
    _skip(call, call.silent)
    # Without the silent, the round may no longer need the dice that the others owed.
    owing = RollCall(Worksheet(encounter, call.sheet.draft)).owing_dice
    _skip(call, [fighter for fighter in late if fighter in owing])
    if call.uses_links:
        _declare(call, call.undeclared, roll_for_me=True)
        call.sheet.draft.declarations.filter(fighter__in=late).update(roll_for_me=True)
        _go_on(encounter)
    else:
        rolled_for = {*late, *call.npcs}
        dice_roll_needed(
            sheet=roll_call_of(encounter).sheet,
            origin_of=lambda die: "server" if die.fighter in rolled_for else None,
        )


def _skip(call: RollCall, fighters: Iterable[str]) -> None:
    for fighter in fighters:
        draft_type(draft=call.sheet.draft, typed=as_values(fighter, {SKIPS: True}))


def _declare(call: RollCall, fighters: Iterable[str], **details: object) -> None:
    draft_save(draft=call.sheet.draft)
    for fighter in fighters:
        made = {"returned": False, "comment": "", **details}
        call.sheet.draft.declarations.update_or_create(fighter=fighter, defaults=made)


def _go_on(encounter: Encounter) -> None:
    call = roll_call_of(encounter)
    if call.is_locked:
        _roll_those_due(call)
    encounter.moved_at = timezone.now()
    encounter.save(update_fields=["moved_at"])
    encounter_announce(encounter=encounter)


def _roll_those_due(call: RollCall, *, also: str | None = None) -> None:
    origins = {
        each.fighter: "player" if each.by_player else "server"
        for each in call.declarations.values()
        if each.roll_for_me
    }
    if also:
        origins[also] = "player"
    dice_roll_needed(sheet=call.sheet, origin_of=lambda die: origins.get(die.fighter))
