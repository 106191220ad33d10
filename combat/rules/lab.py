"""Loose formulas, with no character behind them, set against a defense."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from characters.rules.damage import Body
from characters.rules.dice import POOL_KINDS, Kind
from characters.rules.formula import DiceTerm, Formula
from characters.rules.refusal import Refusal
from combat.rules.attack import D20Attack, Defender, Matchup, Pool
from combat.rules.distribution import margins
from combat.rules.odds import Odds, plain_matchup


class Verdict(NamedTuple):
    rule: str
    success: Fraction
    expected_damage: Fraction | None = None
    drop: Fraction | None = None


@dataclass(frozen=True, slots=True)
class Contest:
    """Its formulas hold no variables."""

    formula: Formula
    kind: Kind
    defense: Formula
    damage: Formula | None = None
    hp: int | None = None
    attacks: int = 1

    def verdict(self) -> Verdict:
        damage, hp = self.damage or Formula(), self.hp or 1
        if self.kind in POOL_KINDS:
            rule = "Pool against pool: each 4, 5 or 6 scores a point, and a tie hits."
            matchup = plain_matchup(self.formula, self.defense, damage, hp)
        elif self.formula.dice == (DiceTerm(1, 20),) and not self.defense.dice:
            rule = "A d20 attack: a natural 1 misses, and a natural 20 hits and doubles the damage."
            attack = D20Attack(self.formula.constant, Pool(damage))
            matchup = Matchup(attack, Defender(Body(hp), reflex=self.defense.constant))
        elif self.damage:
            raise Refusal("Damage follows a pool, or one d20 against a number. Clear it to compare totals.")
        else:
            ahead = margins(Pool(self.formula), self.kind, Pool(self.defense), self.kind)
            return Verdict("One total against another: equalling it is enough.", ahead.at_least(0))
        odds = Odds(matchup)
        if not self.damage:
            return Verdict(rule, odds.hit)
        return Verdict(
            rule, odds.hit, odds.expected_damage, odds.drop_within(self.attacks) if self.hp else None
        )
