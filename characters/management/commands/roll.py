from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandParser

from characters.management.json_command import JsonCommand
from characters.rules.dice import FORMULA_KINDS, Kind, dice_from, roll_formula, usual_kind
from characters.rules.formula import VARIABLES, parse, read_values


class Command(JsonCommand):
    help = "Roll a formula and print the result as JSON."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("formula", help='such as "Attack Bonus + Dex + 5d6"')
        parser.add_argument(
            "--kind",
            type=str.lower,
            choices=[kind.value for kind in FORMULA_KINDS],
            help="how dice are read (default: as the formula's base bonus implies, or else damage)",
        )
        parser.add_argument(
            "--set", action="append", default=[], metavar="NAME=N", help=f"one of {', '.join(VARIABLES)}"
        )
        parser.add_argument("--dice", metavar="FACES", help="real dice to use, such as 5,3,4,2,1")

    def answers(self, **options: Any) -> Iterator[dict[str, Any]]:
        formula = parse(options["formula"])
        kind = Kind(options["kind"] or usual_kind(formula))
        with dice_from(options["dice"]) as dice:
            roll = roll_formula(formula, kind, read_values(options["set"]), dice)
        yield roll.as_json() | {"damage_type": formula.damage_type}
