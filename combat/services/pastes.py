"""Taking a paste into a round, and remembering whose nick is whose."""

from collections.abc import Mapping

from combat.drafting.pasting import put_in, retold
from combat.drafting.preview import RoundPreview
from combat.drafting.proposal import Proposal
from combat.drafting.readiness import Readiness
from combat.models import Encounter
from combat.models.selectors import nick_holders
from combat.services.drafts import draft_save
from combat.services.players import declarations_make

# More than one character ever has, however often its player changes their nick.
MOST_NICKS = 20


def paste_take(*, proposal: Proposal, all_seen: bool) -> RoundPreview:
    """With `all_seen`, the GM must have had every line before them. Gives the round as taken."""
    encounter, draft = proposal.preview.encounter, proposal.preview.draft
    picks = proposal.confirmed(all_seen=all_seen)
    draft.values = proposal.declared.draft.values
    put_in(draft, picks)
    draft.pasted_posts = list(dict.fromkeys([*draft.pasted_posts, *proposal.reading.digests]))
    draft_save(draft=draft)
    _remember(encounter, proposal.reading.nicks_learnt | proposal.match.nicks_learnt)
    readiness = Readiness(RoundPreview(encounter, draft))
    if set(proposal.declaring).isdisjoint(readiness.undeclared):
        return readiness.preview
    declarations_make(readiness=readiness, fighters=proposal.declaring)
    return RoundPreview(encounter, draft)  # The last declaration sets off the server's dice.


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
