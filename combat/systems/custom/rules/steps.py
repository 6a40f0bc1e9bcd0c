"""Running lists of steps."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Literal, TypeAlias

from combat.rules.dice import Cast, DiceMissing, Hand, Tray
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.calculation import number_of, whole_of
from combat.systems.custom.rules.entering import out_word
from combat.systems.custom.rules.events import Changed, Fact, Fell, Marked, Outcome, WorkedKind
from combat.systems.custom.rules.explanation import Explanation
from combat.systems.custom.rules.limits import MAX_DO, MAX_WHOLE
from combat.systems.custom.rules.names import name_key, word_key
from combat.systems.custom.rules.records import Fighter
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.scene import Scene, Work
from combat.systems.custom.rules.syntax import Formula, Name, Node
from forums.errors import Refusal
from forums.phrases import gettext as _

Inner: TypeAlias = tuple[d.Steps, Scene]


class Stage:
    """The fighters of one round, and the facts that its steps make."""

    def __init__(
        self, ruleset: Ruleset, bodies: Mapping[str, Body], round_number: int, tray: Tray
    ) -> None:
        self.ruleset = ruleset
        self.bodies = bodies
        self.round = round_number
        self.tray = tray
        self.work = Work()
        self.facts: list[Fact] = []
        self._dos = 0
        # Going out depends on nothing but the fighter and the round.
        self._unchecked = set(bodies)

    @classmethod
    def of(cls, fighters: Iterable[Fighter], round_number: int, tray: Tray) -> "Stage":
        bodies = {each.id: Body.of(each, round_number) for each in fighters}
        return cls(next(iter(bodies.values())).ruleset, bodies, round_number, tray)

    def scene(self, actor: Body, target: Body | None = None, *, mutual: bool = False) -> Scene:
        return Scene(actor, target or actor, self.round, self.work, mutual)

    def targets_of(self, action: d.Action, actor: Body, aimed: Body) -> list[Body]:
        return self._side_for(action, actor) if action.is_area else [aimed]

    def candidates(self, action: d.Action, actor: Body) -> list[Body]:
        """Those who could stand as its target in `requires` and `cost`."""
        return self._side_for(action, actor) if action.is_aimed else [actor]

    def take_facts(self) -> tuple[Fact, ...]:
        """Those of the action that has just ended."""
        facts, self.facts, self._dos = tuple(self.facts), [], 0
        return facts

    def run(self, steps: d.Steps, scene: Scene) -> None:
        # A stack of our own, because a hundred `do` steps inside tables would overflow Python's.
        stack = [self._steps(steps, scene)]
        while stack:
            if (inner := next(stack[-1], None)) is None:
                stack.pop()
            else:
                stack.append(self._steps(*inner))

    def roll(self, purpose: str, formula: Formula, scene: Scene, roller: Body) -> Explanation:
        missing: list[Hand] = []
        against = scene.facing(roller)

        def cast(count: int, sides: int, as_sum: bool) -> Cast | None:
            dice = tuple(
                self.tray.deal(roller.id, purpose, sides, against) for _die in range(count)
            )
            try:
                casts = self.tray.read(*([dice] if as_sum else zip(dice)))
            except DiceMissing as lacking:
                missing.extend(lacking.hands)
                return None
            return casts[0] if as_sum else Cast(tuple(each.total for each in casts))

        worked = Explanation(scene, roller, cast).add(formula).add_bonuses(name_key(purpose))
        if not worked.is_known:
            raise DiceMissing(tuple(missing))
        self.facts.append(worked.fact(purpose, "roll"))
        return worked

    def change(self, body: Body, pool: str, to: int, kind: Literal["pool", "cost"] = "pool") -> int:
        if amount := body.put(pool, to):
            name = self.ruleset.pools[pool].name
            self.facts.append(Changed(kind=kind, fighter=body.id, pool=name, amount=amount))
            self._unchecked.add(body.id)
        return amount

    def remove(self, body: Body, condition: str) -> None:
        if condition in body.conditions:
            del body.conditions[condition]
            name = self.ruleset.conditions[condition].name
            self.facts.append(Marked(kind="removed", fighter=body.id, condition=name))
            self._unchecked.add(body.id)

    def check_out(self, *, always: bool = False) -> None:
        """In the `together` pace, someone struck down still strikes."""
        if self._unchecked and (always or self.ruleset.definition.pace != "together"):
            for body in self.bodies.values():
                is_due = body.able and body.id in self._unchecked
                if is_due and (word := out_word(body, self.round, self.work)):
                    self._put_out(body, word)
            self._unchecked.clear()

    def _side_for(self, action: d.Action, actor: Body) -> list[Body]:
        is_ally, bodies = action.target in {"ally", "allies"}, self.bodies.values()
        return [each for each in bodies if each.able and (each.side == actor.side) == is_ally]

    def _steps(self, steps: d.Steps, scene: Scene) -> Iterator[Inner]:
        """It yields each inner list, and goes on when that has been run."""
        scene = scene.copy()
        for step in steps:
            self.work.count_step()
            if isinstance(step, d.Roll):
                self._roll(step, scene)
            elif isinstance(step, d.Table):
                if row := self._row(step, scene):
                    yield row.then, scene
            else:
                if isinstance(step, d.Do):
                    yield from self._do(step, scene)
                else:
                    self._effect(step, scene, scene.body(step.who, scene.actor))
                self.check_out()

    def _roll(self, step: d.Roll, scene: Scene) -> None:
        missing: list[Hand] = []
        for role in step.rollers:
            roller = scene.body(role, scene.actor)
            try:
                result = self.roll(
                    self.ruleset.purpose(step.roll), step.formula, scene, roller
                ).result
            except DiceMissing as lacking:
                missing += lacking.hands
                if scene.actor is scene.target:
                    break
            else:
                scene.rolls = {**scene.rolls, (name_key(step.roll), roller): result}
        if missing:
            raise DiceMissing(tuple(missing))

    def _row(self, table: d.Table, scene: Scene) -> d.Row | None:
        # A table without words only keeps the books, and is not explained.
        is_told, told = any(row.outcome for row in table.table), set[str]()

        def look(
            formula: Formula, kind: WorkedKind, outcome: str = "", *, is_test: bool = False
        ) -> syntax.Number:
            for node in _compared(formula.tree, scene) if is_test else [formula.tree]:
                if is_told and formula.label(node) not in told:
                    told.add(formula.label(node))
                    self._explain(formula, node, scene, kind, outcome)
            return number_of(formula, scene)

        def bound(row: d.Row, formula: Formula) -> syntax.Number:
            return look(formula, "from" if formula is row.low else "to", row.outcome)

        on = math.floor(look(table.on, "sum")) if table.on else 0
        for row in table.table:
            self.work.count_operation()
            is_within = row.spans(on, partial(bound, row))
            if is_within and (row.when is None or look(row.when, "sum", is_test=True)):
                if row.outcome:
                    self._tell_outcome(row.outcome, scene)
                return row
        return None

    def _tell_outcome(self, word: str, scene: Scene) -> None:
        actor, target = scene.actor.id, scene.target.id
        self.facts.append(
            Outcome(kind="outcome", fighter=actor, target=target, word=word, by_do=self._dos > 0)
        )

    def _explain(
        self, formula: Formula, node: Node, scene: Scene, kind: WorkedKind, outcome: str = ""
    ) -> None:
        """Unless the reader has the number already, or it would show a hidden pool."""
        match node:
            case syntax.Constant() | syntax.Call(function="natural"):
                return
            case Name() if node.key not in self.ruleset.parts:
                return
        worked = Explanation(scene, scene.actor)
        if not worked.reads_hidden_pool(node):
            is_named = isinstance(node, Name) and kind == "sum"
            label = worked.label(formula, node) if is_named else outcome
            self.facts.append(worked.add(formula, node).fact(label, kind))

    def _do(self, step: d.Do, scene: Scene) -> Iterator[Inner]:
        if not (scene.actor.able and scene.target.able):
            return
        action = self.ruleset.actions[word_key(step.do)]
        self._dos += 1
        if self._dos > MAX_DO:
            raise never_ends(action.name)
        yield action.steps, scene.for_do(step, action)

    def _effect(
        self, step: d.PoolStep | d.Apply | d.Remove | d.Out, scene: Scene, body: Body
    ) -> None:
        match step:
            case d.PoolStep():
                self._pool(step, scene, body)
            case d.Apply():
                condition = self.ruleset.conditions[name_key(step.apply)]
                turns = min(whole_of(step.turns, scene), MAX_WHOLE) if step.turns else None
                had = body.conditions.get(condition.key, 0)
                if body.apply(condition.key, turns) and (turns, had) != (None, None):
                    self.facts.append(
                        Marked(
                            kind="applied", fighter=body.id, condition=condition.name, turns=turns
                        )
                    )
                    self._unchecked.add(body.id)
            case d.Remove():
                self.remove(body, name_key(step.remove))
            case d.Out() if body.able:
                self._put_out(body, step.out)

    def _pool(self, step: d.PoolStep, scene: Scene, body: Body) -> None:
        pool, amount = self.ruleset.pools[name_key(step.pool)], whole_of(step.amount, scene)
        if not pool.hidden and (amount != body.left[pool.key] or not isinstance(step, d.Set)):
            self._explain(step.amount, step.amount.tree, scene, "sum")
        if isinstance(step, d.Set):
            self.change(body, pool.key, amount)
        elif isinstance(step, d.Gain):
            self.change(body, pool.key, body.left[pool.key] + max(amount, 0))
        else:
            key = pool.key
            while key and amount > 0:
                amount += self.change(body, key, body.left[key] - amount)
                key = name_key(self.ruleset.pools[key].spills_into or "")

    def _put_out(self, body: Body, word: str) -> None:
        body.out_as, body.able = word, False
        self.facts.append(Fell(kind="out", fighter=body.id, word=word))


def never_ends(action: str) -> Refusal:
    cause = _("“%(name)s” never ends: one action can go on to others at most %(limit)s times.")
    return Refusal(cause % {"name": action, "limit": MAX_DO})


def _compared(test: Node, scene: Scene) -> tuple[Node, ...]:
    """The two numbers, if the test is a plain comparison of numbers."""
    sides = test.operands if isinstance(test, syntax.Comparison) else ()
    picks = (side for side in sides if isinstance(side, Name) and side.key in scene.actor.picks)
    return () if any(picks) else sides
