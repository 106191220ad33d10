"""Calculates characters from files, for scripts and bots."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from characters.actions.imports import Landing
from characters.management.json_command import JsonCommand
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet
from characters.rules.tables import ABILITIES
from characters.transfer.printed import FIGURES
from characters.transfer.readers import MAX_FILE_BYTES, decode, read
from project.prepare import prepare

NUMBERS = ("bab", "reflex", "flat_footed", "fortitude", "will", "threshold", "hp", "grapple")


class Command(JsonCommand):
    help = "Print one line of JSON for each character in the files, which may be in any format that imports."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", type=Path)

    def answers(self, **options: Any) -> Iterator[dict[str, Any]]:
        prepare()
        landing = Landing()
        for path in options["files"]:
            try:
                with path.open("rb") as file:
                    sources = read(decode(file.read(MAX_FILE_BYTES + 1)), landing.known)
                for arrival in map(landing.arrival, sources):
                    yield answer(arrival.sheet, [each.name for each in arrival.unknown])
            except OSError as error:
                raise Refusal(f"{path}: {error.strerror}.") from None
            except Refusal as refusal:
                raise Refusal(f"{path}: {refusal}") from None


def answer(sheet: Sheet, unknown: list[str]) -> dict[str, Any]:
    return {
        "name": sheet.name,
        "classes": sheet.classes,
        "abilities": {each: sheet.scores[each].total if each in sheet.scores else None for each in ABILITIES},
        "heroic_level": sheet.heroic_level,
        **{key: FIGURES[key].total(sheet) for key in NUMBERS},
        "initiative": sheet.initiative.modifier.total if sheet.initiative else None,
        "perception": sheet.perception.modifier.total if sheet.perception else None,
        "skills": {line.skill.name: line.modifier.total for line in sheet.skills},
        "unknown": list(dict.fromkeys(unknown)),
    }
