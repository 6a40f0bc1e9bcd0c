"""What a finished fight does to the sheets: applied once, and taken back on reopening."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from characters.ledger.grants import grant_make, grant_reverse
from characters.models import Character, Grant
from characters.sheets.aftermath import (
    Aftermath,
    Outcome,
    aftermath_apply,
    aftermath_form,
    aftermath_revert,
)
from characters.sheets.services import forum_lock
from combat.drafting import deaths
from combat.drafting.fields import prefix_of
from combat.models import Encounter, Participant
from combat.rules.state import AnyState, BaseFighter
from combat.services.participants import result_in
from forums.errors import Refusal
from forums.records import Json


def aftermath_forms(encounter: Encounter, data: Mapping[str, Any] | None) -> dict[str, Aftermath]:
    """A form for each fighter who has a saved sheet."""
    fighters = encounter.current.by_id
    return {
        fighter: aftermath_form(
            character,
            _outcome(encounter, fighters[fighter]),
            data,
            prefix_of(fighter),
            result_in(encounter.current, fighter),
            is_death_confirmed=partial(deaths.confirmed_in, encounter, fighter),
        )
        for fighter, character in _characters(encounter).items()
        if fighter in fighters
    }


def _characters(encounter: Encounter) -> dict[str, Character]:
    saved = encounter.participants.select_related("character__forum").order_by("pk")
    return {each.fighter: each.character for each in saved if each.character}


def _outcome(encounter: Encounter, fighter: BaseFighter) -> Outcome:
    """By the fight's own sheet and house rules, whatever the forum's are now."""
    entered = encounter.referee.enter(fighter.sheet)
    return Outcome(
        status=fighter.status,
        pools={pool: left for pool, (left, _maximum) in fighter.pools.items()},
        fate=fighter.fate(),
        fight=encounter.public_id,
        entered={pool: left for pool, (left, _maximum) in entered.pools.items()},
        maximums={pool: maximum for pool, (_left, maximum) in fighter.pools.items()},
    )


def aftermath_outdated_by(encounter: Encounter, state: AnyState) -> bool:
    """Whether the outcome on the sheets would be wrong if the fight stood at `state` instead.

    Ask before the fight is moved to that state.
    """
    if encounter.aftermath is None:
        return False
    saved = _characters(encounter)
    applied, corrected = (
        {
            each.id: (_outcome(encounter, each), result_in(version, each.id))
            for each in version.fighters
            if each.id in saved
        }
        for version in (encounter.current, state)
    )
    newcomers = state.by_id.keys() - encounter.current.by_id.keys()
    return not state.is_over or bool(newcomers) or applied != corrected


@transaction.atomic
def aftermath_enact(
    *, encounter: Encounter, forms: Mapping[str, Aftermath], user: AbstractBaseUser
) -> None:
    if not encounter.finished:
        raise Refusal(_("The fight is not over yet."))
    if encounter.aftermath is not None:
        raise Refusal(_("The outcome is already on the sheets."))
    with translation.override(encounter.forum.language):
        reason = _("The fight “%(title)s”") % {"title": encounter.title}
    forum_lock(encounter.forum)
    others = _other_receipts(encounter)
    encounter.aftermath = [
        [
            fighter,
            aftermath_apply(form=form, user=user, reason=reason, others=others[form.character.pk]),
        ]
        for fighter, form in forms.items()
    ]
    if grant := grant_make(
        forum=encounter.forum,
        amounts=[amount for form in forms.values() for amount in form.rewards()],
        cause=Grant.Cause.FIGHT,
        author=user.get_username(),
        reason=reason,
        trim=True,
    ):
        for _fighter, receipt in encounter.aftermath:
            receipt["grant"] = grant.number
    encounter.save(update_fields=["aftermath"])


@transaction.atomic
def aftermath_take_back(*, encounter: Encounter, user: AbstractBaseUser) -> None:
    """Call it while the fight still stands where it ended."""
    if encounter.aftermath is None:
        return
    with translation.override(encounter.forum.language):
        reason = _("The fight “%(title)s” was reopened") % {"title": encounter.title}
    forum_lock(encounter.forum)
    for grant in encounter.forum.grants.filter(number=encounter.grant_number):
        grant_reverse(grant=grant, author=user.get_username(), reason=reason)
    characters, others = _characters(encounter), _other_receipts(encounter)
    for fighter, receipt in encounter.aftermath:
        if character := characters.get(fighter):
            aftermath_revert(
                character=character,
                receipt=receipt,
                user=user,
                reason=reason,
                outcome=_outcome(encounter, encounter.current.by_id[fighter]),
                others=others[character.pk],
            )
    encounter.aftermath = None
    encounter.save(update_fields=["aftermath"])


def _other_receipts(encounter: Encounter) -> dict[int, list[Json]]:
    """For each of the fight's characters, the receipts that their other fights hold."""
    elsewhere = Participant.objects.filter(
        character__in=encounter.participants.values("character"), encounter__aftermath__isnull=False
    ).exclude(encounter=encounter)
    # A receipt of version 0.1.0 does not say what came before it, so the fights' dates must.
    undated = any("outcome" not in receipt for _fighter, receipt in encounter.aftermath or ())
    found = defaultdict(list)
    for character, fighter, receipts, ended in elsewhere.values_list(
        "character", "fighter", "encounter__aftermath", "encounter__moved_at"
    ):
        receipt = dict(receipts or ()).get(fighter)
        if receipt and not (undated and "outcome" not in receipt and ended < encounter.moved_at):
            found[character].append(receipt)
    return found
