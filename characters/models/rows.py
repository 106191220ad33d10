"""Plain SQL for the hot path. Building a queryset costs about ten times what running these does."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model

M = TypeVar("M", bound=Model)
LARGEST_ID = 2**63 - 1


@lru_cache(maxsize=1024)
def _select(model: type[Model], columns: tuple[str, ...], matches: tuple[tuple[str, int], ...]) -> str:
    quote = connection.ops.quote_name
    where = " OR ".join(f"{quote(column)} IN ({', '.join(['%s'] * count)})" for column, count in matches)
    table = quote(model._meta.db_table)
    return f"SELECT {', '.join(map(quote, columns))} FROM {table} WHERE {where} ORDER BY id"


def rows(model: type[Model], columns: Sequence[str], **any_of: Collection[Any]) -> list[tuple[Any, ...]]:
    """Rows, oldest first, where any named column has one of its values. SQLite gives booleans as 0 and 1."""
    matches = tuple((column, len(values)) for column, values in any_of.items() if values)
    if not matches:
        return []
    with connection.cursor() as cursor:
        cursor.execute(
            _select(model, tuple(columns), matches), [v for values in any_of.values() for v in values]
        )
        found: list[tuple[Any, ...]] = cursor.fetchall()
    return found


@lru_cache(maxsize=64)
def _columns(model: type[Model]) -> tuple[list[str], list[tuple[int, Any, Any]]]:
    """The model's columns, and what turns the database's values into each field's own."""
    fields = model._meta.concrete_fields
    cols = [field.get_col(model._meta.db_table) for field in fields]
    converters = [
        (place, convert, col)
        for place, col in enumerate(cols)
        for convert in (*connection.ops.get_db_converters(col), *col.get_db_converters(connection))
    ]
    return [field.attname for field in fields], converters


def instances(model: type[M], **any_of: Collection[Any]) -> list[M]:
    """The same rows as whole model instances, for those that a write may change."""
    columns, converters = _columns(model)
    found = []
    for values in map(list, rows(model, columns, **any_of)):
        for place, convert, col in converters:
            values[place] = convert(values[place], col, connection)
        found.append(model.from_db(connection.alias, columns, values))
    return found


def instance(model: type[M], key: int | None) -> M | None:
    """The row with an id that may have come from an address, and so be too large for the database."""
    return next(iter(instances(model, id=[key])), None) if key and key <= LARGEST_ID else None


def lock(model: type[Model], key: int) -> None:
    """Hold the row until the transaction ends. SQLite needs no lock: its writers go one at a time."""
    if connection.features.has_select_for_update and key <= LARGEST_ID:
        with connection.cursor() as cursor:
            cursor.execute(f"{_select(model, ('id',), (('id', 1),))} FOR NO KEY UPDATE", [key])


def count_up(model: type[Model], key: int, *columns: str) -> None:
    quote = connection.ops.quote_name
    raised = ", ".join(f"{column} = {column} + 1" for column in map(quote, columns))
    with connection.cursor() as cursor:
        cursor.execute(f"UPDATE {quote(model._meta.db_table)} SET {raised} WHERE id = %s", [key])
