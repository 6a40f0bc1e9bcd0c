"""A list of options as a table, with a column for each thing that they give."""

from collections import Counter
from typing import NamedTuple

from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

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
from combat.systems.custom.rules.names import name_key, spelt, word_key
from forums.errors import Refusal, refusals_at
from forums.records import Json
from forums.text import one_line

_CREATED = {"stats": "stat", "values": "value", "conditions": "condition"}
# Headings of a paste that are no column of what is given.
_OWN_HEADINGS = dict.fromkeys(("описание", "description", "text", "текст"), "text")
_OWN_HEADINGS |= dict.fromkeys(("требование", "условие", "requires", "requirement"), "requires")


class _Column(NamedTuple):
    table: Thing  # in the outline as it is with this column
    key: str  # of its cells' field
    remark: str = ""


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


def add_column(table: Thing, language: str) -> tuple[Json, str]:
    """For the name that is typed beside the button."""
    column = _with_column(table, one_line(table.data.pop("new_column", "")), language)
    return column.table.root.data, column.remark


def _with_column(table: Thing, heading: str, language: str) -> _Column:
    """A name that no stat or value has makes a value."""
    pool = table.root.named(heading, "pools") if table.kind != "condition" else None
    name, remark = _value_for(pool, table, language) if pool else heading, ""
    if not table.root.named(name, "stats", "values"):
        table = Thing(new_part(table.root, "values", name)).get(table.uid)
        remark = _tie(table.root.get(pool.uid), table, name) if pool else ""
    number = table.root.named(name, "stats", "values")
    assert number
    if number.uid not in (columns := keep_columns(table)):
        columns.append(number.uid)
    return _Column(table, f"gives-{number.uid}", remark)


def _value_for(pool: Thing, table: Thing, language: str) -> str:
    """Nothing can add to a pool. A rank's "health" is its maximum, and a move's "mana" a cost."""
    with translation.override(language):
        if table.kind == "input":
            return pgettext("name of a value", "%s cost") % pool.name
        return pgettext("name of a value", "max %s") % pool.name


def _tie(pool: Thing, table: Thing, value: str) -> str:
    """Make the new value count, and say how it does."""
    details = {"pool": pool.name, "formula": spelt(value)}
    if table.kind == "input":
        return _("To spend it, put “%(formula)s” in an action's “Cost: %(pool)s”.") % details
    # Every fighter has one rank, whose number replaces a plain one. Items only add to it.
    was = pool.text("max").strip()
    if was and (table.data.get("many") or not was.isdecimal()):
        details["formula"] = f"{was} + {spelt(value)}"
    pool.data["max"] = details["formula"]
    return _("The maximum of “%(pool)s” is now “%(formula)s”.") % details


def remove_column(table: Thing, key: str) -> None:
    for column in (each for each in columns_of(table) if each.key == key):
        for giver in givers_in(table):
            store(giver, column, "")
        table.data["columns"] = [uid for uid in keep_columns(table) if f"gives-{uid}" != key]


def paste_rows(table: Thing, language: str, *, is_whole: bool) -> tuple[Json, str]:
    """A row with a known name changes that option, and the others are added.

    If the paste is the whole list, the options that it lacks are removed.
    """
    if table.kind not in {"choice", "input"}:
        return table.root.data, ""
    headings, rows = read_paste(table.data.pop("paste", ""), {name_key(table.name)})
    _check_twins([row[0] for row in rows], headings)
    columns = _paste_columns(table, headings, len(rows[0]) - 1 if rows else 0, language)
    table = columns[-1].table if columns else table
    before = len(table.children("options"))
    fields: dict[str, Field] = {}
    for name, *cells in rows:
        if not table.named(name, "options"):
            with refusals_at(name[:20]):
                table = Thing(_with_named(table, "options", "option", name)).get(table.uid)
        option = table.named(name, "options")
        assert option
        fields = fields or {each.key: each for each in fields_of(option)}
        for column, cell in zip(columns, cells, strict=False):
            store(option, fields[column.key], cell)
    added = len(table.children("options")) - before
    summary = _("Rows added: %(added)s. Rows updated: %(updated)s.")
    summary %= {"added": added, "updated": len(rows) - added}
    if is_whole and rows:
        places = {word_key(row[0]): place for place, row in enumerate(rows)}
        kept = [each for each in table.children("options") if word_key(each.name) in places]
        kept.sort(key=lambda each: places[word_key(each.name)])
        summary += " " + _("Rows removed: %s.") % (before + added - len(kept))
        table.data["options"] = [each.data for each in kept]
    return table.root.data, " ".join([summary, *(it.remark for it in columns if it.remark)])


def _check_twins(names: list[str], headings: list[str]) -> None:
    for words in (names, headings):
        counts = Counter(map(word_key, words))
        if twin := next((word for word in words if word and counts[word_key(word)] > 1), None):
            raise Refusal(_("The paste has “%(name)s” twice.") % {"name": twin})


def _paste_columns(table: Thing, headings: list[str], width: int, language: str) -> list[_Column]:
    """Where each cell after a row's name goes."""
    columns = [] if headings else [_Column(table, each.key) for each in columns_of(table)]
    if width > len(headings or columns) or not all(headings):
        raise Refusal(_("Begin the paste with a row that names every column, such as “damage”."))
    for heading in headings:
        if name_key(heading) in _OWN_HEADINGS:
            columns.append(_Column(table, _OWN_HEADINGS[name_key(heading)]))
            continue
        with refusals_at(_("The column “%(name)s”") % {"name": heading}):
            columns.append(_with_column(table, heading, language))
        table = columns[-1].table
    return columns
