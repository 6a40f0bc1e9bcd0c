"""The dice that a round will probably want, found without playing it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from combat.rules.dice import Die, numbered
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.calculation import Calculation, NotKnown, number_of, whole_of
from combat.systems.custom.rules.declarations import Intent, obstacle_to, pay_ahead
from combat.systems.custom.rules.names import word_key
from combat.systems.custom.rules.scene import Scene
from combat.systems.custom.rules.steps import Stage

FOLLOWED_DOS = 3


class Wanted(NamedTuple):
    """The dice of one roll."""

    fighter: str
    purpose: str
    sides: tuple[int, ...]
    against: str
    is_sure: bool = True


def dice_ahead(
    stage: Stage, order: Sequence[Body], intents: Mapping[str, Sequence[Intent]]
) -> list[Die]:
    """A die is left out if its sides depend on how the round goes: its face would be misread."""
    lookout = _Lookout(stage)
    by_purpose = defaultdict(list)
    for roll in lookout.turns(order, intents):
        by_purpose[roll.fighter, roll.purpose].append(roll)
    dice = []
    for (fighter, purpose), rolls in by_purpose.items():
        hands = lookout.hands[fighter, purpose]
        are_alike = len(hands) == 1 or len({sides for hand in hands for sides in hand}) == 1
        for roll in rolls:
            if not (roll.is_sure or are_alike):
                break
            dice += [(fighter, purpose, sides, roll.against) for sides in roll.sides]
    return numbered(dice)


class _Lookout:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.hands: dict[tuple[str, str], set[tuple[int, ...]]] = defaultdict(set)
        # Rows often lead to the same roll or action, which only a cost that is paid can change.
        self._seen: dict[tuple[str, str, Body, Body, Body, bool], Wanted] = {}
        self._done: dict[tuple[tuple[str, ...], Body, Body, bool], tuple[list[Wanted], int]] = {}

    def turns(
        self, order: Sequence[Body], intents: Mapping[str, Sequence[Intent]]
    ) -> Iterator[Wanted]:
        stage, waiting = self.stage, {}
        for body in order:
            waiting[body] = [] if body.stunned_by else list(intents.get(body.id, ()))
        for body in order:
            for action, aimed in waiting[body]:
                if obstacle_to(action, stage.scene(body, aimed)):
                    continue
                pay_ahead(action, stage.scene(body, aimed))
                self._seen.clear()
                self._done.clear()
                answers, answer = waiting.get(aimed, []), Intent(action, body)
                if is_mutual := action.mutual and aimed is not body and answer in answers:
                    answers.remove(answer)
                for target in stage.targets_of(action, body, aimed):
                    scene = stage.scene(body, target, mutual=is_mutual)
                    yield from self._steps(action.steps, scene, (action.key,))
            endings = [stage.ruleset.conditions[key].each_turn for key in body.conditions]
            for steps in (*endings, stage.ruleset.definition.each_turn):
                yield from self._steps(steps, stage.scene(body), ())
            waiting[body] = []

    def _steps(self, steps: d.Steps, scene: Scene, within: tuple[str, ...]) -> Iterator[Wanted]:
        for step in steps:
            scene.work.count_step()
            if isinstance(step, d.Roll):
                yield from (self._roll(step, scene, role) for role in step.rollers)
            elif isinstance(step, d.Table):
                yield from self._table(step, scene, within)
            elif isinstance(step, d.Do):
                action = self.stage.ruleset.actions[word_key(step.do)]
                if action.key not in within and len(within) <= FOLLOWED_DOS:
                    yield from self._do(action, scene.for_do(step, action), (*within, action.key))

    def _do(self, action: d.Action, scene: Scene, within: tuple[str, ...]) -> list[Wanted]:
        key, before = (within, scene.actor, scene.target, scene.mutual), scene.work.steps
        if key in self._done:
            rolls, steps = self._done[key]
            scene.work.count_step(steps)  # The limit on steps is what keeps the list short.
        else:
            rolls = list(self._steps(action.steps, scene, within))
            self._done[key] = rolls, scene.work.steps - before
        return rolls

    def _roll(self, step: d.Roll, scene: Scene, role: d.Role) -> Wanted:
        roller = scene.body(role, scene.actor)
        key = step.roll, step.formula.text, roller, scene.actor, scene.target, scene.mutual
        if key not in self._seen:
            self._seen[key] = self._dice_of(step, scene, roller)
        return self._seen[key]

    def _dice_of(self, step: d.Roll, scene: Scene, roller: Body) -> Wanted:
        hand: list[int] = []

        def note(count: int, sides: int, as_sum: bool) -> None:
            hand.extend([sides] * count)

        ruleset = self.stage.ruleset
        with suppress(NotKnown):
            Calculation(scene, note).formula(ruleset.dice_in[step.formula.text], roller)
        purpose = ruleset.purpose(step.roll)
        self.hands[roller.id, purpose].add(tuple(hand))
        return Wanted(roller.id, purpose, tuple(hand), scene.facing(roller))

    def _table(self, table: d.Table, scene: Scene, within: tuple[str, ...]) -> Iterator[Wanted]:
        """For each purpose, the fewest rolls of any row that has one."""
        fewest: dict[tuple[str, str], list[Wanted]] = {}
        is_sure = True
        on = None
        with suppress(NotKnown):
            on = whole_of(table.on, scene) if table.on else 0
        for row in table.table:
            if (fits := _fits(on, row, scene)) is False:
                continue
            is_sure &= bool(fits)
            own = defaultdict(list)
            for roll in self._steps(row.then, scene, within):
                own[roll.fighter, roll.purpose].append(
                    roll._replace(is_sure=is_sure and roll.is_sure)
                )
            for key, rolls in own.items():
                fewest[key] = min(fewest.get(key, rolls), rolls, key=len)
            if fits:
                break
        return (roll for rolls in fewest.values() for roll in rolls)


def _fits(on: int | None, row: d.Row, scene: Scene) -> bool | None:
    """None if that depends on a roll, as `on` does if it is None."""
    if on is None and (row.low or row.high):
        return None
    try:
        if not row.spans(on or 0, lambda bound: number_of(bound, scene)):
            return False
        return row.when is None or bool(number_of(row.when, scene))
    except NotKnown:
        return None
