"""Plain reads for the hot path. Building a queryset costs about ten times what running these does."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

from django.db import connection
from django.db.models import Model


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
