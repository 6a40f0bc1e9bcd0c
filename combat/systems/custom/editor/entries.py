"""A thing's fields as text: what the page shows, and what typing stores."""

from contextlib import suppress

from django.utils.translation import gettext as _

from combat.systems.custom.editor.fields import FIELDS, WORDING, Field
from combat.systems.custom.editor.outline import Thing
from combat.systems.custom.editor.ranges import Span, is_otherwise, read_range, write_range
from combat.systems.custom.rules.names import name_key
from forums.errors import Refusal
from forums.records import Json

TICKED = "on"


def fields_of(thing: Thing) -> list[Field]:
    fields = list(FIELDS[thing.kind])
    if thing.kind == "option" and thing.parent:
        fields += columns_of(thing.parent)
    elif thing.kind == "condition":
        fields += columns_of(thing)
    elif thing.kind == "action":
        fields += _costs(thing)
    elif thing.kind == "row" and (thing.is_in_check or thing.text("text")):
        fields.insert(0, WORDING)
    return fields


def givers_in(table: Thing) -> tuple[Thing, ...]:
    return (table,) if table.kind == "condition" else table.children("options")


def columns_of(table: Thing) -> list[Field]:
    """Of a choice, an input or a condition."""
    numbers = table.root.children("stats", "values")
    given = {name_key(name): name for it in givers_in(table) for name in it.data.get("gives", ())}
    by_uid = {each.uid: each for each in numbers}
    kept = [by_uid[uid] for uid in table.data.get("columns", ()) if uid in by_uid]
    kept += [each for each in numbers if name_key(each.name) in given and each not in kept]
    names = {each.uid: each.name for each in kept} | _strays(given, numbers)
    return [Field(f"gives-{uid}", "cell", name, of=name) for uid, name in names.items()]


def _costs(action: Thing) -> list[Field]:
    pools = action.root.children("pools")
    names = {each.uid: each.name for each in pools if each.name}
    names |= _strays({name_key(name): name for name in action.data.get("cost", ())}, pools)
    label = _("Cost: %(pool)s")
    return [
        Field(f"cost-{uid}", "cell", label % {"pool": name}, "0", of=name, group="rare")
        for uid, name in names.items()
    ]


def _strays(names: dict[str, str], known: tuple[Thing, ...]) -> dict[str, str]:
    """What was given to something that is gone stays on the page, under a made-up uid."""
    keys = {name_key(each.name) for each in known}
    return {key.encode().hex(): names[key] for key in sorted(names.keys() - keys)}


def shown(thing: Thing, field: Field) -> str:
    data, key = _place(thing, field)
    text = "" if data.get(key) is None else str(data[key])
    match field.type:
        case "name":
            return "" if "is_unnamed" in data else str(data.get("typed_name", text))
        case "flag":
            return TICKED if data.get(key) else ""
        case "select" | "radio":
            return text or field.choices[0][0]
        case "reference":
            meant = thing.root.named(text, field.of)
            return meant.uid if meant else text
        case "range":
            return _shown_range(thing)
    return text


def _shown_range(row: Thing) -> str:
    """As typed, unless a renaming has since changed its bounds."""
    stored, typed = Span(row.text("from"), row.text("to")), row.text("range")
    if stored == Span():
        return typed or (write_range([stored]) if "is_last" in row.data else "")
    return typed if _bounds(typed) == stored else write_range([stored])


def _bounds(typed: str) -> Span:
    with suppress(Refusal):
        if len(spans := read_range(typed)) == 1:
            return spans[0]
    return Span()


def store(thing: Thing, field: Field, text: str) -> None:
    """Any field but a name, which typed_names.py stores."""
    data, key = _place(thing, field)
    value: str | bool = text
    match field.type:
        case "flag":
            value = bool(text)
        case "select" | "radio":
            if text not in dict(field.choices):
                return
            value = "" if text == field.choices[0][0] and key != "shape" else text
        case "reference":
            known = {each.uid: each.name for each in thing.root.children(field.of)}
            if text and text not in known:
                return
            value = known.get(text, "")
        case "range":
            low, high = _bounds(text)
            for other, bound in (("from", low), ("to", high), ("is_last", is_otherwise(text))):
                _put(data, other, bound)
        case "cell" if field.key.startswith("gives"):
            table = thing.parent if thing.kind == "option" and thing.parent else thing
            if field.key.partition("-")[2] not in table.data.get("columns", ()):
                keep_columns(table)
    _put(data, key, value)
    if field.is_required:
        data.setdefault(key, "")
    if data is not thing.data:
        _put(thing.data, field.key.partition("-")[0], data)


def keep_columns(table: Thing) -> list[str]:
    """From now on a column stays, even with all its cells empty."""
    table.data["columns"] = uids = [each.key.partition("-")[2] for each in columns_of(table)]
    return uids


def _put(data: Json, key: str, value: object) -> None:
    if value:
        data[key] = value
    else:
        data.pop(key, None)


def _place(thing: Thing, field: Field) -> tuple[Json, str]:
    outer, _dash, inner = field.key.partition("-")
    if not inner:
        return thing.data, outer
    data = thing.data.get(outer) or {}
    if field.type == "cell":
        inner = next((name for name in data if name_key(name) == name_key(field.of)), field.of)
    return data, inner


def field_for(thing: Thing, keys: tuple[str, ...]) -> Field | None:
    """The field that holds what the file has under these keys."""
    for field in fields_of(thing):
        outer = field.key.partition("-")[0]
        if field.type != "cell" and field.key == "-".join(keys):
            return field
        if len(keys) == 2 and keys[0] == outer and name_key(keys[1]) == name_key(field.of):
            return field
    return None
