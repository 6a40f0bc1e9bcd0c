"""Whether a fight's rows agree with each other. Every version of every round is played again."""

import json
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Annotated

from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from pydantic import Field

from characters.sheets.reading import Sheets
from combat.drafting import deaths
from combat.drafting.fields import FIELD_NAME
from combat.models.stored_states import StoredStates
from combat.rules.fight_file import PlayedRound, replay, replay_round
from combat.rules.packed import Packed
from combat.rules.recorded import ServerRoll, dice_of
from combat.rules.referee import dump_events, dump_state
from combat.rules.state import AnyState
from combat.systems.base import referees
from forumfight.archive.rows import DraftRow, FightRow, ParticipantRow, RollRow, RoundRow
from forumfight.archive.sheet_checks import check_receipt, impossible, require_one_of
from forums.errors import Refusal, refusals_at
from forums.limits import MAX_SIDES
from forums.records import Json, Record, Remark, load


@dataclass(frozen=True)
class _CheckedRound:
    fingerprint: str
    is_current: bool


@dataclass(frozen=True, kw_only=True)
class _Replacement(Record):
    replaces: int
    reason: Remark
    face: Annotated[int, Field(ge=1, le=MAX_SIDES)] | None = None
    roll: int | None = None


class FightCheck:
    def __init__(self, row: FightRow, sheets: Sheets) -> None:
        self.row, self.sheets = row, sheets
        with refusals_at("setup"):
            if not sheets.forum.has_defined_system:  # which may have begun with a built-in one
                require_one_of("system", str(row.setup.get("system")), [sheets.forum.system])
            opening = replay(row.setup, referees())
            if opening.setup != row.setup:
                raise impossible("rounds", row.setup.get("rounds"))
        self.referee = opening.referee
        # The opening, then the latest version so far of each round.
        self.start = opening.start
        self.rounds = [_CheckedRound(opening.start_fingerprint, is_current=True)]
        self.after: Packed[AnyState] = Packed()
        self.after.append(opening.start)
        self.rolls = array("q")  # their hashes, since there may be a million
        self.roll_rounds = array("H")
        self.corrections = 0
        self.fighters: set[str] = set()
        self.newcomers: list[Json] = []

    def participant(self, row: ParticipantRow) -> None:
        self.fighters.add(row.fighter)
        if row.sheet is not None:
            with refusals_at("sheet"):
                [sheet] = self.referee.load_orders({"joins": [row.sheet]}).joins
            if sheet.id != row.fighter or row.fighter in self.start.by_id:
                raise impossible("sheet", row.fighter)
            self.newcomers.append(row.sheet)

    @cached_property
    def states(self) -> StoredStates:
        return StoredStates(self.referee, self.row.setup, self.newcomers)

    def _require_state(self, stored: Json, state: AnyState) -> None:
        """Format 1 has every sheet in every state."""
        if _as_text(stored) != _as_text(self.states.dump(state)):
            _require_same("state", stored, dump_state(state))

    def roll(self, row: RollRow) -> None:
        if row.number != len(self.rolls) + 1 or row.number > self.row.roll_count:
            raise Refusal(_("The numbers of the server's rolls have a gap or a repeat."))
        if row.replaces is not None and not 0 < row.replaces < row.number:
            raise impossible("replaces", row.replaces)
        require_one_of("purpose", row.purpose, self.referee.purposes)
        self.rolls.append(_hash(row))
        self.roll_rounds.append(row.round)

    def round(self, row: RoundRow) -> None:
        if (row.superseded_by or 0) > self.corrections:
            raise impossible("superseded_by", row.superseded_by)
        is_current = row.superseded_by is None
        if (
            row.number > len(self.rounds)
            or any(each.is_current for each in self.rounds[row.number : row.number + 1])
            or (is_current and not self.rounds[row.number - 1].is_current)
        ):
            raise Refusal(_("The numbers of the rounds have a gap or a repeat."))
        _require_field_names(row.unrecorded)
        del self.rounds[row.number :]
        self.after.truncate(row.number)
        with refusals_at("record"):
            outcome = replay_round(self.referee, self.after[-1], row.record)
        played = PlayedRound.of(row.record, outcome, after=self.rounds[-1].fingerprint)
        _require_same("fingerprint", row.fingerprint, played.fingerprint)
        _require_same("number", row.number, played.state.rounds)
        _require_same("events", row.events, dump_events(played.events))
        self._require_state(row.state, played.state)
        _require_same("unused_dice", sorted(row.unused_dice), sorted(played.unused))
        for roll in dice_of(row.record).rolls:
            if roll.number > len(self.rolls) or self.rolls[roll.number - 1] != _hash(roll):
                raise Refusal(
                    _("Round %(number)s: the dice do not match the server's rolls.")
                    % {"number": row.number}
                )
        self.rounds.append(_CheckedRound(played.fingerprint, is_current))
        self.after.append(played.state)

    def draft(self, row: DraftRow) -> None:
        """A draft may hold mistakes, which its page points out. It must only be readable."""
        _require_field_names([*row.values, *row.origins])
        for entry in row.replacements:
            self._require_replacement(row.number, load(_Replacement, entry))
        orders = self.referee.load_orders({"joins": row.joins, "rulings": row.rulings})
        if not all(sheet.id for sheet in orders.joins):
            raise Refusal("joins: " + _("A fighter needs an id."))
        dice_of({"sums": row.sums})

    def _require_replacement(self, number: int, entry: _Replacement) -> None:
        named = [entry.replaces, *([] if entry.roll is None else [entry.roll])]
        is_known = all(0 < each <= len(self.rolls) for each in named)
        if not is_known or (entry.roll is None) == (entry.face is None):
            raise impossible("replacements", entry.replaces)
        if any(self.roll_rounds[each - 1] != number for each in named):
            raise impossible("replacements", entry.replaces)

    def close(self) -> None:
        row = self.row
        last = max(number for number, each in enumerate(self.rounds) if each.is_current)
        state = self.after[last]
        _require_same("round_count", row.round_count, state.rounds)
        _require_same("fingerprint", row.fingerprint, self.rounds[last].fingerprint)
        self._require_state(row.state, state)
        _require_same("finished", row.finished, state.is_over)
        _require_same("roll_count", row.roll_count, len(self.rolls))
        for fighter, receipt in row.aftermath or ():
            if fighter not in self.fighters or fighter not in state.by_id:
                raise impossible("aftermath", fighter)
            with refusals_at("aftermath"):
                check_receipt(receipt, self.sheets)


def _hash(roll: ServerRoll) -> int:
    return hash(tuple(getattr(roll, field.name) for field in fields(ServerRoll)))


def _require_field_names(names: Iterable[str]) -> None:
    for name in names:
        if not (FIELD_NAME.fullmatch(name) or deaths.is_key(name)):
            raise impossible("values", name)


def _as_text(value: object) -> str:
    """To be compared as JSON, because to Python 1, 1.0 and true are equal."""
    return json.dumps(value, sort_keys=True)


def _require_same(place: str, stored: object, worked_out: object) -> None:
    if _as_text(stored) != _as_text(worked_out):
        raise Refusal(f"{place}: " + _("this does not follow from the fight's sheets and dice"))
