"""The exact odds of an attack: every total that its dice can show, put through the rules of real attacks."""

from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from characters.rules.checks import Check
from characters.rules.damage import Body, Wound, apply_hit, protection
from characters.rules.dice import Kind
from characters.rules.formula import DiceTerm, Formula
from characters.rules.refusal import Refusal
from combat.rules.attack import D20Attack, Defender, Location, Matchup, Outcome, Pool, PoolAttack
from combat.rules.distribution import Distribution, margins, reaching, require_reachable, totals

D20_FACES = range(1, 21)
# Over all the attacks of one question. Its exact weights gain digits with every die.
MAX_DAMAGE_DICE = 600


class Result(NamedTuple):
    """All the attack rolls that deal damage alike: one of their outcomes, and their joint weight."""

    outcome: Outcome
    locations: tuple[Location, ...]
    weight: int


def results(matchup: Matchup) -> tuple[list[Result], int]:
    """The ways in which an attack deals damage, and the weight of all its rolls, misses included."""
    if isinstance(matchup.attack, D20Attack):
        bonus, total = matchup.bonus, len(D20_FACES)
        outcomes = [(matchup.d20_outcome(face, face + bonus), 1) for face in D20_FACES]
    else:
        weights, total = margins(matchup.offensive, Kind.OFFENSIVE, matchup.defensive, Kind.DEFENSIVE)
        outcomes = [(matchup.pool_outcome(margin, 0), weight) for margin, weight in weights.items()]
    alike: dict[object, list[int]] = {}
    examples: list[tuple[Outcome, tuple[Location, ...], list[int]]] = []
    for outcome, weight in outcomes:
        if outcome.multiplier:
            locations = matchup.locations(outcome)
            key = (outcome[:-1], len(locations))  # all but the margin, which only opens locations
            if key not in alike:
                examples.append((outcome, locations, alike.setdefault(key, [])))
            alike[key].append(weight)
    return [Result(outcome, locations, sum(group)) for outcome, locations, group in examples], total


def hardest(matchup: Matchup, result: Result) -> Location | None:
    """The open location that adds most damage, or None if none adds any."""
    return max((None, *result.locations), key=matchup.location_bonus)


def losses(matchup: Matchup, outcome: Outcome, location: Location | None, damage: Distribution) -> list[int]:
    """The hit points that each damage total takes, after shields and damage reduction."""
    guard = protection(matchup.defender.body, matchup.attack.harm)
    amounts = matchup.amounts(outcome, damage.weights, location)
    return list(map(guard.lost, amounts)) if any(guard) else amounts


class Odds:
    """The odds of one matchup. Each figure assumes that the attacker picks the location that serves it."""

    def __init__(self, matchup: Matchup) -> None:
        self.matchup = matchup
        self._results, self._total = results(matchup)
        self._damage = totals(matchup.attack.damage, Kind.DAMAGE)

    def _chance(self, wanted: Callable[[Result], bool]) -> Fraction:
        return Fraction(sum(result.weight for result in self._results if wanted(result)), self._total)

    @property
    def hit(self) -> Fraction:
        return self._chance(lambda result: result.outcome.hit)

    @property
    def critical(self) -> Fraction:
        return self._chance(lambda result: result.outcome.critical)

    def reaches(self, location: Location) -> Fraction:
        return self._chance(lambda result: location in result.locations)

    def _losses(self, result: Result) -> list[int]:
        return losses(self.matchup, result.outcome, hardest(self.matchup, result), self._damage)

    @property
    def lost(self) -> Distribution:
        """The hit points that one attack takes, with misses as 0."""
        total = self._total * self._damage.total
        lost = {0: total - sum(result.weight for result in self._results) * self._damage.total}
        for result in self._results:
            for amount, weight in zip(self._losses(result), self._damage.weights.values(), strict=True):
                lost[amount] = lost.get(amount, 0) + result.weight * weight
        return Distribution(lost, total)

    @property
    def expected_damage(self) -> Fraction:
        """Hit points lost per attack, misses included, however few the target has left."""
        weights = self._damage.weights.values()
        lost = sum(result.weight * sum(map(mul, self._losses(result), weights)) for result in self._results)
        return Fraction(lost, self._total * self._damage.total)

    @property
    def threshold(self) -> Fraction:
        return self._wound_chance(lambda wound: wound.reached_threshold)

    @property
    def drop(self) -> Fraction:
        """The chance that this one attack leaves the target down, by hit points or the condition track."""
        return self._wound_chance(lambda wound: wound.after.down)

    def _wound_chance(self, wanted: Callable[[Wound], bool]) -> Fraction:
        matchup, values, weights = (
            self.matchup,
            list(self._damage.weights),
            list(self._damage.weights.values()),
        )

        def weight(outcome: Outcome, location: Location | None) -> int:
            def enough(damage: int) -> bool:
                return wanted(apply_hit(matchup.defender.body, matchup.hit(outcome, damage, location)))

            # More damage never does less, so the totals that are enough are the highest ones.
            return sum(weights[bisect_left(values, True, key=enough) :])

        best = sum(
            result.weight * max(weight(result.outcome, location) for location in (None, *result.locations))
            for result in self._results
        )
        return Fraction(best, self._total * self._damage.total)

    def drop_within(self, attacks: int) -> Fraction:
        """The chance that these attacks together take all the target's hit points.

        Each meets the target as it stands now: the condition track and failing shields are left out.
        """
        hp = hit_points(self.matchup.defender.body)
        require_reachable(attacks, hp)
        if attacks * self.matchup.attack.damage.rolled.dice_count > MAX_DAMAGE_DICE:
            raise Refusal(f"Odds are worked out for at most {MAX_DAMAGE_DICE} Damage dice over all attacks.")
        return reaching(self.lost, attacks, hp)


def hit_points(body: Body) -> int:
    """What it takes to drop a body by damage alone."""
    return body.hp + body.bonus_hp


def plain_matchup(offensive: Formula, defensive: Formula, damage: Formula, hp: int) -> Matchup:
    """A pool attack between bare formulas, with no location or protection."""
    return Matchup(PoolAttack(Pool(offensive), Pool(damage)), Defender(Body(hp), defensive=Pool(defensive)))


def check_totals(check: Check) -> Distribution:
    """Every total of a skill or ability check. A natural 1 or 20 means nothing on one."""
    if check.kind is Kind.D20:
        formula = Formula(constant=check.number.total, dice=(DiceTerm(1, len(D20_FACES)),))
    else:
        formula = Formula().with_extra_dice(max(check.number.total, 0))
    return totals(Pool(formula, advantage=check.advantage), check.kind)


def percent(chance: Fraction | float) -> str:
    """A chance for reading. Only an exact 0 or 1 reads as 0% or 100%; a float is never taken as exact."""
    if isinstance(chance, Fraction) and chance.denominator == 1:
        return f"{chance * 100}%"
    if not 0.001 <= chance <= 0.999:
        return "<0.1%" if chance < 0.5 else ">99.9%"
    return f"{float(chance) * 100:.1f}".removesuffix(".0") + "%"
