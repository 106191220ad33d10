from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError


class HostCommand(BaseCommand):
    """A command whose host is a GM: trouble with a disk or the database is one line, not a traceback."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except DatabaseError as error:
            raise CommandError(f"The database reported: {' '.join(str(error).split())}") from error
        except OSError as error:
            raise CommandError(str(error)) from error

    def say(self, line: str) -> None:
        self.stdout.write(line)
        # Under systemd or a pipe the line would otherwise wait in a buffer.
        self.stdout.flush()
