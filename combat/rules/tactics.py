"""Choices within a fight: which attack to use, and whether trading accuracy for damage pays."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from operator import attrgetter, truediv
from typing import NamedTuple

from characters.rules.choices import Active
from characters.rules.entries import Weapon
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet
from characters.rules.weapons import stands_for
from combat.rules import profiles
from combat.rules.attack import Matchup
from combat.rules.odds import Odds, Workings

_DAMAGE = attrgetter("expected_damage")


class Option(NamedTuple):
    name: str
    odds: Odds
    expected_damage: float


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


def _dependable(attacker: Sheet) -> dict[str, str]:
    return {key: name for key, name in profiles.attacks(attacker).items() if _is_dependable(attacker, key)}


def _options(attacker: Sheet, names: dict[str, str], target: Sheet, workings: Workings) -> Iterator[Option]:
    for key, name in names.items():
        try:
            odds = Odds(profiles.matchup(attacker, key, target), workings)
        except Refusal:  # past the limits of what odds are worked out for
            continue
        yield Option(name, odds, truediv(*odds.damage_ratio()))


def ranked_attacks(attacker: Sheet, target: Sheet) -> list[Option]:
    """Those that take most hit points on average come first."""
    return sorted(_options(attacker, _dependable(attacker), target, Workings()), key=_DAMAGE, reverse=True)


def best_attacks(attacker: Sheet, targets: Iterable[Sheet], workings: Workings) -> list[Option | None]:
    names = _dependable(attacker)
    return [max(_options(attacker, names, each, workings), key=_DAMAGE, default=None) for each in targets]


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
