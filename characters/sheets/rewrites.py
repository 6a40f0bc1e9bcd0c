"""Changing many sheets at once: all is worked out first, then written in a few statements."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import connection

from characters.models import Application, Beast, Change, Character, SheetHolder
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


def rewrite_of(
    sheets: Sheets,
    holder: SheetHolder,
    after: SheetData[Any],
    *,
    words: Callable[[], list[str]],
    author: str,
    reason: str,
) -> Rewrite:
    build = dump(after.build, brief=True)
    if not isinstance(holder, Character):
        return Rewrite(holder, build)
    history = changes_by_time(sheets, holder, sheets.read(holder))
    history += change_worded(holder, words, author=author, reason=reason)
    return Rewrite(holder, build, history)


def rewrites_store(rewrites: Iterable[Rewrite]) -> None:
    """The caller holds the forum's lock, and knows that these sheets are as they were read."""
    rewrites = list(rewrites)
    for model in (Character, Beast, Application):
        build = model._meta.get_field("build")
        rows = [
            (build.get_db_prep_save(each.build, connection), each.holder.pk)
            for each in rewrites
            if isinstance(each.holder, model)
        ]
        if not rows:
            continue
        # `bulk_update` takes longer to compose its CASE than the lock may be held.
        with connection.cursor() as cursor:
            cursor.executemany(
                f"UPDATE {model._meta.db_table} SET build = %s, version = version + 1"
                " WHERE id = %s",
                rows,
            )
    Change.objects.bulk_create(change for each in rewrites for change in each.history)
