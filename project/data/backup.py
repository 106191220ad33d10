"""A backup is one SQLite file with its migration history, taken from one snapshot of either database."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.utils import timezone

from project.data.rows import replace_rows, sqlite_file
from project.data.schema import History

DRAFT = ".draft-"
KEPT = {"daily": 14, "before-upgrade": 5, "before-restore": 5}


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """An empty private file on the same disk as `path`, gone afterwards unless it was published."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=DRAFT) as folder:
        draft = Path(folder) / "draft.sqlite3"
        draft.touch(mode=0o600)
        yield draft


def publish(draft: Path, path: Path) -> None:
    """Puts a finished file in place in one step, so that `path` never holds half of one."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(path)


def write_backup(path: Path) -> None:
    with draft_beside(path) as draft:
        if connection.vendor == "sqlite":
            with connection.cursor() as cursor:
                cursor.execute("VACUUM INTO %s", [str(draft)])
        else:
            _copy_postgresql(draft)
        _sign_everyone_out(draft)
        publish(draft, path)


def _copy_postgresql(draft: Path) -> None:
    with sqlite_file(draft) as alias, transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        # Before an upgrade the tables are older than this program's models.
        models = History().rebuild_in(alias).apps.get_models(include_auto_created=True)
        replace_rows(list(models), source=DEFAULT_DB_ALIAS, target=alias)


def _sign_everyone_out(draft: Path) -> None:
    # A session's key is as good as a password, and backups get copied around.
    with sqlite_file(draft) as alias, connections[alias].cursor() as cursor:
        if "django_session" in connections[alias].introspection.table_names():
            cursor.execute("PRAGMA secure_delete=ON")
            cursor.execute("DELETE FROM django_session")


def automatic(kind: str) -> list[Path]:
    """The data folder's backups of one kind, oldest first."""
    return sorted((settings.DATAPAD_HOME / "backups").glob(f"{kind}-*.sqlite3"))


@contextmanager
def next_automatic(kind: str) -> Iterator[Path]:
    """Names the next backup of a kind. The oldest go only once it has been written."""
    folder: Path = settings.DATAPAD_HOME / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    # Left by a crash. Callers hold the upkeep lock, so none is in use.
    for draft in folder.glob(f"{DRAFT}*"):
        shutil.rmtree(draft)
    yield folder / f"{kind}-{timezone.now():%Y-%m-%d-%H%M%S-%f}.sqlite3"
    for old in automatic(kind)[: -KEPT[kind]]:
        old.unlink()


def write_automatic(kind: str) -> Path:
    with next_automatic(kind) as path:
        write_backup(path)
    return path


def daily_is_due() -> bool:
    yesterday = (timezone.now() - timedelta(days=1)).timestamp()
    return all(path.stat().st_mtime <= yesterday for path in automatic("daily"))
