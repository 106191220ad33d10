"""The exact odds of an attack: every total that its dice can show, put through the rules of real attacks."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator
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


def _dice_margins(matchup: Matchup) -> Distribution:
    """By how much a pool attack's dice alone can beat the defender's."""
    pools = (matchup.offensive, matchup.defensive)
    ours, theirs = (Pool(Formula(dice=each.rolled.dice), advantage=each.advantage) for each in pools)
    return margins(ours, Kind.OFFENSIVE, theirs, Kind.DEFENSIVE)


def results(matchup: Matchup, dice_margins: Distribution | None = None) -> tuple[list[Result], int]:
    """The ways in which an attack deals damage, and the weight of all its rolls, misses included."""
    if isinstance(matchup.attack, D20Attack):
        bonus, total = matchup.bonus, len(D20_FACES)
        outcomes = [(matchup.d20_outcome(face, face + bonus), 1) for face in D20_FACES]
    else:
        weights, total = dice_margins or _dice_margins(matchup)
        ours, theirs = matchup.offensive.flat, matchup.defensive.flat
        outcomes = [
            (matchup.pool_outcome(ours + margin, theirs), weight) for margin, weight in weights.items()
        ]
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


class Blow(NamedTuple):
    """The hit points that each total of a damage roll takes, and their weighted sum."""

    losses: list[int]
    weighted: int


def _damage_afresh(pool: Pool) -> tuple[Distribution, dict[Hashable, Blow]]:
    """Its totals, and room for what each kind of blow takes."""
    return totals(pool, Kind.DAMAGE), {}


class Workings:
    """What many matchups of one question have in common, so that each part is worked out once."""

    def __init__(self) -> None:
        self._results: dict[Hashable, tuple[list[Result], int]] = {}
        self._margins: dict[Hashable, Distribution] = {}
        self._damages: dict[Hashable, tuple[Distribution, dict[Hashable, Blow]]] = {}

    def results(self, matchup: Matchup) -> tuple[list[Result], int]:
        footing = matchup.footing
        return self._results.get(footing) or self._results.setdefault(footing, self._new_results(matchup))

    def _new_results(self, matchup: Matchup) -> tuple[list[Result], int]:
        if isinstance(matchup.attack, D20Attack):
            return results(matchup)
        dice = matchup.offensive.dice, matchup.defensive.dice
        return results(
            matchup, self._margins.get(dice) or self._margins.setdefault(dice, _dice_margins(matchup))
        )

    def damage(self, pool: Pool) -> tuple[Distribution, dict[Hashable, Blow]]:
        key = pool.flat, pool.dice
        return self._damages.get(key) or self._damages.setdefault(key, _damage_afresh(pool))


class Odds:
    """The odds of one matchup. Each figure assumes that the attacker picks the location that serves it."""

    def __init__(self, matchup: Matchup, workings: Workings | None = None) -> None:
        self.matchup, damage = matchup, matchup.attack.damage
        self._results, self._total = workings.results(matchup) if workings else results(matchup)
        self._damage, self._known_blows = workings.damage(damage) if workings else _damage_afresh(damage)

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

    def _blows(self) -> Iterator[tuple[int, Blow]]:
        """Each with the weight of the attack rolls that land it."""
        matchup, known = self.matchup, self._known_blows
        guard = protection(matchup.defender.body, matchup.attack.harm), matchup.attack.harmless
        for result in self._results:
            location = hardest(matchup, result) if result.locations else None
            kind = guard, result.outcome[:3], location and matchup.location_bonus(location)
            if not (blow := known.get(kind)):
                lost = losses(matchup, result.outcome, location, self._damage)
                blow = known[kind] = Blow(lost, sum(map(mul, lost, self._damage.weights.values())))
            yield result.weight, blow

    @property
    def lost(self) -> Distribution:
        """The hit points that one attack takes, with misses as 0."""
        total = self._total * self._damage.total
        lost = {0: total - sum(result.weight for result in self._results) * self._damage.total}
        for ways, blow in self._blows():
            for amount, weight in zip(blow.losses, self._damage.weights.values(), strict=True):
                lost[amount] = lost.get(amount, 0) + ways * weight
        return Distribution(lost, total)

    def damage_ratio(self) -> tuple[int, int]:
        """`expected_damage`, not reduced."""
        return sum([ways * blow.weighted for ways, blow in self._blows()]), self._total * self._damage.total

    @property
    def expected_damage(self) -> Fraction:
        """Hit points lost per attack, misses included, however few the target has left."""
        return Fraction(*self.damage_ratio())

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
    chance = float(chance)
    if not 0.001 <= chance <= 0.999:
        return "<0.1%" if chance < 0.5 else ">99.9%"
    return f"{chance * 100:.1f}".removesuffix(".0") + "%"
