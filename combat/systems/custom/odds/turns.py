"""A round of two fighters in many positions at once. It mirrors `rules/turns.py`."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from combat.systems.custom.odds.forks import Branches, Change, Fork, Lookup
from combat.systems.custom.odds.order import chances_to_go_first
from combat.systems.custom.odds.pair import (
    ABLE,
    BEAT,
    BOTH,
    DECLARED,
    ERA,
    FIRST,
    FOR_GOOD,
    OPENING,
    ROUND,
    UNDECIDED,
    WAITING,
    Pair,
)
from combat.systems.custom.odds.plan import Aim, Declaration, SystemPlan
from combat.systems.custom.odds.reads import Read
from combat.systems.custom.odds.steps import Runner
from combat.systems.custom.odds.worlds import Cells, Column, Worlds, joined
from combat.systems.custom.rules.calculation import number_of
from combat.systems.custom.rules.declarations import costs_of, obstacle_to
from combat.systems.custom.rules.definition import Action
from combat.systems.custom.rules.names import name_key


class Turns:
    """A beat is one fighter's turn, with the round's start or end where that falls."""

    def __init__(self, pair: Pair, plan: SystemPlan) -> None:
        self.pair, self.plan, self.runner = pair, plan, Runner(pair)
        self.rules = rules = pair.ruleset.definition
        room, reads = self.runner.room, pair.reads
        self._declared = {
            (one, is_first): Lookup(
                pair, room, self._deciding(one), partial(self._declare, one, first=is_first)
            )
            for one in BOTH
            for is_first in (False, True)
        }
        self._order = Fork(pair, room, self._of_both(reads.formulas([rules.order])), self._ordered)
        score = reads.formulas([rules.limit.score] if rules.limit else [])
        self._lead = Lookup(pair, room, self._of_both(score), self._compare_scores)
        self._loses_turn = [
            [
                bool(pair.under_rulings(one, era).in_force("lost_turn", number))
                for era, number in enumerate(pair.eras)
            ]
            for one in BOTH
        ]
        self._payments: dict[tuple[int, Aim], Fork[bool]] = {}
        self._conditions = [
            [each for each in pair.columns if each[:2] == ("condition", one)] for one in BOTH
        ]

    def beat(self, worlds: Worlds) -> Worlds:
        """It uses `worlds` up."""
        parts: list[Worlds] = []
        for beat, part in list(worlds.split(BEAT)):
            for first, ordered in list((part if beat else self.open(part)).split(FIRST)):
                parts += self._turn(ordered, first, beat)
        return joined(parts)

    def open(self, worlds: Worlds) -> Worlds:
        """The declarations, and the order."""
        parts = []
        for is_first, part in list(worlds.split(OPENING)):
            for one in BOTH:
                part[DECLARED[one]] = self._declared[one, bool(is_first)](part)
                part[WAITING[one]] = part[DECLARED[one]]
            part[OPENING] = 0
            undecided, decided = part.divide(part[FIRST] == UNDECIDED)
            parts.append(decided)
            for first, ordered in self.runner.through(self._order, undecided) if undecided else ():
                ordered[FIRST] = first
                parts.append(ordered)
        return joined(parts)

    def _turn(self, worlds: Worlds, first: int, beat: int) -> Iterator[Worlds]:
        fighter, pace = first ^ beat, self.rules.pace
        if pace == "one_by_one":
            worlds = joined([*self._without_actions(worlds, 1 - fighter)])
        for one in BOTH * (not beat) if pace == "together" else [fighter]:
            self._begin(worlds, one)
        worlds = self._act(worlds, fighter)
        if pace != "together":
            worlds = self._end(worlds, fighter)
        is_last = 1 if beat or pace == "one_by_one" else _is_over(worlds)
        if pace == "together":
            is_last = is_last | (worlds[WAITING[1 - fighter]] == 0)
        ending, going = worlds.divide(is_last)
        if going:
            going[BEAT] = 1
            yield going
        if ending and pace == "together":
            self.runner.check_out(ending, *BOTH)
            ending = self._end(self._end(ending, first), 1 - first)
            self.runner.check_out(ending, *BOTH)
        yield from self._close(ending, first) if ending else [ending]

    def _without_actions(self, worlds: Worlds, fighter: int) -> Iterator[Worlds]:
        declarations = self.pair.declarations
        for number, part in list(worlds.split(DECLARED[fighter])):
            inputs = declarations.things[number].inputs
            part[DECLARED[fighter]] = declarations.number(Declaration(inputs=inputs))
            part[WAITING[fighter]] = 0
            yield part

    def _begin(self, worlds: Worlds, fighter: int) -> None:
        if any(self._loses_turn[fighter]):
            is_kept = ~np.array(self._loses_turn[fighter])[worlds[ERA]]
            worlds[WAITING[fighter]] = worlds[WAITING[fighter]] * is_kept
        for column in self._conditions[fighter]:
            condition = self.pair.ruleset.conditions[column.key]
            worlds[column._replace(kind="fresh")] = 0
            if condition.each_turn:
                worlds[column._replace(kind="began")] = worlds[column] > 0
            if condition.skips_turn:
                worlds[WAITING[fighter]] = worlds[WAITING[fighter]] * (worlds[column] == 0)

    def _act(self, worlds: Worlds, fighter: int) -> Worlds:
        declarations, done, played = self.pair.declarations, [], 0
        while worlds:
            going: list[Worlds] = []
            idle, worlds = worlds.divide(_is_over(worlds) | (worlds[WAITING[fighter]] == 0))
            done.append(idle)
            for number, part in list(worlds.split(WAITING[fighter])):
                aims = declarations.things[number].aims
                part[WAITING[fighter]] = declarations.number(Declaration(aims[1:]))
                for is_paid, paying in self._pay(part, fighter, aims[0]) if aims else [(0, part)]:
                    if is_paid:
                        going += self._play(self.runner.merged(paying, played), fighter, aims[0])
                    else:
                        going.append(paying)
            worlds, played = joined(going or [worlds]), played + 1
        return joined(done or [worlds])

    def _pay(self, worlds: Worlds, fighter: int, aim: Aim) -> Iterator[tuple[bool, Worlds]]:
        if (fighter, aim) not in self._payments:
            action, target = self.pair.ruleset.actions[aim.action], fighter ^ aim.at_enemy
            columns = self._checked(action, fighter, target)
            fan = partial(self._payment, action, fighter, target)
            self._payments[fighter, aim] = Fork(self.pair, self.runner.room, columns, fan)
        for is_paid, part in self.runner.through(self._payments[fighter, aim], worlds):
            if is_paid and self.runner.out_needs_no_change and not self.runner.is_together:
                self.runner.check_out(part, *BOTH)
            yield is_paid, part

    def _play(self, worlds: Worlds, fighter: int, aim: Aim) -> Iterator[Worlds]:
        action = self.pair.ruleset.actions[aim.action]
        target = fighter ^ (aim.at_enemy or action.target == "enemies")
        if action.is_area:
            worlds, fallen = worlds.divide(worlds[ABLE[target]])
            yield fallen
        is_answerable = action.mutual and aim.at_enemy
        parts = self._answers(worlds, target, aim) if is_answerable else [(False, worlds)]
        for is_mutual, part in parts:
            yield self.runner.run(part, action.steps, fighter, target, is_mutual)

    def _answers(self, worlds: Worlds, other: int, aim: Aim) -> Iterator[tuple[bool, Worlds]]:
        declarations = self.pair.declarations
        for number, part in list(worlds.split(WAITING[other])):
            aims = list(declarations.things[number].aims)
            if aim not in aims:
                yield False, part
                continue
            aims.remove(aim)
            for is_paid, paying in self._pay(part, other, aim):
                if is_paid:
                    paying[WAITING[other]] = declarations.number(Declaration(tuple(aims)))
                yield is_paid, paying

    def _end(self, worlds: Worlds, fighter: int) -> Worlds:
        columns = [each for each in self._conditions[fighter] if np.any(worlds[each])]
        worlds.spend(len(self._conditions[fighter]))
        if not (columns or self.rules.each_turn or self.runner.out_needs_no_change):
            return worlds
        over, worlds = worlds.divide(_is_over(worlds))
        run = partial(self.runner.run, actor=fighter, target=fighter, mutual=False)
        for column in columns:
            if worlds and (steps := self.pair.ruleset.conditions[column.key].each_turn):
                has = worlds[column._replace(kind="began")] & (worlds[column] > 0)
                suffering, spared = worlds.divide(has)
                worlds = joined([run(self.runner.merged(suffering, 1), steps), spared])
        worlds = run(worlds, self.rules.each_turn)
        for column in self._conditions[fighter] if worlds else ():
            turns, fresh = worlds[column], column._replace(kind="fresh")
            worlds[column] = turns - ((turns > 0) & (turns < FOR_GOOD) & (worlds[fresh] == 0))
        if not self.runner.is_together:
            self.runner.check_out(worlds, *BOTH)
        return joined([worlds, over])

    def _close(self, worlds: Worlds, first: int) -> Iterator[Worlds]:
        limit = self.rules.limit
        for number, part in list(worlds.split(ROUND)):
            if limit and number >= limit.rounds:
                over, part = part.divide(_is_over(part))
                yield over
                lead = self._lead(part) if part else 0
                part[ABLE[0]], part[ABLE[1]] = lead > 0, lead < 0
            part[ROUND], part[ERA] = self.pair.folded(number + 1), self.pair.era_of(number + 1)
            following = first ^ (self.rules.pace == "one_by_one")
            part[FIRST] = following if self.rules.keeps_order else UNDECIDED
            for column in self.pair.passing:
                part[column] = 0
            yield part

    def _of_both(self, read: Read) -> set[Column]:
        return self.pair.columns_of(read, 0, 0) | self.pair.columns_of(read, 1, 1)

    def _checked(self, action: Action, actor: int, target: int) -> set[Column]:
        """All that decides whether an action is dropped, and what it costs."""
        read = self.pair.reads.formulas([action.requires, *action.cost.values()])
        own = [Column("pool", actor, name_key(pool)) for pool in action.cost]
        own += [Column("used", actor, action.key)] * (action.uses is not None)
        return self.pair.columns_of(read, actor, target).union(own)

    def _deciding(self, fighter: int) -> set[Column]:
        actions, formulas = self.plan.deciding(self.pair.fighters[fighter])
        found = self.pair.columns_of(self.pair.reads.formulas(formulas), fighter, fighter)
        for action in actions:
            found |= self._checked(action, fighter, fighter ^ (action.target == "enemy"))
        return found - set(DECLARED)

    def _declare(self, fighter: int, *, first: bool) -> int:
        pair = self.pair
        pair.pose((column, 0) for column in DECLARED)
        with pair.scene(fighter, 1 - fighter) as scene:
            declaration = self.plan.declaration(pair.fighters[fighter], scene, first=first)
        return pair.declarations.number(declaration)

    def _payment(self, action: Action, actor: int, target: int) -> Branches[bool]:
        with self.pair.scene(actor, target) as scene:
            if obstacle_to(action, scene):
                return {((), False): 1.0}
            costs = costs_of(action, scene).items()
        changes = [Change("lose", Column("pool", actor, pool), cost) for pool, cost in costs]
        if action.uses is not None:
            changes.append(Change("gain", Column("used", actor, action.key), 1))
        return {(tuple(changes), True): 1.0}

    def _ordered(self) -> Branches[int]:
        return {((), first): chance for first, chance in chances_to_go_first(self.pair).items()}

    def _compare_scores(self) -> int:
        assert self.rules.limit
        scores = []
        for fighter in BOTH:
            with self.pair.scene(fighter, fighter) as scene:
                scores.append(number_of(self.rules.limit.score, scene))
        return (scores[0] > scores[1]) - (scores[0] < scores[1])


def _is_over(worlds: Worlds) -> Cells:
    return (worlds[ABLE[0]] & worlds[ABLE[1]]) == 0
