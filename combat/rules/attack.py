"""Whether an attack lands, where, and with how much damage.

Nothing here rolls. Real attacks pass in what their dice showed and the odds pass in every total
that the dice could show, so both get the same answer.

    matchup = profiles.matchup(attacker, key, target)
    outcome = matchup.d20_outcome(natural, total)    or    matchup.pool_outcome(offensive, defensive)
    hit = matchup.hit(outcome, damage, one of matchup.locations(outcome))
    wound = apply_hit(matchup.defender.body, hit)
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from characters.rules.damage import Body, Hit
from characters.rules.dice import Dice, Kind, Parts, Roll, roll_formula, with_advantage
from characters.rules.formula import Formula

LOWEST_AREA_TOTAL = 10


class Defense(StrEnum):
    REFLEX = "reflex"
    FORTITUDE = "fortitude"
    WILL = "will"


@dataclass(frozen=True)
class Pool:
    """A formula ready to roll: with its owner's values, and the dice gained or lost so far.

    `extra_dice` stays apart from the formula so that a bonus first cancels a penalty, and only the
    net result stops at no dice.
    """

    formula: Formula
    values: Parts = ()
    extra_dice: int = 0
    advantage: int = 0

    @property
    def rolled(self) -> Formula:
        return self.formula.with_extra_dice(self.extra_dice)

    @cached_property
    def flat(self) -> int:
        return self.formula.flat(dict(self.values))

    @cached_property
    def dice(self) -> Hashable:
        """All that is left to chance."""
        return self.formula.dice, self.extra_dice, self.advantage

    def with_extra_dice(self, extra: int) -> "Pool":
        return replace(self, extra_dice=self.extra_dice + extra) if extra else self

    def roll(self, kind: Kind, dice: Dice) -> Roll:
        formula, values = self.rolled, dict(self.values)
        return with_advantage(lambda: roll_formula(formula, kind, values, dice), self.advantage)


@dataclass(frozen=True, slots=True)
class Location:
    """Where a pool attack can land, if its margin reaches."""

    slug: str
    name: str
    margin: int
    adds_strength: bool = False
    tests_threshold: bool = False
    summary: str = ""


@dataclass(frozen=True, slots=True)
class D20Attack:
    """A weapon, or anything else that rolls a d20 against a defense."""

    bonus: int
    damage: Pool
    harm: Hit = field(default_factory=Hit)  # all that a hit carries but its amount
    melee: bool = False
    area: bool = False
    blast: bool = False  # the area is the weapon's own, as a grenade's is and autofire's is not
    against: Defense = Defense.REFLEX
    critical_from: int = 20
    critical_multiplier: int = 2
    # A Force power is a skill check: its natural 1 and 20 mean nothing, and a miss may still deal half.
    is_check: bool = False
    half_on_miss: bool = False
    harmless: bool = False  # a net, say: it has no damage roll, so a hit deals none
    sure: bool = False  # a placed charge: it hits whatever the die shows, and never critically
    size_resists: bool = False
    margin_per_step: int = 0


@dataclass(frozen=True, slots=True)
class PoolAttack:
    """A formula talent."""

    offensive: Pool
    damage: Pool
    harm: Hit = field(default_factory=Hit)
    melee: bool = False
    area: bool = False
    strength: int = 0
    locations: tuple[Location, ...] = ()
    wins_ties: bool = True
    harmless: bool = False


Attack = D20Attack | PoolAttack


@dataclass(frozen=True, slots=True)
class Defender:
    """A target as it stands, so its defenses already count cover and being flat-footed or helpless."""

    body: Body
    reflex: int = 10
    fortitude: int = 10
    will: int = 10
    defensive: Pool = field(default_factory=lambda: Pool(Formula()))
    armored: bool = False
    evasion: bool = False
    covered: bool = False
    bulk: int = 0  # its size's bonus to the threshold, which some powers must overcome too


@dataclass(frozen=True, slots=True)
class Situation:
    """What belongs to this one attack rather than to either side."""

    modifiers: Parts = ()  # points on a d20, dice in a pool
    splashed: bool = False  # beside the main target of a splash weapon
    destiny: bool = False  # a Destiny Point or a coup de grace: a critical hit, whatever the dice say


class Outcome(NamedTuple):
    """How an attack roll fared. Damage is multiplied, then halved if `halved`; times 0 is no damage."""

    hit: bool
    multiplier: int = 0
    halved: bool = False
    critical: bool = False
    margin: int = 0

    @property
    def deals_damage(self) -> bool:
        return self.multiplier > 0


@dataclass(frozen=True, slots=True)
class Matchup:
    """One attack on one target. An area attack is one roll, and a matchup for each target."""

    attack: Attack
    defender: Defender
    situation: Situation = Situation()

    def modifiers(self) -> Parts:
        return self.situation.modifiers

    @property
    def modifier(self) -> int:
        modifiers = self.situation.modifiers
        return sum(amount for _, amount in modifiers) if modifiers else 0

    @property
    def footing(self) -> Hashable:
        """All that the outcomes and locations below read, so equal footings have the same chances."""
        attack, situation = self.attack, self.situation
        if isinstance(attack, PoolAttack):
            ours, theirs = self.offensive, self.defensive
            lead = ours.flat - theirs.flat
            return lead, ours.dice, theirs.dice, attack.wins_ties, attack.locations, situation.destiny
        bonus, defender = self.bonus, self.defender
        area = attack.area and (bonus, defender.evasion, defender.covered, situation.splashed)
        manner = attack.sure, attack.is_check, attack.half_on_miss, situation.destiny
        return bonus - self.defense, area, manner, attack.critical_from, attack.critical_multiplier

    # d20 against a defense

    @property
    def bonus(self) -> int:
        """All that is added to the d20."""
        assert isinstance(self.attack, D20Attack)
        return self.attack.bonus + self.modifier

    @property
    def defense(self) -> int:
        assert isinstance(self.attack, D20Attack)
        defense: int = getattr(self.defender, self.attack.against)
        return defense + self.defender.bulk * self.attack.size_resists

    def d20_outcome(self, natural: int, total: int) -> Outcome:
        attack, situation = self.attack, self.situation
        assert isinstance(attack, D20Attack)
        margin = total - self.defense
        if attack.sure:
            return Outcome(True, 1, attack.area and self.defender.evasion, margin=margin)
        certain = situation.destiny or (natural == 20 and not attack.is_check)
        fumbled = natural == 1 and not attack.is_check and not certain
        hit = certain or (margin >= 0 and not fumbled)
        if not attack.area:
            if not hit:
                return Outcome(False, int(attack.half_on_miss), attack.half_on_miss, margin=margin)
            critical = certain or (natural >= attack.critical_from and not attack.is_check)
            return Outcome(True, attack.critical_multiplier if critical else 1, False, critical, margin)
        lessened = self.defender.evasion or situation.splashed
        if hit:
            return Outcome(True, 1, lessened, margin=margin)
        grazed = total >= LOWEST_AREA_TOTAL and not (fumbled or lessened or self.defender.covered)
        return Outcome(False, int(grazed), grazed, margin=margin)

    # Opposed pools

    @property
    def offensive(self) -> Pool:
        assert isinstance(self.attack, PoolAttack)
        return self.attack.offensive.with_extra_dice(self.modifier)

    @property
    def defensive(self) -> Pool:
        return self.defender.defensive

    def pool_outcome(self, offensive: int, defensive: int) -> Outcome:
        """Only the margin matters."""
        assert isinstance(self.attack, PoolAttack)
        margin = offensive - defensive
        if self.situation.destiny:
            return Outcome(True, 2, critical=True, margin=max(margin, 0))
        hit = margin >= 0 if self.attack.wins_ties else margin > 0
        return Outcome(hit, 1 if hit else 0, False, False, margin)

    def locations(self, outcome: Outcome) -> tuple[Location, ...]:
        """Where the attacker may choose to land this hit. A plain hit (None) is always open too."""
        if not (outcome.hit and isinstance(self.attack, PoolAttack) and self.attack.locations):
            return ()
        return tuple(location for location in self.attack.locations if location.margin <= outcome.margin)

    # Damage

    def location_bonus(self, location: Location | None) -> int:
        if location is None or not location.adds_strength or self.defender.armored:
            return 0
        assert isinstance(self.attack, PoolAttack)
        return max(self.attack.strength, 0)

    def amounts(
        self, outcome: Outcome, damages: Iterable[int], location: Location | None = None
    ) -> list[int]:
        """What each of these damage totals would deal. A hit deals at least 1."""
        if self.attack.harmless:
            return [0 for _ in damages]
        bonus, least = self.location_bonus(location), int(outcome.hit)
        multiplier, divisor = outcome.multiplier, 2 if outcome.halved else 1
        amounts = [(damage + bonus) * multiplier // divisor for damage in damages]
        return [amount if amount > least else least for amount in amounts]

    def hit(self, outcome: Outcome, damage: int, location: Location | None = None) -> Hit:
        """What reaches the target, given the damage roll's total. Pass it to `apply_hit`."""
        harm = self.attack.harm
        (amount,) = self.amounts(outcome, [damage], location)
        if not outcome.hit:
            return replace(harm, amount=amount, steps=0, steps_on_damage=0)
        if isinstance(self.attack, D20Attack) and self.attack.margin_per_step > 0:
            harm = replace(harm, steps=harm.steps + max(outcome.margin, 0) // self.attack.margin_per_step)
        tests = isinstance(self.attack, D20Attack) or (location is not None and location.tests_threshold)
        return replace(harm, amount=amount, tests_threshold=harm.tests_threshold and tests)
