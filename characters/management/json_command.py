"""The base of the commands that answer scripts and bots."""

import json
import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

from django.core.management.base import BaseCommand, CommandError, CommandParser

from characters.rules.refusal import Refusal


def _refuse(message: str) -> NoReturn:
    raise CommandError(" ".join(message.split()))


class JsonCommand(BaseCommand):
    """Prints a line of JSON for each answer, or else one line on standard error and nothing more."""

    requires_system_checks: list[str] = []

    def answers(self, **options: Any) -> Iterable[Mapping[str, Any]]:
        """What to print. Raise Refusal for bad input."""
        raise NotImplementedError

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        # argparse would print its usage above the message.
        parser.error = _refuse  # type: ignore[method-assign]
        return parser

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            super().run_from_argv(argv)
        except CommandError as error:  # Django reports those from handle(), but not those from parsing.
            self.stderr.write(f"CommandError: {error}")
            raise SystemExit(2) from None

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            lines = [json.dumps(answer) for answer in self.answers(**options)]
        except Refusal as refusal:
            _refuse(str(refusal))
        try:
            for line in lines:
                self.stdout.write(line)
            self.stdout.flush()
        except BrokenPipeError:
            # The reader, such as `head`, has had enough. Python would flush again at exit, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
