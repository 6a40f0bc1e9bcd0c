"""What odds are worked out from: a state of a fight, and the declarations that go with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from combat.drafting.preview import RoundPreview
from combat.drafting.readiness import Readiness
from combat.models import Encounter, Round
from combat.odds import cache
from combat.odds.declared import LOOK_BACK, NOTHING, Declared
from combat.odds.system import AnyOdds
from combat.rules.dice import DiceSource, Die, Hand, Lump
from combat.rules.fight_file import PlayedRound, Replay
from combat.rules.recorded import declarations_of, dice_of
from combat.rules.referee import AnyReferee, dump_state
from combat.rules.state import AnyState
from combat.services.drafts import draft_of
from combat.systems.base import system_behind


@dataclass(frozen=True)
class Position:
    referee: AnyReferee
    state: AnyState
    declared: Declared[Any] = NOTHING
    remarks: tuple[str, ...] = ()  # on what of the draft is counted, and what is not
    is_complete: bool = True  # nothing that the GM has entered is left out
    uses_draft: bool = False

    @cached_property
    def odds(self) -> AnyOdds:
        return cache.odds_of(self.referee).following(self.declared)

    @property
    def facts(self) -> object:
        """All that the odds depend on, besides the fight's setup. Dice and words are not in it."""
        plan = self.odds.plan
        return [dump_state(self.state), plan and plan.summary(self.state)]


def public_position(encounter: Encounter) -> Position:
    """From the log alone, so that nothing in the draft can show through the figures."""
    last = encounter.round_count
    rounds = () if encounter.current.is_over else _rounds_up_to(encounter, last)
    return Position(encounter.referee, encounter.current, _declared(encounter.referee, rounds))


def gm_position(encounter: Encounter) -> Position:
    """With the draft's newcomers, rulings and declarations, but not the dice of its blows."""
    position = public_position(encounter)
    if position.state.is_over or not (draft := draft_of(encounter)).touched:
        return position
    preview = RoundPreview(encounter, draft)
    newcomers = preview.opening.by_id.keys() - position.state.by_id.keys()
    declared = replace(position.declared, newcomers=newcomers)
    is_whole = preview.outcome is not None and not _rulings_wait(preview)
    if preview.outcome is not None:
        readiness = Readiness(preview)
        undeclared = _undeclared(readiness, newcomers)
        declared = replace(
            declared,
            present=None if undeclared.issuperset(readiness.acting) else preview.orders,
            undeclared=undeclared,
            rolled_order=encounter.system.turn_order(preview.outcome.events),
        )
    remarks = tuple(_remarks(preview))
    return Position(
        preview.referee, preview.opening, declared, remarks, is_complete=is_whole, uses_draft=True
    )


def _undeclared(readiness: Readiness, newcomers: set[str]) -> set[str]:
    """Those whose cards hold only defaults. A ruling or a newcomer is nobody's declaration."""
    preview = readiness.preview
    rolled = (field for field in preview.die_fields if field.die not in preview.ruling_dice)
    heard = {field.die.fighter for field in rolled if not field.is_open}
    heard.update(filter(readiness.has_declared, readiness.acting))
    for ask in preview.table.fighters:
        if any(control.name in preview.draft.values for control in ask.controls):
            heard.add(ask.fighter.id)
    # A GM who has begun on the round leaves the defaults that are right.
    unheard = (newcomers if heard else set(readiness.acting)) - heard
    return unheard | readiness.linked.intersection(readiness.undeclared)


def past_position(encounter: Encounter, number: int, *, then: str) -> Position | None:
    """After a round, with what was declared for the next, whose fingerprint is `then`.

    None if the GM has corrected the log meanwhile.
    """
    rounds = _rounds_up_to(encounter, number + 1)
    if not rounds or rounds[0].fingerprint != then:
        return None
    state, referee = rounds[1].after if number else encounter.start, encounter.referee
    declared = _declared(encounter.referee, rounds)
    orders, *past = declared.past
    opening = referee.opening(state, orders, dice_of(rounds[0].record))
    if opening.is_over:
        return Position(referee, state, _declared(encounter.referee, rounds[1:]))
    ruled_out = {fighter.id for fighter in opening.fighters if not fighter.able}
    return Position(
        referee, state, replace(declared, present=orders, past=past, undeclared=ruled_out)
    )


def file_position(played: Replay) -> Position:
    """A last round that lacks its dice is to a file what the draft is to a stored fight."""
    referee, rounds = played.referee, played.rounds[: -LOOK_BACK - 1 : -1]
    declared = _declared(referee, rounds)
    if played.waiting is None:
        return Position(referee, played.state, declared)
    orders = referee.load_orders(declarations_of(played.waiting))
    dice = _WatchedDice(dice_of(played.waiting))
    opening = referee.opening(played.state, orders, dice)
    newcomers = opening.by_id.keys() - played.state.by_id.keys()
    declared = replace(declared, present=orders, newcomers=newcomers, rolled_order=())
    remarks = (_rulings_left_out(),) * dice.fell_short
    return Position(referee, opening, declared, remarks, is_complete=not remarks)


def _rounds_up_to(encounter: Encounter, last: int) -> list[Round]:
    """The latest first."""
    return list(encounter.log.filter(number__range=(last - LOOK_BACK + 1, last)).reverse())


def _declared(referee: AnyReferee, rounds: Sequence[Round | PlayedRound]) -> Declared[Any]:
    if not rounds:
        return NOTHING
    latest = rounds[0].played if isinstance(rounds[0], Round) else rounds[0]
    return Declared(
        past=[referee.load_orders(declarations_of(each.record)) for each in rounds],
        rolled_order=system_behind(referee).fights.turn_order(latest.events),
    )


def _remarks(preview: RoundPreview) -> Iterator[str]:
    if preview.outcome is None:
        yield _("Something in this round is wrong, so its declarations are not counted.")
    if _rulings_wait(preview):
        yield _rulings_left_out()
    elif preview.opening.fighters[: len(preview.before.fighters)] != preview.before.fighters:
        yield _("This round's rulings are counted.")
    if newcomers := preview.opening.fighters[len(preview.before.fighters) :]:
        names = ", ".join(fighter.name for fighter in newcomers)
        yield _("Newcomers are counted: %(names)s.") % {"names": names}


def _rulings_left_out() -> str:
    return _("A ruling waits for its dice. It and the rulings after it are not counted yet.")


def _rulings_wait(preview: RoundPreview) -> bool:
    if preview.outcome is None or not preview.orders.rulings:
        return False
    dice = _WatchedDice(preview.dice)
    preview.referee.opening(preview.before, preview.orders, dice)
    return dice.fell_short


@dataclass
class _WatchedDice:
    dice: DiceSource
    fell_short: bool = False

    def face(self, die: Die) -> int | None:
        face = self.dice.face(die)
        self.fell_short |= face is None
        return face

    def lumps(self, hand: Hand) -> Sequence[Lump]:
        return self.dice.lumps(hand)
