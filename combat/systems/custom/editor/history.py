"""An outline's changes, each kept so that it can be taken back without touching later ones."""

import json
from copy import deepcopy
from typing import Any, NamedTuple, TypeAlias

from combat.systems.custom.editor.outline import LISTS, ROOT, Thing
from forums.records import Json

MAX_CHANGES = 100
MAX_CHARACTERS = 500_000

# Each thing by its uid, with uids in its lists.
Flat: TypeAlias = dict[str, Json]


class Difference(NamedTuple):
    uid: str
    key: str  # empty if the whole thing came or went
    before: Any
    after: Any


def flattened(outline: Json) -> Flat:
    return {
        thing.uid: {
            key: [child["uid"] for child in value] if _is_list(key, value) else deepcopy(value)
            for key, value in thing.data.items()
        }
        for thing in Thing(outline).walk()
    }


def nested(flat: Flat, uid: str = ROOT) -> Json:
    return {
        key: [nested(flat, child) for child in value] if _is_list(key, value) else value
        for key, value in flat[uid].items()
    }


def _is_list(key: str, value: object) -> bool:
    return key in LISTS and isinstance(value, list)


def differences(before: Flat, after: Flat) -> list[Difference]:
    found = []
    for uid in sorted(before.keys() | after.keys()):
        old, new = before.get(uid), after.get(uid)
        if old is None or new is None:
            found.append(Difference(uid, "", old, new))
        elif old != new:
            keys = (key for key in sorted(old.keys() | new.keys()) if old.get(key) != new.get(key))
            found += (Difference(uid, key, old.get(key), new.get(key)) for key in keys)
    return found


def reverted(outline: Json, change: Json) -> Json | None:
    """None if something that the change touched has been changed again."""
    flat = flattened(outline)
    for uid, key, before, after in change["differences"]:
        holder, name = (flat.get(uid), key) if key else (flat, uid)
        if holder is None or holder.get(name) != after:
            return None
        if before is None:
            del holder[name]
        else:
            holder[name] = deepcopy(before)
    return nested(flat)


def trimmed(history: list[Json]) -> list[Json]:
    """The latest changes. The very last stays, however large."""
    kept, size = history[-MAX_CHANGES:], 0
    for place in reversed(range(len(kept) - 1)):
        if (size := size + len(json.dumps(kept[place]))) > MAX_CHARACTERS:
            return kept[place + 1 :]
    return kept
