"""The declarations of a round, as questions that a system asks in plain code.

Asking a question draws its control and returns its answer, so an answer can decide what is asked
next. A Django form for each of fifty fighters would cost many times what the rest of the page does.
"""

import hashlib
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Generic, Literal, TypeAlias

from django.core.exceptions import ValidationError
from django.forms import CharField, Field, IntegerField
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from characters.rules.fighter import MAX_EXTRA_ATTACKS, BaseSheet
from characters.rules.moves import MAX_TARGETS, Move
from combat.rules.effects import move_named, needs_target
from combat.rules.orders import BaseOrders
from combat.rules.state import AnyState, BaseFighter, FighterT, State
from forums.dice.typed_rolls import check_amount, parse_typed
from forums.errors import Refusal
from forums.limits import MAX_NUMBER, MAX_REMARK
from forums.phrases import Phrase
from forums.records import Json
from forums.text import one_line

Answers: TypeAlias = Mapping[str, str | int | bool | None]
Options: TypeAlias = Mapping[str, Phrase]
# "folded" is for rare options. The GM alone is asked the last three: "gm" under the fold,
# "reminder" where it cannot be missed, and "npc" about what is left to the server.
Place: TypeAlias = Literal["open", "folded", "gm", "reminder", "npc"]
# The target that a fighter picks by itself for a question, from among some enemies, or "".
Aim: TypeAlias = Callable[[BaseFighter, str, Sequence[BaseFighter]], str]

ROUND = ""  # stands for a fighter in the questions about the whole round
ORDER = "order"
TICKED = "on"
MOST_LISTED = 12
SKIPS = "skips"
NOBODY = "-"
ALSO = tuple(f"also{number}" for number in range(2, MAX_TARGETS + 1))
EXTRA = tuple(f"extra{number}" for number in range(1, MAX_EXTRA_ATTACKS + 1))
# Under a question's name and this, a draft keeps whom the fighter aimed at last round.
LAST = "_last"
_NUMBER = IntegerField(required=False, min_value=-MAX_NUMBER, max_value=MAX_NUMBER)
_COUNT = IntegerField(required=False, min_value=0, max_value=MAX_NUMBER)
_TEXT = CharField(required=False, max_length=MAX_REMARK)


@lru_cache(maxsize=256)
def prefix_of(fighter: str) -> str:
    """An imported fight can have any text for an id, and a field's name cannot."""
    if fighter == ROUND:
        return "round"
    if re.fullmatch(r"f[0-9]+", fighter):
        return fighter
    return "x" + hashlib.sha256(fighter.encode()).hexdigest()[:10]


def skipped_in(state: AnyState, values: Mapping[str, str]) -> tuple[str, ...]:
    if state.ending or not values:
        return ()
    return tuple(each for each in state.by_id if values.get(f"{prefix_of(each)}-{SKIPS}"))


def as_values(fighter: str, answers: Answers) -> dict[str, str]:
    """Answers as a browser would send them."""
    return {
        f"{prefix_of(fighter)}-{name}": TICKED if answer is True else str(answer or "")
        for name, answer in answers.items()
    }


@dataclass(kw_only=True)
class Control:
    kind: Literal["buttons", "select", "flag", "number", "text"]
    name: str
    label: Phrase
    value: str
    default: str = ""
    placeholder: str = ""
    options: Options = field(default_factory=dict)
    place: Place = "open"
    narrow: bool = False
    wide: bool = False
    aims: bool = False  # its answer is the fighter at whom this one strikes
    budget: int = 0  # the points that it shares with the controls beside it
    caption: str = ""  # over this control and those that follow it
    error: str = ""

    @property
    def question(self) -> str:
        """Its name without the fighter's prefix."""
        return self.name.partition("-")[2]

    @cached_property
    def stamp(self) -> Hashable:
        """Every field, with the words in the reader's language."""
        options = tuple((value, str(text)) for value, text in self.options.items())
        return tuple((vars(self) | {"label": str(self.label), "options": options}).values())


class Questions:
    """The controls of one fighter, or of the round as a whole."""

    def __init__(self, subject: str, values: Mapping[str, str]) -> None:
        self.prefix = prefix_of(subject)
        self.controls: list[Control] = []
        self.hints: list[str] = []
        self.warnings: list[str] = []
        self.objections: list[str] = []  # those warnings that the answers themselves give cause for
        self.foregone: dict[str, str] = {}  # the questions that have one answer, and so no control
        self._values = values

    def buttons(self, name: str, label: Phrase, options: Options) -> str:
        return self._choose("buttons", name, label, options, "open").value

    def select(
        self,
        name: str,
        label: Phrase,
        options: Options,
        place: Place = "open",
        *,
        narrow: bool = False,
    ) -> str:
        control = self._choose("select", name, label, options, place)
        control.narrow = narrow
        return control.value

    def pick(
        self,
        name: str,
        label: Phrase,
        options: Options,
        place: Place = "open",
        *,
        default: str = "",
    ) -> str:
        """Choose from options that come and go: one that has gone gives way to the default."""
        default = default or next(iter(options))
        if len(options) == 1:
            self.foregone[name] = default
            return default
        control = self._add("select", name, label, default, place)
        control.options = options
        if control.value not in options:
            control.value = default
        return control.value

    def points(self, caption: str, labels: Options, budget: int) -> dict[str, int]:
        """Share out a few points, a tap for each. Gives those that got any."""
        options = {"": "0"} | {str(points): f"+{points}" for points in range(1, budget + 1)}
        given = {}
        for name, label in labels.items():
            if points := self.select(name, label, options, narrow=True):
                given[name] = int(points)
            self.controls[-1].budget = budget
        self.caption(caption, controls=len(labels))
        return given

    def flag(self, name: str, label: Phrase, place: Place = "open") -> bool:
        return bool(self._add("flag", name, label, "", place).value)

    def number(
        self, name: str, label: Phrase, place: Place = "open", *, signed: bool = False
    ) -> int:
        control = self._add("number", name, label, "", place)
        return int(self._clean(control, _NUMBER if signed else _COUNT) or 0)

    def whole(self, name: str, label: Phrase, *, least: int, most: int, default: int) -> int:
        """A number within bounds: chosen if there are few, and else typed. Blank is the default."""
        if most - least < MOST_LISTED:
            numbers = {
                "" if each == default else str(each): each for each in range(least, most + 1)
            }
            control = self._add("select", name, label, "", "open")
            control.options = {value: str(each) for value, each in numbers.items()}
            control.value = control.value if control.value in numbers else ""
            control.narrow = True
            return numbers[control.value]
        # A phone's number pad has no minus.
        control = self._add("text" if least < 0 else "number", name, label, "", "open")
        control.narrow, control.placeholder = True, str(default)
        typed = re.sub("[−–—]", "-", control.value).replace(" ", "") or str(default)
        if re.fullmatch(r"[-+]?[0-9]{1,10}", typed) and least <= int(typed) <= most:
            return int(typed)
        cause = _("“%(name)s” is a whole number from %(min)s to %(max)s.")
        control.error = cause % {"name": label, "min": least, "max": most}
        return default

    def text(self, name: str, label: Phrase, place: Place = "open") -> str:
        return one_line(self._clean(self._add("text", name, label, "", place), _TEXT))

    def dice(self, name: str, label: Phrase, *, default: str, signed: bool = True) -> str:
        """Damage is not `signed`: a roll that can never be above 0 is then refused."""
        control = self._add("text", name, label, default, "open")
        control.narrow = True
        try:
            expression = parse_typed(control.value)
            if not signed:
                check_amount(expression)
        except Refusal as refusal:
            control.error = str(refusal)
            return default
        return str(expression)

    def caption(self, text: str, *, controls: int) -> None:
        """Put a heading over the controls that were asked last."""
        self.controls[-controls].caption = text

    def refuse(self, cause: str) -> None:
        """Show a message beside the control that was asked last."""
        self.controls[-1].error = cause

    def _add(
        self,
        kind: Literal["buttons", "select", "flag", "number", "text"],
        name: str,
        label: Phrase,
        default: str,
        place: Place,
    ) -> Control:
        key = f"{self.prefix}-{name}"
        value = self._values.get(key, default)
        control = Control(
            kind=kind, name=key, label=label, value=value, default=default, place=place
        )
        self.controls.append(control)
        return control

    def _choose(
        self,
        kind: Literal["buttons", "select"],
        name: str,
        label: Phrase,
        options: Options,
        place: Place,
    ) -> Control:
        control = self._add(kind, name, label, next(iter(options)), place)
        control.options = options
        if control.value not in options:
            if control.value:
                control.error = _("“%(value)s” is not one of the choices.") % {
                    "value": control.value
                }
            control.value = control.default
        return control

    def _clean(self, control: Control, cleaner: Field) -> str:
        if not control.value:
            return ""
        try:
            return str(cleaner.clean(control.value.strip()) or "")
        except ValidationError as invalid:
            control.error = invalid.messages[0]
            return ""


class FighterQuestions(Questions, Generic[FighterT]):
    def __init__(
        self,
        fighter: FighterT,
        state: State[FighterT],
        values: Mapping[str, str],
        aim: Aim | None = None,
    ) -> None:
        super().__init__(fighter.id, values)
        self.fighter = fighter
        self.state = state
        self.move_use: Json | None = None
        self.extra_targets: list[str] = []
        self._aim = aim

    def enemy(self, name: str, label: Phrase, *, extra: Options | None = None) -> str:
        """By default an NPC's own pick, or last round's. Else a side spreads over the enemies."""
        return self._one_of(self.state.enemies_of(self.fighter), name, label, extra)

    def also_struck(self, move: Move | None, *struck: str) -> None:
        """The targets of the move just asked, besides those whom the attack has `struck`."""
        if move is None or move.targets == 1 or self.move_use is None:
            return
        left = [each for each in self.state.enemies_of(self.fighter) if each.id not in struck]
        for name in ALSO[: min(move.targets - 1, len(left))]:
            target = self._one_of(left, name, _("Also strikes"), _nobody())
            if target != NOBODY:
                self.move_use.setdefault("also", []).append(target)
                left = [each for each in left if each.id != target]

    def extra_attacks(self) -> None:
        for number, name in enumerate(EXTRA[: self.fighter.sheet.extra_attacks], start=1):
            label = _("Extra attack %(number)s") % {"number": number}
            enemies = self.state.enemies_of(self.fighter)
            if (target := self._one_of(enemies, name, label, _nobody(), step=number)) != NOBODY:
                self.extra_targets.append(target)

    def _one_of(
        self,
        enemies: Sequence[FighterT],
        name: str,
        label: Phrase,
        extra: Options | None,
        *,
        step: int = 0,
    ) -> str:
        options = {**names_of(enemies), **(extra or {})}
        picked = self._aim(self.fighter, name, enemies) if self._aim else ""
        default = picked or self._values.get(f"{self.prefix}-{name}{LAST}", "")
        if default not in options or self._is_out(default):
            allies = [other.id for other in self.state.able if other.side == self.fighter.side]
            default = enemies[(allies.index(self.fighter.id) + step) % len(enemies)].id
        target = self.pick(name, label, options, default=default)
        if len(options) > 1:
            self.controls[-1].aims = True
        if self._is_out(target):
            warning = _("%(name)s is already out of the fight.")
            self.warnings.append(warning % {"name": self.state.by_id[target].name})
        return target

    def _is_out(self, fighter: str) -> bool:
        return fighter in self.state.by_id and not self.state.by_id[fighter].able

    def move(self, label: Phrase, place: Place = "folded") -> Move | None:
        options: dict[str, Phrase] = {"": "—"}
        for move in self.fighter.sheet.moves:
            if (left := self.fighter.uses_left(move)) != 0:
                options[move.name] = move.name if left is None else f"{move.name} (×{left})"
        if not (name := self.pick("move", label, options, place)):
            return None
        move = move_named(self.fighter, name)
        self.move_use = {"name": name}
        if needs_target(move):
            present = [other for other in self.state.fighters if not other.left]
            enemy = self.state.enemies_of(self.fighter)[0].id
            self.move_use["target"] = self.pick(
                "move_target", _("On whom"), names_of(present), place, default=enemy
            )
        return move


class Questionnaire(Generic[FighterT]):
    def __init__(
        self,
        state: State[FighterT],
        values: Mapping[str, str],
        *,
        player: str = "",
        veiled: frozenset[str] = frozenset(),
        aim: Aim | None = None,
    ) -> None:
        """`player` is the one fighter whose answers `values` has, on that player's own page.

        No hint there may depend on the numbers of the `veiled` fighters.
        """
        self.veiled = veiled
        self.state = state
        self.player = player
        self.round = Questions(ROUND, values)
        acting = () if state.is_over else state.able
        self.fighters = [FighterQuestions(fighter, state, values, aim) for fighter in acting]
        self.is_ordered = False
        self._values = values

    def in_turn_order(self) -> Sequence[FighterQuestions[FighterT]]:
        """For a system in which order matters. The page then lets the GM move fighters up."""
        self.is_ordered = True
        self.fighters.sort(key=self._place_of)
        return self.fighters

    def keep(self, concerned: Iterable[FighterQuestions[FighterT]]) -> None:
        """For a system in which a round is not everybody's. The others are not waited for."""
        kept = {self.player, *(ask.fighter.id for ask in concerned)}
        self.fighters = [ask for ask in self.fighters if ask.fighter.id in kept]

    @property
    def controls(self) -> list[Control]:
        return [control for ask in (self.round, *self.fighters) for control in ask.controls]

    @property
    def moves(self) -> Json:
        return {ask.fighter.id: ask.move_use for ask in self.fighters if ask.move_use}

    @property
    def shared_declarations(self) -> Json:
        """Those that are alike in every system."""
        extra = {ask.fighter.id: ask.extra_targets for ask in self.fighters if ask.extra_targets}
        return {key: it for key, it in (("moves", self.moves), ("extra_attacks", extra)) if it}

    def _place_of(self, ask: FighterQuestions[FighterT]) -> int:
        place = self._values.get(f"{ask.prefix}-{ORDER}", "")
        return int(place) if re.fullmatch(r"[0-9]{1,4}", place) else MAX_NUMBER


def names_of(fighters: Iterable[BaseFighter]) -> dict[str, Phrase]:
    return {
        fighter.id: fighter.name if fighter.able else f"{fighter.name} ({fighter.status_name})"
        for fighter in fighters
    }


def shared_answers(orders: BaseOrders, sheet: BaseSheet) -> Answers:
    """The way back from `shared_declarations`."""
    given = _filled(EXTRA[: sheet.extra_attacks], orders.extra_attacks.get(sheet.id, ()))
    if use := orders.moves.get(sheet.id):
        most = next((move.targets for move in sheet.moves if move.name == use.name), 1)
        given |= {"move": use.name, "move_target": use.target}
        given |= _filled(ALSO[: most - 1], use.also)
    return given


def _filled(questions: Sequence[str], targets: Sequence[str]) -> dict[str, str]:
    return dict.fromkeys(questions, NOBODY) | dict(zip(questions, targets, strict=False))


def _nobody() -> Options:
    return {NOBODY: pgettext("whom a blow strikes", "nobody")}
