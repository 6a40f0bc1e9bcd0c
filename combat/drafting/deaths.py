"""A round that would kill a player's character waits for the GM's word on it."""

import re
from collections.abc import Mapping

from characters.sheets.aftermath import DIES, SPARED
from combat.drafting.fields import PREFIX, prefix_of
from combat.models import Encounter
from combat.rules.state import AnyState, BaseFighter

# No form can send a field of this name, so only the GM's button gives the word.
_KEY = "death-"


def key_of(fighter: str) -> str:
    return _KEY + prefix_of(fighter)


def is_key(name: str) -> bool:
    return bool(re.fullmatch(_KEY + PREFIX, name))


def words_on(state: AnyState, values: Mapping[str, str]) -> dict[str, str]:
    """`DIES` or `SPARED`, by fighter."""
    return {each: values[key_of(each)] for each in state.by_id if key_of(each) in values}


def spared_in(values: Mapping[str, str], fighters: list[str]) -> list[str]:
    return [each for each in fighters if values.get(key_of(each)) == SPARED]


def killed(encounter: Encounter, before: AnyState, after: AnyState) -> list[BaseFighter]:
    """The players' characters who die between two states."""
    return [
        each
        for each in after.fighters
        if each.status == "dead"
        and not (each.id in before.by_id and before.by_id[each.id].status == "dead")
        and (character := encounter.characters.get(each.id))
        and not character.is_npc
    ]


def confirmed_in(encounter: Encounter, fighter: str) -> bool:
    """Whether the GM agreed to this death in the log. A fight of version 0.1.0 never asked."""
    return encounter.log.filter(**{f"unrecorded__{key_of(fighter)}": DIES}).exists()
