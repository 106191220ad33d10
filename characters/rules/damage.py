"""What a hit or healing does to whoever takes it: shields, reduction, hit points and the condition track."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from characters.rules.choices import Play
from characters.rules.dice import Roll
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet
from characters.rules.tables import HELPLESS_STEP

SHIELD_LOSS = 5
STUN_STEPS = 2
WAKING_DC = 10
_COUNTS_AS = {"electricity": "energy"}


class Reduction(NamedTuple):
    """Damage reduction. "DR 5/energy" is (5, "energy")."""

    amount: int
    bypassed_by: str = ""


@dataclass(frozen=True, slots=True)
class Body:
    """Whoever takes a hit, as they stand before it."""

    max_hp: int
    damage: int = 0
    bonus_hp: int = 0
    condition: int = 0
    shield: int = 0
    dead: bool = False
    # With the current condition penalty. None in a ruleset that has no threshold or condition track.
    threshold: int | None = None
    reductions: tuple[Reduction, ...] = ()
    droid: bool = False
    cybernetic: bool = False

    @property
    def hp(self) -> int:
        return max(self.max_hp - self.damage, 0)

    @property
    def down(self) -> bool:
        """Unconscious, disabled or dead."""
        return self.dead or self.condition >= HELPLESS_STEP or self.hp == 0


def _reductions(sheet: Sheet) -> tuple[Reduction, ...]:
    """An effect that holds unless "damage:energy" is bypassed by energy."""
    bypasses = {
        line.source.label: " ".join(fact.removeprefix("damage:") for fact in line.unless if "damage:" in fact)
        for line in sheet.ledger.holding("damage_reduction")
    }
    number = sheet.damage_reduction
    if number.total <= 0:
        return ()
    penalty = sum(part.value for part in number.parts if part.value < 0)
    sources = (part for part in (*number.parts, *number.lost) if part.value > 0)
    return tuple(Reduction(part.value + penalty, bypasses.get(part.label, "")) for part in sources)


def body_of(sheet: Sheet) -> Body:
    play = sheet.play
    return Body(
        max_hp=sheet.hit_points.total,
        damage=play.damage,
        bonus_hp=play.bonus_hit_points,
        condition=play.condition,
        shield=sheet.shields.left,
        dead=play.dead,
        threshold=sheet.threshold.total if sheet.ruleset.d20 else None,
        reductions=_reductions(sheet),
        droid=sheet.droid,
        cybernetic=sheet.is_cybernetic,
    )


def played(sheet: Sheet, body: Body) -> Play:
    """The sheet's play state once its body has become this one."""
    return sheet.play._replace(
        damage=body.damage,
        bonus_hit_points=body.bonus_hp,
        condition=body.condition,
        shield_lost=sheet.play.shield_lost + sheet.shields.left - body.shield,
        dead=body.dead,
    )


@dataclass(frozen=True, slots=True)
class Hit:
    """Damage on its way to a target, already doubled for a critical or halved for an area miss."""

    amount: int = 0
    damage_type: str = ""  # as printed, such as "energy and slashing" or "ion"
    stun: bool = False
    ignores_reduction: bool = False
    reduction_lowered: int = 0
    tests_threshold: bool = True
    threshold_lowered: int = 0
    # Extra steps down the track: for hitting at all, for dealing damage, for reaching the threshold.
    steps: int = 0
    steps_on_damage: int = 0
    steps_on_threshold: int = 0
    # A coup de grace kills a target that is unconscious or that it drops.
    finishing: bool = False


class Wound(NamedTuple):
    """What a hit did. `lost` counts bonus hit points and is not capped by what the target had left."""

    before: Body
    after: Body
    shielded: int = 0
    reduced: int = 0
    lost: int = 0
    halved: bool = False
    reached_threshold: bool = False
    immune: bool = False

    @property
    def killed(self) -> bool:
        return self.after.dead and not self.before.dead

    @property
    def steps(self) -> int:
        return self.after.condition - self.before.condition

    def notes(self) -> list[str]:
        """Each stage that mattered, in words. They give away the target's numbers."""
        before, after = self.before, self.after
        bonus_lost = before.bonus_hp - after.bonus_hp
        stages = [
            (self.immune, "Immune to stun"),
            (self.shielded, f"Shields stop {self.shielded}"),
            (after.shield < before.shield, f"Shield rating falls to {after.shield}"),
            (self.reduced, f"Damage reduction stops {self.reduced}"),
            (self.halved, "Only half is lost in hit points"),
            (bonus_lost, f"Bonus hit points take {bonus_lost}"),
            (True, f"Hit points {before.hp} to {after.hp}" if after.hp < before.hp else "No hit points lost"),
            (self.reached_threshold, "Reaches the damage threshold"),
            (self.steps, f"Down {self.steps} step{'s' * (self.steps != 1)} on the condition track"),
            (self.killed, "Destroyed" if after.droid else "Dead"),
            (after.down and not before.down and not after.dead, "Disabled" if after.droid else "Unconscious"),
        ]
        return [note for happened, note in stages if happened]


@lru_cache(maxsize=256)
def _types(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.lower())) - {"and", "or"}


def _reduction(body: Body, hit: Hit) -> int:
    """The best reduction that applies; they do not add."""
    if hit.ignores_reduction or not body.reductions:
        return 0
    types = _types(hit.damage_type)
    types |= {_COUNTS_AS[name] for name in types if name in _COUNTS_AS}
    best = max((amount for amount, bypass in body.reductions if not types & _types(bypass)), default=0)
    return max(best - hit.reduction_lowered, 0)


class Protection(NamedTuple):
    """What stands between one kind of hit and a body's hit points, whatever the amount."""

    shield: int
    reduction: int
    halved: bool
    immune: bool

    def through(self, amount: int) -> int:
        stopped = self.shield + self.reduction
        return 0 if self.immune or amount <= stopped else amount - stopped

    def lost(self, amount: int) -> int:
        return self.through(amount) // 2 if self.halved else self.through(amount)


def _is_ion(hit: Hit) -> bool:
    return "ion" in _types(hit.damage_type)


def protection(body: Body, hit: Hit) -> Protection:
    return Protection(body.shield, _reduction(body, hit), hit.stun or _is_ion(hit), hit.stun and body.droid)


def apply_hit(body: Body, hit: Hit) -> Wound:
    guard = protection(body, hit)
    if guard.immune:
        return Wound(body, body, immune=True)
    amount, halved = max(hit.amount, 0), guard.halved
    through, lost = guard.through(amount), guard.lost(amount)
    shielded = min(amount, guard.shield)
    reduced = amount - shielded - through
    from_bonus = min(lost, body.bonus_hp)
    damage = body.damage + min(lost - from_bonus, body.hp)
    at_zero = damage >= body.max_hp

    condition, reached = body.condition, False
    if body.threshold is not None:
        shrugged_off = _is_ion(hit) and not hit.stun and not (body.droid or body.cybernetic)
        if hit.tests_threshold and not shrugged_off:
            reached = through > 0 and through >= body.threshold - hit.threshold_lowered
        condition += hit.steps + (hit.steps_on_damage if lost else 0)
        if reached:
            condition += (STUN_STEPS if halved else 1) + hit.steps_on_threshold
        condition = HELPLESS_STEP if at_zero else min(condition, HELPLESS_STEP)

    killed = (reached or hit.finishing) and not halved and (at_zero or body.down)
    after = replace(
        body,
        damage=damage,
        bonus_hp=body.bonus_hp - from_bonus,
        condition=condition,
        shield=max(body.shield - SHIELD_LOSS, 0) if amount > body.shield else body.shield,
        dead=body.dead or killed,
    )
    return Wound(body, after, shielded, reduced, lost, halved, reached)


def lose_hit_points(body: Body, amount: int) -> Wound:
    """A plain loss, such as bleeding, which meets no shield, reduction or threshold."""
    wound = apply_hit(replace(body, shield=0), Hit(amount, ignores_reduction=True, tests_threshold=False))
    return wound._replace(before=body, after=replace(wound.after, shield=body.shield))


def typed_damage(body: Body, amount: int, kind: str = "", damage_type: str = "") -> Wound:
    """Damage given by hand. `kind` is blank, "stun", "ion", "piercing" (ignores reduction) or "loss"."""
    if kind == "loss":
        return lose_hit_points(body, amount)
    damage_type = "ion" if kind == "ion" else damage_type
    return apply_hit(
        body, Hit(amount, damage_type, stun=kind == "stun", ignores_reduction=kind == "piercing")
    )


def move_on_track(body: Body, steps: int) -> Body:
    """Move down the condition track, or up it with negative steps."""
    return replace(body, condition=min(max(body.condition + steps, 0), HELPLESS_STEP))


def survive(body: Body) -> Body:
    """Turn a death into unconsciousness at 0 hit points, as a Force Point or revivifying does."""
    if not body.dead:
        raise Refusal("There is no death to avoid.")
    condition = body.condition if body.threshold is None else HELPLESS_STEP
    return replace(body, dead=False, damage=body.max_hp, condition=condition)


def heal(body: Body, amount: int) -> Body:
    """Regain hit points. Any healing wakes the unconscious, one step up the track."""
    if body.dead:
        raise Refusal("The dead cannot be healed.")
    if amount <= 0:
        return body
    # Damage can exceed the maximum after the maximum falls; the excess must not swallow the healing.
    damage = max(min(body.damage, body.max_hp) - amount, 0)
    return replace(body, damage=damage, condition=min(body.condition, HELPLESS_STEP - 1))


def gain_bonus_hp(body: Body, amount: int) -> Body:
    """Bonus hit points do not stack: the larger pool stays."""
    return replace(body, bonus_hp=max(body.bonus_hp, amount))


def try_to_wake(body: Body, check: Roll, level: int, *, stunned: bool = False) -> Body:
    """Apply the Constitution check that an unconscious creature makes after 10 rounds."""
    if body.dead or body.droid or not body.down:
        raise Refusal("Only a living creature that is unconscious checks to wake.")
    if check.natural == 1 or check.total <= WAKING_DC - 5:
        return body if stunned else replace(body, dead=True)
    return heal(body, level) if check.total >= WAKING_DC else body
