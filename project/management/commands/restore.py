from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from project.data.restore import restore
from project.management.base import HostCommand


class Command(HostCommand):
    help = "Loads a backup into this site, which must be stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="replace the site's data, keeping a copy")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        self.say("Checking and restoring…")
        if kept := restore(file, replace=replace):
            self.say(f"The data that was here is kept in {kept}")
        self.say(f"Restored {file}. Everyone will need to sign in again.")
