"""What is wrong with a system file, and where, in the words that its GM knows it by."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from forums.errors import Refusal
from forums.limits import MAX_NAME
from forums.phrases import Phrase, pgettext_lazy
from forums.text import one_line

# The keys and positions that lead to something in the file.
Path: TypeAlias = tuple[str | int, ...]

_LISTS: dict[str, Phrase] = {
    "stats": pgettext_lazy("place in a system", "stat"),
    "choices": pgettext_lazy("place in a system", "choice"),
    "options": pgettext_lazy("place in a system", "option"),
    "values": pgettext_lazy("place in a system", "value"),
    "pools": pgettext_lazy("place in a system", "pool"),
    "conditions": pgettext_lazy("place in a system", "condition"),
    "inputs": pgettext_lazy("place in a system", "input"),
    "actions": pgettext_lazy("place in a system", "action"),
    "steps": pgettext_lazy("place in a system", "step"),
    "then": pgettext_lazy("place in a system", "step"),
    "each_turn": pgettext_lazy("place in a system", "step at a turn's end"),
    "table": pgettext_lazy("place in a system", "row"),
    "out": pgettext_lazy("place in a system", "way of going out"),
}
_FIELDS: dict[str, Phrase] = {
    "name": pgettext_lazy("place in a system", "name"),
    "formula": pgettext_lazy("place in a system", "formula"),
    "budget": pgettext_lazy("place in a system", "points to spend"),
    "gives": pgettext_lazy("place in a system", "what it gives"),
    "requires": pgettext_lazy("place in a system", "requirement"),
    "cost": pgettext_lazy("place in a system", "cost"),
    "max": pgettext_lazy("place in a system", "maximum"),
    "min": pgettext_lazy("place in a system", "minimum"),
    "start": pgettext_lazy("place in a system", "at the start"),
    "spills_into": pgettext_lazy("place in a system", "where the rest is lost from"),
    "on": pgettext_lazy("place in a system", "what the table looks at"),
    "from": pgettext_lazy("place in a system", "from"),
    "to": pgettext_lazy("place in a system", "to"),
    "when": pgettext_lazy("place in a system", "when"),
    "amount": pgettext_lazy("place in a system", "amount"),
    "turns": pgettext_lazy("place in a system", "number of turns"),
    "order": pgettext_lazy("place in a system", "order of turns"),
    "actions_per_turn": pgettext_lazy("place in a system", "actions in a turn"),
    "limit": pgettext_lazy("place in a system", "limit of rounds"),
    "score": pgettext_lazy("place in a system", "score"),
    "mutual": pgettext_lazy("place in a system", "exchange of blows"),
    **dict.fromkeys(("lose", "gain", "set"), _LISTS["pools"]),
    **dict.fromkeys(("apply", "remove"), _LISTS["conditions"]),
    "do": _LISTS["actions"],
    "roll": pgettext_lazy("place in a system", "name"),
    "outcome": pgettext_lazy("place in a system", "outcome"),
    "as": pgettext_lazy("place in a system", "outcome"),
    "out": _LISTS["out"],
    "options": _LISTS["options"],
    "default": pgettext_lazy("place in a system", "default"),
    "uses": pgettext_lazy("place in a system", "uses in a fight"),
    "rounds": pgettext_lazy("place in a system", "number of rounds"),
}
_QUOTED = pgettext_lazy("place in a system", "%(kind)s “%(name)s”")


class Fault(NamedTuple):
    path: Path
    cause: str

    def worded(self, source: object) -> str:
        place = place_in_words(source, self.path)
        return f"{place}: {self.cause}" if place else self.cause


class Faults(Refusal):
    """Its message is the first fault's."""

    def __init__(self, source: object, faults: Sequence[Fault]) -> None:
        super().__init__(faults[0].worded(source))
        self.faults = faults
        self.source = source

    @property
    def messages(self) -> list[str]:
        return [fault.worded(self.source) for fault in self.faults]


def found_at(source: Any, path: Path) -> Any:
    """What lies there, or None."""
    for step in path:
        try:
            source = None if isinstance(source, str) else source[step]
        except (KeyError, IndexError, TypeError):
            return None
    return source


def place_in_words(source: object, path: Path) -> str:
    place = ", ".join(_places(source, path))
    return place[:1].upper() + place[1:]


def _places(source: Any, path: Path) -> Iterator[str]:
    for before, step, after in zip(("", *path), path, (*path[1:], ""), strict=False):
        source = found_at(source, (step,))
        if isinstance(step, int):
            kind = _LISTS.get(str(before), before)
            name = (
                found_at(source, ("name",))
                or found_at(source, ("roll",))
                or found_at(source, ("outcome",))
            )
            if not isinstance(name, str):
                yield f"{kind} {step + 1}"
            else:
                numbered = kind if "name" in source else f"{kind} {step + 1}"
                yield _QUOTED % {"kind": numbered, "name": one_line(name[:MAX_NAME])}
        elif before in {"gives", "cost"} or not isinstance(after, int):
            known = {} if before in {"gives", "cost"} else _FIELDS
            yield str(known.get(step, one_line(step[:MAX_NAME])))
