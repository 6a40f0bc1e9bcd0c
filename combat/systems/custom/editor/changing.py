"""One step from a page, taken into the draft: its edits, and then its press."""

import json
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from combat.systems.custom.editor import history
from combat.systems.custom.editor.entries import fields_of, shown, store
from combat.systems.custom.editor.fields import Field
from combat.systems.custom.editor.making import blank, insert, kinds_in, unfold_rolls
from combat.systems.custom.editor.outline import Thing
from combat.systems.custom.editor.typed_names import with_name
from combat.systems.custom.rules.limits import MAX_FILE_BYTES
from forums.errors import Refusal
from forums.models import SystemDraft
from forums.records import Json
from forums.text import one_line

NEW = "new."  # and an address: a field that says which kind of thing the page offered there
MAX_OUTLINE = 5 * MAX_FILE_BYTES  # characters
MAX_CLASHES = 200
BLANK_DEPTH = 3  # a blank step, in a blank row, in a blank table
OWN_CHANGES = 20  # how far back a page's own changes can explain a field that it saw otherwise

_UID = re.compile(r"[0-9a-f]{10}")


@dataclass(frozen=True)
class Step:
    sender: str  # the open page, or empty for a plain form
    number: int
    fields: Mapping[str, str]  # by a thing's address, a dot and a key
    drawn: Mapping[str, str]  # what they showed before
    action: str
    seen: int  # the last change that the page showed


class Entry(NamedTuple):
    thing: Thing
    field: Field

    @property
    def text(self) -> str:
        return shown(self.thing, self.field)

    @property
    def label(self) -> str:
        names = [each.name for each in self.thing.lineage[1:] if each.name]
        return ", ".join([*names, str(self.field.label).lower()])


class Editing:
    """A draft in one GM's hands, for the length of one step."""

    def __init__(self, draft: SystemDraft, step: Step, user: int) -> None:
        self.draft, self.step, self.user = draft, step, user
        self.language = draft.forum.language
        self._last: int = draft.history[-1]["number"] if draft.history else 0
        self._offered = {
            name.removeprefix(NEW): kind
            for name, kind in step.fields.items()
            if name.startswith(NEW)
        }
        self.adopt(draft.outline)

    def take_edits(self) -> None:
        edits, clashes = [], []
        for name, typed in self.step.fields.items():
            if name.count(".") != 3 or name.startswith(NEW) or typed == self.step.drawn.get(name):
                continue
            if (entry := self.entry(name)) and _same(typed, entry.text):
                self.forget_clash(name)
            elif entry and not self._was_changed_by_another(name, entry):
                edits.append((not self._goes_on(name), entry.field.type == "name", name))
            elif typed or entry:
                clashes.append(name)
        # Names go last, so that they also rewrite the formulas that came with them.
        for *_order, name in sorted(edits, key=lambda edit: edit[:2]):
            try:
                self.write(name, self.step.fields[name])
            except Refusal:
                clashes.append(name)
        for name in clashes:
            self.forget_clash(name)
            clash = {"user": self.user, "field": name, "typed": self.step.fields[name]}
            self.draft.clashes = [*self.draft.clashes, clash][-MAX_CLASHES:]

    def write(self, name: str, typed: str) -> None:
        """Typing on in a field replaces the last edit, so half a word leaves no trace."""
        if not (entry := self.entry(name)):
            raise gone()
        if self._goes_on(name):
            self._take_back_last(entry.thing)
        with self.change(entry.label, field=name):
            thing = self.made(name.rpartition(".")[0])
            if entry.field.type == "name":
                self.adopt(with_name(thing, typed))
            else:
                store(thing, entry.field, typed)
            if entry.field.type in {"formula", "range"}:
                unfold_rolls(thing, typed, self.language)
        self.forget_clash(name)

    @contextmanager
    def change(self, label: str, *, field: str = "") -> Iterator[None]:
        """What is done inside can be undone as one. After a `Refusal`, none of it is done."""
        before = history.flattened(self.draft.outline)
        try:
            yield
        except Refusal:
            self.adopt(history.nested(before))
            raise
        self.adopt(self.draft.outline)
        if differences := history.differences(before, history.flattened(self.draft.outline)):
            whose = {"user": self.user, "sender": self.step.sender, "field": field}
            # By the clock, so that no number comes twice after an undo or a new version.
            self._last = max(self._last + 1, time.time_ns() // 1_000_000)
            change = whose | {"number": self._last, "label": label, "differences": differences}
            self.draft.history = history.trimmed([*self.draft.history, change])

    def check_size(self) -> None:
        texts = (self.draft.outline, self.draft.clashes)
        if any(len(json.dumps(each, ensure_ascii=False)) > MAX_OUTLINE for each in texts):
            raise Refusal(_("That is more than the server accepts at once. Shorten the text."))

    def forget_clash(self, name: str) -> None:
        own = [it for it in self.draft.clashes if (it["user"], it["field"]) == (self.user, name)]
        self.draft.clashes = [each for each in self.draft.clashes if each not in own]

    def entry(self, name: str) -> Entry | None:
        address, _dot, key = name.rpartition(".")
        thing = self.thing(address)
        fields = fields_of(thing) if thing else ()
        return next((Entry(thing, each) for each in fields if thing and each.key == key), None)

    def thing(self, address: str, kind: str = "", depth: int = BLANK_DEPTH) -> Thing | None:
        """One in the draft, or a blank one that the page offered."""
        above, within, uid = [*address.split("."), "", ""][:3]
        if uid in self._things or not depth:
            return self._things.get(uid)
        kind = kind or self._offered.get(address, "")
        offered = (each for each in self._offered if each.endswith(f".{above}"))
        parent = self._things.get(above) or self.thing(next(offered, ""), depth=depth - 1)
        if parent and kind in kinds_in(parent, within) and _UID.fullmatch(uid):
            return blank(parent, within, kind, self.language, uid)
        return None

    def made(self, address: str, kind: str = "") -> Thing:
        """A blank thing joins the draft, with the blank ones that it lies in."""
        if not (thing := self.thing(address, kind)):
            raise gone()
        for each in thing.lineage:
            if each.uid not in self._things:
                # A blank roll is offered only above all other steps.
                insert(each, 0 if each.kind == "roll" and not (kind and each is thing) else None)
        self.adopt(self.draft.outline)
        return self._things[thing.uid]

    def adopt(self, outline: Json) -> None:
        self.draft.outline = outline
        self.root = Thing(outline)
        self._things = {each.uid: each for each in self.root.walk()}

    def _goes_on(self, name: str) -> bool:
        last = self.draft.history[-1] if self.draft.history else {}
        is_own = self.step.sender and last.get("sender") == self.step.sender
        return bool(is_own and last["field"] == name)

    def _take_back_last(self, thing: Thing) -> None:
        last = self.draft.history[-1]
        named = {uid for uid, key, *_texts in last["differences"] if key == "typed_name"}
        if named - {thing.uid}:
            return  # It gave up a name that another thing was waiting for.
        if outline := history.reverted(self.draft.outline, last):
            # If that edit made the thing, this one makes it again.
            self._offered |= {each.address: _offered_as(each) for each in thing.lineage}
            self.draft.history = self.draft.history[:-1]
            self.adopt(outline)

    def _was_changed_by_another(self, name: str, entry: Entry) -> bool:
        drawn = self.step.drawn.get(name)
        if drawn is None or entry.field.type == "scratch" or _same(drawn, entry.text):
            return False
        # This page's own renaming may have rewritten the field before it could be redrawn.
        outline = deepcopy(self.draft.outline)
        own = [it for it in self.draft.history if it["sender"] == self.step.sender != ""]
        for change in reversed(own[-OWN_CHANGES:]):
            outline = history.reverted(outline, change) or outline
            earlier = Thing(outline).find(entry.thing.uid)
            if earlier and _same(drawn, shown(earlier, entry.field)):
                return False
        return True


def gone() -> Refusal:
    return Refusal(_("That is no longer in the draft."))


def _offered_as(thing: Thing) -> str:
    return "check" if thing.text("kind") == "check" else thing.kind


def _same(first: str, second: str) -> bool:
    """A field of one line cannot show a line break, and a name is kept tidy."""
    is_lined = "\n" in first and "\n" in second
    return first == second or (not is_lined and one_line(first) == one_line(second))
