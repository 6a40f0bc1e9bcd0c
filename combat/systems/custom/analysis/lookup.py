"""Finding things in a system file. Unlike `rules.sites`, it passes over whatever is misshapen."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from combat.systems.custom.rules.definition import Role
from combat.systems.custom.rules.faults import Path, found_at
from combat.systems.custom.rules.names import name_key, word_key
from combat.systems.custom.rules.soundness import SECTIONS
from forums.records import Json

STEP_LISTS = ("steps", "each_turn", "then")
ROLES: tuple[Role, ...] = ("actor", "target")
# The keys that hold a formula, by the list that their record is in.
_FORMULAS: dict[str | int, tuple[str, ...]] = {
    "options": ("requires",),
    "values": ("formula",),
    "pools": ("max", "min", "start"),
    "actions": ("requires",),
    "table": ("from", "to", "when"),
    "out": ("when",),
    **dict.fromkeys(STEP_LISTS, ("formula", "on", "amount", "turns")),
}
_LONE_FORMULAS: tuple[Path, ...] = (
    ("budget",),
    ("order",),
    ("actions_per_turn",),
    ("limit", "score"),
)


class Named(NamedTuple):
    """Something with a name."""

    path: Path
    name: str

    @property
    def section(self) -> str:
        """One of `SECTIONS`, or "actions", "options" or "rolls"."""
        return "rolls" if self.path[-2] in STEP_LISTS else str(self.path[-2])

    @property
    def is_quoted(self) -> bool:
        return self.section in {"actions", "options"}

    @property
    def key(self) -> str:
        return word_key(self.name) if self.is_quoted else name_key(self.name)


def copied(source: Json) -> Json:
    """Unlike `deepcopy`, it parts a record that stands in two places."""
    copy: Json = json.loads(json.dumps(source))
    return copy


def text_at(source: Any, path: Path) -> str:
    found = found_at(source, path)
    return str(found) if type(found) in {str, int} else ""


def is_inside(path: Path, outer: Path) -> bool:
    return path[: len(outer)] == outer


def entries(source: Json, path: Path) -> Iterator[tuple[Path, Json]]:
    """The records in the list at `path`."""
    found = found_at(source, path)
    for place, entry in enumerate(found if isinstance(found, list) else ()):
        if isinstance(entry, dict):
            yield (*path, place), entry


def keys_at(source: Json, path: Path) -> list[str]:
    found = found_at(source, path)
    return list(found) if isinstance(found, dict) else []


def named_at(source: Json, path: Path) -> Named:
    """`path` leads to the thing, or to its name."""
    path = path[:-1] if path[-1] in {"name", "roll"} else path
    return Named(path, text_at(source, (*path, "roll" if path[-2] in STEP_LISTS else "name")))


def things(source: Json, path: Path) -> list[Named]:
    """Those in the list at `path`."""
    return [named_at(source, each) for each, _entry in entries(source, path)]


def parts(source: Json) -> list[Named]:
    """All that share the one set of names."""
    return [part for section in SECTIONS for part in things(source, (section,))]


def rolls(source: Json) -> list[Named]:
    return [named_at(source, path) for path, step in steps(source) if "roll" in step]


def peers(source: Json, thing: Named) -> list[Named]:
    """The others whose name and identity it may not have."""
    found = things(source, thing.path[:-1]) if thing.is_quoted else parts(source)
    return [each for each in found if each.path != thing.path]


def records(source: Json) -> Iterator[tuple[Path, Json]]:
    """Every record in any list, each before those inside it."""
    waiting: list[tuple[Path, Json]] = [((), source)]
    while waiting:
        path, record = waiting.pop()
        if path:
            yield path, record
        lists = (key for key, value in record.items() if isinstance(value, list))
        waiting += reversed([each for key in lists for each in entries(source, (*path, key))])


def steps(source: Json) -> Iterator[tuple[Path, Json]]:
    return (each for each in records(source) if each[0][-2] in STEP_LISTS)


def formulas(source: Json) -> Iterator[tuple[Path, str]]:
    paths = list(_LONE_FORMULAS)
    for path, record in records(source):
        paths += [(*path, key) for key in _FORMULAS.get(path[-2], ()) if key in record]
        for key in ("gives", "cost"):
            paths += [(*path, key, name) for name in keys_at(record, (key,))]
    return ((path, text) for path in paths if (text := text_at(source, path)))


def is_alone(source: Json, path: Path) -> bool:
    """Whether the actor is always the target there."""
    if path[0] != "actions":
        return path[0] != "values" and "gives" not in path
    aim = found_at(source, (*path[:2], "target"))
    return aim == "self" or (aim in ("enemies", "allies") and path[2:3] != ("steps",))


def is_roll_formula(path: Path) -> bool:
    return len(path) > 2 and path[-1] == "formula" and path[-3] in STEP_LISTS


def rollers(source: Json, step: Path) -> tuple[Role, ...]:
    by = found_at(source, (*step, "by"))
    return ROLES if by == "both" else ("target",) if by == "target" else ("actor",)


def owners(source: Json, path: Path) -> tuple[Role, ...]:
    """Whose a bare name is, in the formula at `path`."""
    return rollers(source, path[:-1]) if is_roll_formula(path) else ("actor",)


def steps_before(source: Json, path: Path) -> Iterator[tuple[Path, Json]]:
    """Those that have surely been run when `path` is reached, in order."""
    for depth, place in enumerate(path):
        if isinstance(place, int) and path[depth - 1] in STEP_LISTS:
            listed = entries(source, path[:depth])
            yield from (each for each in listed if int(each[0][-1]) < place)


def rolls_known(source: Json, path: Path) -> dict[tuple[str, Role], Named]:
    """By key and roller, the latest last."""
    known: dict[tuple[str, Role], Named] = {}
    for place, step in steps_before(source, path):
        if "roll" in step:
            roll = named_at(source, place)
            for role in ROLES if is_alone(source, place) else rollers(source, place):
                known.pop((roll.key, role), None)
                known[roll.key, role] = roll
    return known
