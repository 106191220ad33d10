import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from django.core.management.base import CommandParser

from characters.management.json_command import JsonCommand
from characters.rules.formula import VARIABLES, Formula, parse, read_values
from characters.rules.refusal import Refusal
from combat.rules.distribution import require_reachable
from combat.rules.odds import Odds, plain_matchup


def _number(chance: Fraction) -> float:
    """The nearest float, except that only a certainty becomes 0 or 1."""
    if chance.denominator == 1:
        return float(chance)
    return min(max(float(chance), math.nextafter(0, 1)), math.nextafter(1, 0))


class Command(JsonCommand):
    help = "Print the exact odds of a pool attack as JSON."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--offensive", required=True, metavar="FORMULA", help='such as "7 + 12d6"')
        parser.add_argument("--defensive", required=True, metavar="FORMULA", help='such as "6 + 10d6"')
        parser.add_argument("--damage", metavar="FORMULA", help="adds expected_damage")
        parser.add_argument("--hp", type=int, help="adds drop, the chance to deal at least this much")
        parser.add_argument("--attacks", type=int, default=1, help="how many attacks drop counts (default 1)")
        parser.add_argument(
            "--set", action="append", default=[], metavar="NAME=N", help=f"one of {', '.join(VARIABLES)}"
        )

    def answers(self, **options: Any) -> Iterator[dict[str, Any]]:
        values = read_values(options["set"])

        def formula(name: str) -> Formula:
            try:
                return Formula() if options[name] is None else parse(options[name]).bound(values)
            except Refusal as refusal:
                raise Refusal(f"--{name}: {refusal}") from None

        hp = 1 if options["hp"] is None else options["hp"]
        require_reachable(options["attacks"], hp)
        if options["hp"] is not None and options["damage"] is None:
            raise Refusal("--hp needs --damage.")
        odds = Odds(plain_matchup(formula("offensive"), formula("defensive"), formula("damage"), hp))
        answer = {"hit": _number(odds.hit)}
        if options["damage"] is not None:
            answer["expected_damage"] = float(odds.expected_damage)
        if options["hp"] is not None:
            answer["drop"] = _number(odds.drop_within(options["attacks"]))
        yield answer
