"""Taking the dice of a paste into a round, and remembering whose nick is whose."""

from collections.abc import Mapping

from combat.drafting.pasting import PasteMatch, put_in, retold
from combat.drafting.preview import RoundPreview
from combat.models import Encounter
from combat.models.selectors import nick_holders
from combat.services.drafts import draft_save

# More than one character ever has, however often its player changes their nick.
MOST_NICKS = 20


def paste_take(*, preview: RoundPreview, match: PasteMatch, all_seen: bool) -> None:
    """With `all_seen`, the GM must have had every line before them."""
    put_in(preview.draft, match.confirmed(all_seen=all_seen))
    draft_save(draft=preview.draft)
    _remember(preview.encounter, match.nicks_learnt)


def _remember(encounter: Encounter, learnt: Mapping[str, set[str]]) -> None:
    """`learnt` gives each nick's fighters. This fight's other fighters lose that nick for good."""
    if not learnt:
        return
    for fighter, each in nick_holders(list(encounter.participants.all())):
        nicks = list(
            retold(each.nicks, fighter if each.encounter_id == encounter.pk else "", learnt)
        )
        if nicks != each.nicks:
            each.nicks = nicks[-MOST_NICKS:]
            each.save(update_fields=["nicks"])
