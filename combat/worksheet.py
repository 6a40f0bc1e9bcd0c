"""A draft worked out as far as it goes. It asks, resolves and reports; it writes nothing."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from combat.draft_dice import DraftDice, key_of
from combat.models import Draft, Encounter, Roll
from combat.questions import Questionnaire
from combat.rules.dice import Die
from combat.rules.fight_file import PlayedRound
from combat.rules.referee import Outcome
from forums.errors import Refusal
from forums.records import Json

WORDS = "words"
MAX_WORDS = 20_000


@dataclass(frozen=True, kw_only=True)
class DieField:
    die: Die
    name: str
    label: str
    value: str
    error: str
    roll: Roll | None
    is_needed: bool  # the round cannot go on without it
    is_ahead: bool  # the round has not come to it yet

    @property
    def is_open(self) -> bool:
        return not self.value and self.roll is None


class Worksheet:
    def __init__(self, encounter: Encounter, draft: Draft, *, ending: Json | None = None) -> None:
        self.encounter = encounter
        self.draft = draft
        self.referee = encounter.referee
        self.before, self.previous_fingerprint = encounter.before(draft.number)
        self.dice = DraftDice(draft, encounter.rolls.filter(round=draft.number))
        self.problem = ""
        self.orders: Any = None
        self.outcome: Outcome[Any] | None = None

        preamble = {"joins": draft.joins, "rulings": draft.rulings}
        self.declarations = {key: value for key, value in preamble.items() if value}
        if draft.number == encounter.round_count:
            ending = encounter.state["ending"]  # A correction does not undo an agreement.
        if ending is not None:
            self.declarations["ending"] = ending
        self.opening = self._opening()
        self.table: Questionnaire[Any] = Questionnaire(self.opening, draft.values)
        if self.table.fighters:
            self.declarations |= encounter.system.ask(self.table)
        if self.table.moves:
            self.declarations["moves"] = self.table.moves
        if not self.problem and not any(control.error for control in self.table.controls):
            self._resolve()

    @property
    def words(self) -> str:
        words: str = self.draft.values.get(WORDS, "")
        return words

    @property
    def words_error(self) -> str:
        if len(self.words) <= MAX_WORDS:
            return ""
        return _("Your words are at most %(limit)s characters long.") % {"limit": MAX_WORDS}

    @cached_property
    def die_fields(self) -> list[DieField]:
        """The dice used so far, those needed now, and those that can be rolled ahead."""
        if self.outcome is None:
            entered = self._dice_entered()
            return [self._field(die, needed=False, ahead=False) for die in entered]
        missing = set(self.outcome.missing)
        reached = [*self.outcome.used, *self.outcome.missing]
        taken = {key_of(die) for die in reached}
        taken |= {key_of(die) for lump in self.outcome.used_lumps for die in lump.dice}
        ahead = [die for die in self._dice_ahead() if key_of(die) not in taken]
        if not missing:
            ahead = [die for die in ahead if self.dice.typed(die) or die in self.dice.rolled]
        purposes = list(self.referee.purposes)
        fields = [self._field(die, needed=die in missing, ahead=False) for die in reached]
        fields += [self._field(die, needed=False, ahead=True) for die in ahead]
        return sorted(
            fields, key=lambda field: (field.die.index, purposes.index(field.die.purpose))
        )

    @cached_property
    def has_errors(self) -> bool:
        fields = any(field.error for field in self.die_fields)
        return self.outcome is None or fields or bool(self.words_error)

    @property
    def is_ready(self) -> bool:
        return self.outcome is not None and not self.outcome.needs and not self.has_errors

    def require_ready(self) -> Outcome[Any]:
        if self.outcome is None or self.has_errors:
            raise Refusal(self.problem or _("Mend the fields marked in red first."))
        if self.outcome.needs:
            raise Refusal(_("Some dice are still missing. Type them, or let the server roll."))
        return self.outcome

    @cached_property
    def played(self) -> PlayedRound:
        """The round as it would go into the log."""
        outcome = self.require_ready()
        record = self.declarations | self.dice.record(self.referee, outcome)
        return PlayedRound.of(record, outcome, after=self.previous_fingerprint)

    @cached_property
    def shown_values(self) -> dict[str, str]:
        """Every field that the page draws, with the value that it is drawn with."""
        values = {control.name: control.value for control in self.table.controls}
        values |= {field.name: field.value for field in self.die_fields if field.roll is None}
        return values | {WORDS: self.words}

    def _opening(self) -> Any:
        if self.declarations:
            try:
                preamble = self.referee.load_orders(self.declarations)
                return self.referee.opening(self.before, preamble, self.dice)
            except Refusal as refusal:
                self.problem = refusal.cause
        return self.before

    def _resolve(self) -> None:
        try:
            self.orders = self.referee.load_orders(self.declarations)
            self.outcome = self.referee.resolve(self.before, self.orders, self.dice)
        except Refusal as refusal:
            self.problem = refusal.cause

    def _dice_ahead(self) -> list[Die]:
        if self.opening.is_over:
            return []
        return list(self.referee.dice_ahead(self.opening, self.orders))

    def _dice_entered(self) -> list[Die]:
        """While a declaration is wrong the dice stay in view, so that none seems lost."""
        known = {key_of(die): die for die in self.dice.rolled if die.fighter in self.opening.by_id}
        for fighter in self.opening.fighters:
            for purpose in self.referee.purposes:
                die = Die(fighter.id, purpose, 0, self.referee.largest_face(fighter, purpose))
                while self.dice.typed(die) or key_of(die) in known:
                    known.setdefault(key_of(die), die)
                    die = Die(die.fighter, purpose, die.index + 1, die.sides)
        return list(known.values())

    def _field(self, die: Die, *, needed: bool, ahead: bool) -> DieField:
        label = str(self.referee.purposes[die.purpose])
        return DieField(
            die=die,
            name=key_of(die),
            label=f"{label} {die.index + 1}" if die.index else label,
            value=self.dice.typed(die),
            error=self.dice.error(die),
            roll=self.dice.rolled.get(die),
            is_needed=needed,
            is_ahead=ahead,
        )
