"""A rolling of a check while its dice are being entered. The form holds all of it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from hashlib import sha256
from itertools import count
from typing import NamedTuple

from django.utils.translation import gettext as _

from characters.systems.values import signed
from combat.drafting.pasting import Pick, reading_of
from combat.rules.dice import Die
from combat.rules.recorded import Origin
from combat.systems.custom.checks.dice import CheckDice, field_of, label_of
from combat.systems.custom.checks.forms import RollForm
from combat.systems.custom.checks.pasting import CheckPaste
from combat.systems.custom.checks.playing import Play

PICK = "pick-"  # and a pasted line's key


class DieBox(NamedTuple):
    name: str
    die: Die
    label: str
    typed: str
    pasted: Pick | None
    is_needed: bool
    is_wrong: bool


class DiceRow(NamedTuple):
    name: str
    boxes: list[DieBox]
    told: str  # what has come of it so far


class Entering:
    """For a valid form. It never rolls, and raises a `Refusal` if somebody may not try."""

    def __init__(self, form: RollForm, posted: Mapping[str, str]) -> None:
        self.form, self.posted = form, posted
        self.characters, self.inputs = form.cleaned_data["who"], form.by_name()
        self.paste: CheckPaste | None = None
        if text := posted.get("paste", "").strip():
            chosen = {it.removeprefix(PICK): posted[it] for it in posted if it.startswith(PICK)}
            reading = reading_of(text, form.check.forum, form.procedure.ruleset.purposes)
            self.paste = CheckPaste(reading, self.characters, chosen, self._plays)
        self.picks = self.paste.picks if self.paste else []
        self.plays = self._plays(self.picks)

    @property
    def stamp(self) -> str:
        """Of the pasted dice, which count only once the GM has seen them so."""
        lines = (each.key for each in self.paste.found) if self.paste else ()
        whose = (each.public_id for each in self.characters)
        return sha256(" ".join([*lines, *whose]).encode()).hexdigest()[:16]

    @property
    def obstacle(self) -> str:
        """Why nothing can be recorded or rolled yet."""
        if self.paste and self.posted.get("seen") != self.stamp:
            return _("Look over what was found in the paste, and confirm it.")
        for play in self.plays:
            if play.failure:
                return f"{play.character.name}: {play.failure}"
            for die in filter(play.dice.is_wrong, play.wanted):
                cause = _("A d%(sides)s shows a number from 1 to %(sides)s, not “%(typed)s”.")
                details = {"sides": die.sides, "typed": play.dice.typed(die)[:20]}
                return f"{play.character.name}, {label_of(die)}. {cause % details}"
        return self.paste.obstacle if self.paste else ""

    @property
    def rows(self) -> list[DiceRow]:
        return [DiceRow(play.character.name, _boxes(play), _told(play)) for play in self.plays]

    def dice(self, rest: Origin | None = None) -> CheckDice:
        return CheckDice(self.posted, self.picks, rest)

    def _plays(self, picks: Sequence[Pick]) -> list[Play]:
        dice = CheckDice(self.posted, picks)
        return [Play(self.form.procedure, each, self.inputs, dice) for each in self.characters]


def _boxes(play: Play) -> list[DieBox]:
    needed, dice = {die for hand in play.needs for die in hand}, play.dice
    return [
        DieBox(
            field_of(die),
            die,
            label_of(die),
            dice.typed(die),
            dice.pasted.get(die),
            die in needed,
            dice.is_wrong(die),
        )
        for die in play.wanted
    ]


def _told(play: Play) -> str:
    result = play.result(count(1), defaultdict(count))
    gains = (f"{gain.name} {signed(gain.amount)}" for gain in result.gains)
    return ", ".join([*result.outcomes, *gains])
