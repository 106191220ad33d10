"""Plain SQL for the hot path. Building a queryset costs about ten times what running these does."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from sys import intern
from typing import Any, NamedTuple, TypeVar

from django.db import connection
from django.db.models import BooleanField, Model

M = TypeVar("M", bound=Model)
Groups = Mapping[int, tuple[tuple[Any, ...], ...]]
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


class Table(NamedTuple):
    """Rows to read, by `parent`. In `where`, a name in braces stands for a list of ids."""

    model: type[Model]
    parent: str
    columns: tuple[str, ...]
    where: str


@lru_cache(maxsize=8)
def _select_together(tables: tuple[Table, ...]) -> str:
    quote = connection.ops.quote_name
    as_json = (
        "json_agg(json_build_array({}))::text"
        if connection.vendor == "postgresql"
        else "json_group_array(json_array({}))"
    )
    selects = (
        f"(SELECT {as_json.format(', '.join(map(quote, ('id', parent, *columns))))}"
        f" FROM {quote(model._meta.db_table)} WHERE {where})"
        for model, parent, columns, where in tables
    )
    return f"SELECT {', '.join(selects)}"


@lru_cache(maxsize=64)
def _groups(table: Table, text: str | None) -> Groups:
    groups, field = defaultdict(list), table.model._meta.get_field
    # SQLite gives these as 0 and 1.
    flags = [place for place, column in enumerate(table.columns) if isinstance(field(column), BooleanField)]
    for _, parent, *columns in sorted(json.loads(text or "[]")):
        for place in flags:
            columns[place] = bool(columns[place])
        # Kept choices would otherwise each hold their own copy of every slug.
        groups[parent].append(tuple([intern(each) if type(each) is str else each for each in columns]))
    return {parent: tuple(group) for parent, group in groups.items()}


def together(tables: tuple[Table, ...], **ids: Iterable[int]) -> list[Groups]:
    """Several tables in one round trip: each one's rows, oldest first, by their parent."""
    # Each connection keeps its latest statements compiled, so the ids must be parameters.
    lists, parameters = {}, dict[str, int]()
    for name, keys in ids.items():
        named = {f"{name}{place}": key for place, key in enumerate(keys)}
        lists[name] = ", ".join(f"%({each})s" for each in named) or "NULL"
        parameters |= named
    with connection.cursor() as cursor:
        cursor.execute(_select_together(tables).format(**lists), parameters)
        return list(map(_groups, tables, cursor.fetchone()))
