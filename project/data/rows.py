"""Copies every row between SQLite and PostgreSQL. Values stay as stored: no JSON is parsed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from django.core.management.color import no_style
from django.db import connections, transaction
from django.db.models import AutoField, Model
from django.db.utils import ConnectionHandler

BATCH = 2000
# PostgreSQL's own types, spelled as SQLite stores them. JSON and addresses come as text already.
AS_IN_SQLITE = {
    "uuid": "replace({}::text, '-', '')",
    "timestamp with time zone": "replace(to_char({}, 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')",
}


@contextmanager
def sqlite_file(path: Path) -> Iterator[str]:
    """Opens a scratch SQLite file as a second database, for this thread alone, and gives its alias."""
    alias = "scratch"
    settings = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        # A scratch file is flushed once, when it is finished. 32 MB of cache holds its indexes meanwhile.
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF; PRAGMA cache_size=-32000"
        },
    }
    database = ConnectionHandler({"default": {}, alias: settings})[alias]
    connections[alias] = database
    try:
        yield alias
    finally:
        database.close()
        del connections[alias]


def replace_rows(models: Sequence[type[Model]], *, source: str, target: str) -> None:
    """Makes the target's tables hold exactly the source's rows, or on any error leaves them as they were."""
    tables = [model for model in models if model._meta.managed and not model._meta.proxy]
    database = connections[target]
    # Foreign keys are checked at commit, so the order of the tables does not matter.
    with transaction.atomic(using=target), database.cursor() as cursor:
        for statement in database.ops.sql_flush(no_style(), [model._meta.db_table for model in tables]):
            cursor.execute(statement)
        for model in tables:
            _copy_table(model, connections[source], database)
            if isinstance(model._meta.pk, AutoField):
                _copy_counter(model, connections[source], database)


def _last_id(model: type[Model], database: Any) -> int:
    """The highest id that was ever given out, even if its row is gone."""
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            cursor.execute(
                "SELECT last_value FROM pg_sequences"
                " WHERE format('%%I.%%I', schemaname, sequencename) = pg_get_serial_sequence(%s, %s)",
                [model._meta.db_table, model._meta.pk.column],
            )
        else:
            cursor.execute("SELECT seq FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        return max((last or 0 for (last,) in cursor.fetchall()), default=0)


def _copy_counter(model: type[Model], source: Any, target: Any) -> None:
    """The log names deleted rows by id, for undo, so no new row may take one of those."""
    table, last = model._meta.db_table, _last_id(model, source)
    # Never lowered: PostgreSQL keeps a counter's change when the transaction fails.
    if last <= _last_id(model, target):
        return
    with target.cursor() as cursor:
        if target.vendor == "postgresql":
            column = model._meta.pk.column
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, column, last])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])


def _copy_table(model: type[Model], source: Any, target: Any) -> None:
    fields: list[Any] = [field for field in model._meta.local_concrete_fields if not field.generated]
    quote = target.ops.quote_name
    table, columns = quote(model._meta.db_table), ", ".join(quote(field.column) for field in fields)
    read = ", ".join(
        AS_IN_SQLITE.get(field.db_type(source), "{}").format(quote(field.column)) for field in fields
    )
    with source.chunked_cursor() as reader, target.cursor() as writer:
        reader.execute(f"SELECT {read} FROM {table} ORDER BY {quote(model._meta.pk.column)}")
        rows = chain.from_iterable(iter(partial(reader.fetchmany, BATCH), []))
        if target.vendor == "postgresql":
            # COPY reads each value from text, and takes SQLite's spelling of flags, UUIDs and times in UTC.
            with target.wrap_database_errors, writer.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
            return
        writer.executemany(
            f"INSERT INTO {table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})", rows
        )
