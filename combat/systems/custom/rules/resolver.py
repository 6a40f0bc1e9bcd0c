"""One round of a defined system."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from combat.rules.events import StatusChanged
from combat.rules.resolver import BaseRoundResolver
from combat.rules.state import Ending
from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.declarations import Intent, declare
from combat.systems.custom.rules.definition import NumberInput, OptionInput
from combat.systems.custom.rules.entering import out_word
from combat.systems.custom.rules.events import Declared, Fell, Happened, Marked, TimeUp
from combat.systems.custom.rules.explanation import Explanation
from combat.systems.custom.rules.names import name_key, word_key
from combat.systems.custom.rules.order import acting, order_results
from combat.systems.custom.rules.records import Fighter, Orders, Setup, Turn
from combat.systems.custom.rules.scene import Work
from combat.systems.custom.rules.steps import Stage
from combat.systems.custom.rules.syntax import Number
from combat.systems.custom.rules.turns import Turns
from forums.errors import refusals_at


class RoundResolver(BaseRoundResolver[Setup, Fighter, Orders]):
    @cached_property
    def stage(self) -> Stage:
        """From the fighters as the rulings have left them."""
        return Stage.of(self.fighters.values(), self.round, self.tray)

    def check(self) -> None:
        stage = self.stage
        self.intents: dict[str, list[Intent]] = {}
        for fighter, turn in self.orders.turns.items():
            with refusals_at(f"turns.{fighter}"):
                alone = stage.scene(stage.bodies[self[fighter].id])
                self.intents[fighter] = declare(turn, alone, stage.bodies)

    def play(self) -> None:
        stage, fighters = self.stage, list(self.fighters.values())
        it = stage.ruleset.definition
        rulings = ((each.id, each.in_force("lost_turn", self.round)) for each in fighters)
        lost = {fighter: effects[0].name for fighter, effects in rulings if effects}
        turns = Turns(stage, self.intents, self.tell, lost)
        for fighter in fighters:
            self._tell_inputs(fighter, self.orders.turns.get(fighter.id, Turn()))
        with turns.telling(Happened(facts=())):
            results = order_results(stage, fighters)
        order = [stage.bodies[fighter.id] for fighter in acting(fighters, results)]
        for body in stage.bodies.values():
            if it.pace == "one_by_one" and body not in order:
                body.picks["action"] = frozenset()
        turns.play(order)
        for fighter in fighters:
            body = stage.bodies[fighter.id]
            self.fighters[fighter.id] = replace(
                body.written_to(fighter),
                order=str(results[body.id]) if it.keeps_order and body.id in results else None,
                went_last=it.pace == "one_by_one" and body in order,
            )

    def close(self) -> None:
        stage, limit = self.stage, self.stage.ruleset.definition.limit
        if limit is None or self.round < limit.rounds or self.is_over:
            return
        sides: dict[str, Number] = defaultdict(int)
        scores = []
        for fighter in self.fighters.values():
            if fighter.able:
                # A ruling's effect may have changed the pools since the stage was set.
                body, now = stage.bodies[fighter.id], Body.of(fighter, self.round)
                body.left = now.left
                score = Explanation(stage.scene(body), body).add(limit.score)
                sides[fighter.side] += score.total
                scores.append(score.fact(limit.score.label()))
        leader, *level = (side for side, total in sides.items() if total == max(sides.values()))
        self.decision = Ending(winner=None if level else leader)
        self.tell(TimeUp(scores=tuple(scores)))

    def change_pool(self, fighter: str, pool: str, amount: int, *, by: str | None = None) -> None:
        body = self._body(fighter)
        body.put(name_key(pool), body.left[name_key(pool)] + amount)
        self._settle(body)

    def adjust_pool(self, fighter: str, pool: str, amount: int) -> None:
        was_out = self._out_word(self._body(fighter))
        self.change_pool(fighter, pool, amount)
        if was_out and self[fighter].out_as and not self._out_word(self._body(fighter)):
            self.fighters[fighter] = replace(self[fighter], out_as=None)
            self.tell(StatusChanged(fighter=fighter, status=self[fighter].status))

    def give_condition(self, fighter: str, name: str, turns: int | None, reason: str) -> None:
        body = self._body(fighter)
        body.conditions[name_key(name)] = turns
        given = Marked(kind="applied", fighter=fighter, condition=name, turns=turns)
        self.tell(Happened(facts=(given,), by_gm=True, reason=reason))
        self._settle(body)

    def lift(self, fighter: str, name: str, reason: str) -> None:
        if name not in dict(self[fighter].conditions):
            super().lift(fighter, name, reason)
            return
        body = self._body(fighter)
        del body.conditions[name_key(name)]
        lifted = Marked(kind="removed", fighter=fighter, condition=name)
        self.tell(Happened(facts=(lifted,), by_gm=True, reason=reason))
        self._settle(body)

    def _body(self, fighter: str) -> Body:
        return Body.of(self[fighter], self.round)

    def _out_word(self, body: Body) -> str | None:
        return out_word(body, self.round, Work())

    def _settle(self, body: Body) -> None:
        """After the GM's word, which works at once in every pace."""
        if body.able and (word := self._out_word(body)):
            body.out_as = word
            self.tell(Happened(facts=(Fell(kind="out", fighter=body.id, word=word),)))
        self.fighters[body.id] = body.written_to(self[body.id])

    def _tell_inputs(self, fighter: Fighter, turn: Turn) -> None:
        given = {name_key(name): entry for name, entry in turn.inputs.items()}
        told: list[tuple[str, int | str]] = []
        for part in fighter.sheet.ruleset.definition.inputs if given and fighter.able else ():
            entry = given.get(part.key)
            if isinstance(part, OptionInput) and isinstance(entry, str):
                if (option := part.by_key[word_key(entry)]) is not part.options[0]:
                    told.append((part.name, option.name))
            elif isinstance(part, NumberInput) and isinstance(entry, int) and entry != part.usual:
                told.append((part.name, entry))
        if told:
            self.tell(Declared(fighter=fighter.id, inputs=tuple(told)))
