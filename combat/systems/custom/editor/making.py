"""New things: blank ones for a page to offer, and copies."""

import secrets
from copy import deepcopy

from django.utils.translation import gettext as _

from combat.systems.custom.editor.exporting import Export, numbered, roll_word
from combat.systems.custom.editor.outline import DICE_KEYS, LISTS, Thing, words_in
from combat.systems.custom.rules.definition import STEP_KINDS
from combat.systems.custom.rules.limits import MAX_NESTED_TABLES, MAX_OPTIONS, MAX_PARTS
from combat.systems.custom.rules.names import name_key, spelt
from combat.systems.custom.rules.soundness import SECTIONS
from forums.errors import Refusal
from forums.limits import MAX_NAME
from forums.records import Json

# The lists that each kind of thing has.
HOLDS = {
    "system": (*SECTIONS, "actions", "each_turn", "out"),
    "choice": ("options",),
    "input": ("options",),
    "condition": ("each_turn",),
    "action": ("steps",),
    "table": ("table",),
    "row": ("then",),
}
_BLANKS: dict[str, Json] = {
    "choice": {"name": "", "options": []},
    "input": {"name": "", "shape": "options"},
    "pool": {"name": "", "max": ""},
    "check": {"name": "", "kind": "check", "target": "self"},
    "ending": {"when": "", "as": ""},
    "row": {},
    "table": {"table": []},
}


def new_uid() -> str:
    return secrets.token_hex(5)


def kinds_in(parent: Thing, within: str) -> tuple[str, ...]:
    if within not in HOLDS.get(parent.kind, ()):
        return ()
    return {"step": STEP_KINDS, "action": ("action", "check")}.get(LISTS[within], (LISTS[within],))


def blank(parent: Thing, within: str, kind: str, language: str, uid: str = "") -> Thing:
    """It knows its parent, which does not hold it until `insert`."""
    data = deepcopy(_BLANKS.get(kind, {kind if kind in STEP_KINDS else "name": ""}))
    if kind == "roll":
        rolls = [each for each in parent.root.walk() if each.kind == "roll"]
        name = _free(roll_word(kind, language), [*parent.root.children(*SECTIONS), *rolls])
        data = {"roll": name, "formula": "", "is_unnamed": True}
    elif kind in {"lose", "gain", "set"}:
        data[kind] = _likeliest_pool(parent, kind)
    return Thing(data | {"uid": uid or new_uid(), "is_new": True}, parent, within)


def _likeliest_pool(parent: Thing, kind: str) -> str:
    """The first, which is health. But a blow lands on the armour or shield that guards it."""
    pools = [each for each in parent.root.children("pools") if each.name]
    name = pools[0].name if pools else ""
    if kind == "lose" and any(each.kind == "action" for each in parent.lineage):
        guards = {name_key(each.text("spills_into")): each.name for each in pools}
        while name_key(name) in guards:
            name = guards.pop(name_key(name))
    return name


def insert(thing: Thing, place: int | None = None) -> None:
    assert thing.parent
    siblings = thing.parent.data.setdefault(thing.within, [])
    if len(siblings) >= (limit := MAX_OPTIONS if thing.kind == "option" else MAX_PARTS):
        raise Refusal(_("A list holds at most %(limit)s things.") % {"limit": limit})
    if sum(each.kind == "table" for each in thing.lineage) > MAX_NESTED_TABLES:
        cause = _("Tables lie inside one another at most %(limit)s deep.")
        raise Refusal(cause % {"limit": MAX_NESTED_TABLES})
    siblings.insert(len(siblings) if place is None else place, thing.data)


def copy_of(thing: Thing) -> Thing:
    assert thing.parent
    copy = Thing(deepcopy(thing.data), thing.parent, thing.within)
    for each in copy.walk():
        each.data["uid"] = new_uid()
    if "name" in copy.data:
        rivals = SECTIONS if thing.within in SECTIONS else (thing.within,)
        name = _free(thing.name[: MAX_NAME - 4], [*thing.parent.children(*rivals)])
        copy.data.update(name=name, is_new=True)
        copy.data.pop("id", None)
    return copy


def unfold_rolls(reader: Thing, formula: str, language: str) -> None:
    """Dice typed into a step become a step of their own once a later formula reads their roll.

    Then renaming and removing know of it.
    """
    steps = [each for each in reader.earlier_steps if each.kind in DICE_KEYS]
    read = {*map(name_key, words_in(formula))}
    own_rolls = Export(reader.root.data, language).own_rolls if steps and read else {}
    for step in reversed(steps):
        name = own_rolls[step.uid][1] if step.uid in own_rolls else ""
        if name_key(name) in read and step.parent:
            read.remove(name_key(name))
            key = DICE_KEYS[step.kind]
            roll = {"uid": new_uid(), "roll": name, "formula": step.data[key]}
            insert(Thing(roll, step.parent, step.within), len(step.elders))
            step.data[key] = spelt(name)
            step.data.pop("rolled_as", None)


def _free(word: str, rivals: list[Thing]) -> str:
    taken = {name_key(each.name) for each in rivals}
    return next(name for name in numbered(word) if name_key(name) not in taken)
