"""A check's formulas follow the stats and counters that were renamed since it was written."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from combat.systems.custom.analysis.renaming import renamed
from combat.systems.custom.rules.faults import Path
from forums.errors import Refusal
from forums.records import Json, Name, Record


@dataclass(frozen=True, kw_only=True)
class Known(Record):
    """Something that a formula can name, under a key that outlasts the name."""

    key: str
    name: Name
    options: "tuple[Known, ...]" = ()


def respelt(action: Json, then: Sequence[Known], now: Sequence[Known]) -> Json:
    """What is gone keeps its old name, so the editor asks for that formula to be mended."""
    source = {"choices": _stubs(then, now), "actions": [action]}
    changes = list(_changes(("choices",), then, now))
    # By way of names that nothing has, since two things may have swapped theirs.
    passing = [(path, f"passing name {place}") for place, (path, _name) in enumerate(changes)]
    for path, name in passing:
        with suppress(Refusal):
            source = renamed(source, path, name)
    for path, name in changes:
        source = _settled(source, path, name)
    result: Json = source["actions"][0]
    return result


def _settled(source: Json, path: Path, name: str) -> Json:
    """If one of the check's rolls has that name, the editor asks about the marked one."""
    for each in (name, f"{name[:70]} 2"):
        with suppress(Refusal):
            return renamed(source, path, each)
    return source


def _kept(then: Sequence[Known], now: Sequence[Known]) -> list[tuple[Known, Known]]:
    present = {each.key: each for each in now}
    return [(each, present[each.key]) for each in then if each.key in present]


def _stubs(then: Sequence[Known], now: Sequence[Known]) -> list[Json]:
    return [
        {"name": old.name, "options": _stubs(old.options, new.options)}
        for old, new in _kept(then, now)
    ]


def _changes(path: Path, then: Sequence[Known], now: Sequence[Known]) -> Iterator[tuple[Path, str]]:
    for place, (old, new) in enumerate(_kept(then, now)):
        if old.name != new.name:
            yield (*path, place), new.name
        yield from _changes((*path, place, "options"), old.options, new.options)
