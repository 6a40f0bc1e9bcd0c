"""What would be left pointing at nothing, if something were removed."""

from typing import NamedTuple

from combat.systems.custom.analysis import lookup
from combat.systems.custom.analysis.mentions import mentions_of
from combat.systems.custom.rules.faults import Path, place_in_words
from forums.records import Json


class Use(NamedTuple):
    path: Path
    words: str  # Action “attack”, step 1 “blow”, formula: 1d6 + might


def uses_of(source: Json, path: Path) -> list[Use]:
    """What names the thing at `path`, apart from what would be removed with it.

    `path` is as for `renamed`. Anything else, such as a row or a step that is no roll, has no uses.
    """
    thing = lookup.named_at(source, path)
    found: dict[Path, str] = {}
    for mention in mentions_of(source, thing):
        if mention.form == "field" and mention.path[-1] != "spills_into":
            found[mention.path[:-1]] = place_in_words(source, mention.path[:-1])
        elif mention.form == "field":
            found[mention.path] = place_in_words(source, mention.path)
        else:
            formula = lookup.text_at(source, mention.path)
            found[mention.path] = f"{place_in_words(source, mention.path)}: {formula}"
    return [Use(*each) for each in found.items() if not lookup.is_inside(each[0], thing.path)]
