"""A round's questions in a defined system: just the actions and inputs that matter now."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from combat.drafting.controls import Control
from combat.drafting.fields import Answers
from combat.drafting.questions import FighterQuestions, Questionnaire, names_of
from combat.systems.custom import words
from combat.systems.custom.describing.requirements import only_if
from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.calculation import number_of
from combat.systems.custom.rules.declarations import (
    Intent,
    is_allowed,
    most_actions,
    obstacle_to,
    pay_ahead,
)
from combat.systems.custom.rules.definition import Action, Input, NumberInput, Option, OptionInput
from combat.systems.custom.rules.events import Obstacle
from combat.systems.custom.rules.limits import MAX_ACTIONS
from combat.systems.custom.rules.names import name_key, word_key
from combat.systems.custom.rules.order import next_up, stage_before
from combat.systems.custom.rules.reach import reach_of
from combat.systems.custom.rules.records import Fighter, Orders, Turn
from combat.systems.custom.rules.ruleset import Ruleset, names_in
from combat.systems.custom.rules.steps import Stage
from combat.systems.custom.rules.syntax import Formula
from forums.errors import Refusal
from forums.phrases import Phrase
from forums.records import Json

NOTHING = "nothing"
SLOTS = ("", *map(str, range(2, MAX_ACTIONS + 1)))  # what ends the names of each action's questions
MOST_BUTTONS, BUTTON_LETTERS = 3, 30
SHORT_NAME = 9  # letters that show in a list half a phone wide
MOST_REASONS = 3
WORDING: dict[str, Phrase] = {"do": "%(answer)s"} | {
    f"do{slot}": gettext_lazy("then %(answer)s") for slot in SLOTS[1:]
}


def carried(ruleset: Ruleset) -> frozenset[str]:
    actions = (f"{name}{slot}" for name in ("do", "target", "ally") for slot in SLOTS)
    return frozenset([*actions, *(f"in{place}" for place in range(len(ruleset.definition.inputs)))])


def ask_round(table: Questionnaire[Fighter]) -> Json:
    stage, up = stage_before(table.state), next_up(table.state)
    forms = {ask.fighter.id: _TurnForm(ask, stage, table.veiled) for ask in table.fighters}
    for form in forms.values():
        form.ask_inputs()
    actors = [forms[up.id]] if up else list(forms.values())
    for form in actors:
        form.ask_actions()
        if stage.ruleset.definition.pace == "one_by_one" and not up:
            form.ask.hints.append(
                _("Only the one who comes first in the order acts in this round.")
            )
    for form in actors:
        for action, aimed in form.intents:
            form.matter |= form.reach.inputs_of(action, "actor")
            for target in stage.targets_of(action, form.body, aimed):
                forms[target.id].matter |= form.reach.inputs_of(action, "target")
    # A player is not told what the others have declared, and so answers for anything.
    if player := forms.get(table.player):
        for action in stage.ruleset.turn_actions:
            if action.target != "self":
                player.matter |= player.reach.inputs_of(action, "target")
    turns = {fighter: form.turn() for fighter, form in forms.items()}
    table.keep(form.ask for form in forms.values() if form in actors or form.ask.controls)
    return {"turns": {fighter: turn for fighter, turn in turns.items() if turn}}


class _TurnForm:
    """An answer is a position in the system's lists, which a fight never changes."""

    def __init__(
        self, ask: FighterQuestions[Fighter], stage: Stage, veiled: frozenset[str]
    ) -> None:
        self.ask = ask
        self.veiled = veiled
        self.stage = stage
        self.ruleset, self.reach = stage.ruleset, reach_of(stage.ruleset)
        self.body = stage.bodies[ask.fighter.id]
        self.intents: list[Intent] = []
        self.matter = set(self.reach.standing_inputs)  # the inputs that something can read
        # Each input's answer, control and hints, until it is known whether it matters.
        self._inputs: dict[str, tuple[int | str, list[Control], list[str]]] = {}

    def ask_inputs(self) -> None:
        for place, part in enumerate(self.ruleset.definition.inputs):
            answer = self._input(f"in{place}", part)
            self.body.declare({part.name: answer})
            self._inputs[part.key] = answer, self.ask.controls, self.ask.hints
            self.ask.controls, self.ask.hints = [], []

    def ask_actions(self) -> None:
        if stun := self.body.stunned_by:
            skips = _("Skips the turn: %(condition)s.") % {"condition": stun.name}
            self.ask.warnings.append(skips)
            if stun.key not in self.reach.removable:
                return
        most = 1
        with suppress(Refusal):  # Resolving will tell of it.
            most = most_actions(self.stage.scene(self.body))
        # The copy pays for each action, so that the next is judged by what is left.
        payer = replace(self.body, left=dict(self.body.left), used=dict(self.body.used))
        for slot in SLOTS[:most]:
            if not self._ask_action(slot, payer):
                break

    def turn(self) -> Json:
        inputs = {}
        for part in self.ruleset.definition.inputs:
            answer, controls, hints = self._inputs[part.key]
            if part.key in self.matter:
                self.ask.controls += controls
                self.ask.hints += hints
                if isinstance(part, OptionInput) or answer != part.usual:
                    inputs[part.name] = answer
        actions = [
            {"do": action.name} | ({"target": target.id} if action.is_aimed else {})
            for action, target in self.intents
        ]
        for control in self.ask.controls:
            control.wide = any(len(str(each)) > SHORT_NAME for each in control.options.values())
        return {
            key: given for key, given in {"actions": actions, "inputs": inputs}.items() if given
        }

    def _input(self, name: str, part: Input) -> int | str:
        label = capfirst(part.name)
        if isinstance(part, NumberInput):
            return self.ask.whole(name, label, least=part.min, most=part.max, default=part.usual)
        options, reasons = {}, []
        for place, option in enumerate(part.options):
            options[f"o{place}"] = option.name
            # One that depends on the rest of the declaration is judged with all of it.
            if option.requires and not self.reach.needs_declarations(option.requires):
                with suppress(Refusal):
                    if not is_allowed(option, self.stage.scene(self.body)):
                        del options[f"o{place}"]
                        if not self._is_foreign(option):
                            reasons.append(only_if(option, self.ruleset))
        self._give_reasons(reasons)
        chosen = self.ask.pick(name, label, options or {"o0": part.options[0].name})
        return part.options[int(chosen[1:])].name

    def _ask_action(self, slot: str, payer: Body) -> bool:
        """Whether an action was chosen."""
        listed = enumerate(self.ruleset.turn_actions)
        actions = {f"a{place}": each for place, each in listed if not self._is_foreign(each)}
        obstacles = {key: self._obstacle(each, payer) for key, each in actions.items()}
        offered: dict[str, Phrase] = {
            key: capfirst(each.name)
            for key, each in actions.items()
            if not self._is_barred(each, obstacles[key])
        }
        if slot:
            chosen = self.ask.pick(
                f"do{slot}", pgettext("a further action", "Then"), {"": "—", **offered}
            )
        else:
            offered[NOTHING] = pgettext("declaration", "Idle")
            default = next(key for key in offered if not obstacles.get(key))
            chosen = self.ask.pick("do", _("Action"), offered, default=default)
            if self.ask.controls and _fit_in_a_row(offered):
                self.ask.controls[-1].kind = "buttons"
            self._give_reasons(
                [
                    words.not_now(actions[key], obstacle, self.ruleset)
                    for key, obstacle in obstacles.items()
                    if obstacle and key != chosen
                ]
            )
        if chosen in actions:
            self._declare(actions[chosen], slot, payer)
        return chosen in actions

    def _declare(self, action: Action, slot: str, payer: Body) -> None:
        ask, aimed = self.ask, self.body.id
        if action.target == "enemy":
            aimed = ask.enemy(f"target{slot}", _("Target"))
        elif action.target == "ally":
            allies = (each for each in ask.state.able if each.side == ask.fighter.side)
            aimed = ask.pick(f"ally{slot}", _("On whom"), names_of(allies), default=aimed)
        self.intents.append(Intent(action, self.stage.bodies[aimed]))
        if self._is_secret(action, aimed):
            return
        scene = self.stage.scene(payer, payer if aimed == payer.id else self.stage.bodies[aimed])
        with suppress(Refusal):
            if obstacle := obstacle_to(action, scene):
                if not self._awaits_declarations(action):
                    ask.warnings.append(words.will_be_dropped(action, obstacle, self.ruleset))
                    if obstacle.why == "requires":
                        ask.objections.append(ask.warnings[-1])
                return
            pay_ahead(action, scene)

    def _obstacle(self, action: Action, payer: Body) -> Obstacle | None:
        """What stands in the way with every possible target."""
        found = None
        with suppress(Refusal):
            for target in self.stage.candidates(action, payer):
                found = obstacle_to(action, self.stage.scene(payer, target))
                if not found or (found.why != "uses" and self._is_secret(action, target.id)):
                    return None
        return None if self._awaits_declarations(action) else found

    def _is_secret(self, action: Action, target: str) -> bool:
        """Whether saying that it is possible would tell a player of a hidden fighter's numbers."""
        formulas = filter(None, (action.requires, *action.cost.values()))
        return target in self.veiled and any(map(self.reach.reads_target, formulas))

    def _awaits_declarations(self, action: Action) -> bool:
        """Whether it depends on who does what, which is not known while the questions are asked."""
        reads = self.reach.of(action.requires) if action.requires else ()
        return any(key == "action" for _whose, key in reads)

    def _is_barred(self, action: Action, obstacle: Obstacle | None) -> bool:
        """Whether nothing that happens earlier in the round can make it possible."""
        if obstacle and obstacle.why == "requires":
            return bool(self._failed_by_sheet(action))
        return obstacle is not None and obstacle.why == "uses"

    def _is_foreign(self, part: Action | Option) -> bool:
        """Such as another clan's move, or one not learnt: nobody wonders why it is not offered."""
        names = (name for test in self._failed_by_sheet(part) for name in names_in(test.tree))
        return any(name.key in self.body.picks for name in names)

    def _failed_by_sheet(self, part: Action | Option) -> list[Formula]:
        with suppress(Refusal):
            tests = self.reach.settled_tests(part.requires) if part.requires else []
            return [test for test in tests if not number_of(test, self.stage.scene(self.body))]
        return []

    def _give_reasons(self, reasons: list[str]) -> None:
        self.ask.hints += reasons[:MOST_REASONS]
        if more := len(reasons[MOST_REASONS:]):
            self.ask.hints.append(
                _("Others that are not possible now: %(count)s.") % {"count": more}
            )


def _fit_in_a_row(options: Mapping[str, Phrase]) -> bool:
    letters = sum(len(str(label)) for label in options.values())
    return len(options) <= MOST_BUTTONS and letters <= BUTTON_LETTERS


def answers(ruleset: Ruleset, orders: Orders, fighter: str) -> Answers:
    if not fighter:
        return {}
    turn, found = orders.turns.get(fighter, Turn()), {"do": NOTHING}
    keys = [action.key for action in ruleset.turn_actions]
    for slot, deed in zip(SLOTS, turn.actions, strict=False):
        action = ruleset.actions[word_key(deed.do)]
        found[f"do{slot}"] = f"a{keys.index(action.key)}"
        if action.is_aimed and deed.target:
            found[f"{'ally' if action.target == 'ally' else 'target'}{slot}"] = deed.target
    given = {name_key(name): entry for name, entry in turn.inputs.items()}
    for place, part in enumerate(ruleset.definition.inputs):
        if isinstance(part, NumberInput) and part.key in given:
            found[f"in{place}"] = str(given[part.key])
        elif isinstance(part, OptionInput) and part.key in given:
            found[f"in{place}"] = f"o{list(part.by_key).index(word_key(str(given[part.key])))}"
    return found
