"""Queries that run on every keystroke. Building one takes far longer than answering it."""

from collections.abc import Callable
from copy import copy
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet

Row = TypeVar("Row", bound=Model)
Arguments = TypeVarTuple("Arguments")


class _Argument(Expression):
    """Stands in the query, and then among its parameters, for what each call will give."""

    def __init__(self, position: int) -> None:
        super().__init__(output_field=Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


def prepared(build: Callable[[*Arguments], QuerySet[Row]]) -> Callable[[*Arguments], list[Row]]:
    """Turn `build`'s query into SQL once. Each call runs it anew, so no row is ever stale.

    `build` may only compare fields with its arguments, which are whole numbers or text.
    """
    compiled: dict[str, tuple[Any, Any, str, Any]] = {}

    @wraps(build)
    def run(*arguments: *Arguments) -> list[Row]:
        connection = connections[DEFAULT_DB_ALIAS]
        if connection.vendor not in compiled:
            stand_ins: Any = map(_Argument, range(len(arguments)))
            model = build(*stand_ins)
            first = model.query.get_compiler(connection=connection)
            compiled[connection.vendor] = model, first, *first.as_sql()
        model, first, sql, parameters = compiled[connection.vendor]
        given = [
            arguments[each.position] if isinstance(each, _Argument) else each for each in parameters
        ]
        # Copies, because threads share the originals and each has a connection of its own.
        compiler, query = copy(first), copy(model.query)
        compiler.connection, compiler.as_sql = connection, lambda: (sql, given)
        query.get_compiler = lambda using: compiler
        return list(QuerySet(model.model, query))

    return run
