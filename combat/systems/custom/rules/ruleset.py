"""A definition with the indexes that playing it takes. `reading.ruleset_of` makes a sound one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import islice
from typing import NamedTuple

from characters.rules.vocabulary import Status, Vocabulary
from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.definition import (
    Action,
    Condition,
    Definition,
    Option,
    OptionInput,
    Part,
    Pick,
    Pool,
    Roll,
    Steps,
    Value,
    every_step,
)
from combat.systems.custom.rules.names import name_key
from combat.systems.custom.rules.syntax import Formula, Name, Node
from forums.limits import MAX_SIDES
from forums.phrases import Phrase, pgettext_lazy

ORDER = "order"  # the purpose of the dice that decide who goes first
OUT = "out"  # a status
_BLOWS = frozenset(map(name_key, ("удар", "попадание", "меткость", "blow", "strike", "hit")))
_OUT = Status(pgettext_lazy("fighter's status", "out of the fight"), is_final=True)
_ORDER: Phrase = pgettext_lazy("purpose of a die", "order of turns")


class Gift(NamedTuple):
    """What an option or a condition adds to one stat or value."""

    part: Pick | Condition
    giver: Option | Condition
    formula: Formula


@dataclass(frozen=True, eq=False)
class Ruleset:
    definition: Definition
    digest: str  # of its file

    @cached_property
    def parts(self) -> Mapping[str, Part]:
        """By key: all that share the one set of names."""
        it = self.definition
        named = (*it.stats, *it.choices, *it.values, *it.pools, *it.conditions, *it.inputs)
        return {part.key: part for part in named}

    @cached_property
    def pools(self) -> Mapping[str, Pool]:
        return {pool.key: pool for pool in self.definition.pools}

    @cached_property
    def hidden_pools(self) -> frozenset[str]:
        return frozenset(key for key, pool in self.pools.items() if pool.hidden)

    @cached_property
    def conditions(self) -> Mapping[str, Condition]:
        return {condition.key: condition for condition in self.definition.conditions}

    @cached_property
    def actions(self) -> Mapping[str, Action]:
        return {action.key: action for action in self.definition.actions}

    @cached_property
    def turn_actions(self) -> tuple[Action, ...]:
        return tuple(action for action in self.definition.actions if action.kind == "turn")

    @cached_property
    def gifts(self) -> Mapping[str, list[Gift]]:
        """For the key of each stat and value, in the order in which they are added."""
        it, found = self.definition, defaultdict(list)
        picks = (*it.choices, *(each for each in it.inputs if isinstance(each, OptionInput)))
        givers: list[tuple[Pick | Condition, Option | Condition]]
        givers = [(pick, option) for pick in picks for option in pick.options]
        for part, giver in (*givers, *zip(it.conditions, it.conditions, strict=True)):
            for name, formula in giver.gives.items():
                found[name_key(name)].append(Gift(part, giver, formula))
        return {each.key: found[each.key] for each in (*it.stats, *it.values)}

    def formulas_of(self, key: str) -> list[Formula]:
        """All that can go into a stat or a value."""
        part = self.parts[key]
        own = [part.formula] if isinstance(part, Value) else []
        return own + [gift.formula for gift in self.gifts[key]]

    @cached_property
    def numbers(self) -> tuple[str, ...]:
        """The keys of the stats and values, each after those that it uses."""
        uses = {
            key: {
                name.key
                for formula in self.formulas_of(key)
                for name in names_in(formula.tree)
                if name.key in self.gifts
            }
            for key in self.gifts
        }
        return tuple(TopologicalSorter(uses).static_order())

    @cached_property
    def sides(self) -> Mapping[str, int]:
        """For each stat and value, the most sides of any die in it. With no dice, 0."""
        found: dict[str, int] = {}
        for key in self.numbers:
            trees = (formula.tree for formula in self.formulas_of(key))
            found[key] = max((_most_sides(tree, found) for tree in trees), default=0)
        return found

    def most_sides(self, node: Node) -> int:
        return _most_sides(node, self.sides)

    @cached_property
    def vocabulary(self) -> "RulesetVocabulary":
        it, life = self.definition, self.life
        rolls: dict[str, Phrase] = {name: name for name in self.purposes if name != ORDER}
        numbers: dict[str, Phrase] = {each.name: each.name for each in (*it.stats, *it.values)}
        return RulesetVocabulary(
            ruleset=self,
            pools={pool.name: pool.name for pool in it.pools},
            life=life[0].name if life and not life[1] else None,
            bonuses=numbers | rolls,
            conditions={condition.name: condition.name for condition in it.conditions},
            has_counters=True,
            has_sure_hits=False,
            statuses={OUT: _OUT},
            purposes=({ORDER: _ORDER} if ORDER in self.purposes else {}) | rolls,
            synonyms=self._attack_by_another_name,
        )

    @property
    def step_lists(self) -> list[Steps]:
        it = self.definition
        own = [action.steps for action in it.actions] + [each.each_turn for each in it.conditions]
        return [*own, it.each_turn]

    @cached_property
    def purposes(self) -> Mapping[str, int]:
        """Each roll's name, with the most sides of its dice."""
        order = self.definition.order
        found = {ORDER: self.most_sides(order.tree)} if order else {}
        for roll in self._rolls:
            purpose, sides = self.purpose(roll.roll), self.most_sides(roll.formula.tree)
            found[purpose] = max(found.get(purpose, 0), sides)
        return found

    @cached_property
    def dice_in(self) -> Mapping[str, Formula]:
        """By its text: each roll's formula, less the terms that have no dice."""
        found = {}
        for formula in (roll.formula for roll in self._rolls):
            tree = formula.tree
            terms = tree.operands if isinstance(tree, syntax.Sum) else (tree,)
            kept = tuple(filter(self.most_sides, terms))
            added = syntax.Sum(tree.start, tree.end, kept, (1,) * len(kept))
            found[formula.text] = Formula(formula.text, added)
        return found

    def purpose(self, name: str) -> str:
        """A roll's name as the file first writes it."""
        return self._spellings.get(name_key(name), name)

    @cached_property
    def _rolls(self) -> list[Roll]:
        steps = (step for each in self.step_lists for step in every_step(each))
        return [step for step in steps if isinstance(step, Roll)]

    @property
    def _attack_by_another_name(self) -> dict[str, str]:
        """Players write «атака 12» for a «удар», if that is the one roll that opens attacks."""
        hostile = (it for it in self.definition.actions if it.target in {"enemy", "enemies"})
        rolls = ((step for step in it.steps if isinstance(step, Roll)) for it in hostile)
        openings = {self.purpose(roll.roll) for each in rolls for roll in islice(each, 1)}
        is_plain = len(openings) == 1 and _BLOWS.issuperset(map(name_key, openings))
        return dict.fromkeys(openings, "атака attack") if is_plain else {}

    @cached_property
    def _spellings(self) -> Mapping[str, str]:
        first = {name_key(roll.roll): roll.roll for roll in reversed(self._rolls)}
        return first | ({ORDER: ORDER} if self.definition.order else {})

    @cached_property
    def life(self) -> tuple[Pool, bool] | None:
        """The first pool that puts a fighter out, and whether it does so by filling up."""
        nodes = (node for rule in self.definition.out for node in rule.when.tree.walk())
        for node in nodes:
            if isinstance(node, syntax.Comparison):
                left, right = node.operands
                for side, other, rises in ((left, right, ">"), (right, left, "<")):
                    if isinstance(side, Name) and side.key in self.pools:
                        is_zero = isinstance(other, syntax.Constant) and other.value <= 0
                        fills = node.sign.startswith(rises) or (node.sign == "=" and not is_zero)
                        return self.pools[side.key], fills
        return None


@dataclass(frozen=True, kw_only=True, eq=False)
class RulesetVocabulary(Vocabulary):
    """Through it, a sheet in a fight knows its system."""

    ruleset: Ruleset


def names_in(tree: Node) -> Iterator[Name]:
    return (node for node in tree.walk() if isinstance(node, Name))


def _most_sides(tree: Node, known: Mapping[str, int]) -> int:
    most = 0
    for node in tree.walk():
        if isinstance(node, Name):
            most = max(most, known.get(node.key, 0))
        elif isinstance(node, syntax.Dice):
            sides = node.sides.value if isinstance(node.sides, syntax.Constant) else MAX_SIDES
            most = max(most, min(int(sides), MAX_SIDES), 1)
    return most
