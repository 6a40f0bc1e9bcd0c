"""As much of an unsound draft as can be played, with everything still at its path."""

import json
from typing import NamedTuple

from combat.systems.custom.analysis import lookup
from combat.systems.custom.rules.faults import Faults, Path, found_at
from combat.systems.custom.rules.reading import ruleset_of
from combat.systems.custom.rules.ruleset import Ruleset
from combat.systems.custom.rules.soundness import SECTIONS
from forums.records import Json

MOST_READINGS = 8
MOST_CHARACTERS = 60_000  # over all the readings after the first
_STAND_INS: dict[str | int, Json] = {
    "pools": {"max": "0"},
    "choices": {"options": [{"name": "?"}]},
    "actions": {"kind": "part"},
}


class Salvage(NamedTuple):
    ruleset: Ruleset
    patched: frozenset[Path]  # where something stands in for what the draft has

    def is_sound(self, path: Path) -> bool:
        return not any(path[:depth] in self.patched for depth in range(1, len(path) + 1))


def salvaged(source: Json) -> Salvage | None:
    """A faulty roll or value loses its name, so that whatever reads it is patched in its turn."""
    draft, patched = source, set[Path]()
    for _reading in range(min(MOST_READINGS, 1 + MOST_CHARACTERS // _size(source))):
        try:
            return Salvage(ruleset_of(draft), frozenset(patched))
        except Faults as faults:
            draft = lookup.copied(draft)
            paths = sorted({fault.path for fault in faults.faults}, key=len, reverse=True)
        if not all(paths):
            return None
        patched.update(_patch(draft, path) for path in paths)
    return None


def _size(source: Json) -> int:
    return len(json.dumps(source, ensure_ascii=False))


def _patch(draft: Json, path: Path) -> Path:
    places = [depth for depth, step in enumerate(path) if isinstance(step, int)]
    if not places:
        draft.pop(str(path[0]), None)
        draft.setdefault("name", "?")
        return path[:1]
    path, inside = path[: places[-1] + 1], path[places[-1] + 1 :]
    record, section = found_at(draft, path), path[-2]
    if isinstance(record, dict) and inside and inside[0] in {"gives", "cost", "spills_into"}:
        inside = inside[:2] if isinstance(record.get(inside[0]), dict) else inside[:1]
        found_at(record, inside[:-1]).pop(inside[-1], None)
        return (*path, *inside)
    if inside in {("from",), ("to",), ("when",), ("requires",), ("mutual",)}:
        record[inside[0]] = False if inside == ("mutual",) else "0"
        return (*path, *inside)
    found_at(draft, path[:-1])[path[-1]] = _stand_in(section, path)
    return path


def _stand_in(section: str | int, path: Path) -> Json:
    if section in {*SECTIONS, "actions", "options"}:
        return {"name": f"unsound {section} {path[-1]}", **_STAND_INS.get(section, {})}
    if section in lookup.STEP_LISTS:
        return {"table": []}
    return {"when": "0", "as": "?"} if section == "out" else {"when": "0"}
