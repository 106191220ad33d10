"""One use of an attack, talent or power, from its first roll until it has reached every target.

Each step gives a new value, and refuses if it has been taken already.
"""

from dataclasses import dataclass, replace
from enum import StrEnum

from characters.rules.damage import Hit
from characters.rules.dice import Dice, Kind, Roll, roll_formula
from characters.rules.entries import Tier
from characters.rules.formula import Formula, parse
from characters.rules.refusal import Refusal
from combat.rules.attack import Attack, D20Attack, Location, Matchup, Outcome, Pool, PoolAttack

PLAIN_HIT = "plain"
DESTINY = "Destiny Point"
FORCE_POINT = "Force Point"
# An Offensive total lacks the d20 that the check against it has.
POOL_BLOCK_BASE = 10


class Fate(StrEnum):
    WAITING = "waiting"
    APPLIED = "applied"
    DISMISSED = "dismissed"


@dataclass(frozen=True)
class Side:
    """Players learn nothing of someone `hidden`, and no numbers of someone `veiled`."""

    key: str
    name: str
    character: int
    hidden: bool = False
    veiled: bool = False


@dataclass(frozen=True)
class Target:
    side: Side
    matchup: Matchup
    defensive: Roll | None = None
    location: Location | None = None
    # The answers still open to it.
    answers: tuple[str, ...] = ()
    # Those who have a Destiny Point with which to take it instead.
    guards: tuple[Side, ...] = ()
    # What it answered with, such as Block, and whether that worked.
    reaction: str = ""
    reaction_roll: Roll | None = None
    stopped: bool = False
    fate: Fate = Fate.WAITING
    # What became of it: with its numbers, and in words that give none away.
    notes: tuple[str, ...] = ()
    plain_notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Exchange:
    attacker: Side
    # The key of the weapon, talent or power.
    used: str
    name: str
    attack: Attack
    # It is homebrew that the GM has not revealed.
    unnamed: bool = False
    # None for a talent that has no Offensive formula, which cannot miss.
    roll: Roll | None = None
    targets: tuple[Target, ...] = ()
    tiers: tuple[Tier, ...] = ()
    heals: bool = False
    # The attacker regains what its target loses, or loses half of what it heals.
    drains: bool = False
    takes_toll: bool = False
    # For a power that is switched on: how long for, and what is added to the number of its tier.
    lasts: str = ""
    extra_amount: int = 0
    # False for a power that is not compared with a defense.
    opposed: bool = True
    # The most that a Force Point could add, while the attacker has one to spend on this roll.
    boost: int = 0
    # The attacker has made every choice, and `damage` is rolled if there is any.
    committed: bool = False
    damage: Roll | None = None
    remarks: tuple[str, ...] = ()

    @property
    def is_power(self) -> bool:
        return isinstance(self.attack, D20Attack) and self.attack.is_check

    @property
    def tier_number(self) -> int:
        """The highest tier that the check reaches, counting from 1."""
        return sum(self.roll.total >= tier.dc for tier in self.tiers) if self.roll else 0

    @property
    def tier(self) -> Tier | None:
        return self.tiers[self.tier_number - 1] if self.tier_number else None

    @property
    def fizzled(self) -> bool:
        return bool(self.tiers) and not self.tier_number

    @property
    def damage_pool(self) -> Pool | None:
        if self.tier and self.tier.damage:
            return replace(self.attack.damage, formula=parse(self.tier.damage))
        return None if self.attack.harmless or self.fizzled else self.attack.damage

    def outcome(self, target: Target) -> Outcome:
        if self.fizzled:
            return Outcome(False)
        if self.roll is None or not self.opposed:
            return Outcome(True, 1)
        if target.defensive:
            return target.matchup.pool_outcome(self.roll.total, target.defensive.total)
        return target.matchup.d20_outcome(self.roll.natural or 0, self.roll.total)

    def reaches(self, target: Target) -> bool:
        """Whether there is anything to apply to it."""
        outcome = self.outcome(target)
        if target.stopped:
            # Turning aside an area attack or a power works like Evasion.
            return (self.attack.area or self.is_power) and outcome.hit and target.reaction_roll is not None
        return outcome.hit or (outcome.deals_damage and self.damage_pool is not None)

    def hit(self, target: Target) -> Hit:
        outcome = self.outcome(target)
        attack = replace(self.attack, harmless=self.damage is None)
        if self.tier and self.tier.damage and (damage_type := parse(self.tier.damage).damage_type):
            attack = replace(attack, harm=replace(attack.harm, damage_type=damage_type))
        return replace(target.matchup, attack=attack).hit(
            outcome._replace(halved=outcome.halved or target.stopped),
            self.damage.total if self.damage else 0,
            target.location,
        )

    def locations(self, target: Target) -> tuple[Location, ...]:
        return target.matchup.locations(self.outcome(target)) if target.defensive else ()

    @property
    def waiting(self) -> list[Target]:
        """The targets that the finished attack has yet to be applied to."""
        reached = (target for target in self.targets if self.committed and self.reaches(target))
        return [target for target in reached if target.fate is Fate.WAITING]

    @property
    def answerable(self) -> list[Target]:
        """Those that it has been applied to, though they or a guard could have stopped it."""
        return [t for t in self.targets if t.fate is Fate.APPLIED and (t.answers or t.guards)]

    @property
    def is_open(self) -> bool:
        return not self.committed or bool(self.waiting)

    @property
    def takes_force_point(self) -> bool:
        """A finished attack can still be raised if nothing has come of it."""
        if self.roll is None or not self.boost:
            return False
        if self.committed and not self.targets:
            return not self.tier_number
        untouched = all(not self.reaches(target) and not target.reaction for target in self.targets)
        return not self.committed or (untouched and not self.tier_number)

    @property
    def pauses(self) -> bool:
        """Whether the attacker has a choice to make before the damage is rolled."""
        if any(self.locations(target) for target in self.targets):
            return True
        if not self.boost or self.roll is None:
            return False
        total = self.roll.total
        if self.tier_number and any(total < tier.dc <= total + self.boost for tier in self.tiers):
            return True
        missed = any(not self.outcome(target).hit for target in self.targets)
        return missed and any(map(self.reaches, self.targets))

    @property
    def rolls_damage(self) -> bool:
        lands = not self.targets or any(map(self.reaches, self.targets))
        return lands and self.damage is None and self.damage_pool is not None

    @property
    def block_dc(self) -> int:
        """What a check such as Block must reach."""
        base = POOL_BLOCK_BASE if isinstance(self.attack, PoolAttack) else 0
        return base + (self.roll.total if self.roll else 0)

    def with_target(self, target: Target) -> "Exchange":
        targets = tuple(target if each.side.key == target.side.key else each for each in self.targets)
        return replace(self, targets=targets)


def with_force_point(exchange: Exchange, bonus: Roll, dice: Dice) -> Exchange:
    """It adds its result to a d20, or that many dice to a pool."""
    if exchange.roll is None or not exchange.takes_force_point:
        raise Refusal("It is too late to add a Force Point to that roll.")
    if isinstance(exchange.attack, PoolAttack):
        added = roll_formula(Formula().with_extra_dice(bonus.total), Kind.OFFENSIVE, {}, dice)
        remark = f"Force Point: {bonus.total} more {'die' if bonus.total == 1 else 'dice'}"
        added = replace(added, typed=bonus.typed)
    else:
        added, remark = bonus, f"Force Point: +{bonus.total}"
    return replace(
        exchange,
        roll=exchange.roll.joined(added),
        boost=0,
        committed=False,
        remarks=(*exchange.remarks, remark),
    )


def _location(reached: tuple[Location, ...], wanted: str) -> Location | None:
    """A target that the wanted location is out of reach on is hit in the best one that is not."""
    if wanted == PLAIN_HIT:
        return None
    best = max(reached, key=lambda location: location.margin, default=None)
    return next((location for location in reached if location.slug == wanted), best)


def committed(exchange: Exchange, location: str, dice: Dice) -> Exchange:
    """Choose where it lands (blank for the hardest place in reach), and roll the damage."""
    if exchange.committed:
        raise Refusal("That attack has been rolled already.")
    reached = {each.slug for target in exchange.targets for each in exchange.locations(target)}
    if location not in {"", PLAIN_HIT, *reached}:
        raise Refusal("The margin does not reach that location.")
    targets = (replace(t, location=_location(exchange.locations(t), location)) for t in exchange.targets)
    pool = exchange.damage_pool
    damage = pool.roll(Kind.DAMAGE, dice) if pool and exchange.rolls_damage else exchange.damage
    return replace(exchange, targets=tuple(targets), committed=True, damage=damage)
