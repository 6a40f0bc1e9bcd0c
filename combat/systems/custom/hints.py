"""What the reader of posts must know of a defined system, besides its own words."""

from functools import partial
from itertools import takewhile

from combat.reading.hints import Given, Hints
from combat.systems.custom.questions import NOTHING, SLOTS
from combat.systems.custom.rules.definition import NumberInput, OptionInput
from combat.systems.custom.rules.reach import reach_of
from combat.systems.custom.rules.records import Fighter
from combat.systems.custom.rules.ruleset import Ruleset
from forums.records import Json


def hints_of(ruleset: Ruleset) -> Hints:
    inputs = ruleset.definition.inputs
    options = (
        option for part in inputs if isinstance(part, OptionInput) for option in part.options
    )
    return Hints(
        rare_labels=tuple(part.name for part in (*ruleset.turn_actions, *inputs, *options)),
        series=(tuple(f"do{slot}" for slot in SLOTS),),
        targets={f"do{slot}": (f"target{slot}", f"ally{slot}") for slot in SLOTS},
        implied_action=partial(_implied_action, ruleset),
        printed=partial(_printed, ruleset),
    )


def _implied_action(ruleset: Ruleset, fighter: Fighter, given: Given) -> str:
    """The one action that reads an input that is given."""
    reach, inputs = reach_of(ruleset), enumerate(ruleset.definition.inputs)
    keys = {part.key for place, part in inputs if f"in{place}" in given}
    readers = [
        f"a{place}"
        for place, action in enumerate(ruleset.turn_actions)
        if not keys.isdisjoint(reach.inputs_of(action, "actor"))
    ]
    return readers[0] if len(readers) == 1 else ""


def _printed(ruleset: Ruleset, given: Given) -> Json:
    """With several actions in a turn, `do` and `target` are lists."""
    slots = list(takewhile(lambda slot: given.get(f"do{slot}"), SLOTS))
    names = {f"a{place}": action.name for place, action in enumerate(ruleset.turn_actions)}
    deeds = [names.get(given[f"do{slot}"], NOTHING) for slot in slots]
    targets = [given.get(f"target{slot}") or given.get(f"ally{slot}") for slot in slots or [""]]
    inputs: Json = {}
    for place, part in enumerate(ruleset.definition.inputs):
        if (answer := given.get(f"in{place}")) is None:
            continue
        if isinstance(part, NumberInput):
            inputs[part.name] = int(answer or part.usual)
        else:
            inputs[part.name] = part.options[int(answer[1:])].name
    if len(deeds) > 1:
        return {"do": deeds, "target": targets if any(targets) else None, "inputs": inputs}
    return {"do": next(iter(deeds), None), "target": targets[0], "inputs": inputs}
