from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from project.data.backup import write_backup
from project.management.base import HostCommand
from project.models import User


class Command(HostCommand):
    help = "Writes the whole site to one file. People can keep playing meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="overwrite the file if it exists")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        if User._meta.db_table not in connection.introspection.table_names():
            raise CommandError(
                f"No site to back up in {settings.DATAPAD_HOME}. Check DATAPAD_HOME and DATABASE_URL."
            )
        if file.is_dir() or not file.parent.is_dir():
            raise CommandError(f"Cannot write {file}: name a file in a folder that exists.")
        if file.resolve() == Path(connection.settings_dict["NAME"]).resolve():
            raise CommandError(f"{file} is the site's own database. Name another file.")
        if file.exists() and not replace:
            raise CommandError(f"{file} exists. Name another file, or add --replace.")
        self.say("Backing up…")
        write_backup(file)
        self.say(f"Wrote {file} ({file.stat().st_size / 1e6:.1f} MB).")
