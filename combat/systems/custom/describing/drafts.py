"""Sentences for the editor, from a draft's JSON that may be unsound anywhere else.

    words = DraftWords(draft)
    words.sentence(("actions", 0, "steps", 2))      # "The target loses 2 health."

Whatever cannot be read yet is an empty string.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, cast

from combat.systems.custom.describing.context import Context, Names, fractional, with_dice
from combat.systems.custom.describing.ranges import ranges_of
from combat.systems.custom.describing.sentences import sentence
from combat.systems.custom.rules import definition as d
from combat.systems.custom.rules.faults import Path, found_at
from combat.systems.custom.rules.names import name_key, word_key
from combat.systems.custom.rules.parser import parse
from combat.systems.custom.rules.soundness import SECTIONS
from combat.systems.custom.rules.syntax import Formula
from forums.errors import Refusal
from forums.records import Json, load

_KINDS: dict[str, type] = dict(
    zip(
        d.STEP_KINDS,
        (d.Roll, d.Table, d.Lose, d.Gain, d.Set, d.Apply, d.Remove, d.Out, d.Do),
        strict=True,
    )
)


class DraftWords:
    def __init__(self, draft: Json) -> None:
        self.draft = draft
        self.names = _names(draft)
        self._steps: dict[Path, d.Step | None] = {}

    def sentence(self, path: Path, step: object = None) -> str:
        """Of the step at `path`, or of `step` if it stood there."""
        read = _step(found_at(self.draft, path) if step is None else step)
        return sentence(read, self._context(path)) if read else ""

    def _step_at(self, path: Path) -> d.Step | None:
        """Every step in a table's rows asks for the table."""
        if path not in self._steps:
            self._steps[path] = _step(found_at(self.draft, path))
        return self._steps[path]

    def _context(self, path: Path) -> Context:
        aim = found_at(self.draft, (*path[:2], "target")) if path[:1] == ("actions",) else "self"
        context = Context.of_action(self.names, aim if isinstance(aim, str) else "enemy")
        for depth, place in enumerate(path):
            if not isinstance(place, int) or not depth:
                continue
            if path[depth - 1] in {"steps", "then", "each_turn"}:
                for earlier in _list(found_at(self.draft, path[:depth]))[:place]:
                    if isinstance(earlier, dict) and "roll" in earlier and (roll := _step(earlier)):
                        context = context.after(roll)
            elif isinstance(table := self._step_at(path[: depth - 1]), d.Table):
                rows = ranges_of(table, context)
                context = rows[place].context if place < len(rows) else context
        return context


def _step(source: object) -> d.Step | None:
    """A table comes without the steps of its rows."""
    if not isinstance(source, dict):
        return None
    kind = next((kind for kind in d.STEP_KINDS if kind in source), None)
    with suppress(Refusal):
        if kind == "table":
            on = load(d.Table, source | {"table": []}).on
            return d.Table(on=on, table=tuple(_rows(_list(source["table"]))))
        if kind:
            return cast(d.Step, load(_KINDS[kind], source))
    return None


def _rows(rows: list[Any]) -> Iterator[d.Row]:
    with suppress(Refusal):
        for row in rows:
            yield load(d.Row, row | {"then": [], "outcome": ""} if isinstance(row, dict) else row)


def _names(draft: Json) -> Names:
    everything = [*_objects(draft)]
    given = (each["gives"] for each in everything if isinstance(each.get("gives"), dict))
    numbers = [pair for gives in given for pair in gives.items()]
    numbers += [(each["name"], each.get("formula")) for each in _named(draft, "values")]
    rolls = [(str(each["roll"]), each.get("formula")) for each in everything if "roll" in each]
    parsed = _parsed(numbers)
    return Names(
        parts={name_key(each["name"]): each["name"] for each in _named(draft, *SECTIONS)},
        conditions=frozenset(name_key(each["name"]) for each in _named(draft, "conditions")),
        many=frozenset(name_key(it["name"]) for it in _named(draft, "choices") if it.get("many")),
        removed=frozenset(name_key(str(each["remove"])) for each in everything if "remove" in each),
        self_actions=frozenset(
            word_key(it["name"]) for it in _named(draft, "actions") if it.get("target") == "self"
        ),
        with_dice=with_dice(parsed),
        fractional=fractional(parsed + _parsed(rolls)),
    )


def _parsed(pairs: list[tuple[str, Any]]) -> list[tuple[str, Formula]]:
    return [(name_key(name), formula) for name, text in pairs if (formula := _formula(text))]


def _formula(text: object) -> Formula | None:
    with suppress(Refusal):
        return parse(str(text)) if isinstance(text, str | int) else None
    return None


def _named(draft: Json, *sections: str) -> list[Json]:
    entries = (entry for section in sections for entry in _list(draft.get(section)))
    return [each for each in entries if isinstance(found_at(each, ("name",)), str)]


def _objects(source: object) -> Iterator[Json]:
    if isinstance(source, dict):
        yield source
    for child in source.values() if isinstance(source, dict) else _list(source):
        yield from _objects(child)


def _list(source: object) -> list[Any]:
    return source if isinstance(source, list) else []
