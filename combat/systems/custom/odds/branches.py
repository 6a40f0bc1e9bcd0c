"""Every way through a list of steps, as far as its next `do`. It mirrors `rules/steps.py`."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from copy import copy
from typing import Any, NamedTuple, TypeAlias

from combat.odds.effort import TooMuchWorkError
from combat.systems.custom.odds.calculator import Calculator
from combat.systems.custom.odds.distributions import OPERATION_WORK, Distribution, distribution
from combat.systems.custom.odds.forks import Branches, Change, Verb
from combat.systems.custom.odds.pair import ABLE, FOR_GOOD, Pair
from combat.systems.custom.odds.worlds import Column
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules.body import Body
from combat.systems.custom.rules.limits import MAX_DO, MAX_WHOLE
from combat.systems.custom.rules.names import name_key, word_key
from combat.systems.custom.rules.scene import Result, Scene, Work
from combat.systems.custom.rules.syntax import Formula

Rolls: TypeAlias = Mapping[tuple[str, Body], Result]
Lists: TypeAlias = tuple[tuple[d.Steps, int, Rolls], ...]  # as `Place`s, with every roll
Effect: TypeAlias = d.PoolStep | d.Apply | d.Remove | d.Out

MAX_PATHS = 100_000  # held at once
MAX_CHANGE = 2**50  # more than any run of pools can take
STEP_WORK = 4.0
# A chain of `do` that reaches the rules' limit less often than this is cut there, and not refused.
RARE = 1e-4
_POOL_VERBS: dict[type, Verb] = {d.Lose: "lose", d.Gain: "gain", d.Set: "set"}


class Place(NamedTuple):
    """In a list of steps, with those of the rolls so far that the rest of it reads."""

    steps: int  # a number in `Walker.lists`
    at: int = 0
    rolls: frozenset[tuple[tuple[str, Body], Result]] = frozenset()


class Thread(NamedTuple):
    """Steps that are still to be run in one scene. The innermost list is the last."""

    places: tuple[Place, ...]
    actor: int
    target: int
    mutual: bool


class Exit(NamedTuple):
    call: Thread | None = None  # of a `do`
    action: str = ""  # its name
    rest: Thread | None = None


class _Path(NamedTuple):
    lists: Lists
    chance: float
    changes: tuple[Change, ...]
    moved: Mapping[Column, int]  # the columns that are read, as they are by now
    words: tuple[str, ...]


class Walker:
    def __init__(self, pair: Pair) -> None:
        self.pair = pair
        self.lists: dict[int, d.Steps] = {}
        self._rolled: dict[Hashable, Distribution] = {}
        self._calls_itself: dict[int, bool] = {}
        self._touches: dict[tuple[int, int], tuple[Verb, Column, Formula | None]] = {}

    def thread(self, steps: d.Steps, actor: int, target: int, *, mutual: bool = False) -> Thread:
        self.lists[id(steps)] = steps
        return Thread((Place(id(steps)),), actor, target, mutual)

    def columns(self, thread: Thread) -> set[Column]:
        reads = (self.pair.reads.steps(self.lists[each.steps], each.at) for each in thread.places)
        found = self.pair.columns_of(frozenset().union(*reads), thread.actor, thread.target)
        return found | set(ABLE) if self._may_loop(thread) else found

    def branches(self, thread: Thread) -> Branches[Exit]:
        """From the pair's bodies as they are posed."""
        found: dict[tuple[tuple[Change, ...], Exit], float] = defaultdict(float)
        for path, leads_to in self._ends(thread, self.columns(thread)):
            found[path.changes, leads_to] += path.chance
            if len(found) > MAX_PATHS:
                raise TooMuchWorkError
        for changes, leads_to in [key for key in found if key[1].call == thread]:
            is_skipped = not all(self.pair.able[one] for one in (thread.actor, thread.target))
            if is_skipped or leads_to.rest or not self._leave_no_trace(changes, thread, found):
                continue
            if found[changes, leads_to] ** MAX_DO < RARE:
                # Rolling again from the same position is as good as never having rolled that.
                del found[changes, leads_to]
                total = sum(found.values())
                return {key: chance / total for key, chance in found.items()}
        return found

    def _leave_no_trace(
        self, changes: tuple[Change, ...], thread: Thread, branches: Branches[Exit]
    ) -> bool:
        """Whether the next try makes these changes anyway, and nothing sees them in between."""
        pair, seen = self.pair, self.columns(thread)
        pair.effort.spend(len(branches) * len(changes) / 4)
        if pair.ruleset.definition.pace != "together":
            seen |= pair.deciding_out[0] | pair.deciding_out[1]
        return all(
            verb in {"set", "remove"} and column not in seen for verb, column, _amount in changes
        ) and all(others[: len(changes)] == changes for others, _exit in branches)

    def outcomes(
        self, thread: Thread
    ) -> Mapping[tuple[tuple[str, ...], tuple[Change, ...]], float]:
        """The rows' words, with the changes. A `do` is followed only until there is a word."""
        found: dict[tuple[tuple[str, ...], tuple[Change, ...]], float] = defaultdict(float)
        start = frozenset(self._posed(self.pair.columns).items())
        waiting: dict[Any, float] = {(thread, (), start): 1.0}
        for _do in range(MAX_DO):
            onward: dict[Any, float] = defaultdict(float)
            for (here, before, posed), chance in waiting.items():
                self.pair.pose(posed)
                for path, leads_to in self._ends(here, self.pair.columns, to_the_end=True):
                    changes = before + path.changes
                    if path.words or not leads_to.call:
                        found[path.words, changes] += chance * path.chance
                    elif chance * path.chance > RARE**2:
                        key = leads_to.call, changes, frozenset(path.moved.items())
                        onward[key] += chance * path.chance
            waiting = onward
        self.pair.pose(start)
        return found

    def _may_loop(self, thread: Thread) -> bool:
        """Whether a `do` may lead straight back to it. That is skipped once a fighter is out."""
        steps = self.lists[thread.places[0].steps]
        if id(steps) not in self._calls_itself:
            dos = (step for step in d.every_step(steps) if isinstance(step, d.Do))
            actions = (self.pair.ruleset.actions[word_key(step.do)] for step in dos)
            self._calls_itself[id(steps)] = any(action.steps is steps for action in actions)
        return self._calls_itself[id(steps)]

    def _ends(
        self, thread: Thread, columns: Iterable[Column], *, to_the_end: bool = False
    ) -> Iterator[tuple[_Path, Exit]]:
        pair = self.pair
        actor, target = pair.bodies[thread.actor], pair.bodies[thread.target]
        scene = Scene(actor, target, pair.round, Work(), thread.mutual)
        calculator, posed = Calculator(scene), self._posed(columns)
        lists: Lists = tuple(
            (self.lists[each.steps], each.at, dict(each.rolls)) for each in thread.places
        )
        waiting, now = [_Path(lists, 1.0, (), posed, ())], posed
        while waiting:
            lists, chance, changes, moved, words = waiting.pop()
            if moved is not now:
                pair.effort.spend(len(now := moved) / 2)
                pair.pose(moved.items())
                calculator.forget()
            leads_to = Exit()
            while lists:
                outer, (steps, at, scene.rolls) = lists[:-1], lists[-1]
                if at == len(steps):
                    lists = outer
                    continue
                pair.effort.spend(STEP_WORK + scene.work.operations * OPERATION_WORK)
                scene.work.operations = 0
                step, before, lists = steps[at], lists, (*outer, (steps, at + 1, scene.rolls))
                if isinstance(step, d.Roll):
                    # What was rolled before no longer matters, so equal positions can merge here.
                    is_late = changes and chance < 1 and not to_the_end
                    rest = self._rest(thread, before) if is_late else None
                    if rest and not any(place.rolls for place in rest.places):
                        leads_to = Exit(rest=rest)
                        break
                    for rolls, share in self._throws(step, scene, thread, len(waiting)):
                        onward = (*outer, (steps, at + 1, rolls))
                        waiting.append(_Path(onward, chance * share, changes, moved, words))
                    chance = 0
                    break
                if isinstance(step, d.Do):
                    leads_to = self._do(step, thread, self._rest(thread, lists))
                    break
                if isinstance(step, d.Table):
                    if row := _row(step, calculator):
                        lists = (*lists, (row.then, 0, scene.rolls))
                        words += (row.outcome,) if row.outcome else ()
                elif change := self._change(step, calculator, thread):
                    after = self._after(change, moved)
                    if after is not moved:
                        calculator.forget()
                    if after is not moved or not self._is_idle(change, moved):
                        changes, moved, now = (*changes, change), after, after
            if chance:
                pair.effort.spend(STEP_WORK + len(changes) / 2 + len(words) / 20)
                yield _Path(lists, chance, changes, moved, words), leads_to
        pair.pose(posed.items())

    def _posed(self, columns: Iterable[Column]) -> Mapping[Column, int]:
        """The pools and conditions among them, as the bodies have them."""
        found = {}
        for column in columns:
            body = self.pair.bodies[column.fighter]
            if column.kind == "condition":
                found[column] = int(column.key in body.conditions)
            elif column.kind == "pool":
                found[column] = body.left[column.key]
        self.pair.effort.spend(4 * STEP_WORK + len(found))
        return found

    def _throws(
        self, step: d.Roll, scene: Scene, thread: Thread, held: int
    ) -> list[tuple[Rolls, float]]:
        key, throws, scene = name_key(step.roll), [(scene.rolls, 1.0)], copy(scene)
        for role in step.rollers:
            roller, so_far, throws = scene.body(role, scene.actor), throws, []
            bonus = sum(amount for _reason, amount in roller.bonuses.get(key, ()))
            for scene.rolls, chance in so_far:
                results = self._distribution(step, role, scene, thread)
                self.pair.effort.spend(len(results) * (2 + len(scene.rolls) / 20))
                if (held + len(throws) + len(results)) * (1 + len(scene.rolls) // 8) > MAX_PATHS:
                    raise TooMuchWorkError
                throws += [
                    ({**scene.rolls, (key, roller): Result(total + bonus, natural)}, chance * share)
                    for (total, natural), share in results.items()
                ]
        return throws

    def _distribution(
        self, step: d.Roll, role: d.Role, scene: Scene, thread: Thread
    ) -> Distribution:
        """Only the latest is kept for each roller, which spares a second roll most of its work."""
        pair, read = self.pair, self.pair.reads.formulas([step.formula], role)
        keys = {key for _role, key in read}
        pair.effort.spend(4 * STEP_WORK + len(read) + len(scene.rolls))
        case = (
            (id(step), role, thread.actor, thread.target, scene.mutual, scene.round, pair.era),
            tuple(each for each in scene.rolls.items() if each[0][0] in keys),
            tuple(_reading(scene.body(whose, scene.actor), key) for whose, key in read),
        )
        if case not in self._rolled:
            if sum(map(len, self._rolled.values())) > MAX_PATHS or len(self._rolled) > 100:
                self._rolled.clear()
            roller, faces = (
                scene.body(role, scene.actor),
                name_key(step.roll) in pair.reads.naturals,
            )
            self._rolled[case] = distribution(
                step.formula, scene, roller, pair.effort, with_natural=faces
            )
        return self._rolled[case]

    def _do(self, step: d.Do, thread: Thread, rest: Thread | None) -> Exit:
        action = self.pair.ruleset.actions[word_key(step.do)]
        actor, target = (thread.target, thread.actor) if step.swap else thread[1:3]
        target = actor if action.target == "self" else target
        self.pair.effort.spend(STEP_WORK)
        return Exit(
            self.thread(action.steps, actor, target, mutual=thread.mutual), action.name, rest
        )

    def _rest(self, thread: Thread, lists: Lists) -> Thread | None:
        places = []
        for steps, at, rolls in lists:
            if at < len(steps):
                self.lists[id(steps)] = steps
                keys = {key for _role, key in self.pair.reads.steps(steps, at)}
                self.pair.effort.spend(STEP_WORK + (len(keys) + len(rolls)) / 5)
                kept = frozenset(each for each in rolls.items() if each[0][0] in keys)
                places.append(Place(id(steps), at, kept))
        return thread._replace(places=tuple(places)) if places else None

    def _change(self, step: Effect, calculator: Calculator, thread: Thread) -> Change | None:
        fighter = thread.actor if step.who == "actor" else thread.target
        if (known := self._touches.get((id(step), fighter))) is None:
            known = self._touches[id(step), fighter] = _touched_by(step, fighter)
        verb, column, formula = known
        if formula is None:
            amount = FOR_GOOD if verb == "apply" else 1
        else:
            most = MAX_WHOLE if verb == "apply" else MAX_CHANGE
            amount = min(math.floor(calculator.number(formula)), most)
        if not self.pair.has(column):
            return None
        if verb == "set":
            low, high = self.pair.bounds[column]
            amount = max(low, min(amount, high)) - low + 1
        return Change(verb, column, amount) if amount > 0 else None

    def _after(self, change: Change, moved: Mapping[Column, int]) -> Mapping[Column, int]:
        """The steps that follow must see what it does to the columns that they read."""
        verb, column, amount = change
        if column not in moved:
            return moved
        if verb == "set" and moved[column] == self.pair.bounds[column][0] + amount - 1:
            return moved
        new = {column: int(verb == "apply")}
        while column.kind == "pool" and column in moved and amount > 0:
            low, high = self.pair.bounds[column]
            to = {"lose": moved[column] - amount, "gain": moved[column] + amount}
            new[column] = max(low, min(to.get(verb, low + amount - 1), high))
            amount = (amount - moved[column] + new[column]) * (verb == "lose")
            column = self.pair.spill_of(column)
        if new.items() <= moved.items():
            return moved
        self.pair.effort.spend(STEP_WORK + len(moved) / 20)
        self.pair.pose(new.items())
        return {**moved, **new}

    def _is_idle(self, change: Change, moved: Mapping[Column, int]) -> bool:
        """Given that it leaves all that is read as it was."""
        return change.column in moved and change.verb in {"gain", "set", "remove"}


def _touched_by(step: Effect, fighter: int) -> tuple[Verb, Column, Formula | None]:
    match step:
        case d.PoolStep():
            verb = _POOL_VERBS[type(step)]
            return verb, Column("pool", fighter, name_key(step.pool)), step.amount
        case d.Apply():
            return "apply", Column("condition", fighter, name_key(step.apply)), step.turns
        case d.Remove():
            return "remove", Column("condition", fighter, name_key(step.remove)), None
    return "out", ABLE[fighter], None


def _reading(body: Body, key: str) -> Hashable:
    return body.left.get(key), key in body.conditions, body.numbers.get(key), body.picks.get(key)


def _row(table: d.Table, calculator: Calculator) -> d.Row | None:
    number = calculator.number
    on = math.floor(number(table.on)) if table.on else 0
    calculator.scene.work.operations += len(table.table) // 4
    for row in table.table:
        if row.spans(on, number) and (row.when is None or number(row.when)):
            return row
    return None
