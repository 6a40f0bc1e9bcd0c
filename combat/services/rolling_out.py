"""Repeating the declarations on server dice until the fight ends, for a single post.

Each round is rolled and stored as if the GM had pressed its button, so stopping after any of them
leaves a sound fight, and other people's saves can come between.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from combat.drafting.fields import prefix_of
from combat.drafting.preview import RoundPreview
from combat.models import Encounter
from combat.services.deaths import death_rule
from combat.services.drafts import draft_of
from combat.services.locking import locked
from combat.services.rolls import dice_roll_to_resolve
from combat.services.rounds import round_roll_and_resolve
from forums.database.turns import give_way, in_turns
from forums.errors import Refusal

ROUNDS_AT_ONCE = 200
# Rounds times fighters: a few seconds' work, after which the GM is told how far it has come.
MOST_AT_ONCE = 2_000


def fight_roll_out(*, preview: RoundPreview, on_death: str = "") -> None:
    """All of it under the caller's lock. `on_death` is the GM's word on any, given beforehand."""
    encounter = preview.encounter
    roll_out_round(preview=_with_word(preview, on_death))
    for _round in _later_rounds(encounter):
        roll_out_round(preview=_with_word(RoundPreview(encounter, draft_of(encounter)), on_death))
    _require_end(encounter)


def _with_word(preview: RoundPreview, word: str) -> RoundPreview:
    if not word or _is_standstill(preview):
        return preview
    while (preview := dice_roll_to_resolve(preview=preview)).doomed:
        death_rule(preview=preview, prefix=prefix_of(preview.doomed[0].id), word=word)
        preview = RoundPreview(preview.encounter, preview.draft)
    return preview


def roll_out_round(*, preview: RoundPreview) -> None:
    if _is_standstill(preview):
        raise Refusal(
            _("Nobody attacks, so the fight would never end. Change the declarations first.")
        )
    round_roll_and_resolve(preview=preview)


def roll_out_rest(*, encounter: Encounter) -> None:
    """The rounds after the first. It takes the lock itself, and keeps `encounter` up to date."""
    refusals: list[Refusal] = []

    @contextmanager
    def turn() -> Iterator[None]:
        with locked(encounter, request_digest=encounter.last_request) as fresh:
            if fresh.version != encounter.version:
                raise Refusal(_("The fight was changed elsewhere, so the rolling has stopped."))
            for field in Encounter._meta.concrete_fields:
                setattr(encounter, field.attname, getattr(fresh, field.attname))
            encounter.forget_cast()
            yield

    def rounds() -> Iterator[None]:
        try:
            for _round in _later_rounds(encounter):
                roll_out_round(preview=RoundPreview(encounter, draft_of(encounter)))
                yield
        except Refusal as refusal:  # Caught inside the turn, which keeps its rounds and rolls.
            refusals.append(refusal)

    if not encounter.finished:
        give_way()
        in_turns(rounds(), turn=turn)
    if refusals:
        raise refusals[0]
    _require_end(encounter)


def _rounds_at_once(encounter: Encounter) -> int:
    return min(ROUNDS_AT_ONCE, MOST_AT_ONCE // len(encounter.current.fighters))


def _later_rounds(encounter: Encounter) -> Iterator[int]:
    for number in range(1, _rounds_at_once(encounter)):
        if encounter.finished:
            return
        yield number


def _require_end(encounter: Encounter) -> None:
    if not encounter.finished:
        raise Refusal(
            _(
                "Rolled up to round %(number)s, and the fight is still not decided. "
                "Choose “Roll the fight to its end” again to go on."
            )
            % {"number": encounter.round_count}
        )


def _is_standstill(preview: RoundPreview) -> bool:
    """Whether the round needs no dice and hurts nobody, and so would every round after it."""
    if not preview.is_ready:
        return False
    outcome, before = preview.require_ready(), preview.opening
    if outcome.used or outcome.used_lumps or outcome.state.is_over:
        return False
    if not preview.referee.would_repeat(before, outcome.state):
        return False
    if any(each.in_force("lost_turn", outcome.state.rounds) for each in before.able):
        return False
    return all(each.pools == before.by_id[each.id].pools for each in outcome.state.fighters)
