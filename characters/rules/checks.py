"""A skill or ability check, ready to roll: a d20 and a modifier, or a pool of d6."""

from typing import NamedTuple

from characters.rules.dice import Dice, Kind, Roll, roll_d20, roll_sixes, with_advantage
from characters.rules.formula import POOL_SIDES
from characters.rules.numbers import Number


class Check(NamedTuple):
    """`number` is the modifier of a d20 check, or how many dice a pool has."""

    number: Number
    kind: Kind = Kind.D20
    advantage: int = 0

    @property
    def shown(self) -> str:
        return self.number.signed if self.kind is Kind.D20 else f"{max(self.number.total, 0)}d{POOL_SIDES}"

    def roll(self, dice: Dice) -> Roll:
        if self.kind is Kind.D20:
            return with_advantage(lambda: roll_d20(self.number.amounts, dice), self.advantage)
        return with_advantage(lambda: roll_sixes(self.number.total, dice, self.kind), self.advantage)
