"""What formulas and steps can read. Whatever they cannot read makes no difference to them."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.names import name_key
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.sites import sites_of
from combat.systems.custom.rules.syntax import Formula, Name, Node

Read: TypeAlias = frozenset[tuple[d.Role, str]]  # whose, and the key of what

LONGEST_CYCLE = 60  # rounds; past it, following the fight round by round is less work


class Cycle(NamedTuple):
    """From round `start` on, the rules repeat themselves every `length` rounds."""

    start: int
    length: int


class Reads:
    """Judged by name, through every gift. Parts of the definition are known by their `id`."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self._numbers: dict[tuple[d.Role, str], Read] = {}
        self._steps: dict[int, list[Read]] = {}
        self._formulas: dict[tuple[int, d.Role], Read] = {}

    def formulas(self, formulas: Iterable[Formula | None], own: d.Role = "actor") -> Read:
        return frozenset().union(*(self._formula(each, own) for each in formulas if each))

    def steps(self, steps: d.Steps, start: int = 0) -> Read:
        """Of those from `start` on, but not of what they `do`, nor the rolls that they make."""
        if id(steps) not in self._steps:
            tails: list[Read] = [frozenset()]
            for step in reversed(steps):
                own, later = self._step(step), tails[-1]
                if isinstance(step, d.Roll):
                    later -= {(role, name_key(step.roll)) for role in step.rollers}
                tails.append(later if own <= later else later | own)
            self._steps[id(steps)] = tails[::-1]
        return self._steps[id(steps)][start]

    @cached_property
    def live(self) -> frozenset[str]:
        """The keys of all that can ever matter. A tally that nothing reads is not among them."""
        it = self.ruleset.definition
        keys = {name.key for formula in self._all for name in _names(formula.tree)}
        keys.update(name_key(pool) for action in it.actions for pool in action.cost)
        keys.update(
            one.key for one in it.conditions if one.gives or one.skips_turn or one.each_turn
        )
        return frozenset(keys.union(*(self._spilling.get(key, ()) for key in keys)))

    @cached_property
    def naturals(self) -> frozenset[str]:
        """The rolls whose faces are looked at."""
        calls = (node for node in self._nodes if isinstance(node, syntax.Call))
        rolls = (call.operands[0] for call in calls if call.function == "natural")
        return frozenset(roll.key for roll in rolls if isinstance(roll, Name))

    @cached_property
    def cycle(self) -> Cycle | None:
        """There is one if `round` is only compared with numbers, or divided by them in `mod`."""
        start, length = 1, 1
        for formula in self._all:
            if _is_round(formula.tree):
                return None
        for node in (node for node in self._nodes if any(map(_is_round, node.children))):
            match node:
                case syntax.Comparison(
                    operands=[syntax.Constant(value=bound), _] | [_, syntax.Constant(value=bound)]
                ):
                    start = max(start, math.floor(bound) + 1)
                case syntax.Call(function="mod", operands=[_, syntax.Constant(value=int(every))]):
                    length = math.lcm(length, every or 1)
                case _:
                    return None
        is_short = start + length <= LONGEST_CYCLE
        return Cycle(start, length) if is_short and not self.ruleset.definition.limit else None

    @cached_property
    def _all(self) -> list[Formula]:
        return [site.formula for site in sites_of(self.ruleset.definition)]

    @property
    def _nodes(self) -> Iterator[Node]:
        return (node for formula in self._all for node in formula.tree.walk())

    @cached_property
    def _spilling(self) -> dict[str, set[str]]:
        """For each pool, those whose losses can reach it."""
        pools = self.ruleset.pools
        found: dict[str, set[str]] = {key: set() for key in pools}
        for source, pool in pools.items():
            while pool.spills_into:
                pool = pools[name_key(pool.spills_into)]
                found[pool.key].add(source)
        return found

    def _step(self, step: d.Step) -> Read:
        match step:
            case d.Roll():
                return frozenset().union(*(self._formula(step.formula, by) for by in step.rollers))
            case d.Table():
                tests = (each for row in step.table for each in (row.low, row.high, row.when))
                inside = (self.steps(row.then) for row in step.table)
                return self.formulas([step.on, *tests]).union(*inside)
            case d.PoolStep():
                return self.formulas([step.amount])
            case d.Apply():
                return self.formulas([step.turns])
        return frozenset()

    def _formula(self, formula: Formula, own: d.Role) -> Read:
        if (id(formula), own) not in self._formulas:
            roles: dict[str, d.Role] = {role: role for role in d.OTHER}
            roles |= {"own": own, "other": d.OTHER[own]}
            names = {(roles[name.whose], name.key) for name in _names(formula.tree)}
            self._formulas[id(formula), own] = frozenset().union(*(self._name(*n) for n in names))
        return self._formulas[id(formula), own]

    def _name(self, role: d.Role, key: str) -> Read:
        if key not in self.ruleset.gifts:
            return frozenset((role, each) for each in (key, *self._spilling.get(key, ())))
        if (role, key) not in self._numbers:
            givers = {(role, gift.part.key) for gift in self.ruleset.gifts[key]}
            self._numbers[role, key] = self.formulas(self.ruleset.formulas_of(key), role) | givers
        return self._numbers[role, key]


@lru_cache(maxsize=8)
def reads_of(ruleset: Ruleset) -> Reads:
    return Reads(ruleset)


def _names(tree: Node) -> Iterator[Name]:
    """A pool's maximum never changes, so `full` reads nothing."""
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Name):
            yield node
        elif not (isinstance(node, syntax.Call) and node.function == "full"):
            waiting += node.children


def _is_round(node: Node) -> bool:
    return isinstance(node, Name) and node.key == "round"
