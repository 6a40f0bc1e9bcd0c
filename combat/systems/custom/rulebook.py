"""The rules of a defined system, written from its definition."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from django.utils.text import capfirst

from characters.systems.common_rules import EVERY_FIGHT
from combat.systems.custom.describing.context import names_of
from combat.systems.custom.describing.facts import Facts, is_constant, quoted
from combat.systems.custom.describing.formulas import as_clause
from combat.systems.custom.describing.steps import step_rules
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules.names import name_key
from combat.systems.custom.rules.ruleset import Ruleset, names_in
from combat.systems.custom.rules.sheet import HouseRules
from combat.systems.custom.rules.sites import sites_of, steps_of
from combat.systems.custom.rules.syntax import Constant
from forums.phrases import gettext as _
from forums.phrases import pgettext
from forums.systems import Chapter, Rule, Rulebook, RuleTable
from forums.text import paragraphs

P = TypeVar("P", bound=d.Part)

MAX_COLUMNS = 6  # of things given. More of them share one column.


def rulebook_of(ruleset: Ruleset) -> Rulebook:
    """The book is cached with its system, so the chapters are worded anew for each reader."""
    return Rulebook(
        ruleset.definition.name,
        ruleset.definition.about,
        HouseRules(),
        house_rules=(),
        chapters=(),
        reworded=lambda _house_rules: chapters_of(ruleset),
        has_user_text=True,
    )


def chapters_of(ruleset: Ruleset) -> tuple[Chapter, ...]:
    facts, it = Facts(ruleset, names_of(ruleset)), ruleset.definition
    sheet = (
        *_parts(it.stats, facts),
        *map(Rule, facts.budget()),
        *(_pick(choice, facts) for choice in it.choices),
    )
    values = _parts(it.values, facts, lambda value: _value(value, facts))
    chapters = (
        Chapter(pgettext("rules chapter", "The character sheet"), sheet),
        Chapter(pgettext("rules chapter", "Values"), values),
        Chapter(pgettext("rules chapter", "Pools"), _parts(it.pools, facts)),
        Chapter(pgettext("rules chapter", "How a fight goes"), (*_fight(facts),)),
        Chapter(pgettext("rules chapter", "Inputs"), (*_inputs(facts),)),
        *(_action(each, facts) for each in it.actions if each.kind == "turn"),
        *(_action(each, facts) for each in it.actions if each.kind == "part"),
        Chapter(pgettext("rules chapter", "Conditions"), (*_conditions(facts),)),
        *(_action(each, facts) for each in it.actions if each.kind == "check"),
        # A ruling fills a gap that an author left, and this system's author is the forum itself.
        replace(EVERY_FIGHT, rules=tuple(Rule(rule.text) for rule in EVERY_FIGHT.rules)),
    )
    return tuple(chapter for chapter in chapters if chapter.rules)


def _parts(
    parts: Sequence[P], facts: Facts, tell: Callable[[P], list[str]] | None = None
) -> tuple[Rule, ...]:
    """Neighbours of which the same is said share one rule."""

    def said(part: P) -> Rule:
        sentences = (*_text(part), *(tell or facts.of)(part))
        return Rule(" ".join(sentences), inner=step_rules(*facts.steps_of(part), is_inner=True))

    return tuple(replace(rule, term=_term(*alike)) for rule, alike in groupby(parts, said))


def _value(value: d.Value, facts: Facts) -> list[str]:
    own, gifts = facts.of(value), facts.ruleset.gifts[value.key]
    givers = {"givers": quoted(dict.fromkeys(gift.part.name for gift in gifts))}
    if is_constant(value.formula, 0) and any(_is_single(gift.part) for gift in gifts):
        return [_("Comes from: %(givers)s.") % givers]
    return [*own, _("More may come from: %(givers)s.") % givers] if gifts else own


def _conditions(facts: Facts) -> Iterator[Rule]:
    it = facts.ruleset.definition
    read = {name.key for site in sites_of(it) for name in names_in(site.formula.tree)}

    def tell(condition: d.Condition) -> list[str]:
        if condition.key in read:
            return facts.of(condition) or [_("It counts wherever these rules name it.")]
        return facts.of(condition) or [_("Only a mark, which changes no numbers.")]

    yield from _parts(it.conditions, facts, tell)
    if any(isinstance(site.step, d.Apply) and site.step.turns for site in steps_of(it)):
        yield Rule(_("A condition does not stack with itself: the longer term stays."))


def _pick(pick: d.Pick, facts: Facts) -> Rule:
    sentences, columns = [*_text(pick), *facts.of(pick)], _columns(pick, facts)
    names = [option.name for option in pick.options]
    if not columns:
        sentences.append(_("The options: %(names)s.") % {"names": quoted(names)})
        return Rule(" ".join(sentences), term=_term(pick))
    header = (pgettext("rules table", "Option"), *(title for title, _cells in columns))
    rows = tuple(zip(names, *(cells for _title, cells in columns), strict=True))
    return Rule(" ".join(sentences), term=_term(pick), table=RuleTable(header, rows))


def _columns(pick: d.Pick, facts: Facts) -> list[tuple[str, list[str]]]:
    options = pick.options
    gifts = [{name_key(name): gift for name, gift in each.gives.items()} for each in options]
    keys = [key for key in facts.ruleset.gifts if any(key in each for each in gifts)]
    columns = []
    if len(keys) > MAX_COLUMNS:
        columns.append((pgettext("rules table", "Gives"), [*map(facts.gifts, options)]))
    else:
        for key in keys:
            signed = not _is_sole_source(pick, key, facts.ruleset)
            cells = [facts.gift(it[key], is_signed=signed) if key in it else "" for it in gifts]
            columns.append((str(capfirst(facts.name(key))), cells))
    requirements = [as_clause(it.requires, facts.alone) if it.requires else "" for it in options]
    columns.append((pgettext("rules table", "Only if"), requirements))
    texts = [" ".join(paragraphs(option.text)) for option in options]
    columns.append((pgettext("rules table", "Description"), texts))
    return [(title, cells) for title, cells in columns if any(cells)]


def _is_sole_source(pick: d.Pick, key: str, ruleset: Ruleset) -> bool:
    """Then what an option gives is the value itself, and needs no plus sign."""
    part = ruleset.parts[key]
    is_bare = isinstance(part, d.Value) and is_constant(part.formula, 0)
    picks = (gift.part for gift in ruleset.gifts[key] if isinstance(gift.part, d.Pick))
    return is_bare and _is_single(pick) and all(each is pick for each in picks)


def _is_single(part: d.Part) -> bool:
    return isinstance(part, d.Pick) and not (isinstance(part, d.Choice) and part.many)


def _inputs(facts: Facts) -> Iterator[Rule]:
    inputs = facts.ruleset.definition.inputs
    if inputs:
        yield Rule(_("A fighter declares these for one round at a time."))
    yield from _parts([each for each in inputs if isinstance(each, d.NumberInput)], facts)
    yield from (_pick(each, facts) for each in inputs if isinstance(each, d.Pick))


def _action(action: d.Action, facts: Facts) -> Chapter:
    titles = {
        "turn": pgettext("rules chapter", "Action: %(name)s"),
        "part": pgettext("rules chapter", "Part of an action: %(name)s"),
        "check": pgettext("rules chapter", "Check: %(name)s"),
    }
    lead = map(Rule, (*paragraphs(action.text), " ".join(facts.of(action))))
    steps = step_rules(*facts.steps_of(action))
    return Chapter(titles[action.kind] % {"name": action.name}, (*lead, *steps))


def _fight(facts: Facts) -> Iterator[Rule]:
    it = facts.ruleset.definition
    steps = [site.step for site in steps_of(it)]
    yield Rule(" ".join(facts.rounds()))
    if it.each_turn:
        inner = step_rules(it.each_turn, facts.alone, is_inner=True)
        yield Rule(_("At the end of every turn:"), inner=inner)
    yield from map(Rule, facts.ending())
    if not (it.out or it.limit or any(isinstance(step, d.Out) for step in steps)):
        yield Rule(_("These rules put nobody out, so the GM ends the fight."))
    if any(action.cost for action in facts.ruleset.turn_actions):
        yield Rule(_("An action that the fighter cannot pay for does not happen."))
    if any(isinstance(step, d.Do) for step in steps):
        yield Rule(_("One action leads to another only while both fighters are still in."))
    changes = [step.amount.tree for step in steps if isinstance(step, d.Lose | d.Gain)]
    if not all(isinstance(amount, Constant) for amount in changes):
        yield Rule(_("A loss or a gain that comes out below zero counts as zero."))
    wholes = [step.amount for step in steps if isinstance(step, d.PoolStep)]
    wholes += [step.turns for step in steps if isinstance(step, d.Apply) and step.turns]
    wholes += [each for pool in it.pools for each in (pool.max, pool.min, pool.start) if each]
    wholes += [cost for action in it.actions for cost in action.cost.values()]
    if not all(facts.names.is_whole(each.tree) for each in (*wholes, it.actions_per_turn)):
        yield Rule(_("Fractions in pools, costs and numbers of turns are rounded down."))


def _term(*parts: d.Part) -> str:
    return f"{capfirst(', '.join(part.name for part in parts))}."


def _text(part: d.Part) -> list[str]:
    text = " ".join(paragraphs(part.text))
    return [f"{text}." if text[-1].isalnum() else text] if text else []
