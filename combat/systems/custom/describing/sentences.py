"""A step as a sentence: whose number it uses, whom it hits, and when a condition ends.

The sentences are plain text in the active language. `drafts.py` gives them for a draft's JSON.
"""

import math
from dataclasses import replace

from django.utils.text import capfirst

from combat.systems.custom.describing.context import Context
from combat.systems.custom.describing.formulas import WHO, WHOSE, figure, in_words
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules.names import name_key, word_key
from combat.systems.custom.rules.ruleset import names_in
from combat.systems.custom.rules.syntax import Constant, Formula, Name
from forums.phrases import gettext as _
from forums.phrases import ngettext


def sentence(step: d.Step, context: Context) -> str:
    """A table's sentence only says what it looks at. Its rows are in `ranges.py`."""
    match step:
        case d.Roll():
            text = _roll(step, context)
        case d.Table(on=Formula(tree=Name() as name) as on) if context.is_plain_roll(name):
            text = _("The outcome depends on the roll “%(name)s”.") % {
                "name": in_words(on, context)
            }
        case d.Table(on=Formula() as on):
            text = _("The outcome depends on: %(number)s.") % {"number": in_words(on, context)}
        case d.Table():
            text = _("The first row that fits is taken.")
        case d.PoolStep():
            text = _pool(step, context)
        case d.Apply():
            text = _apply(step, context)
        case d.Remove():
            details = {"who": WHO[context.person(step.who)], "name": _name(step.remove, context)}
            text = _("%(who)s loses the condition “%(name)s”.") % details
        case d.Out():
            details = {"who": WHO[context.person(step.who)], "word": step.out}
            text = _("%(who)s goes out of the fight: “%(word)s”.") % details
        case d.Do():
            text = _do(step, context)
    return str(capfirst(text))


def _roll(step: d.Roll, context: Context) -> str:
    name, has_dice = context.names.roll(step), context.names.has_dice(step.formula.tree)
    if step.by == "both" and not context.is_alone:
        names = [*names_in(step.formula.tree)]
        is_mixed = any(name.whose != "own" for name in names)
        formula = in_words(step.formula, replace(context, own="roller" if is_mixed else None))
        if not has_dice:
            template = _("“%(name)s” is worked out for each, by their own numbers: %(formula)s.")
        elif names and not is_mixed:
            template = _("Both roll “%(name)s”, each with their own numbers: %(formula)s.")
        else:
            template = _("Both roll “%(name)s”: %(formula)s.")
        return template % {"name": name, "formula": formula}
    roller = step.rollers[0]
    details = {"name": name, "formula": in_words(step.formula, replace(context, own=roller))}
    if has_dice:
        template = _("%(who)s rolls “%(name)s”: %(formula)s.")
        return template % {"who": WHO[context.person(roller)], **details}
    template = _("“%(name)s” is worked out for %(owner)s: %(formula)s.")
    return template % {"owner": WHOSE[context.person(roller)], **details}


def _pool(step: d.PoolStep, context: Context) -> str:
    person, whole = context.person(step.who), _whole(step.amount)
    amount = in_words(step.amount, context)
    if isinstance(step, d.Set):
        template = _("%(owner)s has %(pool)s set to %(amount)s.")
    elif whole is not None:
        amount = figure(max(whole, 0))
        loses = _("%(who)s loses %(amount)s %(pool)s.")
        template = loses if isinstance(step, d.Lose) else _("%(who)s gains %(amount)s %(pool)s.")
    elif isinstance(step, d.Lose):
        template = _("%(owner)s loses %(pool)s equal to %(amount)s.")
    else:
        template = _("%(owner)s gains %(pool)s equal to %(amount)s.")
    people = {"who": WHO[person], "owner": WHOSE[person]}
    return template % {"pool": _name(step.pool, context), "amount": amount, **people}


def _apply(step: d.Apply, context: Context) -> str:
    count = _whole(step.turns) if step.turns else None
    if not step.turns and name_key(step.apply) in context.names.removed:
        template = _("%(who)s gets the condition “%(name)s” until it is removed.")
    elif not step.turns:
        template = _("%(who)s gets the condition “%(name)s” for the rest of the fight.")
    elif count is None:
        template = _(
            "%(who)s gets the condition “%(name)s” for this many of their next turns: %(turns)s."
        )
    elif count < 1:
        template = _("%(who)s does not get the condition “%(name)s”: it lasts under a turn.")
    elif count == 1:
        template = _("%(who)s gets the condition “%(name)s” until the end of their next turn.")
    else:
        template = ngettext(
            "%(who)s gets the condition “%(name)s” until the end of their next %(count)s turn.",
            "%(who)s gets the condition “%(name)s” until the end of their next %(count)s turns.",
            count,
        )
    return template % {
        "who": WHO[context.person(step.who)],
        "name": _name(step.apply, context),
        "count": count,
        "turns": in_words(step.turns, context) if step.turns else "",
    }


def _do(step: d.Do, context: Context) -> str:
    if context.is_alone or word_key(step.do) in context.names.self_actions:
        template = _("%(who)s does “%(name)s” at once, on themselves.")
    elif step.swap:
        template = _("%(who)s answers with “%(name)s”, and the two swap roles in it.")
    else:
        template = _("%(who)s does “%(name)s” at once, at the same target.")
    who = WHO[context.person("target" if step.swap else "actor")]
    return template % {"who": who, "name": context.names.option("action", step.do)}


def _whole(formula: Formula) -> int | None:
    return math.floor(formula.tree.value) if isinstance(formula.tree, Constant) else None


def _name(written: str, context: Context) -> str:
    return context.names.parts.get(name_key(written), written)
