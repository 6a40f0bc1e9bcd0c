"""The outline: a system as the editor keeps it.

It has the file's shape, and holds text as it was typed. Everything in a list has a `uid`, and may
have the other keys of `OWN_KEYS`. exporting.py makes the file of it.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import takewhile

from django.utils.functional import cached_property

from combat.systems.custom.editor.ranges import is_otherwise, spans_in, write_range
from combat.systems.custom.rules.definition import STEP_KINDS
from combat.systems.custom.rules.faults import Path
from combat.systems.custom.rules.names import DIE, name_key, spelt, word_key
from forums.records import Json

ROOT = "system"
OWN_KEYS = frozenset(
    {
        "uid",
        "is_new",  # no sheet knows it, so renaming need not keep its identity
        "typed_name",  # one that it cannot have; formulas still use the last good one
        "is_unnamed",  # a roll that goes by the name that the editor gave it
        "shape",  # of an input: "options" or "number"
        "columns",  # the uids of what a table's options give, with the empty columns
        "new_column",
        "paste",
        "range",  # a row's numbers
        "is_last",  # an "otherwise" row, which is tried after the rest wherever it stands
        "is_test",  # a table whose rows ask "if", and have no numbers
        "rolled_as",  # the name of the roll that dice typed into a step make
    }
)
# Each list, and the kind of thing in it. A step's kind is the key that it has.
LISTS = {
    "stats": "stat",
    "choices": "choice",
    "values": "value",
    "pools": "pool",
    "conditions": "condition",
    "inputs": "input",
    "actions": "action",
    "options": "option",
    "out": "ending",
    "table": "row",
    "steps": "step",
    "then": "step",
    "each_turn": "step",
}
# Where a step takes dice that the format wants in a roll of their own.
DICE_KEYS = {"lose": "amount", "gain": "amount", "set": "amount", "apply": "turns", "table": "on"}

_WORD = re.compile(r"[^\W\d_]\w*")
_QUOTED = re.compile(r'"[^"]*"|«[^»]*»|“[^”]*”')


@dataclass(frozen=True, eq=False)
class Thing:
    """The system, or anything in one of its lists."""

    data: Json
    parent: "Thing | None" = None
    within: str = ""  # the parent's list
    path: Path = ()

    @property
    def uid(self) -> str:
        return str(self.data["uid"])

    @cached_property
    def kind(self) -> str:
        kind = LISTS.get(self.within, ROOT)
        return next(key for key in STEP_KINDS if key in self.data) if kind == "step" else kind

    @property
    def address(self) -> str:
        """It says where the thing belongs even before the thing exists."""
        return f"{self.parent.uid if self.parent else ''}.{self.within}.{self.uid}"

    @property
    def name_key(self) -> str:
        return "roll" if self.kind == "roll" else "name"

    @property
    def name(self) -> str:
        return self.text(self.name_key)

    @property
    def root(self) -> "Thing":
        return self.parent.root if self.parent else self

    @property
    def lineage(self) -> "list[Thing]":
        return [*(self.parent.lineage if self.parent else ()), self]

    @property
    def elders(self) -> "tuple[Thing, ...]":
        """Those before it in its list. One that is not in the list yet comes last."""
        siblings = self.parent.children(self.within) if self.parent else ()
        return tuple(takewhile(lambda each: each.uid != self.uid, siblings))

    @property
    def earlier_steps(self) -> "list[Thing]":
        """Those that have surely been played when it is reached, in order."""
        steps = (each for each in self.lineage if LISTS.get(each.within) == "step")
        return [elder for step in steps for elder in step.elders]

    @property
    def is_in_check(self) -> bool:
        return any(each.text("kind") == "check" for each in self.lineage)

    @property
    def is_otherwise(self) -> bool:
        when = self.text("when")
        return is_otherwise(when) or ("is_last" in self.data and not when)

    @property
    def is_blank(self) -> bool:
        """Nothing is typed in it, so the file does without it."""
        if self.kind in {"lose", "gain", "set"}:
            return not self.text("amount").strip()
        if self.kind in {"table", "row"}:
            own = ("on", "range", "from", "to", "when", "outcome", "text", "is_last")
            inside = (each.is_blank for each in (*self.children("table"), *self.children("then")))
            return "is_new" in self.data and all(inside) and not any(map(self.data.get, own))
        if self.kind in {"apply", "remove", "out", "do"}:
            return not self.text(self.kind).strip() and not self.text("turns")
        if self.kind == "roll":
            return "is_unnamed" in self.data and not self.text("formula")
        unsaid = {"uid", "is_new", "shape", "kind", "target", "columns"}
        return not any(value for key, value in self.data.items() if key not in unsaid)

    def text(self, key: str) -> str:
        value = self.data.get(key)
        return "" if value is None else str(value)

    def children(self, *keys: str) -> "tuple[Thing, ...]":
        return tuple(
            Thing(data, self, key, (*self.path, key, place))
            for key in keys
            if isinstance(self.data.get(key), list)
            for place, data in enumerate(self.data[key])
        )

    def walk(self) -> "Iterator[Thing]":
        yield self
        for child in self.children(*LISTS):
            yield from child.walk()

    def find(self, uid: str) -> "Thing | None":
        return next((each for each in self.walk() if each.uid == uid), None)

    def get(self, uid: str) -> "Thing":
        return next(each for each in self.walk() if each.uid == uid)

    def named(self, name: str, *lists: str) -> "Thing | None":
        key = word_key if lists[0] in {"actions", "options"} else name_key
        return next(
            (it for it in self.children(*lists) if name and key(it.name) == key(name)), None
        )


def words_in(formula: str) -> list[str]:
    """Even if it does not parse."""
    return _WORD.findall(_QUOTED.sub("", formula))


def has_dice(formula: str, rolled: frozenset[str] = frozenset()) -> bool:
    """`rolled` has the keys of the stats and values that hold dice."""
    keys = [name_key(word) for word in words_in(formula)]
    is_plain = any((die := DIE.fullmatch(key)) and die[1] for key in keys)
    return is_plain or bool(rolled & {*keys} or re.search(r"(?i)(?<![^\W\d])[dкд] ?\(", formula))


def outline_of(definition: Json) -> Json:
    """Of a sound file. The same file gives the same uids, so drawing a page stores nothing."""
    root = Thing(deepcopy(definition) | {"uid": ROOT})
    for thing in root.walk():
        for key in ("steps", "then", "each_turn"):
            _fold_rolls(thing.data.get(key, []))
        _give_uids(thing)
        if thing.kind == "input":
            thing.data["shape"] = "options" if "options" in thing.data else "number"
        elif thing.kind == "table":
            _mark_rows(thing)
    return root.data


def _give_uids(parent: Thing) -> None:
    """By what a thing is, so that a page drawn before a new version still means the same one."""
    seen: list[str] = []
    for child in parent.children(*LISTS):
        data = child.data
        known_by = data.get("id") or word_key(data.get("name", "")) or data
        mark = json.dumps([parent.uid, child.within, known_by], sort_keys=True)
        data["uid"] = hashlib.sha256(f"{mark}{seen.count(mark)}".encode()).hexdigest()[:10]
        seen.append(mark)


def _mark_rows(table: Thing) -> None:
    if "on" not in table.data:
        table.data["is_test"] = True
    for row in (rows := table.children("table")):
        if {"from", "to"} & row.data.keys():
            continue
        if spans := spans_in(row.text("when"), table.text("on")):
            row.data["range"] = write_range(spans)
            del row.data["when"]
        elif row is rows[-1] and "when" not in row.data:
            row.data["is_last"] = True


def _fold_rolls(steps: list[Json]) -> None:
    """A roll that is only the next step's amount goes back into that step."""
    for place in reversed(range(len(steps) - 1)):
        roll, step = steps[place : place + 2]
        key = "turns" if "apply" in step else "amount"
        if roll.keys() != {"roll", "formula"} or step.get(key) != spelt(roll["roll"]):
            continue
        later = re.findall(r"\w+", json.dumps(steps[place + 2 :], ensure_ascii=False))
        is_read_again = name_key(roll["roll"]) in map(name_key, later)
        if has_dice(str(roll["formula"])) and not is_read_again:
            steps[place : place + 2] = [step | {key: roll["formula"], "rolled_as": roll["roll"]}]
