"""Warnings of actions, steps and formulas that do not do what they seem to."""

from collections.abc import Iterator
from itertools import combinations

from combat.systems.custom.analysis import lookup
from combat.systems.custom.analysis.doubts import Doubt
from combat.systems.custom.analysis.mentions import role_of
from combat.systems.custom.analysis.salvage import Salvage
from combat.systems.custom.analysis.suggestions import in_language
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules import syntax
from combat.systems.custom.rules.definition import OTHER
from combat.systems.custom.rules.faults import Path
from combat.systems.custom.rules.names import name_key, spelt, word_key
from combat.systems.custom.rules.reach import reach_of
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.sites import Site, sites_of, steps_of
from combat.systems.custom.rules.syntax import Constant, Formula, Name, Node
from forums.phrases import gettext as _
from forums.records import Json


def doubts(source: Json, salvage: Salvage) -> Iterator[Doubt]:
    ruleset = salvage.ruleset
    yield from _of_blows(ruleset)
    yield from _of_actions(ruleset)
    for path, step, _made in steps_of(ruleset.definition):
        yield from _of_step(ruleset, path, step)
    for site in sites_of(ruleset.definition):
        yield from _of_formula(source, site)


def _of_blows(ruleset: Ruleset) -> Iterator[Doubt]:
    it, attacks = ruleset.definition, _attacks(ruleset)
    blows = [
        (path, step)
        for path, step, _made in steps_of(it)
        if isinstance(step, d.Lose | d.Gain) and step.who == "target"
        if path[0] == "actions" and it.actions[int(path[1])].key in attacks
    ]
    struck = {name_key(step.pool) for _path, step in blows if isinstance(step, d.Lose)}
    for path, step in blows:
        pool = ruleset.pools[name_key(step.pool)]
        armours = [each for each in it.pools if name_key(each.spills_into or "") == pool.key]
        if _harms(ruleset, step) is False and isinstance(step, d.Gain):
            words = _(
                "This step restores the enemy's “%(pool)s”. For damage, make it a loss. "
                "For healing, aim the action at an ally, or give it to the actor."
            )
            yield Doubt(path, words % {"pool": pool.name})
        elif _harms(ruleset, step) is False:
            words = _(
                "A fighter goes out when “%(pool)s” fills up, so this step heals the enemy. "
                "Make it a gain."
            )
            yield Doubt(path, words % {"pool": pool.name})
        elif armours and isinstance(step, d.Lose):
            words = _(
                "This damage bypasses “%(armour)s”. If it should not, take it from “%(armour)s”: "
                "the rest is lost from “%(pool)s” anyway."
            )
            details = {"armour": armours[0].name, "pool": pool.name}
            yield Doubt(path, words % details, any(each.key in struck for each in armours))


def _attacks(ruleset: Ruleset) -> set[str]:
    """The actions whose target is an enemy. A part takes the aim of those that go on to it."""

    def reached(*aims: str) -> set[str]:
        waiting = [action for action in ruleset.turn_actions if action.target in aims]
        found = {action.key for action in waiting}
        while waiting:
            for step in d.every_step(waiting.pop().steps):
                action = ruleset.actions[word_key(step.do)] if isinstance(step, d.Do) else None
                if action and action.key not in found and action.target != "self":
                    found.add(action.key)
                    waiting.append(action)
        return found

    return reached("enemy", "enemies") - reached("ally", "allies", "self")


def _harms(ruleset: Ruleset, step: d.Step) -> bool | None:
    """True if it brings a fighter nearer to going out, False if further, None if neither."""
    if not (ruleset.life and isinstance(step, d.Lose | d.Gain)):
        return None
    (life, fills), key = ruleset.life, name_key(step.pool)
    while key and key != life.key and not fills:
        key = name_key(ruleset.pools[key].spills_into or "")
    return isinstance(step, d.Gain) == fills if key == life.key else None


def _of_actions(ruleset: Ruleset) -> Iterator[Doubt]:
    is_watched = any(
        isinstance(node, Name) and node.key == "action"
        for site in sites_of(ruleset.definition)
        for node in site.formula.tree.walk()
    )
    for place, action in enumerate(ruleset.definition.actions):
        path = ("actions", place)
        effects = [s for s in d.every_step(action.steps) if not isinstance(s, d.Roll | d.Table)]
        is_friendly = action.kind == "turn" and action.target in {"self", "ally", "allies"}
        if not action.steps and action.kind == "check":
            words = _("Type the dice below, and then what each result means.")
            yield Doubt(path, words, is_mild=True)
        elif not action.steps and not is_watched:
            words = _("“%(name)s” has no steps, so it only spends a turn. Add a roll or an effect.")
            yield Doubt(path, words % {"name": action.name}, is_mild=True)
        elif is_friendly and effects and all(_harms(ruleset, step) for step in effects):
            words = _("“%(name)s” only hurts its own side. If it is an attack, aim it at an enemy.")
            yield Doubt(path, words % {"name": action.name})
        is_harmless = not any(map(_can_stop, d.every_step(action.steps)))
        for number, step in enumerate(action.steps):
            if isinstance(step, d.Do) and word_key(step.do) == action.key:
                words = _(
                    "“%(name)s” always goes on to itself. Put this step into a row of a table, "
                    "so that it happens only sometimes."
                )
                yield Doubt(
                    (*path, "steps", number), words % {"name": action.name}, not is_harmless
                )


def _can_stop(step: d.Step) -> bool:
    return isinstance(step, d.PoolStep | d.Out | d.Apply)


def _of_step(ruleset: Ruleset, path: Path, step: d.Step) -> Iterator[Doubt]:
    if (
        isinstance(step, d.Lose | d.Gain)
        and (number := _plain(step.amount)) is not None
        and number < 0
    ):
        words = _("An amount below 0 counts as 0. Write it without the minus, or as dice.")
        yield Doubt((*path, "amount"), words)
    if not isinstance(step, d.Apply):
        return
    condition = ruleset.conditions[name_key(step.apply)]
    if step.turns and (number := _plain(step.turns)) is not None and number < 1:
        words = _("For less than 1 turn nothing is applied. Write 1 or more.")
        yield Doubt((*path, "turns"), words)
    if not step.turns and condition.skips_turn and condition.key not in reach_of(ruleset).removable:
        words = _(
            "“%(name)s” takes away every turn, and nothing ends it. Give it a number of turns."
        )
        yield Doubt(path, words % {"name": condition.name})


def _plain(formula: Formula) -> syntax.Number | None:
    """A number, or a sum of numbers such as a range that was typed as `5-10`."""
    tree = formula.tree
    terms = (
        zip(tree.signs, tree.operands, strict=True) if isinstance(tree, syntax.Sum) else [(1, tree)]
    )
    numbers = [sign * term.value if isinstance(term, Constant) else None for sign, term in terms]
    return None if None in numbers else sum(filter(None, numbers))


def _of_formula(source: Json, site: Site) -> Iterator[Doubt]:
    is_alone = lookup.is_alone(source, site.path)
    for node in site.formula.tree.walk():
        for one, other in _opposed(node):
            if one.whose == other.whose:
                continue
            if not is_alone and _holder(one, site) != _holder(other, site):
                continue
            words = _("“%(one)s” and “%(other)s” are the same fighter's here, so they cancel out.")
            words %= {"one": _spelt(one), "other": _spelt(other)}
            if is_alone:
                words += " " + _("There is no second fighter in this place.")
            elif not any(key == one.key for key, _role in site.made):
                mended = f"{in_language('other')}.{spelt(one.written)}"
                words += " " + _("For the other fighter's, write “%(name)s”.") % {"name": mended}
            else:
                words += " " + _("Let both fighters make this roll.")
            yield Doubt(site.path, words)


def _opposed(node: Node) -> Iterator[tuple[Name, Name]]:
    """Namesakes that are subtracted from one another, or compared."""
    if not isinstance(node, syntax.Sum | syntax.Comparison):
        return
    signs = node.signs if isinstance(node, syntax.Sum) else (1, -1)
    terms = zip(signs, node.operands, strict=True)
    names = {(sign, term.key, term.whose): term for sign, term in terms if isinstance(term, Name)}
    for (first, one), (second, other) in combinations(names.items(), 2):
        if one.key == other.key and first[0] != second[0]:
            yield one, other


def _holder(name: Name, site: Site) -> d.Role:
    role = role_of(name.whose, site.owner)
    is_others = (name.key, role) not in site.made and (name.key, OTHER[role]) in site.made
    return OTHER[role] if is_others else role


def _spelt(name: Name) -> str:
    return name.written if name.whose == "own" else f"{in_language(name.whose)}.{name.written}"
