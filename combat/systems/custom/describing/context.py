"""What must be known to put a formula into words: what its names are, and whose."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from combat.systems.custom.describing.spans import ANY, Span, span_of
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.names import name_key, word_key
from combat.systems.custom.rules.ruleset import Ruleset, names_in
from combat.systems.custom.rules.sites import steps_of
from combat.systems.custom.rules.syntax import Formula, Name, Node

Person: TypeAlias = Literal["actor", "target", "other", "fighter", "roller"]
Keyed: TypeAlias = Iterable[tuple[str, Formula]]
_ALWAYS_WHOLE = {"down", "up", "nearest", "and", "or", "not", "best", "worst", "successes"}


@dataclass(frozen=True, kw_only=True)
class Names:
    """A system's names, by key. A sound system and a draft can both give them."""

    parts: Mapping[str, str]
    conditions: frozenset[str]
    many: frozenset[str]  # choices
    removed: frozenset[str]  # the conditions that some step removes
    self_actions: frozenset[str]
    with_dice: frozenset[str]
    fractional: frozenset[str]
    # What these are called, where a formula or a step may spell them otherwise.
    options: Mapping[tuple[str, str], str] = field(default_factory=dict)  # actions: of "action"
    renamed_rolls: Mapping[int, str] = field(default_factory=dict)  # by the step's `id()`

    def option(self, pick: str, written: str) -> str:
        return self.options.get((pick, word_key(written)), written)

    def roll(self, step: d.Roll) -> str:
        return self.renamed_rolls.get(id(step), step.roll)

    def has_dice(self, node: Node) -> bool:
        return any(_is_dice(each) or _key(each) in self.with_dice for each in node.walk())

    def is_whole(self, node: Node) -> bool:
        return not any(_divides(each) or _key(each) in self.fractional for each in unrounded(node))


def names_of(ruleset: Ruleset) -> Names:
    it = ruleset.definition
    steps = [site.step for site in steps_of(it)]
    numbers = [(key, formula) for key in ruleset.gifts for formula in ruleset.formulas_of(key)]
    rolls = [(name_key(step.roll), step.formula) for step in steps if isinstance(step, d.Roll)]
    picks = [part for part in ruleset.parts.values() if isinstance(part, d.Pick)]
    options = {(pick.key, option.key): option.name for pick in picks for option in pick.options}
    return Names(
        options=options | {("action", action.key): action.name for action in it.actions},
        parts={key: part.name for key, part in ruleset.parts.items()},
        conditions=frozenset(ruleset.conditions),
        many=frozenset(choice.key for choice in it.choices if choice.many),
        removed=frozenset(name_key(step.remove) for step in steps if isinstance(step, d.Remove)),
        self_actions=frozenset(action.key for action in it.actions if action.target == "self"),
        with_dice=with_dice(numbers),
        fractional=fractional(numbers + rolls),
    )


def with_dice(formulas: Keyed) -> frozenset[str]:
    return _reaching(formulas, Node.walk, _is_dice)


def fractional(formulas: Keyed) -> frozenset[str]:
    return _reaching(formulas, unrounded, _divides)


def unrounded(node: Node) -> Iterator[Node]:
    """The pieces of a formula from which a fraction would reach its result."""
    if isinstance(node, syntax.Dice | syntax.Comparison):
        return
    if not (isinstance(node, syntax.Call) and node.function in _ALWAYS_WHOLE):
        yield node
        for child in node.children:
            yield from unrounded(child)


def _reaching(
    formulas: Keyed, pieces: Callable[[Node], Iterable[Node]], is_sought: Callable[[Node], bool]
) -> frozenset[str]:
    """The keys whose formulas hold what is sought, or name another such key."""
    users, waiting, found = defaultdict(list), [], set()
    for key, formula in formulas:
        for node in pieces(formula.tree):
            if is_sought(node):
                waiting.append(key)
            elif isinstance(node, Name):
                users[node.key].append(key)
    while waiting:
        found.add(key := waiting.pop())
        waiting += users.pop(key, ())
    return frozenset(found)


def _is_dice(node: Node) -> bool:
    return isinstance(node, syntax.Dice)


def _divides(node: Node) -> bool:
    if isinstance(node, syntax.Constant):
        return node.value.denominator != 1
    return isinstance(node, syntax.Product) and any(node.divides)


def _key(node: Node) -> str:
    return node.key if isinstance(node, Name) else ""


@dataclass(frozen=True)
class Context:
    """Where a formula stands. By default, in a value: a bare name is its owner's."""

    names: Names
    own: Person | None = None  # who a bare name belongs to, if that is worth saying
    aim: str = "enemy"  # the action's `target`
    rolls: Mapping[tuple[str, d.Role], Span] = field(default_factory=dict)  # made by now
    roll_names: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of_action(cls, names: Names, aim: str) -> "Context":
        """With "self", it also serves wherever the fighter is both actor and target."""
        return cls(names, None if aim == "self" else "actor", aim)

    @property
    def is_alone(self) -> bool:
        return self.aim == "self"

    def person(self, who: Person) -> Person:
        """Someone who heals a friend is not called an attacker."""
        is_peaceful = who == "actor" and self.aim in {"ally", "allies"}
        return "fighter" if self.is_alone or is_peaceful else who

    def facing(self, formula: Formula) -> "Context":
        """Beside another's numbers, one's own are marked too."""
        is_mixed = any(name.whose != "own" for name in names_in(formula.tree))
        if self.own or self.is_alone or not is_mixed:
            return self
        return replace(self, own="fighter")

    def owner(self, name: Name) -> Person | None:
        """None where there can be no doubt."""
        is_known = name.key in self.names.parts or name.key == "action"
        if self.is_alone or (name.whose == "own" and not is_known and len(self._rollers(name)) < 2):
            return None
        who = self._whose(name)
        return who and self.person(who)

    def is_plain_roll(self, name: Name) -> bool:
        return bool(self._rollers(name)) and not self.owner(name)

    def span(self, node: Node) -> Span:
        """The least and the most that it can be, as far as dice alone decide that."""
        return span_of(node, lambda name: self.rolls.get(self._roll(name), ANY))

    def after(self, step: d.Step) -> "Context":
        if not isinstance(step, d.Roll):
            return self
        context, key = self, name_key(step.roll)
        for role in ("actor",) if self.is_alone else step.rollers:
            span = replace(context, own=role).span(step.formula.tree)
            context = replace(context, rolls={**context.rolls, (key, role): span})
        return replace(context, roll_names={**self.roll_names, key: self.names.roll(step)})

    def knowing(self, node: Node, span: Span) -> "Context":
        """Inside a row, the roll that its table looks at is known more closely."""
        if isinstance(node, Name) and self._roll(node) in self.rolls and self.names.is_whole(node):
            return replace(self, rolls={**self.rolls, self._roll(node): span})
        return self

    def _whose(self, name: Name) -> Person | None:
        if name.whose == "other" and self.own in {"actor", "target"}:
            return "target" if self.own == "actor" else "actor"
        return self.own if name.whose == "own" else name.whose

    def _rollers(self, name: Name) -> list[d.Role]:
        roles: tuple[d.Role, ...] = ("actor", "target")
        return [role for role in roles if (name.key, role) in self.rolls]

    def _roll(self, name: Name) -> tuple[str, d.Role]:
        if len(rollers := self._rollers(name)) == 1:
            return name.key, rollers[0]
        return name.key, "target" if self._whose(name) == "target" else "actor"
