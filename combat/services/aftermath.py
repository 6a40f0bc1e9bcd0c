"""What a finished fight does to the sheets: applied once, and taken back on reopening."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils import translation
from django.utils.translation import gettext as _

from characters.aftermath import (
    Aftermath,
    Outcome,
    aftermath_apply,
    aftermath_form,
    aftermath_revert,
)
from combat.models import Encounter
from combat.questions import prefix_of
from forums.errors import Refusal


def aftermath_forms(encounter: Encounter, data: Mapping[str, Any] | None) -> dict[str, Aftermath]:
    """A form for each fighter who has a saved sheet."""
    forms = {}
    saved = encounter.participants.select_related("character__forum").order_by("pk")
    for participant in saved:
        fighter = encounter.current.by_id.get(participant.fighter)
        if fighter and participant.character:
            outcome = Outcome(
                status=fighter.status,
                pools={pool: left for pool, (left, _maximum) in fighter.pools.items()},
                rises=fighter.summary().get("rises"),
            )
            forms[fighter.id] = aftermath_form(
                participant.character, outcome, data, prefix_of(fighter.id)
            )
    return forms


def aftermath_enact(
    *, encounter: Encounter, forms: Mapping[str, Aftermath], user: AbstractBaseUser
) -> None:
    if not encounter.finished:
        raise Refusal(_("The fight is not over yet."))
    if encounter.aftermath is not None:
        raise Refusal(_("The outcome is already on the sheets."))
    with translation.override(encounter.forum.language):
        reason = _("The fight “%(title)s”") % {"title": encounter.title}
    encounter.aftermath = [
        [fighter, aftermath_apply(form=form, user=user, reason=reason)]
        for fighter, form in forms.items()
    ]
    encounter.save(update_fields=["aftermath"])


def aftermath_take_back(*, encounter: Encounter, user: AbstractBaseUser) -> None:
    receipts: Sequence[Any] = encounter.aftermath or ()
    with translation.override(encounter.forum.language):
        reason = _("The fight “%(title)s” was reopened") % {"title": encounter.title}
    for fighter, receipt in receipts:
        if character := encounter.participants.get(fighter=fighter).character:
            aftermath_revert(character=character, receipt=receipt, user=user, reason=reason)
    encounter.aftermath = None
    encounter.save(update_fields=["aftermath"])
