"""What a formula or an action can come to read, judged by name."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import TypeAlias

from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules.names import name_key, word_key
from combat.systems.custom.rules.ruleset import Ruleset, names_in
from combat.systems.custom.rules.sites import step_sites
from combat.systems.custom.rules.syntax import Call, Formula, Node, Whose

Reads: TypeAlias = frozenset[tuple[Whose, str]]
_OWN: Whose = "own"
_OPPOSITE: dict[Whose, Whose] = {
    "own": "other",
    "other": "own",
    "actor": "target",
    "target": "actor",
}


class Reach:
    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self.inputs = frozenset(part.key for part in ruleset.definition.inputs)
        self._of_numbers: dict[str, Reads] = {}
        self._of_actions: dict[str, Reads] = {}
        self._settled: dict[str, list[Formula]] = {}
        self._owners: dict[str, frozenset[Whose]] = {}
        for key in ruleset.numbers:
            inner = map(self._owners_in, ruleset.formulas_of(key))
            self._owners[key] = frozenset({_OWN}).union(*inner)
            givers: Reads = frozenset(("own", gift.part.key) for gift in ruleset.gifts[key])
            self._of_numbers[key] = givers.union(*map(self.of, ruleset.formulas_of(key)))

    def of(self, formula: Formula, owner: Whose = "own") -> Reads:
        """Every name but those of stats and values, which are followed to what goes into them."""
        found = {
            (_seen_from(name.whose, whose), key)
            for name in names_in(formula.tree)
            for whose, key in self._of_numbers.get(name.key, {(_OWN, name.key)})
        }
        return frozenset((_seen_from(owner, whose), key) for whose, key in found)

    def reads_target(self, formula: Formula) -> bool:
        """Whether an action's formula reads any number or option of its target's."""
        return not self._owners_in(formula).isdisjoint(("other", "target"))

    def is_settled(self, formula: Formula) -> bool:
        """Whether it reads just its fighter's sheet, which no turn can change."""
        return not self.reads_target(formula) and all(
            whose == "actor" and isinstance(self.ruleset.parts.get(key), d.Choice)
            for whose, key in self.of(formula, "actor")
        )

    def settled_tests(self, requires: Formula) -> list[Formula]:
        """Of the tests that must all hold, those that the fighter's sheet alone decides."""
        if requires.text not in self._settled:
            tests = (Formula(requires.text, node) for node in _conjuncts(requires.tree))
            self._settled[requires.text] = [*filter(self.is_settled, tests)]
        return self._settled[requires.text]

    def needs_declarations(self, formula: Formula) -> bool:
        return any(key in self.inputs or key == "action" for _whose, key in self.of(formula))

    def inputs_of(self, action: d.Action, role: d.Role) -> set[str]:
        """The inputs of the action's actor, or of its target, that it can read."""
        if action.key not in self._of_actions:
            tests = (
                self.of(each, "actor") for each in (action.requires, *action.cost.values()) if each
            )
            self._of_actions[action.key] = frozenset(self._of_steps(action.steps)).union(*tests)
        reads = self._of_actions[action.key]
        is_alone = action.target == "self"
        return {key for whose, key in reads if key in self.inputs and (whose == role or is_alone)}

    @cached_property
    def standing_inputs(self) -> frozenset[str]:
        """Those that are read whatever is declared."""
        it = self.ruleset.definition
        formulas = [it.order, it.actions_per_turn, it.limit and it.limit.score]
        formulas += [rule.when for rule in it.out]
        reads = set().union(*(self.of(each) for each in formulas if each))
        for steps in (it.each_turn, *(condition.each_turn for condition in it.conditions)):
            reads.update(self._of_steps(steps))
        return self.inputs.intersection(key for _whose, key in reads)

    @cached_property
    def removable(self) -> frozenset[str]:
        """The conditions that some step takes off."""
        steps = (step for each in self.ruleset.step_lists for step in d.every_step(each))
        return frozenset(name_key(step.remove) for step in steps if isinstance(step, d.Remove))

    def _owners_in(self, formula: Formula) -> frozenset[Whose]:
        return frozenset(
            _seen_from(name.whose, whose)
            for name in names_in(formula.tree)
            if name.key not in self.ruleset.conditions
            for whose in self._owners.get(name.key, (_OWN,))
        )

    def _of_steps(self, first: d.Steps) -> Iterator[tuple[Whose, str]]:
        """With the steps behind each `do`, whose actor may be the first action's target."""
        waiting: list[tuple[d.Steps, Whose, Whose]] = [(first, "actor", "target")]
        seen = set()
        while waiting:
            steps, actor, target = waiting.pop()
            for step in d.every_step(steps):
                for site in step_sites((), step):
                    for whose, key in self.of(site.formula, site.owner):
                        yield actor if whose == "actor" else target, key
                if isinstance(step, d.Do):
                    action = self.ruleset.actions[word_key(step.do)]
                    doer, other = (target, actor) if step.swap else (actor, target)
                    roles = doer, doer if action.target == "self" else other
                    if (action.key, roles) not in seen:
                        seen.add((action.key, roles))
                        waiting.append((action.steps, *roles))


reach_of = lru_cache(maxsize=64)(Reach)


def _conjuncts(node: Node) -> list[Node]:
    if isinstance(node, Call) and node.function == "and":
        return [each for operand in node.operands for each in _conjuncts(operand)]
    return [node]


def _seen_from(owner: Whose, whose: Whose) -> Whose:
    """Whom `whose` means in a formula of that owner's."""
    return {"own": owner, "other": _OPPOSITE[owner]}.get(whose, whose)
