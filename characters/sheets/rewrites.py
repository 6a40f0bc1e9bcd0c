"""Changing many sheets at once: all is worked out first, then written in a few statements."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import connection
from django.db.models import Field

from characters.models import Change, Character, SheetHolder
from characters.sheets.history import change_worded, changes_by_time
from characters.sheets.reading import Sheets
from characters.systems.values import SheetData
from forums.records import Json, dump


@dataclass(frozen=True)
class Rewrite:
    """A sheet's next build, and the lines that its history gains."""

    holder: SheetHolder
    build: Json
    history: Sequence[Change] = ()
    columns: Mapping[str, Any] = field(default_factory=dict)  # other fields of its model


def rewrite_of(
    sheets: Sheets,
    holder: SheetHolder,
    after: SheetData[Any],
    *,
    words: Callable[[], list[str]],
    author: str,
    reason: str,
    milestones: Mapping[str, int] | None = None,
) -> Rewrite:
    build = dump(after.build, brief=True)
    if not isinstance(holder, Character):
        return Rewrite(holder, build)
    history = changes_by_time(sheets, holder, sheets.read(holder))
    history += change_worded(holder, words, author=author, reason=reason, milestones=milestones)
    return Rewrite(holder, build, history)


def rewrites_store(rewrites: Iterable[Rewrite]) -> None:
    """The caller holds the forum's lock, and knows that these sheets are as they were read."""
    rewrites = list(rewrites)
    alike = defaultdict(list)
    for each in rewrites:
        alike[each.holder._meta, ("build", *each.columns)].append(each)
    for (meta, names), group in alike.items():
        fields: list[Any] = [meta.get_field(name) for name in names]
        places = ", ".join(f"{connection.ops.quote_name(name)} = %s" for name in names)
        rows = [
            (*map(_prepared, fields, (each.build, *each.columns.values())), each.holder.pk)
            for each in group
        ]
        # `bulk_update` takes longer to compose its CASE than the lock may be held.
        with connection.cursor() as cursor:
            cursor.executemany(
                f"UPDATE {meta.db_table} SET {places}, version = version + 1 WHERE id = %s", rows
            )
    Change.objects.bulk_create(change for each in rewrites for change in each.history)


def _prepared(column: "Field[Any, Any]", value: Any) -> Any:
    return column.get_db_prep_save(value, connection)
