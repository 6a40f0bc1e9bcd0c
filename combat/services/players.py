"""Players' private links, and what is declared and rolled on them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from combat.drafting.fields import SKIPS, as_values, prefix_of
from combat.drafting.preview import RoundPreview
from combat.drafting.readiness import Readiness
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


def readiness_of(encounter: Encounter) -> Readiness:
    return Readiness(RoundPreview(encounter, draft_of(encounter)))


def readiness_of_each(encounters: QuerySet[Encounter]) -> list[Readiness]:
    """In as many queries for hundreds of fights as for one."""
    present = F("encounter__round_count") + 1
    drafts = Draft.objects.filter(encounter__in=encounters, number=present)
    by_fight = {each.encounter_id: each for each in drafts.prefetch_related("declarations")}
    rolls = defaultdict(list)
    for roll in Roll.objects.filter(encounter__in=encounters, round=present):
        rolls[roll.encounter_id].append(roll)
    fights = list(encounters)
    load_casts(fights)
    all_readiness = []
    for each in fights:
        draft = by_fight.get(each.pk) or Draft(encounter=each, number=each.round_count + 1)
        all_readiness.append(Readiness(RoundPreview(each, draft, rolls=rolls[each.pk])))
    return all_readiness


def player_declare(
    *,
    readiness: Readiness,
    fighter: str,
    values: Mapping[str, str],
    post_url: str,
    roll_for_me: bool,
) -> None:
    if not readiness.may_declare(fighter):
        raise Refusal(
            _("The declarations for this round are closed. Only the GM can change one now.")
        )
    draft_type(draft=readiness.preview.draft, typed=values)
    _declare(readiness, [fighter], by_player=True, post_url=post_url, roll_for_me=roll_for_me)
    _go_on(readiness.encounter)


def player_roll(*, readiness: Readiness, fighter: str) -> None:
    """Roll what the round needs from this fighter, and what it may need later."""
    if not readiness.is_locked:
        raise Refusal(_("The dice wait until everyone has declared."))
    _roll_those_due(readiness, also=fighter)
    preview = readiness_of(readiness.encounter).preview
    dice_roll_fields(preview=preview, only=lambda die: die.fighter == fighter, origin="player")
    _go_on(readiness.encounter)


def declarations_make(*, readiness: Readiness, fighters: Iterable[str]) -> None:
    """The GM declares for these fighters, as the page now shows them."""
    undeclared = [fighter for fighter in fighters if fighter in readiness.undeclared]
    _declare(readiness, [each for each in undeclared if each in readiness.npcs], roll_for_me=True)
    _declare(readiness, [each for each in undeclared if each not in readiness.npcs])
    _go_on(readiness.encounter)


def declaration_return(*, readiness: Readiness, fighter: str, comment: str) -> None:
    if not readiness.has_declared(fighter):
        raise Refusal(_("There is no such declaration to return."))
    Declaration.objects.filter(pk=readiness.declarations[fighter].pk).update(
        returned=True, comment=comment
    )
    if prefix_of(fighter) in readiness.preview.skipping:
        draft_type(draft=readiness.preview.draft, typed=as_values(fighter, {SKIPS: False}))
    _go_on(readiness.encounter)


def defaults_apply(*, readiness: Readiness) -> None:
    """Make everyone who is late skip their turn, and roll what the others' turns need of them."""
    encounter, late = readiness.encounter, readiness.late
    if not readiness.is_overdue:
        raise Refusal(_("Nobody is late."))
    _skip(readiness, readiness.silent)
    # Without the silent, the round may no longer need the dice that the others owed.
    owing = Readiness(RoundPreview(encounter, readiness.preview.draft)).owing_dice
    _skip(readiness, [fighter for fighter in late if fighter in owing])
    if readiness.uses_links:
        _declare(readiness, readiness.undeclared, roll_for_me=True)
        readiness.preview.draft.declarations.filter(fighter__in=late).update(roll_for_me=True)
        _go_on(encounter)
    else:
        rolled_for = {*late, *readiness.npcs}
        dice_roll_needed(
            preview=readiness_of(encounter).preview,
            origin_of=lambda die: "server" if die.fighter in rolled_for else None,
        )


def _skip(readiness: Readiness, fighters: Iterable[str]) -> None:
    for fighter in fighters:
        draft_type(draft=readiness.preview.draft, typed=as_values(fighter, {SKIPS: True}))


def _declare(readiness: Readiness, fighters: Iterable[str], **details: object) -> None:
    draft_save(draft=readiness.preview.draft)
    for fighter in fighters:
        made = {"returned": False, "comment": "", **details}
        readiness.preview.draft.declarations.update_or_create(fighter=fighter, defaults=made)


def _go_on(encounter: Encounter) -> None:
    readiness = readiness_of(encounter)
    if readiness.is_locked:
        _roll_those_due(readiness)
    encounter.moved_at = timezone.now()
    encounter.save(update_fields=["moved_at"])
    encounter_announce(encounter=encounter)


def _roll_those_due(readiness: Readiness, *, also: str | None = None) -> None:
    origins = {
        each.fighter: "player" if each.by_player else "server"
        for each in readiness.declarations.values()
        if each.roll_for_me
    }
    if also:
        origins[also] = "player"
    dice_roll_needed(preview=readiness.preview, origin_of=lambda die: origins.get(die.fighter))
