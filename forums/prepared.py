"""Queries that run on every keystroke. Building one takes far longer than answering it."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, QuerySet

Row = TypeVar("Row")
Arguments = TypeVarTuple("Arguments")


def prepared(
    build: Callable[[*Arguments], QuerySet[Any, Row]],
) -> Callable[[*Arguments], list[Row]]:
    """Turn `build`'s query into SQL once. Each call runs it anew, so no row is ever stale.

    `build` may only compare fields with its arguments, which are whole numbers or text.
    """
    by_vendor: dict[str, _Compiled] = {}

    @wraps(build)
    def run(*arguments: *Arguments) -> list[Row]:
        connection = connections[DEFAULT_DB_ALIAS]
        if connection.vendor not in by_vendor:
            stand_ins: Any = map(_Argument, range(len(arguments)))
            by_vendor[connection.vendor] = _Compiled(build(*stand_ins), connection)
        return by_vendor[connection.vendor].rows(connection, arguments)

    return run


class _Argument(Expression):
    """Stands in the query, and then among its parameters, for what each call will give."""

    def __init__(self, position: int) -> None:
        super().__init__(output_field=Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


class _Compiled:
    def __init__(self, queryset: QuerySet[Any, Any], connection: Any) -> None:
        self.queryset: Any = queryset
        self.compiler = self.queryset.query.get_compiler(connection=connection)
        self.sql, self.parameters = self.compiler.as_sql()
        converters = self.compiler.get_converters([each[0] for each in self.compiler.select])
        self.compiler.get_converters = lambda columns: converters

    def rows(self, connection: Any, arguments: Sequence[object]) -> list[Any]:
        given = [
            arguments[each.position] if isinstance(each, _Argument) else each
            for each in self.parameters
        ]
        # Copies, because threads share the originals and each has a connection of its own.
        compiler, queryset = copy(self.compiler), self.queryset.all()
        compiler.connection, compiler.as_sql = connection, lambda: (self.sql, given)
        queryset.query.get_compiler = lambda using: compiler
        return list(queryset)
