"""A draft worked out as far as it goes. It asks, resolves and reports; it writes nothing."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from django.utils.functional import cached_property
from django.utils.translation import get_language, pgettext
from django.utils.translation import gettext as _

from characters.sheets.aftermath import DIES
from combat.drafting import deaths
from combat.drafting.dice import DraftDice, die_label, key_of, with_replacements
from combat.drafting.fields import ORDER, SKIPS, WORDS, as_values, prefix_of, skipped_in
from combat.drafting.npcs import Npcs
from combat.drafting.opponents import opponents, ordinals
from combat.drafting.questions import Questionnaire
from combat.models import Draft, Encounter, Roll
from combat.models.selectors import rolls_of_round
from combat.narration.story import last_used_in
from combat.rules.dice import Die, Slot
from combat.rules.fight_file import PlayedRound
from combat.rules.fingerprint import chained
from combat.rules.referee import Resolution
from combat.rules.ruling_dice import ruling_dice
from combat.rules.state import PAIR, BaseFighter
from forums.errors import Refusal
from forums.records import Json

T = TypeVar("T")

MAX_WORDS = 20_000


@dataclass(frozen=True, kw_only=True)
class DieField:
    die: Die  # `against` an enemy, and only if the fight has more than two fighters
    name: str
    short_label: str  # among the dice of its blow
    blow: str  # "against Bear"
    value: str
    error: str
    roll: Roll | None
    is_needed: bool  # the round cannot go on without it
    is_ahead: bool  # the round has not come to it yet
    is_spare: bool = False  # the round, as it stands, does without it
    is_replaced: bool = False  # by a correction that is not agreed yet
    reason: str = ""  # of the ruling that calls for it

    @property
    def label(self) -> str:
        return f"{self.short_label} ({self.blow})" if self.blow else self.short_label

    @property
    def is_open(self) -> bool:
        return not self.value and self.roll is None


class RoundPreview:
    def __init__(
        self,
        encounter: Encounter,
        draft: Draft,
        *,
        ending: Json | None = None,
        rolls: Sequence[Roll] | None = None,
        outcome: Resolution[Any] | None = None,
    ) -> None:
        """`rolls` and `outcome` are the round's, if they are known already."""
        self.encounter = encounter
        self.draft = draft
        self.referee = encounter.referee
        self.before, self.previous_fingerprint = encounter.before(draft.number)
        if rolls is None:
            rolls = rolls_of_round(encounter.pk, draft.number) if encounter.roll_count else []
        self.stored_rolls = rolls
        self.dice = DraftDice(
            draft, with_replacements(rolls, draft) if draft.replacements else rolls
        )
        self.problem = ""
        self.orders: Any = None
        self.outcome: Resolution[Any] | None = None

        self.declarations = draft.preamble
        if draft.number == encounter.round_count:
            ending = encounter.state["ending"]  # A correction does not undo an agreement.
        if ending is not None:
            self.declarations["ending"] = ending
        present = [*self.before.by_id, *(sheet["id"] for sheet in draft.joins)]
        if spared := deaths.spared_in(draft.values, present):
            self.declarations["spared"] = spared
        self.opening = self._opening()
        self.npcs = Npcs(encounter, draft, self.opening)
        # A ruling's dice can change who is asked what. No other die can.
        self.stamp = None if self.declarations else self._stamp()
        self.table, declared = self.recall("questions", self._ask)
        self.declarations |= declared
        if not self.problem and not any(control.error for control in self.table.controls):
            self._resolve(outcome)

    def recall(self, what: str, work_out: Callable[[], T], *more: object) -> T:
        """For what follows from the declarations, and from nothing else but `more`."""
        if self.stamp is None:
            return work_out()
        given = self.referee, self.stamp, self.npcs.stamp, more
        return self.encounter.memory.recall(what, given, work_out)

    def after_rolling(
        self, made: Sequence[Roll], outcome: Resolution[Any] | None
    ) -> "RoundPreview":
        """The same draft with these new rolls, on which it came to `outcome`."""
        rolls = [*self.stored_rolls, *made]
        # A ruling's dice can change who is there to declare, and so the declarations too.
        known = None if self.draft.rulings else outcome
        ending = self.declarations.get("ending")
        return RoundPreview(self.encounter, self.draft, ending=ending, rolls=rolls, outcome=known)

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
            # While a declaration is wrong the dice stay in view, so that none seems lost.
            return self._in_order(map(self._field, self._dice_entered))
        missing = set(self.outcome.missing)
        fields = [self._field(die, needed=die in missing) for die in self._dice_reached]
        fields += [
            self._field(die, ahead=True, spare=not missing)
            for die in self._dice_ahead
            if missing or self.dice.typed(die) or die in self.dice.rolled
        ]
        return self._in_order(fields)

    @cached_property
    def page_dice(self) -> list[DieField]:
        """With the spare dice too, so that no face that is typed takes a field off the page."""
        fields = {field.name: field for field in self.die_fields}
        for die in (*self._dice_ahead, *self._dice_entered):
            if key_of(die) not in fields:
                fields[key_of(die)] = replace(self._field(die, spare=True), error="")
        return self._in_order(fields.values())

    @cached_property
    def ruling_dice(self) -> dict[Die, int]:
        """The dice that rulings call for, each with its ruling's place in the draft."""
        if not self.draft.rulings:
            return {}
        orders = self.orders if self.outcome else self.referee.load_orders(self.draft.preamble)
        return ruling_dice(self.referee, self.before, orders, self.dice)

    @cached_property
    def has_errors(self) -> bool:
        fields = any(field.error for field in self.die_fields)
        return self.outcome is None or fields or bool(self.words_error)

    @property
    def is_ready(self) -> bool:
        return self.outcome is not None and not self.outcome.needs and not self.has_errors

    @cached_property
    def killed(self) -> list[BaseFighter]:
        """The players' characters who die: so far only by rulings, if the round lacks dice."""
        is_whole = self.outcome is not None and not self.outcome.needs
        after = self.outcome.state if self.outcome and is_whole else self.opening
        return deaths.killed(self.encounter, self.before, after)

    @property
    def doomed(self) -> list[BaseFighter]:
        """Those of them whose death the GM has yet to confirm."""
        return [it for it in self.killed if deaths.key_of(it.id) not in self.draft.values]

    def require_deaths_confirmed(self) -> None:
        if self.doomed:
            cause = _("First say who dies in this round: %(names)s.")
            raise Refusal(cause % {"names": ", ".join(each.name for each in self.doomed)})

    def require_sound(self) -> Resolution[Any]:
        if self.outcome is None or self.has_errors:
            raise Refusal(self.problem or _("Mend the fields marked in red first."))
        return self.outcome

    def require_ready(self) -> Resolution[Any]:
        outcome = self.require_sound()
        if outcome.needs:
            raise Refusal(_("Some dice are still missing. Type them, or let the server roll."))
        return outcome

    @cached_property
    def played(self) -> PlayedRound:
        """The round as it would go into the log."""
        outcome = self.require_ready()
        record = self.declarations | self.dice.record(self.referee, outcome)
        played = PlayedRound.of(record, outcome, after=self.previous_fingerprint)
        return replace(played, skipped=skipped_in(played.state, self.unrecorded))

    @cached_property
    def told(self) -> PlayedRound:
        """With its story. A correction that leaves the events alone leaves that alone too."""
        encounter, played, number = self.encounter, self.played, self.draft.number
        if number > encounter.round_count:
            return encounter.storyteller.told(played, encounter.last_used)
        *before, old = encounter.log.filter(number__in=[number - 1, number])
        if (old.played.events, old.after) == (played.events, played.state):
            return replace(played, story=old.story)
        return encounter.storyteller.told(played, last_used_in(before[0].story) if before else {})

    @cached_property
    def shown_values(self) -> dict[str, str]:
        """Every field that the page draws, with the value that it is drawn with."""
        values = {control.name: control.value for control in self.table.controls}
        values |= {field.name: field.value for field in self.page_dice if field.roll is None}
        return values | {WORDS: self.words}

    @cached_property
    def skipping(self) -> set[str]:
        """The prefixes of those whose turn is skipped."""
        ticked = (name.partition("-") for name, value in self.draft.values.items() if value)
        return {prefix for prefix, _dash, question in ticked if question == SKIPS}

    @property
    def unrecorded(self) -> dict[str, str]:
        """What was entered, and does not go into the round."""
        if "ending" in self.declarations:
            return {WORDS: "", **self.draft.values}
        confirmed = {
            deaths.key_of(each.id): DIES for each in self.killed if each not in self.doomed
        }
        asked = [ask for ask in self.table.fighters if ask.prefix not in self.skipping]
        return (
            confirmed
            | self.npcs.to_keep(asked)
            | {
                name: value
                for name, value in self.draft.values.items()
                if name.partition("-")[0] in self.skipping
            }
        )

    def _stamp(self) -> str:
        values = self.draft.values.items()
        answers = {name: value for name, value in values if not name.startswith((WORDS, "die-"))}
        reader = self.encounter.game_system.stamp, get_language()
        return chained(self.previous_fingerprint, {"answers": answers, "reader": reader})

    def _ask(self) -> tuple[Questionnaire[Any], Json]:
        table: Questionnaire[Any] = Questionnaire(self.opening, self._answers(), aim=self.npcs.aim)
        declared = self.encounter.system.ask(table) if table.fighters else {}
        for ask in table.fighters:
            if ask.prefix in self.skipping:
                ask.controls, ask.hints, ask.warnings = [], [], []
                ask.flag(SKIPS, _("Skips this turn"), "reminder")
            else:
                self.npcs.ask(ask)
        return table, declared | table.shared_declarations

    def _answers(self) -> dict[str, str]:
        """One who skips keeps their place in the order, and their answers for the next round."""
        answers: dict[str, str] = self.draft.values
        for fighter in self.opening.fighters if self.skipping else ():
            if (prefix := prefix_of(fighter.id)) in self.skipping:
                kept = {f"{prefix}-{ORDER}", f"{prefix}-{SKIPS}"}
                answers = {
                    name: value
                    for name, value in answers.items()
                    if name in kept or not name.startswith(f"{prefix}-")
                } | as_values(fighter.id, self.encounter.system.idle)
        return answers

    def _opening(self) -> Any:
        if self.declarations:
            try:
                preamble = self.referee.load_orders(self.declarations)
                return self.referee.opening(self.before, preamble, self.dice)
            except Refusal as refusal:
                self.problem = refusal.cause
        return self.before

    def _resolve(self, known: Resolution[Any] | None) -> None:
        try:
            self.orders = self.recall("orders", lambda: self.referee.load_orders(self.declarations))
            self.outcome = known or self.recall(
                "outcome",
                lambda: self.referee.resolve(self.before, self.orders, self.dice),
                self.dice.stamp,
            )
        except Refusal as refusal:
            self.problem = refusal.cause

    @cached_property
    def _dice_reached(self) -> list[Die]:
        return [*self.outcome.used, *self.outcome.missing] if self.outcome else []

    @cached_property
    def _dice_expected(self) -> list[Die]:
        if self.outcome is None or self.opening.is_over:
            return []
        return self.recall("ahead", lambda: [*self.referee.dice_ahead(self.opening, self.orders)])

    @cached_property
    def _opponents(self) -> dict[Slot, str]:
        """Of two fighters, nobody needs telling."""
        fighters = self.opening.by_id
        if self.outcome is None or len(fighters) <= PAIR:
            return {}
        summed = [die for lump in self.outcome.used_lumps for die in lump.dice]
        found = opponents([*summed, *self._dice_reached], self._dice_expected)
        return {
            slot: other
            for slot, other in found.items()
            if other and fighters[other].side != fighters[slot[0]].side
        }

    @cached_property
    def _ordinals(self) -> dict[Slot, int]:
        return ordinals(self._opponents)

    @cached_property
    def _blows(self) -> dict[str, str]:
        return {
            other: pgettext("a die", "against %(name)s") % {"name": self.opening.by_id[other].name}
            for other in set(self._opponents.values())
        }

    @cached_property
    def _dice_ahead(self) -> list[Die]:
        if self.outcome is None:
            return []
        dice = [die for die in self.ruling_dice if die.purpose == "free"] + self._dice_expected
        summed = (die for lump in self.outcome.used_lumps for die in lump.dice)
        taken = {key_of(die) for die in (*self._dice_reached, *summed)}
        return [die for die in dice if key_of(die) not in taken]

    @cached_property
    def _dice_entered(self) -> list[Die]:
        return self.dice.entered(self.referee, self.opening)

    def _in_order(self, fields: Iterable[DieField]) -> list[DieField]:
        purposes = list(self.referee.purposes)
        if self.referee.DICE_BY_PURPOSE:
            return sorted(fields, key=lambda it: (purposes.index(it.die.purpose), it.die.index))
        return sorted(fields, key=lambda it: (it.die.index, purposes.index(it.die.purpose)))

    def _field(
        self, die: Die, *, needed: bool = False, ahead: bool = False, spare: bool = False
    ) -> DieField:
        ruling, roll = self.ruling_dice.get(die), self.dice.rolled.get(die)
        replaced = {entry["replaces"] for entry in self.draft.replacements}
        slot = die.fighter, die.purpose, die.index
        against = self._opponents.get(slot, "")
        blow, place = self._blows.get(against, ""), self._ordinals.get(slot, die.index)
        if blow and place and self.referee.DICE_BY_EXCHANGE:
            blow = _("%(against)s, exchange %(number)s") % {"against": blow, "number": place + 1}
            place = 0
        return DieField(
            die=Die(*slot, die.sides, against),
            name=key_of(die),
            short_label=die_label(self.referee, die.purpose, place),
            blow=blow,
            value=self.dice.typed(die),
            error=self.dice.error(die),
            roll=roll,
            is_replaced=roll is not None and roll.replaces in replaced,
            is_needed=needed,
            is_ahead=ahead,
            is_spare=spare,
            reason="" if ruling is None else self.draft.rulings[ruling].get("reason", ""),
        )
