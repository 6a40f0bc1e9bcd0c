"""Names as they are typed. One that cannot be had waits beside the last good one."""

from contextlib import suppress

from combat.systems.custom.analysis.renaming import check_free, identified, renamed
from combat.systems.custom.editor.outline import Thing
from forums.errors import Refusal
from forums.records import Json
from forums.text import one_line


def with_name(thing: Thing, typed: str) -> Json:
    """The outline, in which other waiting names may have come free."""
    thing.data["typed_name"] = typed
    thing.data.pop("is_unnamed", None)
    outline = thing.root.data
    others = [each.uid for each in thing.root.walk() if "typed_name" in each.data]
    for uid in dict.fromkeys([thing.uid, *others]):
        with suppress(Refusal):
            outline = _settled(Thing(outline).get(uid))
    return outline


def obstacle_to_name(thing: Thing) -> str:
    if "typed_name" not in thing.data:
        return ""
    try:
        _settled(thing)
    except Refusal as refusal:
        return str(refusal)
    return ""


def _settled(thing: Thing) -> Json:
    name = one_line(thing.text("typed_name"))
    if thing.name:
        outline = renamed(thing.root.data, thing.path, name)
    else:
        check_free(thing.root.data, thing.path, name)
        outline = identified(thing.root.data, thing.path)
    data = Thing(outline).get(thing.uid).data
    data[thing.name_key] = name
    del data["typed_name"]
    if "is_new" not in data:
        return outline
    data.pop("id", None)
    return identified(outline, thing.path)
