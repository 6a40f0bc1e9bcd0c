"""Measuring what a forum stores. The tables are found from the models, so none is forgotten."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from django.core.files.storage import default_storage
from django.db import connection, models
from django.utils import timezone

from forums.models import Forum
from forums.quotas.room import lack_of_room, owner_of

ROW_BYTES = 100  # for its numbers, its dates and its places in the indexes
LONG_FIELDS = models.CharField, models.TextField, models.JSONField
# PostgreSQL counts a value as it has packed it.
SIZE_OF = {"sqlite": 'LENGTH(CAST("{}" AS BLOB))', "postgresql": 'pg_column_size("{}")'}

# The forums to which this process has let something be written since they were last measured.
changed: set[int] = set()


def forum_measure(*, forum: Forum) -> None:
    changed.discard(forum.pk)
    size = size_of(forum)
    Forum.objects.filter(pk=forum.pk).update(stored_bytes=size, measured_at=timezone.now())
    if owner := owner_of(forum):
        is_full = bool(lack_of_room(owner))
        Forum.objects.owned_by(owner).exclude(was_full=is_full).update(was_full=is_full)


def size_of(forum: Forum) -> int:
    return _bytes_in_rows(forum) + _bytes_in_files(forum)


def _bytes_in_rows(forum: Forum) -> int:
    with connection.cursor() as cursor:
        cursor.execute(_statement(connection.vendor), [forum.pk] * len(tables()))
        return sum(int(size or 0) for [size] in cursor.fetchall())


def _bytes_in_files(forum: Forum) -> int:
    size = 0
    for model, path in tables().items():
        for field in model._meta.concrete_fields:
            if isinstance(field, models.FileField):
                rows = model._base_manager.filter(**{path: forum.pk}).order_by()
                for name in filter(None, rows.values_list(field.name, flat=True)):
                    with suppress(OSError):
                        size += default_storage.size(name)
    return size


@cache
def tables() -> dict[type[models.Model], str]:
    """Every model whose rows go with their forum, and the shortest lookup from it to the forum."""
    found: dict[type[models.Model], str] = {Forum: "pk"}
    waiting = [*found]
    for parent in waiting:
        for child, key in _children(parent):
            if child not in found:
                found[child] = f"{key}__{found[parent]}"
                waiting.append(child)
    return found


def _children(model: type[models.Model]) -> Iterator[tuple[Any, str]]:
    for link in model._meta.get_fields(include_hidden=True):
        if isinstance(link, models.ManyToOneRel) and not link.field.null:
            yield link.related_model, link.field.name


@cache
def _statement(vendor: str) -> str:
    """A sum for each table. Through the ORM, building them takes far longer than running them."""
    sums = []
    for model, path in tables().items():
        long = (each for each in model._meta.concrete_fields if isinstance(each, LONG_FIELDS))
        sizes = [f"COALESCE({SIZE_OF[vendor].format(each.column)}, 0)" for each in long]
        keys, _forum = (
            model._base_manager.filter(**{path: 0}).order_by().values("pk").query.sql_with_params()
        )
        sums.append(
            f'SELECT SUM({" + ".join([str(ROW_BYTES), *sizes])}) FROM "{model._meta.db_table}"'
            f' WHERE "{model._meta.pk.column}" IN ({keys})'
        )
    return " UNION ALL ".join(sums)
