"""Choices within a fight: which attack to use, and whether trading accuracy for damage pays."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from characters.rules.choices import Active
from characters.rules.entries import Weapon
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet
from characters.rules.weapons import stands_for
from combat.rules import profiles
from combat.rules.attack import Matchup
from combat.rules.odds import Odds


class Option(NamedTuple):
    name: str
    odds: Odds
    expected_damage: Fraction


def _is_dependable(attacker: Sheet, key: str) -> bool:
    """A grenade is used up, a special attack has a price, and a turret lacks the fists that everyone has."""
    line = attacker.weapons.get(key)
    if line is None:
        return bool(attacker.level) or not attacker.formula_talents[key].talent.everyone
    # An attack given as finished numbers has no properties, so the carried weapon of that name speaks for it.
    carried = ((owned.item, owned.name) for owned in attacker.inventory if isinstance(owned.item, Weapon))
    weapon = line.weapon or next((item for item, name in carried if stands_for(line.name, item, name)), None)
    if weapon and {"consumed", "special"} & set(weapon.properties):
        return False
    return bool(attacker.level) or not (line.weapon and line.weapon.everyone)


@lru_cache(maxsize=512)
def ranked_attacks(attacker: Sheet, target: Sheet) -> tuple[Option, ...]:
    """Those that take most hit points on average come first."""
    options = []
    for key, name in profiles.attacks(attacker).items():
        if _is_dependable(attacker, key):
            with suppress(Refusal):  # past the limits of what odds are worked out for
                odds = Odds(profiles.matchup(attacker, key, target))
                options.append(Option(name, odds, odds.expected_damage))
    return tuple(sorted(options, key=lambda option: -option.expected_damage))


def best_attack(attacker: Sheet, target: Sheet) -> Option | None:
    return next(iter(ranked_attacks(attacker, target)), None)


class Trade(NamedTuple):
    """A toggle that costs accuracy and adds damage, with the damage per attack at each amount from off."""

    name: str
    damages: tuple[Fraction, ...]
    current: int

    @property
    def best(self) -> int:
        return self.damages.index(max(self.damages))


def _set_to(attacker: Sheet, slug: str, amount: int) -> Sheet:
    play = attacker.assuming([slug]).play if amount else attacker.play
    actives = [active for active in play.actives if active.entry != slug] + [Active(slug, amount)] * (
        amount > 0
    )
    return profiles.with_actives(attacker, actives)


def trades(attacker: Sheet, key: str, matchup_of: Callable[[Sheet], Matchup]) -> list[Trade]:
    """Found by what the toggles do to this weapon, so homebrew is advised on as Power Attack is."""
    line = attacker.weapons.get(key)
    if line is None or line.damage is None:
        return []
    costs = {part.source for part in (*line.attack.parts, *line.attack.waiting) if part.value < 0}
    gains = {
        part.source
        for number in (line.damage_bonus, line.extra_dice, line.extra_d6)
        for part in (*number.parts, *number.waiting)
        if part.value > 0
    }
    found = []
    for slug, toggle in attacker.toggles.items():
        if slug in costs & gains:
            variants = (_set_to(attacker, slug, amount) for amount in range(toggle.most + 1))
            damages = tuple(Odds(matchup_of(each)).expected_damage for each in variants)
            found.append(Trade(toggle.feature.name, damages, toggle.active.amount if toggle.active else 0))
    return found
