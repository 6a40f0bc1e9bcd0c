"""The GM's word on a death. It belongs to one round's draft, and an undo gives it back."""

from django.utils.translation import gettext as _

from combat.drafting import deaths
from combat.drafting.fields import prefix_of
from combat.drafting.preview import RoundPreview
from combat.services.drafts import draft_save
from combat.services.locking import encounter_advance, round_changed
from forums.errors import Refusal


def death_rule(*, preview: RoundPreview, prefix: str, word: str) -> None:
    """Only of someone whom the round kills as it stands, so nobody's death is agreed ahead."""
    named = [each.id for each in preview.doomed if prefix_of(each.id) == prefix]
    if not named:
        raise round_changed()
    preview.draft.values[deaths.key_of(named[0])] = word
    _store(preview)


def death_withdraw(*, preview: RoundPreview, prefix: str) -> None:
    named = [each for each in preview.opening.by_id if prefix_of(each) == prefix]
    if not (named and preview.draft.values.pop(deaths.key_of(named[0]), "")):
        raise Refusal(_("That has already been withdrawn."))
    _store(preview)


def _store(preview: RoundPreview) -> None:
    draft_save(draft=preview.draft)
    encounter_advance(encounter=preview.encounter)
