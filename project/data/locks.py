"""Locks between Datapad processes that share a database: files beside SQLite, advisory locks in PostgreSQL.

Both kinds end with the process that holds them, so a crash leaves nothing to clean up.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.files import locks
from django.core.management import CommandError
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

ADVISORY_KEYS = {"upkeep": 0xDA7A_0001, "serving": 0xDA7A_0002}


@contextmanager
def _file_lock(name: str, flags: int) -> Iterator[bool]:
    with Path(f"{connection.settings_dict['NAME']}.{name}-lock").open("a") as file:
        yield locks.lock(file, flags)


def _advisory(function: str, name: str, database: Any = connection) -> bool:
    with database.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [ADVISORY_KEYS[name]])
        return cursor.fetchone()[0] is not False


@contextmanager
def _exclusive(name: str, *, wait: bool) -> Iterator[bool]:
    if connection.vendor == "sqlite":
        with _file_lock(name, locks.LOCK_EX if wait else locks.LOCK_EX | locks.LOCK_NB) as taken:
            yield taken
        return
    taken = _advisory("pg_advisory_lock" if wait else "pg_try_advisory_lock", name)
    try:
        yield taken
    finally:
        if taken:
            _advisory("pg_advisory_unlock", name)


@contextmanager
def upkeep() -> Iterator[None]:
    """One process at a time migrates, loads packs, makes the daily backup or restores."""
    with _exclusive("upkeep", wait=True):
        yield


@contextmanager
def serving() -> Iterator[None]:
    """Marks the site as running, after waiting for a restore to end."""
    if connection.vendor == "sqlite":
        with _file_lock("serving", locks.LOCK_SH):
            yield
        return

    # Every connection takes the lock, so that it comes back by itself when PostgreSQL restarts.
    def share(connection: BaseDatabaseWrapper, **_: Any) -> None:
        if connection.vendor == "postgresql":
            _advisory("pg_advisory_lock_shared", "serving", connection)

    connection.close()
    connection_created.connect(share)
    try:
        yield
    finally:
        connection_created.disconnect(share)
        connection.close()


@contextmanager
def stopped() -> Iterator[None]:
    """Refuses while any server runs on this database, and keeps one from starting."""
    with _exclusive("serving", wait=False) as taken:
        if not taken:
            raise CommandError(
                "The site is running. Stop every `serve` that uses this database, then try again."
            )
        yield
