"""Warnings of things that nothing uses. They go by the JSON, so a faulty formula is a use too."""

from collections import defaultdict
from collections.abc import Iterator

from combat.systems.custom.analysis import lookup
from combat.systems.custom.analysis.doubts import Doubt
from combat.systems.custom.analysis.lookup import Named
from combat.systems.custom.analysis.mentions import Mention, mentions, rolls_read
from combat.systems.custom.rules.faults import found_at
from combat.systems.custom.rules.names import name_key
from forums.phrases import gettext as _
from forums.records import Json

_EFFECTS = ("gives", "each_turn", "skips_turn", "text")


def doubts(source: Json) -> Iterator[Doubt]:
    named: dict[tuple[str, str | None], list[Mention]] = defaultdict(list)
    for mention in mentions(source):
        named[mention.key, mention.pick].append(mention)
    for part in lookup.parts(source):
        ways = {_way(each) for each in named[part.key, None]}
        if part.key and (doubt := _of_part(source, part, ways)):
            yield doubt
    for action in lookup.things(source, ("actions",)):
        is_done = any(
            each.form == "field" and not lookup.is_inside(each.path, action.path)
            for each in named[action.key, "action"]
        )
        if found_at(source, (*action.path, "kind")) == "part" and not is_done:
            words = _(
                "No other action goes on to “%(name)s”, and it cannot be declared. "
                "Add a step that goes on to it, or remove it."
            )
            yield Doubt(action.path, words % {"name": action.name})
    yield from _of_rolls(source, named)


def _way(mention: Mention) -> str:
    """The key that names it, such as `gives` or `lose`. A formula's way is `read`."""
    if mention.form == "formula":
        return "read"
    return str(mention.path[-2 if mention.form == "key" else -1])


def _of_part(source: Json, part: Named, ways: set[str]) -> Doubt | None:
    record, is_mild = found_at(source, part.path), False
    gives = any(option.get("gives") for _path, option in lookup.entries(record, ("options",)))
    match part.section:
        case "stats" if "read" not in ways:
            words = _(
                "No formula uses “%(name)s”, so it changes nothing. Add it to a roll or a pool."
            )
            is_mild = True
        case "values" | "inputs" if "read" not in ways and not gives:
            words = _("No formula uses “%(name)s”. Put it into one, or remove it.")
        case "values" if "gives" not in ways and "formula" not in record:
            words = _("“%(name)s” is always 0. Give it a formula, or let an option add to it.")
        case "pools" if not ways and not record.get("carries") and not record.get("spills_into"):
            words = _("Nothing uses “%(name)s”. Make an action cost it or take it, or remove it.")
            is_mild = True
        case "pools" if "lose" in ways and _is_dead_end(record, ways):
            words = _(
                "Nothing happens when “%(name)s” runs out. Say that a fighter goes out then, "
                "or from which pool the rest is lost."
            )
            is_mild = True
        case "conditions" if "apply" not in ways:
            words = _("No step applies “%(name)s”, so only the GM can give it. Add such a step.")
            is_mild = True
        case "conditions" if "read" not in ways and _is_idle(source, part):
            words = _(
                "“%(name)s” does nothing yet. Say on its page what it takes or changes, "
                "or that the fighter misses their turn."
            )
        case _:
            return None
    return Doubt(part.path, words % {"name": part.name}, is_mild)


def _is_idle(source: Json, condition: Named) -> bool:
    """One that stays for good or has a description may be only a mark, such as a scar."""
    timed = (step["apply"] for _path, step in lookup.steps(source) if {"apply", "turns"} <= {*step})
    is_timed = condition.key in map(name_key, map(str, timed))
    return is_timed and not any(found_at(source, (*condition.path, key)) for key in _EFFECTS)


def _is_dead_end(pool: Json, ways: set[str]) -> bool:
    return not (ways & {"read", "cost"} or pool.get("spills_into") or pool.get("carries"))


def _of_rolls(source: Json, named: dict[tuple[str, str | None], list[Mention]]) -> Iterator[Doubt]:
    rolls = lookup.rolls(source)
    keys = {name_key(roll.name) for roll in rolls}
    read = {path for key in keys for each in named[key, None] for path in rolls_read(source, each)}
    for roll in rolls:
        # Outside a fight, a roll may be all that is wanted: the GM tells what comes of it.
        is_check = found_at(source, (*roll.path[:2], "kind")) == "check"
        if roll.key and roll.path not in read and not is_check:
            words = _(
                "The roll “%(name)s” decides nothing. Use it in a table or an amount after it."
            )
            yield Doubt(roll.path, words % {"name": roll.name})
