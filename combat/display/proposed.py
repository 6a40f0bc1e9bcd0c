"""What a paste proposes for each fighter, beside the player's own words."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from combat.display.declared import in_words, players_controls
from combat.drafting.pasting import LEFT_OUT
from combat.drafting.proposal import Proposal
from combat.drafting.readiness import Readiness
from combat.reading.declarations import Doubt

_LONGEST_QUOTE = 300


@dataclass(frozen=True, kw_only=True)
class Proposed:
    key: str
    name: str
    words: str = ""
    declaration: str = ""  # all of it, as the round would have it
    mark: str = ""  # why that does not come from the post
    doubts: Sequence[Doubt] = ()


def proposed(proposal: Proposal) -> list[Proposed]:
    reading, wording = proposal.reading, proposal.preview.encounter.system.wording
    rows = [
        Proposed(key=it.doubt.key, name=it.author, words=it.words, doubts=[it.doubt])
        for it in reading.unsigned
    ]
    if not (rows or proposal.heard):
        return []
    for ask in proposal.declared.table.fighters:
        fighter, declared = ask.fighter.id, reading.declared.get(ask.fighter.id)
        words = " … ".join(declared.words) if declared else ""
        is_open = fighter not in proposal.settled
        rows.append(
            Proposed(
                key=ask.prefix,
                name=ask.fighter.name,
                words=words if len(words) <= _LONGEST_QUOTE else f"…{words[-_LONGEST_QUOTE:]}",
                declaration=in_words(players_controls(ask), wording)
                if ask.prefix not in proposal.preview.skipping
                else _("Skips this turn"),
                mark=_mark(proposal, fighter),
                doubts=declared.doubts if declared and is_open else (),
            )
        )
    return rows


def _mark(proposal: Proposal, fighter: str) -> str:
    if fighter in proposal.declaring:
        return ""
    if fighter in proposal.settled:
        return _("Declared already. This stands:")
    if (declared := proposal.reading.declared.get(fighter)) and declared.doubts:
        return _("Not clear. For now:")
    if fighter in proposal.heard:
        return _("No declaration in the post. This stays:")
    return _("No post. This stays:")


def ending_of(proposal: Proposal, readiness: Readiness) -> str:
    """The action that takes the paste and resolves the round as well, if the round is whole."""
    after = proposal.after
    is_awaited = set(readiness.undeclared) - set(proposal.declaring)
    if not readiness.is_present or is_awaited or proposal.has_questions or after.has_errors:
        return ""
    if after.is_ready:
        return "" if after.doomed else "take_resolve"
    # The server does not roll for a player who has yet to post, or in place of a player's roll.
    owing = {field.die.fighter for field in after.die_fields if field.is_needed}
    is_roll_unused = any(found.chosen == LEFT_OUT for found in proposal.match.found)
    may_roll = owing <= proposal.heard | readiness.npcs | readiness.served and not is_roll_unused
    return "take_roll_resolve" if may_roll else ""
