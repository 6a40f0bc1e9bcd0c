"""What the fighters of a defined system are assumed to declare."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from combat.odds.declared import Declared
from combat.odds.dice import SeededDice
from combat.odds.plan import Plan, PlannedStep, target_words, targets
from combat.rules.state import State
from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.declarations import is_allowed, most_actions, obstacle_to
from combat.systems.custom.rules.definition import Action, NumberInput, Option, OptionInput
from combat.systems.custom.rules.limits import MAX_ACTIONS
from combat.systems.custom.rules.names import name_key, word_key
from combat.systems.custom.rules.records import Deed, Fighter, Orders, Turn
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.scene import Scene, Work
from combat.systems.custom.rules.sheet import Entry
from combat.systems.custom.rules.syntax import Formula
from forums.phrases import gettext as _
from forums.phrases import pgettext

HOSTILE = frozenset({"enemy", "enemies"})


class Aim(NamedTuple):
    """A declared action, by its key. Its target is an enemy, or else an ally or nobody."""

    action: str
    at_enemy: bool
    target: str = ""  # the one who was named; with two left it is plain who is meant


class Declaration(NamedTuple):
    aims: tuple[Aim, ...] = ()
    inputs: tuple[tuple[str, int | str], ...] = ()  # by key, those that are not at their default
    is_standard: bool = False  # it stands for whatever the standard plan picks in each round
    is_attack: bool = False


STANDARD = Declaration(is_standard=True, is_attack=True)


def declare_as(declaration: Declaration, body: Body) -> None:
    given = dict(declaration.inputs)
    for part in body.ruleset.definition.inputs:
        if isinstance(part, NumberInput):
            body.numbers[part.key] = int(given.get(part.key, part.usual))
        else:
            body.picks[part.key] = frozenset([str(given.get(part.key, part.options[0].key))])
    body.picks["action"] = frozenset(aim.action for aim in declaration.aims[:1])


class SystemPlan(Plan[Fighter, Orders, Declaration]):
    def __init__(self, declared: Declared[Orders]) -> None:
        super().__init__(declared)
        self.work = Work()  # that went into the latest `orders`

    def rounds_of(self, fighter: Fighter) -> list[Orders]:
        """With one turn a round, only a fighter's own turns show what they do."""
        rounds = super().rounds_of(fighter)
        if fighter.sheet.ruleset.definition.pace != "one_by_one":
            return rounds
        return [each for each in rounds if each.turns.get(fighter.id, Turn()).actions]

    def is_fresh(self, fighter: Fighter) -> bool:
        rounds = self.rounds_of(fighter)
        return super().is_fresh(fighter) and bool(rounds) and rounds[0] is self.declared.present

    def action_in(self, orders: Orders, fighter: Fighter) -> Declaration:
        ruleset, turn = fighter.sheet.ruleset, orders.turns.get(fighter.id, Turn())
        # A round that ends the fight before anyone acts has not had its turns checked.
        known = ((ruleset.actions.get(word_key(deed.do)), deed) for deed in turn.actions)
        played = [(action, deed) for action, deed in known if action and action.kind == "turn"]
        given = (*self._inputs_out_of_turn(fighter).items(), *turn.inputs.items())
        inputs = {name_key(name): entry for name, entry in given}
        return Declaration(
            tuple(_aim(action, deed.target) for action, deed in played),
            tuple(sorted(_unusual_inputs(ruleset, inputs))),
            is_attack=any(action.target in HOSTILE for action, _deed in played),
        )

    def is_attack(self, action: Declaration) -> bool:
        return action.is_attack

    def repeated(self, action: Declaration) -> Declaration:
        return action

    def standard(self, fighter: Fighter, latest: Declaration | None) -> Declaration:
        return STANDARD

    def starts_differently(self, state: State[Fighter]) -> bool:
        return self.declared.present is not None or super().starts_differently(state)

    def summary(self, state: State[Fighter]) -> str:
        waiting = [self._while_waiting(fighter, first=True) for fighter in state.able]
        fresh = [self.is_fresh(fighter) for fighter in state.able]
        return repr([super().summary(state), waiting, fresh])

    def deciding(self, fighter: Fighter) -> tuple[list[Action], list[Formula | None]]:
        """The actions and the other formulas that `declaration` can look at."""
        ruleset, habit = fighter.sheet.ruleset, self.habit(fighter)
        own = (habit.first.action, habit.usual.action)
        keys = {aim.action for declaration in own for aim in declaration.aims}
        actions = []
        for action in _standard_actions(ruleset):
            actions.append(action)
            if not (action.requires or action.cost or action.uses is not None):
                break
        options = (option for each in own for option in _options(ruleset, each))
        formulas = [ruleset.definition.actions_per_turn, *(each.requires for each in options)]
        return [*actions, *(ruleset.actions[key] for key in sorted(keys))], formulas

    def declaration(self, fighter: Fighter, scene: Scene, *, first: bool) -> Declaration:
        """Against the scene's target, before any declaration is known. No target is named in it."""
        chosen = self._chosen(fighter, scene, first=first)
        return Declaration(tuple(aim._replace(target="") for aim in chosen.aims), chosen.inputs)

    def enemies_for(self, state: State[Fighter], fighter: Fighter, *, first: bool) -> list[Fighter]:
        return targets(state, fighter, _enemy_named(self.step(fighter, first=first).action))

    def orders(self, state: State[Fighter], dice: SeededDice, *, first: bool = False) -> Orders:
        self.work, turns = Work(), {}
        bodies = {fighter.id: Body.of(fighter, state.rounds + 1) for fighter in state.able}
        for fighter in state.able:
            enemy = dice.pick(self.enemies_for(state, fighter, first=first))
            scene = Scene(bodies[fighter.id], bodies[enemy.id], state.rounds + 1, self.work)
            chosen, ruleset = self._chosen(fighter, scene, first=first), fighter.sheet.ruleset
            deeds = [
                Deed(
                    do=ruleset.actions[aim.action].name, target=_target(state, fighter, aim, enemy)
                )
                for aim in chosen.aims
            ]
            turns[fighter.id] = Turn(actions=tuple(deeds), inputs=dict(chosen.inputs))
        return Orders(turns=turns)

    def words(self, state: State[Fighter], fighter: Fighter, step: PlannedStep[Declaration]) -> str:
        declaration, ruleset = step.action, fighter.sheet.ruleset
        if declaration.is_standard:
            return _("the first attack in the rules that is possible")
        parts = [
            _("“%(name)s”") % {"name": ruleset.actions[key].name} + f" ×{times}" * (times > 1)
            for key, times in Counter(aim.action for aim in declaration.aims).items()
        ] or [pgettext("plan", "no action")]
        if named := _enemy_named(declaration):
            parts += target_words(state, fighter, named)
        for key, entry in declaration.inputs:
            part = ruleset.parts[key]
            shown = part.by_key[str(entry)].name if isinstance(part, OptionInput) else entry
            parts.append(f"{part.name}: {shown}")
        return ", ".join(parts)

    def notes(self, state: State[Fighter]) -> Iterator[str]:
        yield from super().notes(state)
        rules = state.able[0].sheet.ruleset.definition
        actions = (action for action in rules.actions if action.kind == "turn")
        options = (
            one for each in rules.inputs if isinstance(each, OptionInput) for one in each.options
        )
        if any(one.requires or one.cost or one.uses is not None for one in actions) or any(
            option.requires for option in options
        ):
            yield _(
                "Whoever cannot do that in some round makes the first attack in the rules that is "
                "possible, or failing that the first action on themselves."
            )

    def _chosen(self, fighter: Fighter, scene: Scene, *, first: bool) -> Declaration:
        own, alone = self.step(fighter, first=first).action, replace(scene, target=scene.actor)
        if first and self.is_fresh(fighter):
            return own
        try:
            if waiting := self._while_waiting(fighter, first=first):
                return waiting
            if not own.is_standard and (possible := _as_far_as_possible(own, scene, alone)):
                return possible
            return _standard(scene, alone)
        finally:
            declare_as(Declaration(), scene.actor)

    def _inputs_out_of_turn(self, fighter: Fighter) -> Mapping[str, Entry]:
        """With one turn a round, a way of defending is declared in the others' rounds."""
        if fighter.sheet.ruleset.definition.pace != "one_by_one":
            return {}
        turns = (each.turns.get(fighter.id, Turn()) for each in super().rounds_of(fighter))
        return next((turn.inputs for turn in turns if turn.inputs and not turn.actions), {})

    def _while_waiting(self, fighter: Fighter, *, first: bool) -> Declaration | None:
        """The inputs that a fighter has declared for a coming round that is another's turn."""
        present = self.declared.present
        if first and present and self.declared.is_fresh(fighter.id) and not self.is_fresh(fighter):
            return self.action_in(present, fighter)
        return None


def _as_far_as_possible(own: Declaration, scene: Scene, alone: Scene) -> Declaration | None:
    """None if its options are not allowed now, or all of its attacks would be dropped."""
    ruleset = scene.actor.ruleset
    declare_as(own, scene.actor)
    if not all(is_allowed(option, alone) for option in _options(ruleset, own)):
        return None
    own = own._replace(aims=own.aims[: most_actions(alone)])
    actions = [ruleset.actions[aim.action] for aim in own.aims]
    wanted = [action for action in actions if action.target in HOSTILE or not own.is_attack]
    is_possible = any(_is_possible(action, scene, alone) for action in wanted)
    return own if is_possible or not (actions or own.is_attack) else None


def _standard(scene: Scene, alone: Scene) -> Declaration:
    declare_as(Declaration(), scene.actor)
    for action in _standard_actions(scene.actor.ruleset):
        scene.work.count_operation()
        if _is_possible(action, scene, alone):
            aims = (_aim(action, None),)
            declare_as(Declaration(aims), scene.actor)
            most = min(most_actions(alone), MAX_ACTIONS if action.target in HOSTILE else 1)
            return Declaration(aims * most)
    return Declaration()


def _standard_actions(ruleset: Ruleset) -> Sequence[Action]:
    attacks = [action for action in ruleset.turn_actions if action.target in HOSTILE]
    return attacks + [action for action in ruleset.turn_actions if action.target == "self"]


def _is_possible(action: Action, scene: Scene, alone: Scene) -> bool:
    return obstacle_to(action, scene if action.target == "enemy" else alone) is None


def _aim(action: Action, target: str | None) -> Aim:
    return Aim(action.key, action.target == "enemy", (action.is_aimed and target) or "")


def _enemy_named(declaration: Declaration) -> str | None:
    return next((aim.target for aim in declaration.aims if aim.at_enemy), None)


def _target(state: State[Fighter], fighter: Fighter, aim: Aim, enemy: Fighter) -> str | None:
    if not fighter.sheet.ruleset.actions[aim.action].is_aimed:
        return None
    named = state.by_id.get(aim.target)
    if named and named.able and (named.side != fighter.side) == aim.at_enemy:
        return named.id
    return enemy.id if aim.at_enemy else fighter.id


def _options(ruleset: Ruleset, declaration: Declaration) -> Iterator[Option]:
    for key, entry in declaration.inputs:
        if isinstance(part := ruleset.parts[key], OptionInput):
            yield part.by_key[str(entry)]


def _unusual_inputs(
    ruleset: Ruleset, inputs: Mapping[str, Entry]
) -> Iterator[tuple[str, int | str]]:
    for key, entry in inputs.items():
        part = ruleset.parts.get(key)
        if isinstance(part, NumberInput) and isinstance(entry, int):
            if entry != part.usual and part.min <= entry <= part.max:
                yield part.key, entry
        elif isinstance(part, OptionInput) and word_key(str(entry)) in list(part.by_key)[1:]:
            yield part.key, word_key(str(entry))
