"""Puts a backup in the site's place. Nothing of the site changes until a copy is checked and migrated."""

import shutil
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections

from project.data import locks
from project.data.backup import draft_beside, next_automatic, publish, write_automatic
from project.data.rows import replace_rows, sqlite_file
from project.data.schema import History
from project.models import User


def restore(backup: Path, *, replace: bool) -> Path | None:
    """Returns where the data that the site held before is kept, if it held any."""
    on_sqlite = connection.vendor == "sqlite"
    live = Path(connection.settings_dict["NAME"]) if on_sqlite else settings.DATAPAD_HOME / "database"
    with locks.stopped(), locks.upkeep(), draft_beside(live) as draft:
        shutil.copyfile(backup, draft)
        _check_and_migrate(draft, called=str(backup))
        occupied = _holds_data()
        if occupied and not replace:
            raise CommandError(
                "This site already has data. Add --replace to replace it; a copy is kept in the data folder."
            )
        return _replace_sqlite(live, draft, occupied) if on_sqlite else _replace_postgresql(draft, occupied)


def _check_and_migrate(draft: Path, called: str) -> None:
    with sqlite_file(draft) as alias:
        try:
            with connections[alias].cursor() as cursor:
                cursor.execute("PRAGMA integrity_check")
                sound = cursor.fetchall() == [("ok",)]
                cursor.execute("PRAGMA foreign_key_check")
                sound = sound and not cursor.fetchall()
            ours = User._meta.db_table in connections[alias].introspection.table_names()
        except DatabaseError as error:
            raise CommandError(f"{called} is damaged or is not a Datapad backup: {error}.") from error
        if not sound:
            raise CommandError(f"{called} is damaged: it fails SQLite's integrity check.")
        if not ours:
            raise CommandError(f"{called} is not a Datapad backup.")
        History(alias, called).catch_up()


def _holds_data() -> bool:
    try:
        return User._meta.db_table in connection.introspection.table_names() and User.objects.exists()
    except DatabaseError:
        # A damaged database is the usual reason to restore, and may still hold something worth saving.
        return True


def _replace_sqlite(live: Path, draft: Path, occupied: bool) -> Path | None:
    # Closing folds the write-ahead log into the file. Copying its bytes works even if it is damaged.
    connection.close()
    kept = None
    log = Path(f"{live}-wal")
    if occupied:
        with next_automatic("before-restore") as kept, draft_beside(kept) as copy:
            shutil.copyfile(live, copy)
            if log.exists():
                shutil.copyfile(log, f"{kept}-wal")
            publish(copy, kept)
    log.unlink(missing_ok=True)
    Path(f"{live}-shm").unlink(missing_ok=True)
    publish(draft, live)
    return kept


def _replace_postgresql(draft: Path, occupied: bool) -> Path | None:
    try:
        history = History()
    except CommandError as error:
        raise CommandError(
            "The database comes from a newer Datapad. Point DATABASE_URL at an empty one to restore."
        ) from error
    kept = write_automatic("before-restore") if occupied else None
    history.catch_up()
    with sqlite_file(draft) as alias:
        replace_rows(list(apps.get_models(include_auto_created=True)), source=alias, target=DEFAULT_DB_ALIAS)
    return kept
