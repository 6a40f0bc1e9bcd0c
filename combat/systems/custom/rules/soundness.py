"""Everything that a well-formed definition can still get wrong."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError

from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.faults import Fault, Path
from combat.systems.custom.rules.formula_soundness import FormulaCheck, only_together
from combat.systems.custom.rules.limits import MAX_DEPTH
from combat.systems.custom.rules.names import name_key, unknown, word_key
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.sites import Site, givers_of, sites_of, steps_of
from combat.systems.custom.rules.syntax import Name, Node
from forums.errors import Refusal
from forums.phrases import gettext as _

SECTIONS = ("stats", "choices", "values", "pools", "conditions", "inputs")


def faults_of(ruleset: Ruleset) -> Iterator[Fault]:
    yield from _twins(ruleset)
    yield from _references(ruleset)
    yield from _circles_of_pools(ruleset)
    sites = list(sites_of(ruleset.definition))
    rolls = {name_key(step.roll): step.roll for _path, step in _rolls(ruleset)}
    for site in sites:
        try:
            FormulaCheck(ruleset, rolls, site.made, site.owner).check(site.formula.tree)
        except Refusal as refusal:
            yield Fault(site.path, str(refusal))
    try:
        dependence = _Dependence(ruleset)
    except CycleError as error:
        yield _circle(ruleset, error.args[1])
    else:
        yield from (Fault(each.path, cause) for each in sites if (cause := dependence.fault(each)))


def _rolls(ruleset: Ruleset) -> Iterator[tuple[Path, d.Roll]]:
    steps = steps_of(ruleset.definition)
    return ((path, step) for path, step, _made in steps if isinstance(step, d.Roll))


def _parts(ruleset: Ruleset) -> Iterator[tuple[Path, d.Part]]:
    for section in SECTIONS:
        for place, part in enumerate(getattr(ruleset.definition, section)):
            yield (section, place), part


def _twins(ruleset: Ruleset) -> Iterator[Fault]:
    it = ruleset.definition
    yield from _alike(list(_parts(ruleset)))
    yield from _alike([(("actions", place), each) for place, each in enumerate(it.actions)])
    for path, part in _parts(ruleset):
        options = enumerate(part.options if isinstance(part, d.Pick) else ())
        yield from _alike([((*path, "options", place), each) for place, each in options])
    for path, roll in _rolls(ruleset):
        if name_key(roll.roll) in ruleset.parts:
            cause = _("“%(name)s” is taken. A roll needs a name that nothing else has.")
            yield Fault(path, cause % {"name": roll.roll})


def _alike(things: Sequence[tuple[Path, d.Titled]]) -> Iterator[Fault]:
    twins = list(_repeated((path, each.key, each.name) for path, each in things))
    yield from twins or _repeated((path, each.identity, each.identity) for path, each in things)


def _repeated(named: Iterable[tuple[Path, str, str]]) -> Iterator[Fault]:
    seen = set()
    for path, key, name in named:
        if key in seen:
            yield Fault(path, _("Two things are called “%(name)s”.") % {"name": name})
        seen.add(key)


def _references(ruleset: Ruleset) -> Iterator[Fault]:
    it = ruleset.definition
    numbers = {key: ruleset.parts[key] for key in ruleset.gifts}
    no_pool, no_condition = (
        _("There is no pool “%(name)s”."),
        _("There is no condition “%(name)s”."),
    )
    for path, giver in givers_of(it):
        cause = _("There is no stat or value “%(name)s”.")
        yield from _known((*path, "gives"), cause, numbers, *giver.gives)
    for place, pool in enumerate(it.pools):
        if pool.spills_into:
            yield from _known(
                ("pools", place, "spills_into"), no_pool, ruleset.pools, pool.spills_into
            )
    for place, action in enumerate(it.actions):
        yield from _known(("actions", place, "cost"), no_pool, ruleset.pools, *action.cost)
        if action.mutual and it.pace != "together":
            yield Fault(("actions", place, "mutual"), only_together())
    for path, step, _made in steps_of(it):
        match step:
            case d.PoolStep(pool=name):
                yield from _known(path, no_pool, ruleset.pools, name)
            case d.Apply(apply=name) | d.Remove(remove=name):
                yield from _known(path, no_condition, ruleset.conditions, name)
            case d.Do() if word_key(step.do) not in ruleset.actions:
                names = (action.name for action in it.actions)
                yield Fault(path, str(unknown(_("There is no action “%(name)s”."), step.do, names)))
            case d.Table(on=None) if any(row.low or row.high for row in step.table):
                yield Fault(path, _("The rows have numbers, but the table has nothing to look at."))


def _known(path: Path, template: str, parts: Mapping[str, d.Part], *names: str) -> Iterator[Fault]:
    yield from _repeated((path, name_key(name), name) for name in names)
    for name in names:
        if name_key(name) not in parts:
            yield Fault(path, str(unknown(template, name, (each.name for each in parts.values()))))


def _circles_of_pools(ruleset: Ruleset) -> Iterator[Fault]:
    for place, first in enumerate(ruleset.definition.pools):
        pool: d.Pool | None = first
        for _step in ruleset.pools:
            if (pool := pool and ruleset.pools.get(name_key(pool.spills_into or ""))) is first:
                cause = _("Losses spill round in a circle, back to “%(name)s”.")
                yield Fault(("pools", place, "spills_into"), cause % {"name": first.name})
                return


def _circle(ruleset: Ruleset, keys: list[str]) -> Fault:
    names = [ruleset.parts[key].name for key in reversed(keys)]
    path = next(path for path, part in _parts(ruleset) if part.key == keys[0])
    cause = _("“%(name)s” depends on itself: %(chain)s.")
    return Fault(path, cause % {"name": names[0], "chain": " → ".join(names)})


class _Dependence:
    """What each stat and value comes to rest on, judged by name."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self.depths: dict[str, int] = {}
        self.pools: dict[str, set[tuple[str, bool]]] = {}
        for key in ruleset.numbers:
            trees = [formula.tree for formula in ruleset.formulas_of(key)]
            self.depths[key] = max(map(self._depth, trees), default=0)
            self.pools[key] = set().union(*map(self._pools, trees))

    def fault(self, site: Site) -> str:
        tree = site.formula.tree
        if self._depth(tree) > MAX_DEPTH:
            cause = _("With the values that it uses, a formula lies at most %(limit)s deep.")
            return cause % {"limit": MAX_DEPTH}
        if site.use not in {"roll", "number"} and self.ruleset.most_sides(tree):
            return self._stray_dice(site)
        if site.use in {"bound", "start"}:
            for key, is_full in sorted(self._pools(tree)):
                if site.use == "bound" or not is_full:
                    cause = _("This is worked out before “%(name)s” is, so it cannot depend on it.")
                    return cause % {"name": self.ruleset.pools[key].name}
        return ""

    def _stray_dice(self, site: Site) -> str:
        nodes = site.formula.tree.walk()
        rolled = next(n for n in nodes if isinstance(n, Name | syntax.Dice) and self._rolls(n))
        cause = _("Dice cannot be used here (“%(dice)s”). Make a roll of them, and use its name.")
        return cause % {"dice": site.formula.label(rolled)}

    def _rolls(self, node: Node) -> bool:
        return bool(self.ruleset.most_sides(node))

    def _depth(self, node: Node) -> int:
        if isinstance(node, Name):
            return 1 + self.depths.get(node.key, 0)
        return 1 + max(map(self._depth, node.children), default=0)

    def _pools(self, node: Node) -> set[tuple[str, bool]]:
        """Each pool that it reads, and whether it reads just the maximum."""
        match node:
            case syntax.Call(function="full", operands=[Name(key=key)]):
                return {(key, True)} if key in self.ruleset.pools else set()
            case Name(key=key):
                return {(key, False)} if key in self.ruleset.pools else self.pools.get(key, set())
        return set().union(*map(self._pools, node.children))
