"""The declarations of a round, as questions that a system asks in plain code.

Asking a question draws its control and returns its answer, so an answer can decide what is asked
next. A Django form for each of fifty fighters would cost many times what the rest of the page does.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Generic, TypeAlias

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from characters.rules.fighter import BaseSheet
from characters.rules.moves import Move
from combat.drafting.controls import Control, Options, Place, Questions
from combat.drafting.fields import ALSO, EXTRA, LAST, NOBODY, ORDER, ROUND, Answers
from combat.rules.effects import move_named, needs_target
from combat.rules.orders import BaseOrders
from combat.rules.state import BaseFighter, FighterT, State
from forums.limits import MAX_NUMBER
from forums.phrases import Phrase
from forums.records import Json

# The target that a fighter picks by itself for a question, from among some enemies, or "".
Aim: TypeAlias = Callable[[BaseFighter, str, Sequence[BaseFighter]], str]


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

    def move(self, label: Phrase, place: Place | None = None) -> Move | None:
        """Unless the system places it, a move is a rare option for everybody but a boss."""
        place = place or ("open" if _is_boss(self.fighter.sheet) else "folded")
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


def _is_boss(sheet: BaseSheet) -> bool:
    return bool(sheet.extra_attacks) or any(move.targets > 1 for move in sheet.moves)


def _filled(questions: Sequence[str], targets: Sequence[str]) -> dict[str, str]:
    return dict.fromkeys(questions, NOBODY) | dict(zip(questions, targets, strict=False))


def _nobody() -> Options:
    return {NOBODY: pgettext("whom a blow strikes", "nobody")}
