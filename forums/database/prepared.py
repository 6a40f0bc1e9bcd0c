"""Queries that run on every keystroke. Building one takes far longer than answering it.

No signal is sent for the rows that are read or written here.
"""

import re
from collections import namedtuple
from collections.abc import Callable, Sequence
from functools import cache, wraps
from operator import itemgetter
from typing import Any, TypeVar, TypeVarTuple

from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections, models
from django.db.models import Expression, Field, Model, QuerySet
from django.db.models.base import ModelState

Row = TypeVar("Row")
Arguments = TypeVarTuple("Arguments")
Maker = Callable[[Sequence[Any]], Any]

# With more rows than this, a statement may have more parameters than SQLite takes.
FEW_ROWS = 40
# Such a value in such a field needs no preparing for either database.
_TAKEN_AS_THEY_ARE: dict[type, type] = {
    models.BooleanField: bool,
    models.CharField: str,
    models.TextField: str,
    models.ForeignKey: int,
    models.PositiveIntegerField: int,
    models.PositiveSmallIntegerField: int,
}


def prepared(
    build: Callable[[*Arguments], QuerySet[Any, Row]],
) -> Callable[[*Arguments], list[Row]]:
    """Turn `build`'s query into SQL once. Each call runs it anew, so no row is ever stale.

    `build` may only compare fields with its arguments, which are whole numbers or text. Its rows
    are models, with any `select_related` and `defer`, or those of `values_list(named=True)`.
    """
    by_vendor: dict[str, _Select] = {}

    @wraps(build)
    def run(*arguments: *Arguments) -> list[Row]:
        connection = connections[DEFAULT_DB_ALIAS]
        if connection.vendor not in by_vendor:
            stand_ins: Any = map(_Argument, range(len(arguments)))
            by_vendor[connection.vendor] = _Select(build(*stand_ins), connection)
        return by_vendor[connection.vendor].rows(connection, arguments)

    return run


def insert(*rows: Model) -> None:
    """As `bulk_create`, for rows of one model."""
    if not rows:
        return
    model, connection = type(rows[0]), connections[DEFAULT_DB_ALIAS]
    if len(rows) > FEW_ROWS:
        model._base_manager.bulk_create(rows)
    elif connection.features.can_return_rows_from_bulk_insert:
        sql, fields = _insertion(model, len(rows))
        values = [value for row in rows for value in _values(row, fields, connection)]
        with connection.cursor() as cursor:
            cursor.execute(sql, values)
            for row, [key] in zip(rows, cursor.fetchall(), strict=True):
                row.pk, row._state.adding, row._state.db = key, False, DEFAULT_DB_ALIAS
    else:
        for row in rows:
            row.save()


def update(row: Model, *names: str) -> None:
    """As `save(update_fields=names)`, except that a new row is inserted whole."""
    if row.pk is None:
        insert(row)
        return
    connection = connections[DEFAULT_DB_ALIAS]
    sql, fields = _updating(type(row), names)
    with connection.cursor() as cursor:
        cursor.execute(sql, [*_values(row, fields, connection), row.pk])
        if not cursor.rowcount:
            raise DatabaseError(f"The {row._meta.verbose_name} has been deleted.")


def delete(model: type[Model], column: str, value: int) -> None:
    """Nothing cascades: the rows that point to these must be deleted first."""
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(f'DELETE FROM "{model._meta.db_table}" WHERE "{column}" = %s', [value])


@cache
def _insertion(model: Any, count: int) -> tuple[str, list[Any]]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    rows = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * count)
    return f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES {rows} RETURNING "id"', fields


@cache
def _updating(model: Any, names: tuple[str, ...]) -> tuple[str, list[Any]]:
    fields = [model._meta.get_field(name) for name in names]
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f'UPDATE "{model._meta.db_table}" SET {columns} WHERE "id" = %s', fields


def _values(row: Model, fields: Sequence[Any], connection: Any) -> list[Any]:
    is_new, held = row.pk is None, vars(row)
    return [
        value
        if type(value := held.get(field.attname)) is _TAKEN_AS_THEY_ARE.get(type(field))
        else field.get_db_prep_save(field.pre_save(row, is_new), connection)
        for field in fields
    ]


class _Argument(Expression):
    """Stands in the query, and then among its parameters, for what each call will give."""

    def __init__(self, position: int) -> None:
        super().__init__(output_field=Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


class _Select:
    def __init__(self, queryset: Any, connection: Any) -> None:
        compiler = queryset.query.get_compiler(connection=connection)
        sql, parameters = compiler.as_sql()
        # For parameters with no names, Django's SQLite backend searches the whole SQL each time.
        self.parameters = {f"p{place}": each for place, each in enumerate(parameters)}
        unused = iter(self.parameters)
        self.sql = re.sub(r"(?<!%)%s", lambda _found: f"%({next(unused)})s", sql)
        columns = [column for column, _sql, _alias in compiler.select]
        self.converters = [
            (position, convert, column)
            for position, (converters, column) in compiler.get_converters(columns).items()
            for convert in converters
        ]
        names = queryset._fields
        named: Any = names and namedtuple("named", names)
        self.make: Maker = named._make if named else _model_maker(compiler.klass_info, columns)

    def rows(self, connection: Any, arguments: Sequence[object]) -> list[Any]:
        given = {
            name: arguments[each.position] if isinstance(each, _Argument) else each
            for name, each in self.parameters.items()
        }
        with connection.cursor() as cursor:
            cursor.execute(self.sql, given)
            rows = list(map(list, cursor.fetchall()))
        for row in rows:
            for position, convert, column in self.converters:
                row[position] = convert(row[position], column, connection)
        return list(map(self.make, rows))


def _model_maker(selected: dict[str, Any], columns: Sequence[Any]) -> Maker:
    """Fills a model in as unpickling does, and joins the related ones to it as Django does."""
    model, positions = selected["model"], selected["select_fields"]
    names = [columns[position].target.attname for position in positions]
    key = positions[names.index(model._meta.pk.attname)]
    values_of = itemgetter(*positions, key)  # Given one position alone, it would make no tuple.
    related = [
        (_model_maker(each, columns), each["local_setter"], each["remote_setter"])
        for each in selected.get("related_klass_infos", ())
    ]

    def make(row: Sequence[Any]) -> Model | None:
        if row[key] is None:  # An outer join has found nothing.
            return None
        made: Model = model.__new__(model)
        vars(made).update(zip(names, values_of(row), strict=False))
        made._state = state = ModelState()
        state.adding, state.db = False, DEFAULT_DB_ALIAS
        for make_other, point_to, point_back in related:
            point_to(made, other := make_other(row))
            if other is not None:
                point_back(other, made)
        return made

    return make
