"""Copies every row between SQLite and PostgreSQL, through the models so that each type is converted."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management.color import no_style
from django.db import connections, transaction
from django.db.models import Model
from django.db.utils import ConnectionHandler

BATCH = 2000


@contextmanager
def sqlite_file(path: Path) -> Iterator[str]:
    """Opens a scratch SQLite file as a second database, for this thread alone, and gives its alias."""
    alias = "scratch"
    settings = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        # A scratch file is flushed once, when it is finished.
        "OPTIONS": {"init_command": "PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF"},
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
            _copy_table(model, source, database)
        for statement in database.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _copy_table(model: type[Model], source: str, database: Any) -> None:
    # Plain INSERTs, because bulk_create would stamp auto_now fields with the present time.
    fields: list[Any] = [field for field in model._meta.local_concrete_fields if not field.generated]
    quote = database.ops.quote_name
    columns = ", ".join(quote(field.column) for field in fields)
    insert = (
        f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    )
    names = [field.attname for field in fields]
    rows = model._base_manager.using(source).order_by("pk").values_list(*names).iterator(BATCH)
    with database.cursor() as cursor:
        while batch := list(islice(rows, BATCH)):
            cursor.executemany(
                insert,
                [
                    [f.get_db_prep_save(v, database) for f, v in zip(fields, row, strict=True)]
                    for row in batch
                ],
            )
