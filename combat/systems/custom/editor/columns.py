"""A list of options as a table, with a column for each thing that they give."""

from collections import Counter

from django.utils.translation import gettext as _

from combat.systems.custom.analysis.renaming import check_free, identified
from combat.systems.custom.editor.entries import (
    columns_of,
    fields_of,
    givers_in,
    keep_columns,
    store,
)
from combat.systems.custom.editor.fields import Field
from combat.systems.custom.editor.making import blank, insert
from combat.systems.custom.editor.outline import Thing
from combat.systems.custom.editor.pasting import read_paste
from combat.systems.custom.rules.names import name_key, word_key
from forums.errors import Refusal, refusals_at
from forums.records import Json
from forums.text import one_line

_CREATED = {"stats": "stat", "values": "value", "conditions": "condition"}
# Headings of a paste that are no column of what is given.
_OWN_HEADINGS = dict.fromkeys(("описание", "description", "text", "текст"), "text")
_OWN_HEADINGS |= dict.fromkeys(("требование", "условие", "requires", "requirement"), "requires")


def new_part(root: Thing, within: str, name: str) -> Json:
    if within not in _CREATED or root.named(name, within):
        return root.data
    return _with_named(root, within, _CREATED[within], name)


def _with_named(parent: Thing, within: str, kind: str, name: str) -> Json:
    path = (*parent.path, within, len(parent.children(within)))
    check_free(parent.root.data, path, name)
    thing = blank(parent, within, kind, language="")
    thing.data["name"] = one_line(name)
    insert(thing)
    if any("id" in each.data for each in thing.root.walk()):
        return identified(parent.root.data, path)
    return parent.root.data


def add_column(table: Thing) -> Json:
    """For the name that is typed beside the button."""
    name = one_line(table.data.pop("new_column", ""))
    return _with_column(table, name).root.data


def _with_column(table: Thing, name: str) -> Thing:
    """A name that no stat or value has makes a value."""
    if not table.root.named(name, "stats", "values"):
        table = Thing(new_part(table.root, "values", name)).get(table.uid)
    number = table.root.named(name, "stats", "values")
    if number and number.uid not in (columns := keep_columns(table)):
        columns.append(number.uid)
    return table


def remove_column(table: Thing, key: str) -> None:
    for column in (each for each in columns_of(table) if each.key == key):
        for giver in givers_in(table):
            store(giver, column, "")
        table.data["columns"] = [uid for uid in keep_columns(table) if f"gives-{uid}" != key]


def paste_rows(table: Thing) -> tuple[Json, str]:
    """A row with a known name changes that option, and the others are added."""
    if table.kind not in {"choice", "input"}:
        return table.root.data, ""
    headings, rows = read_paste(table.data.pop("paste", ""), {name_key(table.name)})
    _check_twins([row[0] for row in rows], headings)
    table, keys = _paste_columns(table, headings, len(rows[0]) - 1 if rows else 0)
    before = len(table.children("options"))
    fields: dict[str, Field] = {}
    for name, *cells in rows:
        if not table.named(name, "options"):
            with refusals_at(name[:20]):
                table = Thing(_with_named(table, "options", "option", name)).get(table.uid)
        option = table.named(name, "options")
        assert option
        fields = fields or {each.key: each for each in fields_of(option)}
        for key, cell in zip(keys, cells, strict=False):
            store(option, fields[key], cell)
    added = len(table.children("options")) - before
    summary = _("Rows added: %(added)s. Rows updated: %(updated)s.")
    return table.root.data, summary % {"added": added, "updated": len(rows) - added}


def _check_twins(names: list[str], headings: list[str]) -> None:
    for words in (names, headings):
        counts = Counter(map(word_key, words))
        if twin := next((word for word in words if word and counts[word_key(word)] > 1), None):
            raise Refusal(_("The paste has “%(name)s” twice.") % {"name": twin})


def _paste_columns(table: Thing, headings: list[str], width: int) -> tuple[Thing, list[str]]:
    """The key of the field that each cell after a row's name goes into."""
    keys = [] if headings else [each.key for each in columns_of(table)]
    if width > len(headings or keys) or not all(headings):
        raise Refusal(_("Begin the paste with a row that names every column, such as “damage”."))
    for heading in headings:
        if name_key(heading) in _OWN_HEADINGS:
            keys.append(_OWN_HEADINGS[name_key(heading)])
            continue
        with refusals_at(_("The column “%(name)s”") % {"name": heading}):
            table = _with_column(table, heading)
        keys += [each.key for each in columns_of(table) if name_key(each.of) == name_key(heading)]
    return table, keys
