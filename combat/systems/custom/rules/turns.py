"""Turns, and the actions in them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from combat.rules.events import Event, TurnLost
from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.declarations import Intent, costs_of, obstacle_to
from combat.systems.custom.rules.definition import Action, OptionInput
from combat.systems.custom.rules.events import Acted, Dropped, Happened, Idled
from combat.systems.custom.rules.reach import reach_of
from combat.systems.custom.rules.steps import Stage


class Turns:
    def __init__(
        self,
        stage: Stage,
        intents: Mapping[str, Sequence[Intent]],
        tell: Callable[[Event], None],
        lost: Mapping[str, str],
    ) -> None:
        """`lost` has the name of the GM's ruling that takes a fighter's turn."""
        self.stage = stage
        self.ruleset = stage.ruleset
        self.waiting = {fighter: list(intents.get(fighter, ())) for fighter in stage.bodies}
        self.tell = tell
        self.lost = lost
        self._began_with: dict[str, set[str]] = {}

    def play(self, order: Sequence[Body]) -> None:
        if self.ruleset.definition.pace == "together":
            self._together(order)
            return
        for body in order:
            if self.is_over:
                return
            if body.able:
                self._begin(body)
            self._act(body)
            self._end(body)

    @property
    def is_over(self) -> bool:
        return len({body.side for body in self.stage.bodies.values() if body.able}) <= 1

    @contextmanager
    def telling(self, event: Acted | Happened) -> Iterator[None]:
        """The event gets the facts made inside, also those before a die that is missing."""
        try:
            yield
        finally:
            if (facts := self.stage.take_facts()) or isinstance(event, Acted):
                self.tell(replace(event, facts=facts))

    def _together(self, order: Sequence[Body]) -> None:
        for body in order:
            self._begin(body)
        for phase in (self._act, self._end):
            for body in order:
                phase(body)
            with self.telling(Happened(facts=())):
                self.stage.check_out(always=True)

    def _begin(self, body: Body) -> None:
        self._began_with[body.id] = set(body.conditions)
        body.fresh.clear()
        stun = body.stunned_by
        if (cause := stun.name if stun else self.lost.get(body.id)) is not None:
            self.waiting[body.id].clear()
            self.tell(TurnLost(fighter=body.id, name=cause))
        elif not self.waiting[body.id] and self.ruleset.definition.pace == "one_by_one":
            self.tell(Idled(fighter=body.id))

    def _act(self, body: Body) -> None:
        waiting = self.waiting[body.id]
        while waiting and not self.is_over:
            action, target = intent = waiting.pop(0)
            if obstacle := obstacle_to(action, self.stage.scene(body, target)):
                self.tell(Dropped(fighter=body.id, action=action.name, obstacle=obstacle))
            else:
                self._play(body, intent)

    def _play(self, actor: Body, intent: Intent) -> None:
        stage, action = self.stage, intent.action
        self._pay(actor, intent)
        is_mutual = action.mutual and self._is_answered(actor, intent)
        targets = stage.targets_of(action, actor, intent.target)
        acted = Acted(
            fighter=actor.id,
            action=action.name,
            targets=tuple(each.id for each in targets if action.target != "self"),
            options=() if is_mutual else self._options(actor, action),
            is_mutual=is_mutual,
        )
        with self.telling(acted):
            for target in targets:
                if target.able or not action.is_area:
                    stage.run(action.steps, stage.scene(actor, target, mutual=is_mutual))

    def _options(self, actor: Body, action: Action) -> tuple[str, ...]:
        read = reach_of(self.ruleset).inputs_of(action, "actor")
        return tuple(
            part.by_key[key].name
            for part in self.ruleset.definition.inputs
            if isinstance(part, OptionInput) and part.key in read
            for key in actor.picks[part.key]
        )

    def _pay(self, actor: Body, intent: Intent) -> None:
        action = intent.action
        actor.count_use(action)
        for pool, cost in costs_of(action, self.stage.scene(actor, intent.target)).items():
            self.stage.change(actor, pool, actor.left[pool] - cost, "cost")
        self.stage.check_out()

    def _is_answered(self, actor: Body, intent: Intent) -> bool:
        """Whether the target strikes back with the same action, which is then paid for too."""
        other, answer = intent.target, Intent(intent.action, actor)
        if other is actor or answer not in self.waiting[other.id]:
            return False
        if obstacle_to(answer.action, self.stage.scene(other, actor)):
            return False
        self.waiting[other.id].remove(answer)
        self._pay(other, answer)
        return True

    def _end(self, body: Body) -> None:
        if self.is_over or not body.able:
            return
        stage, alone = self.stage, self.stage.scene(body)
        for key, condition in self.ruleset.conditions.items():
            if condition.each_turn and key in self._began_with[body.id] and key in body.conditions:
                with self.telling(Happened(facts=(), reason=condition.name)):
                    stage.run(condition.each_turn, alone)
        with self.telling(Happened(facts=())):
            stage.run(self.ruleset.definition.each_turn, alone)
            for key, turns in list(body.conditions.items()):
                if turns == 1 and key not in body.fresh:
                    stage.remove(body, key)
                elif turns and key not in body.fresh:
                    body.conditions[key] = turns - 1
            stage.check_out()
