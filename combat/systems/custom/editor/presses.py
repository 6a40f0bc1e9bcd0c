"""What the editor's buttons do. A button's value is a verb, a colon, and what it is about."""

from collections.abc import Callable
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from combat.systems.custom.analysis.uses import uses_of
from combat.systems.custom.editor import history
from combat.systems.custom.editor.changing import Editing, gone
from combat.systems.custom.editor.columns import add_column, new_part, paste_rows, remove_column
from combat.systems.custom.editor.making import copy_of, insert
from combat.systems.custom.editor.outline import Thing, outline_of
from combat.systems.custom.editor.slips import as_dice, as_formula
from forums.errors import Refusal

MOST_USES = 8
STORE_SIZE = "99"


@dataclass(frozen=True)
class Reply:
    text: str = ""
    is_refusal: bool = False
    lines: list[str] = field(default_factory=list)
    insist: str = ""  # the press that goes ahead all the same
    focus: str = ""  # the address of something new


def press(editing: Editing) -> Reply:
    verb, _colon, about = editing.step.action.partition(":")
    try:
        return (verb in _VERBS and _VERBS[verb](editing, about)) or Reply()
    except Refusal as refusal:
        return Reply(str(refusal), is_refusal=True)


def _listed(editing: Editing, address: str) -> tuple[Thing, list[dict[str, object]], int]:
    """A thing of the draft, its list, and its place there."""
    thing = editing.root.find(address.rpartition(".")[2])
    if not (thing and thing.parent):
        raise gone()
    return thing, thing.parent.data[thing.within], int(thing.path[-1])


def _add(editing: Editing, about: str) -> Reply:
    address, _colon, kind = about.partition(":")
    with editing.change(_("a new step")):
        thing = editing.made(address, "table" if kind == "if" else kind)
        if kind == "if" and thing.kind == "table":
            thing.data["is_test"] = True
    return Reply(focus=thing.address)


def _move(editing: Editing, address: str, by: int) -> None:
    thing, siblings, place = _listed(editing, address)
    # Checks are listed apart from the other actions.
    is_check = thing.text("kind") == "check"
    beyond = range(place + by, len(siblings) if by > 0 else -1, by)
    other = next((at for at in beyond if (siblings[at].get("kind") == "check") == is_check), place)
    with editing.change(_("a move")):
        siblings[place], siblings[other] = siblings[other], siblings[place]


def _copy(editing: Editing, address: str) -> Reply:
    thing, _siblings, place = _listed(editing, address)
    with editing.change(_("a copy")):
        insert(copy := copy_of(thing), place + 1)
    return Reply(focus=copy.address)


def _remove(editing: Editing, address: str) -> Reply:
    thing, _siblings, _place = _listed(editing, address)
    if not (uses := uses_of(editing.root.data, thing.path) if thing.name else []):
        return _drop(editing, address)
    lines = [use.words for use in uses[:MOST_USES]] + ["…"] * (len(uses) > MOST_USES)
    text = _("“%(name)s” is used in these places, which will need mending:")
    return Reply(text % {"name": thing.name}, True, lines, f"drop:{address}")


def _drop(editing: Editing, address: str) -> Reply:
    thing, siblings, place = _listed(editing, address)
    with editing.change(_("removing “%s”") % thing.name if thing.name else _("a removal")):
        del siblings[place]
    return Reply(_("Removed. “Undo” brings it back."))


def _dice(editing: Editing, name: str) -> None:
    if (entry := editing.entry(name)) and (dice := as_dice(entry.text)):
        editing.write(name, dice)


def _respell(editing: Editing, name: str) -> None:
    if (entry := editing.entry(name)) and (formula := as_formula(entry.text, editing.root)):
        editing.write(name, formula)


def _create(editing: Editing, about: str) -> Reply:
    within, _colon, name = about.partition(":")
    with editing.change(name):
        editing.adopt(new_part(editing.root, within, name))
    return Reply(_("“%(name)s” is added.") % {"name": name})


def _store(editing: Editing, address: str) -> Reply:
    pool = _listed(editing, address)[0]
    if pool.kind != "pool":
        raise gone()
    with editing.change(pool.name):
        usual = {"max": STORE_SIZE, "start": "0"}
        pool.data.update({key: pool.text(key) or it for key, it in usual.items()}, carries=True)
    return Reply(_("It starts empty and is kept between fights. Checks and you can add to it."))


def _column(editing: Editing, address: str) -> Reply:
    with editing.change(_("a new column")):
        outline, remark = add_column(_listed(editing, address)[0], editing.draft.forum.language)
        editing.adopt(outline)
    return Reply(remark)


def _uncolumn(editing: Editing, about: str) -> Reply:
    address, _colon, key = about.partition(":")
    with editing.change(_("a removal")):
        remove_column(_listed(editing, address)[0], key)
    return Reply(_("Removed. “Undo” brings it back."))


def _paste(editing: Editing, address: str, *, is_whole: bool = False) -> Reply:
    with editing.change(_("pasted rows")):
        table, language = _listed(editing, address)[0], editing.draft.forum.language
        outline, summary = paste_rows(table, language, is_whole=is_whole)
        editing.adopt(outline)
    return Reply(summary)


def _mine(editing: Editing, name: str) -> None:
    own = (it for it in editing.draft.clashes if (it["user"], it["field"]) == (editing.user, name))
    if clash := next(own, None):
        editing.write(name, clash["typed"])


def _undo(editing: Editing, _about: str) -> Reply:
    """A GM's own last change, whatever others have done since."""
    draft = editing.draft
    if not (own := [each for each in draft.history if each["user"] == editing.user]):
        raise Refusal(_("You have nothing to undo."))
    draft.history = [each for each in draft.history if each is not own[-1]]
    if not (outline := history.reverted(draft.outline, own[-1])):
        cause = _("Another GM has changed it since, so this stays: %(change)s.")
        raise Refusal(cause % {"change": own[-1]["label"]})
    editing.adopt(outline)
    return Reply(_("Undone: %(change)s.") % {"change": own[-1]["label"]})


def _check_all_seen(editing: Editing) -> None:
    """What removes wholesale must not take something that its page has not shown."""
    draft, step = editing.draft, editing.step
    unseen = (each for each in draft.history if each["number"] > step.seen)
    if any((each["user"], each["sender"]) != (editing.user, step.sender) for each in unseen):
        raise Refusal(_("The draft has just been changed elsewhere. Look it over first."))


def _replace(editing: Editing, address: str) -> Reply:
    _check_all_seen(editing)
    return _paste(editing, address, is_whole=True)


def _discard(editing: Editing, _about: str) -> Reply:
    _check_all_seen(editing)
    draft = editing.draft
    with editing.change(_("discarding the draft")):
        editing.adopt(outline_of(draft.forum.definition))
    draft.based_on = draft.forum.system_version
    return Reply(_("The draft is discarded. These are the published rules."))


_VERBS: dict[str, Callable[[Editing, str], Reply | None]] = {
    "add": _add,
    "up": lambda editing, address: _move(editing, address, -1),
    "down": lambda editing, address: _move(editing, address, 1),
    "copy": _copy,
    "remove": _remove,
    "drop": _drop,
    "dice": _dice,
    "respell": _respell,
    "create": _create,
    "store": _store,
    "column": _column,
    "uncolumn": _uncolumn,
    "paste": _paste,
    "replace": _replace,
    "mine": _mine,
    "theirs": Editing.forget_clash,
    "undo": _undo,
    "discard": _discard,
}
