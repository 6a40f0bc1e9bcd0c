"""From an outline to the system file that it stands for, sound or not."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from django.utils import translation
from django.utils.translation import pgettext

from combat.systems.custom.editor.outline import DICE_KEYS, LISTS, OWN_KEYS, Thing, has_dice
from combat.systems.custom.editor.ranges import read_range, when_of
from combat.systems.custom.rules.faults import Path
from combat.systems.custom.rules.names import name_key, spelt
from combat.systems.custom.rules.soundness import SECTIONS
from forums.errors import Refusal
from forums.records import Json
from forums.text import one_line

_BOUNDS = ("min", "max", "default")
_WHOLES = {"stat": _BOUNDS, "input": _BOUNDS, "action": ("uses",)}


class Export:
    """`file`, and the way back from a place in it to a thing's field.

    With `good_names`, a name that is waiting to be mended does not spoil the file.
    """

    def __init__(self, outline: Json, language: str, *, good_names: bool = False) -> None:
        self.good_names = good_names
        self.root = Thing(outline)
        self.language = language
        self.paths: dict[str, Path] = {}  # by uid
        self.own_rolls: dict[str, tuple[Path, str]] = {}  # by a step's uid, with the roll's name
        self.causes: dict[str, str] = {}  # by the uid of a row whose numbers cannot be read
        self._things: dict[Path, Thing] = {}
        self._rolled = _rolled_numbers(self.root)
        self.file = self._thing(self.root, ())

    def field_at(self, path: Path) -> tuple[Thing, tuple[str, ...]]:
        """The thing that a place in the file belongs to, and the keys that lead on inside it."""
        known = next(path[:end] for end in range(len(path), -1, -1) if path[:end] in self._things)
        thing, keys = self._things[known], tuple(map(str, path[len(known) :]))
        if self.paths[thing.uid] != known:
            return thing, (DICE_KEYS[thing.kind] if keys == ("formula",) else "rolled_as",)
        is_list = thing.kind == "row" and keys == ("when",) and not thing.text("when")
        return thing, ("range",) if is_list or keys in {("from",), ("to",)} else keys

    def _thing(self, thing: Thing, path: Path) -> Json:
        self.paths[thing.uid], self._things[path] = path, thing
        file = {key: value for key, value in thing.data.items() if key not in OWN_KEYS}
        if "typed_name" in thing.data and not self.good_names:
            # Two rolls may share a name, so the file could be sound and mean something else.
            file[thing.name_key] = "" if thing.kind == "roll" else thing.data["typed_name"]
        if thing.kind == "row" and thing.is_otherwise:
            file.pop("when", None)
        if thing.uid in self.own_rolls:
            file[DICE_KEYS[thing.kind]] = spelt(self.own_rolls[thing.uid][1])
        elif thing.kind == "table" and not thing.text("on") and has_numbers(thing):
            file |= {"on": on} if (on := implied_on(thing)) else {}
        if thing.kind == "input":
            is_number = thing.data["shape"] == "number"
            unused = ("options",) if is_number else _BOUNDS
            file.setdefault("options", [])
            file = {key: value for key, value in file.items() if key not in unused}
        for key in file.keys() & _WHOLES.get(thing.kind, ()):
            file[key] = _whole(file[key])
        if "rounds" in (file.get("limit") or {}):
            file["limit"] = file["limit"] | {"rounds": _whole(file["limit"]["rounds"])}
        if thing.kind == "row" and thing.parent:
            file |= self._list_of_numbers(thing, thing.parent)
        for key in LISTS:
            if isinstance(file.get(key), list):
                file[key] = self._list(thing, key, (*path, key))
        return file

    def _list(self, parent: Thing, key: str, path: Path) -> list[Json]:
        things = [each for each in parent.children(key) if not each.is_blank]
        things.sort(key=lambda each: each.is_otherwise)
        files: list[Json] = []
        for thing in things:
            formula = thing.text(DICE_KEYS.get(thing.kind, ""))
            if has_dice(formula, self._rolled):
                name = one_line(thing.text("rolled_as")) or self._roll_name(thing)
                self.own_rolls[thing.uid] = (*path, len(files)), name
                self._things[*path, len(files)] = thing
                files.append({"roll": name, "formula": formula})
            files.append(self._thing(thing, (*path, len(files))))
        return files

    def _list_of_numbers(self, row: Thing, table: Thing) -> Json:
        """A single span is in the row's `from` and `to` already."""
        try:
            spans = read_range(row.text("range"))
        except Refusal as refusal:
            self.causes[row.uid] = str(refusal)
            return {"from": ""}  # which no file may have, so it cannot be published
        if len(spans) == 1:
            return {}
        own_roll = self.own_rolls.get(table.uid)
        on = spelt(own_roll[1]) if own_roll else table.text("on").strip() or implied_on(table)
        if not on:
            return {"from": spans[0].low or spans[0].high}  # refused for want of an `on`
        when = when_of(spans, on)
        return {"when": f"({when}) and ({row.text('when')})" if row.text("when") else when}

    def _roll_name(self, step: Thing) -> str:
        """One that hides nothing from the steps after it."""
        taken = {name_key(it.name) for it in (*self.root.children(*SECTIONS), *step.earlier_steps)}
        word = roll_word(step.kind, self.language)
        # A move list's column is often called "damage", and then every post would say "damage 2".
        if step.kind == "lose" and self.root.named(word, *SECTIONS):
            word = roll_word("total", self.language)
        names = numbered(word)
        return next(name for name in names if name_key(name) not in taken)


def roll_word(kind: str, language: str) -> str:
    """What a roll that such a step makes is called, until its GM says."""
    with translation.override(language):
        return {
            "lose": pgettext("name of a roll", "damage"),
            "total": pgettext("name of a roll", "total damage"),
            "gain": pgettext("name of a roll", "recovery"),
            "apply": pgettext("name of a roll", "duration"),
        }.get(kind) or pgettext("name of a roll", "roll")


def has_numbers(table: Thing) -> bool:
    rows = (row for row in table.children("table") if "is_last" not in row.data)
    return any(row.text(key).strip() for row in rows for key in ("range", "from", "to"))


def implied_on(table: Thing) -> str:
    """A table that names nothing looks at the roll before it, or at the difference of two."""
    rolls = [each for each in table.earlier_steps if each.kind == "roll" and not each.is_blank]
    if not rolls:
        return ""
    name = spelt(rolls[-1].name)
    target = "target" if name.isascii() else "цель"
    return f"{name} - {target}.{name}" if rolls[-1].text("by") == "both" else name


def numbered(word: str) -> Iterator[str]:
    yield word
    yield from (f"{word} {number}" for number in count(2))


def _whole(typed: Any) -> Any:
    text = str(typed).strip().replace("−", "-").replace("–", "-")
    return int(text) if re.fullmatch(r"[-+]?[0-9]{1,18}", text) else typed


def _rolled_numbers(root: Thing) -> frozenset[str]:
    """The keys of the stats and values that hold dice, however indirectly."""
    formulas = [(each.name, each.text("formula")) for each in root.children("values")]
    formulas += [pair for each in root.walk() for pair in each.data.get("gives", {}).items()]
    rolled: frozenset[str] = frozenset()
    while True:
        found = frozenset(name_key(name) for name, it in formulas if has_dice(str(it), rolled))
        if found == rolled:
            return rolled
        rolled = found
